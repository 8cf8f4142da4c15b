"""Moving a point of the simulated sample."""

import numpy as np
import pytest

from discrim_core import InputError, Problem
from discrim_core.app.state.examples import examples
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.full import full_study
from discrim_core.app.study.study import Study
from discrim_core.samples.simulate import simulate
from tests.app.tab import Tab, as_number, stated
from tests.app.test_shapes import shaped, two

SAMPLE = {"tab": "sample"}


def points(tab):
    return Study(tab.scenario).sample.rows.points


def listing(tab):
    return [node[1]["on"] for node in tab.nodes if "dots" in node[1].get("on", {})][-1]


def pixel(tab, row):
    return np.reshape(listing(tab)["dots"], (-1, 2))[row]


def test_a_dragged_dot_is_the_only_change_to_the_sample_and_the_rules_follow():
    tab = Tab(two())
    drawn, codes = simulate(tab.scenario.problem, [100, 100], 1)
    start = pixel(tab, 120)
    tab.act(listing(tab), row=120, start=start.tolist(), end=(np.add(start, (-200, 90))).tolist())
    assert tab.read("moved").startswith("True error of the fitted rules")
    assert pixel(tab, 120) == pytest.approx(np.add(start, (-200, 90)), abs=1.5)
    assert np.flatnonzero((points(tab) != drawn).any(axis=1)).tolist() == [120]
    truth = tab.scenario.problem
    before, after = (truth.risk(Problem.fit(X, codes).rule("qda")).error for X in (drawn, points(tab)))
    assert as_number(tab.read("error-qda")) == pytest.approx(after, abs=1e-4)
    assert f"QDA {before:.3f} → {after:.3f}" in tab.read("moved")
    assert full_study(Study(tab.scenario)).truth.means[1] == pytest.approx(points(tab)[100:].mean(axis=0))
    assert (points(tab.click("Put it back")) == drawn).all()
    assert tab.undo().reloaded().scenario.moved_count == 1


@pytest.mark.parametrize(("dimensions", "layers"), [(1, []), (2, []), (3, []), (3, ["slice"])])
def test_a_picked_dot_gets_a_handle_that_follows_the_pointer(dimensions, layers):
    tab = Tab(two(dimensions, view={"layers": ["points", *layers]}))
    tab.ui["dot"] = {"index": 7, "of": listing(tab)["of"]}
    start = tab.refresh().position("Row 8 of the sample")
    assert start == pytest.approx(pixel(tab, 7), abs=1)
    tab.drag("Row 8 of the sample", 30, 10)
    assert pixel(tab, 7) == pytest.approx(np.add(start, (30, 10 if dimensions > 1 else 0)), abs=2)


def test_a_moved_point_stays_through_other_seeds_sizes_and_means():
    tab = Tab(shaped(two(), {"moved": [{"index": 50, "to": [9, -7]}, {"index": 9, "to": [8, 8]}]}), ui=SAMPLE)
    assert "ignore the 2 moved points" in tab.read("moved")
    assert tab.scenario.framing.window[0, 1] > 9
    tab.click("New sample").drag("Mean of A", 30, 0).enter("Sample size of A", 10)
    assert points(tab)[8:10].tolist() == [[9, -7], [8, 8]]
    assert "too far out" in tab.refusal("Row 9's x₁", "1e300")
    tab.enter("Row 9's x₁", "12").click("Put row 10 back")
    assert points(tab)[8].tolist() == [12, -7]
    assert tab.enter("Sample size of A", 1).scenario.moved_count == 1


def test_the_keyboard_can_take_points_up_to_the_limit():
    tab = Tab(two(), ui=SAMPLE)
    drawn = points(tab)
    tab.click("Move a point of B").click("Move a point of B")
    assert points(tab) == pytest.approx(drawn, abs=0.01)
    assert points(tab.drag("Row 102 of the sample", 4, 0))[101, 0] > drawn[101, 0]
    full = shaped(two(), {"moved": [{"index": index, "to": [1, 1]} for index in range(20)]})
    with pytest.raises(InputError, match="Put one back"):
        Tab(full, ui=SAMPLE).click("Move a point of A")


def test_crowds_and_tables_are_not_grabbed():
    assert "drag" not in listing(Tab(shaped(two(), {"size": 2000})))
    tab = Tab().refresh([{"op": "load", "value": next(iter(examples()))}])
    assert "drag" not in listing(tab)
    with pytest.raises(InputError, match="no longer matches"):
        tab.refresh([{"op": "type_point", "row": 0, "axis": 0, "value": 1}])


def marks_in(figure):
    return {shape.get("name") for shape in figure["layout"]["shapes"] if shape.get("visible")}


@pytest.mark.parametrize("dimensions", [1, 2])
def test_a_download_marks_what_only_handles_mark_on_screen(dimensions):
    unit = np.eye(dimensions).tolist()
    first, second = stated([[0] * dimensions, [2] * dimensions], [unit, unit]).classes
    classes = [
        first.changed({"moved": [{"index": 0, "to": [3] * dimensions}]}),
        second.changed({"clusters": [{"weight": 0.5, "mean": [-2] * dimensions, "covariance": unit}]}),
    ]
    tab = Tab(Scenario(classes=classes, from_sample=True))
    assert not {"moved", "overall mean"} & marks_in(tab.reply["figures"]["regions"])
    figure = tab.download("png")
    assert {"moved", "overall mean"} <= marks_in(figure)
    assert "a moved point" in [note["text"] for note in figure["layout"]["annotations"]]


def test_a_lesson_speaks_of_a_move_only_after_one_and_has_one_way_back():
    tab = Tab(page="lessons").refresh([{"op": "open_step", "key": "12-logistic", "step": 2}])
    assert "move:" not in tab.text and "moved" not in tab.text
    assert "QDA" not in tab.click("Show me").text
    assert tab.drag("Row 21 of the sample", -40, 0).text.count("Put it back") == 1
