"""Drags and sliders, by mouse, touch and keyboard, over both connections."""

import numpy as np
import pytest
from playwright.sync_api import expect

from discrim_core.app.state.presets import opening, preset
from tests.browser.tab import agrees


def check_gesture(tab, gesture):
    """What holds for every gesture. Returns the scenario that it made."""
    before, address, axes, drawing = tab.errors, tab.page.url, tab.axes, tab.drawing
    start, entries = tab.scenario, tab.page.evaluate("history.length")
    with gesture:
        midway = tab.errors
        assert midway != before
        assert tab.drawing != drawing
        assert (tab.axes, tab.page.url) == (axes, address)
    made = tab.scenario
    assert tab.errors == midway
    tab.shows(made)
    assert tab.axes == axes
    assert tab.page.evaluate("history.length") == entries
    tab.click("Undo")
    assert (tab.scenario, tab.errors) == (start, before)
    expect(tab.button("Undo")).to_be_disabled()
    return made


def thumb(tab, label):
    slider = tab.label(label)
    box, share = slider.bounding_box(), slider.evaluate("s => (s.value - s.min) / (s.max - s.min)")
    return box["x"] + 9 + share * (box["width"] - 18), box["y"] + box["height"] / 2


def test_mouse_drags_a_mean(either_route):
    tab, start = either_route, either_route.centre("Mean of A")
    made = check_gesture(tab, tab.dragging(start, (60, -30)))
    assert made.classes[1:] == opening().classes[1:]
    assert made.classes[0].covariance == opening().classes[0].covariance
    assert made.view.probe is None
    tab.click("Redo")
    assert tab.centre("Mean of A") == pytest.approx((start[0] + 60, start[1] - 30), abs=1.5)


def test_mouse_stretches_an_ellipse_by_its_grip_or_its_rim(either_route):
    tab = either_route
    mean, grip = np.array(tab.centre("Mean of A")), np.array(tab.centre("Long axis of A"))
    short = np.array(tab.centre("Short axis of A"))
    for start in (grip, mean + (grip + short - 2 * mean) / np.sqrt(2)):
        made = check_gesture(tab, tab.dragging(start.tolist(), (-40, -20))).classes[0]
        assert made.mean == opening().classes[0].mean
        assert made.covariance != opening().classes[0].covariance


def test_sliders_are_live(either_route):
    tab = either_route
    made = check_gesture(tab, tab.dragging(thumb(tab, "Prior of A"), (50, 0)))
    priors = made.problem.priors
    assert priors[0] > 0.6
    assert priors[1] / priors[2] == pytest.approx(1.5, rel=1e-3)
    made = check_gesture(tab, tab.dragging(thumb(tab, "Chosen cost"), (120, 0)))
    assert made.costs[0][1] > 3
    assert made.costs[1][0] == 1


def test_arrow_keys_drag(either_route):
    tab = either_route
    for handle in ("Mean of B", "Long axis of B"):
        tab.label(handle).focus()
        made = check_gesture(tab, tab.holding("ArrowLeft", repeats=5))
        moved = made.classes[1].mean != opening().classes[1].mean
        assert moved == (handle == "Mean of B")


@pytest.mark.parametrize("live", [True, False])
def test_touch_drags_without_scrolling(new_tab, live):
    tab = new_tab("phone", live=live).open()
    for handle in ("Mean of A", "Long axis of B"):
        place = tab.centre("Mean of C")
        check_gesture(tab, tab.dragging(tab.centre(handle), (-20, -35), touch=True))
        assert tab.centre("Mean of C") == place
    tab.label("Prior of C").scroll_into_view_if_needed()
    check_gesture(tab, tab.dragging(thumb(tab, "Prior of A"), (40, 0), touch=True))


def test_a_plot_that_is_out_of_sight_floats_beside_a_moving_slider(phone):
    phone.open(scenario=opening().changed({"rule": {"name": "neighbours"}})).click("Rule")
    slider = phone.label("Neighbours k")
    plot = phone.page.locator(".board .plot")
    slider.evaluate("slider => slider.scrollIntoView({ block: 'center' })")
    place, size = slider.bounding_box(), plot.bounding_box()
    with phone.dragging(thumb(phone, "Neighbours k"), (60, 0), touch=True):
        floating = plot.bounding_box()
        tile = phone.page.locator(".tile").last.bounding_box()
        assert tile["y"] + tile["height"] <= floating["y"] + 1
        assert floating["y"] + 150 < floating["y"] + floating["height"] < place["y"]
        assert slider.bounding_box() == place
    assert phone.scenario.rule.k > 20
    assert plot.bounding_box() == size


