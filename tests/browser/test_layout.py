"""No text is cut short or lies on other text, with many classes that have long names."""

import pytest

from discrim_core.app.state.presets import preset
from tests.app.test_first_screen import in_a_circle
from tests.browser.scan import resize, scan

PROJECTOR = (1280, 720)
PHONE = (390, 844)
NAME = "Late-stage lesion {}"
CENTRE = "handle => { const box = handle.getBoundingClientRect(); return [box.x + 14, box.y + 14]; }"


def test_the_scan_finds_what_is_wrong(tab):
    tab.open()
    assert scan(tab) == []
    tab.page.add_style_tag(
        content=".discrim .tile { max-width: 5em; } .discrim .caption { margin-top: -1em; }"
    )
    assert {finding.partition(":")[0] for finding in scan(tab)} >= {"cut", "overlap"}


@pytest.mark.parametrize(
    ("style", "kind"),
    [
        (".lead { white-space: nowrap; width: 9em }", "spills"),
        (".about { height: 2em; overflow: auto }", "cut"),
    ],
)
def test_the_scan_finds_words_that_outgrow_their_box(tab, style, kind):
    tab.open().page.add_style_tag(content=f".discrim .stage > {style} .about {{ min-height: 0 !important }}")
    assert kind in {finding.partition(":")[0] for finding in scan(tab)}


@pytest.mark.parametrize("name", ["outlier", "clusters"])
def test_long_words_fit_and_a_gesture_never_resizes_the_plot(tab, name):
    tab.open("explore", preset(name))
    resize(tab, *PROJECTOR)
    assert scan(tab) == []
    board = tab.page.locator(".board")
    at_rest = board.bounding_box()
    with tab.dragging(tab.page.locator(".handle.mean").first.evaluate(CENTRE), (30, 20)):
        assert tab.page.locator(".discrim.moving").count() == 1
        assert board.bounding_box() == at_rest


@pytest.mark.parametrize(
    ("page", "count", "others"),
    [
        ("explore", 11, ["Rule", "Point"]),
        ("fisher", 5, ["All discriminants"]),
        ("tradeoffs", 5, ["No priors"]),
    ],
)
def test_long_names_fit_a_phone_and_a_projector(tab, page, count, others):
    tab.open(page, in_a_circle(count, NAME).changed({"view": {"probe": [0.3, 0.4]}}))
    resize(tab, *PHONE)
    assert scan(tab) == []
    for other in others:
        tab.click(other)
        assert scan(tab) == [], other

    tab.open(page, in_a_circle(count, NAME).changed({"view": {"presenter": True}}))
    resize(tab, *PROJECTOR)
    assert scan(tab) == []


def test_many_tiles_on_a_phone_still_name_their_numbers(phone):
    phone.open("explore", preset("tails").changed({"view": {"without": []}}))
    assert phone.page.locator(".tile .unit:visible").all_inner_texts() == ["true error"] * 5
    assert scan(phone) == []


def test_the_narrowest_phone_has_room_for_the_toolbar_and_the_tiles(phone):
    phone.open("explore", preset("own"))
    resize(phone, 320, 640)
    pages = phone.page.get_by_test_id("stExpandSidebarButton").bounding_box()
    assert pages["x"] + pages["width"] + 8 < phone.label("Actions").bounding_box()["x"]
    assert scan(phone) == []
    phone.click("More", "Present", "Menu")
    assert scan(phone) == []


def test_a_phone_on_its_side_has_the_controls_beside_the_plot(phone):
    phone.open("explore", preset("tails"))
    resize(phone, 844, 390)
    tiles, board, side = (phone.page.locator(part).bounding_box() for part in (".tiles", ".board", ".side"))
    assert board["y"] == side["y"]
    assert tiles["height"] + board["height"] < 390 - 60
    assert scan(phone) == []


def test_no_value_of_k_moves_the_plot(tab):
    tab.open("explore", preset("clusters")).click("Rule")
    board = tab.page.locator(".board")
    at_first = board.bounding_box()
    for k in (1, 40):
        tab.type("Neighbours k, typed", k)
        assert board.bounding_box() == at_first
