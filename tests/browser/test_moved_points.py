"""Dragging a sample point, beside the gestures that it could be mistaken for."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.test_first_screen import lonely_dot


def test_a_mouse_drags_a_dot_and_pans_beside_it(tab):
    row, place = lonely_dot(tab.open())
    axes = tab.axes
    tab.drag(place, (60, 40))
    assert tab.axes == axes
    assert np.allclose(tab.centre(f"Row {row} of the sample"), np.add(place, (60, 40)), atol=2)
    expect(tab.page.get_by_test_id("moved")).to_contain_text("→")
    tab.click("Undo")
    assert not (tab.scenario.moved_count or tab.scenario.from_sample)
    tab.drag(np.add(place, (9, 0)), (60, 40))
    assert tab.axes != axes
    assert not tab.scenario.moved_count


def test_a_finger_drags_only_a_dot_that_it_has_tapped(phone):
    row, place = lonely_dot(phone.open())
    phone.drag(place, (40, 0), touch=True)
    assert not phone.scenario.moved_count
    phone.page.touchscreen.tap(*place)
    expect(phone.label(f"Row {row} of the sample")).to_be_visible()
    phone.drag(place, (20, 40), touch=True)
    assert np.allclose(phone.centre(f"Row {row} of the sample"), np.add(place, (20, 40)), atol=2)
    assert phone.scenario.moved_count == 1
