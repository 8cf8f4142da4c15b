"""No text is cut short or lies on other text, with many classes that have long names."""

import pytest

from tests.app.test_first_screen import in_a_circle
from tests.browser.scan import resize, scan

PROJECTOR = (1280, 720)
PHONE = (390, 844)
NAME = "Late-stage lesion {}"


def test_the_scan_finds_what_is_wrong(tab):
    tab.open()
    assert scan(tab) == []
    tab.page.add_style_tag(
        content=".discrim .tile { max-width: 5em; } .discrim .caption { margin-top: -1em; }"
    )
    assert {finding.partition(":")[0] for finding in scan(tab)} >= {"cut", "overlap"}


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