def test_a_tap_probes_and_a_swipe_does_not(phone):
    x, y = phone.open().centre("Mean of C")
    phone.page.touchscreen.tap(x + 70, y + 60)
    expect(phone.page.get_by_test_id("answer")).to_be_in_viewport(ratio=1)
    probed = phone.idle().scenario
    phone.drag((x - 90, y + 60), (0, -80), touch=True)
    assert phone.scenario == probed
    phone.click("Why?")
    expect(phone.page.get_by_test_id("decision")).to_be_in_viewport()


def test_a_scroll_that_starts_on_a_slider_edits_nothing(phone):
    slider = phone.open().label("Prior of B")
    slider.scroll_into_view_if_needed()
    for by in [(4, -90), (-20, 60)]:
        x, y = thumb(phone, "Prior of B")
        phone.drag((x + 70, y), by, touch=True)
        assert thumb(phone, "Prior of B")[1] != y
        expect(slider).to_have_value("0.3")
    expect(phone.button("Undo")).to_be_disabled()
    slider.tap()
    expect(phone.label("Prior of B, typed")).to_have_value("0.5")


def test_a_clicker_keeps_its_place_and_works_after_a_drag(tab):
    tab.open("lessons").press("PageDown")
    tab.press("PageUp")
    assert tab.scenario.lesson.step == 0
    tab.drag(tab.centre("Mean of A"), (30, 0))
    dragged = tab.scenario
    tab.press("ArrowLeft")
    assert tab.scenario == dragged
    tab.press("ArrowRight")
    assert tab.scenario.lesson.step == 1
    tab.label("Mean of A").focus()
    tab.press("Tab")
    tab.press("Shift+Tab")
    before = tab.errors
    tab.press("ArrowRight")
    assert (tab.scenario.lesson.step, tab.scenario.lesson.guess) == (1, None)
    assert tab.errors != before


def test_one_dimension(tab):
    tab.open(scenario=preset("line"))
    assert agrees(tab.errors["qda"], 0.1296081059)
    assert check_gesture(tab, tab.dragging(tab.centre("Mean of B"), (50, 0))).classes[1].mean[0] > 2.5


def test_quick_key_presses_all_count(tab):
    tab.open("fisher")
    tab.label("Angle on the ratio curve").focus()
    start = tab.centre("Angle on the ratio curve")[0]
    tab.label("Angle on the ratio curve").evaluate(
        """handle => { for (let press = 0; press < 10; press++) for (const type of ["keydown", "keyup"])
            handle.dispatchEvent(new KeyboardEvent(type, { key: "ArrowRight", bubbles: true })) }"""
    )
    assert tab.idle().centre("Angle on the ratio curve")[0] == pytest.approx(start + 40, abs=2)


def test_zoom_and_pan_survive_changes(tab):
    whole = tab.open().axes
    tab.click("Zoom in")
    assert np.ptp(tab.axes[0]) < np.ptp(whole[0])
    x, y = tab.centre("Mean of A")
    tab.drag((720, 600), (-60, -40))
    assert tab.centre("Mean of A") == pytest.approx((x - 60, y - 40), abs=2)
    zoomed = tab.axes
    expect(tab.button("Undo")).to_be_disabled()
    tab.type("Prior of A, typed", 0.1)
    tab.drag(tab.centre("Mean of C"), (20, 20))
    tab.page.get_by_test_id("error-lda").click()
    tab.click("Undo")
    assert tab.axes == zoomed
    tab.click("Reset")
    assert tab.axes == whole


def test_the_wheel_zooms_and_the_handles_follow(tab):
    whole = tab.open().axes
    x, y = tab.centre("Mean of A")
    tab.page.mouse.move(x + 100, y - 100)
    tab.page.mouse.wheel(0, -200)
    tab.page.wait_for_function(
        "x => document.querySelector('[aria-label=\"Mean of A\"]').getBoundingClientRect().right < x + 10",
        arg=x,
    )
    assert np.ptp(tab.idle().axes[0]) < np.ptp(whole[0])


def painted(tab):
    """The plot's shapes from the bottom up: each one's number, length, and place on the screen."""
    return np.array(
        tab.plot(
            """[...plot.querySelectorAll('.shape-group:has(> path)')].map(group => {
              const { left, top, right, bottom } = group.getBoundingClientRect();
              const length = group.firstChild.getTotalLength();
              return [Number(group.dataset.index), length, left, top, right, bottom];
            })"""
        )
    )


@pytest.mark.parametrize("compare", ["overlay", "side"])
def test_the_picture_after_drags_and_undo_is_the_one_that_a_reload_draws(tab, compare):
    tab.open(scenario=opening().changed({"view": {"compare": compare}}))
    first = painted(tab)
    box = tab.label("Mean of A").first.bounding_box()
    start = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    tab.drag(start, (12, 8))
    assert not np.array_equal(painted(tab), first)
    tab.click("Undo")
    np.testing.assert_allclose(painted(tab), first, atol=0.5)
    tab.drag(start, (-14, 10))
    np.testing.assert_allclose(painted(tab), painted(tab.reload()), atol=0.5)
