"""Several rules in one picture: in panels of their own, or overlaid."""

import numpy as np
import pytest

from discrim_core.app.state.presets import preset
from discrim_core.plot.figure import Figure, Panel
from discrim_core.plot.grid import cells
from discrim_core.plot.style import Look
from tests.app.tab import Tab

ALL = {"view": {"compare": "side", "without": []}}


def headings(figure):
    return [note["text"] for note in figure["layout"]["annotations"]]


@pytest.mark.parametrize("rule", ["lda", "fisher", "neighbours"])
def test_fisher_shares_ldas_panel_only_while_they_are_one_rule(rule):
    tab = Tab(preset("clusters").changed(ALL | {"rule": {"name": rule}}))
    assert headings(tab.reply["figures"]["regions"]) == ["LDA = Fisher", "QDA", "Neighbours", "Bayes"]
    tab.enter("Prior of A", 0.8)
    assert headings(tab.reply["figures"]["regions"]) == ["LDA", "QDA", "Fisher", "Neighbours", "Bayes"]


def test_three_rules_keep_three_panels():
    assert headings(Tab(preset("shared").changed(ALL)).reply["figures"]["regions"]) == [
        "LDA",
        "QDA",
        "Fisher",
    ]


def test_a_slide_is_a_grid_whose_title_names_every_panel():
    figure = Tab(preset("clusters").changed(ALL)).enter("Prior of A", 0.8).download("png")
    rows = {
        round(axis["domain"][0], 6) for name, axis in figure["layout"].items() if name.startswith("yaxis")
    }
    assert len(rows) == 2
    assert any("Neighbours and Bayes decision regions" in text for text in headings(figure))


@pytest.mark.parametrize("size", [(860, 420), (370, 720), (1270, 430)])
@pytest.mark.parametrize("count", [4, 5, 7])
def test_a_grids_panels_are_alike_and_within_the_figure(size, count):
    figure = Figure(*size, Look(scale=1.4))
    places = cells(figure, count, aspect=1.5)
    areas = [Panel(figure, [(0, 3), (0, 2)], "xy", place, True, "Rule").area for place in places]
    assert np.ptp([area.window for area in areas], axis=0) == pytest.approx(0, abs=1e-9)
    assert all(
        0 < area.left < size[0] - area.width and 0 < area.top < size[1] - area.height for area in areas
    )


def test_the_neighbours_many_cuts_keep_above_the_densities():
    line = preset("line")
    classes = [group.changed({"size": 300}) for group in line.classes]
    changes = {"classes": classes, "view": {"compare": "overlay"}, "rule": {"rivals": ["neighbours"]}}
    tab = Tab(line.changed(changes))
    (cuts,) = tab.shapes("regions", "boundary neighbours")
    heights = [float(end.split(",")[1]) for end in cuts["path"].replace("M", "L").split("L")[1:]]
    assert len(heights) > 20 and min(heights) > 0.5 / np.sqrt(2 * np.pi)
    assert len(tab.shapes("regions", "strip")) == 2
