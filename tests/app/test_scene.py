"""Three dimensions: the slice, other axes, the tags, and drags in space."""

import numpy as np
import pytest

from discrim_core.app.state.presets import preset, presets
from tests.app.tab import Tab, stated

SCENES = [key for key in presets() if preset(key).dimensions == 3]


def three_blocks():
    corners = np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)])
    shifts = {"A": (0, 0, 0), "B": (4, 0, 0), "C": (2, 0, 10)}
    rows = "".join(f"{x},{y},{z},{name}\n" for name, shift in shifts.items() for x, y, z in corners + shift)
    return Tab.of_table("x,y,z,g\n" + rows, "g", ["x", "y", "z"]).click("Slice")


def thin_table():
    random = np.random.default_rng(5)
    size = random.normal(np.repeat([0, 2, 4], 40))
    points = size[:, None] * [1, 20, 300] + random.normal(size=(120, 3)) * [0.02, 0.5, 4]
    rows = "".join(f"{x},{y},{z},{'ABC'[row // 40]}\n" for row, (x, y, z) in enumerate(points))
    return Tab.of_table("x,y,z,g\n" + rows, "g", ["x", "y", "z"])


def scene_of(tab):
    return tab.reply["figures"]["scene"]["layout"]["scene"]


def errors(tab):
    return [tab.read(f"{kind}-{rule}") for kind in ("error", "apparent") for rule in ("lda", "qda", "fisher")]


def test_a_slice_names_the_classes_that_it_misses():
    tab = three_blocks().enter("Slice position, typed", "10/3")
    assert "C has no region in this slice" in tab.text
    assert tab.shapes("slice", "mistakes")[0]["path"] == ""
    assert "A and B have no region in this slice" in tab.enter("Slice position, typed", "10").text
    assert "slice" not in tab.click("Slice").text


def test_fishers_plane_is_offered_only_where_there_is_one():
    nested = preset("nested").changed({"view": {"layers": ["slice"], "slice_axis": "fisher"}})
    tab = Tab(nested)
    assert "Fisher's plane" not in tab.text
    assert tab.find("x₃")[1]["aria-pressed"] == "true"
    assert "Rings" not in tab.text


@pytest.mark.parametrize("layer", ["density", "posterior", "shading", "mistakes"])
def test_the_slice_has_every_flat_layer(layer):
    def slice_with(*layers):
        tab = Tab(preset("space").changed({"view": {"layers": ["points", "slice", *layers]}}))
        figure = tab.reply["figures"]["slice"]
        return figure["data"], figure["layout"]

    assert slice_with(layer) != slice_with()


def test_a_thin_table_opens_on_principal_axes_which_change_no_number():
    tab = thin_table()
    assert scene_of(tab)["xaxis"]["title"]["text"] == "Component 1"
    numbers = errors(tab)
    for axes, title in (("whitened", "Whitened 1"), ("variables", "x")):
        tab.refresh([{"op": "look_along", "value": axes}])
        assert scene_of(tab)["xaxis"]["title"]["text"] == title
        assert errors(tab) == numbers


def test_a_class_is_dragged_on_other_axes_and_they_hold_still():
    tab = thin_table()
    start = tab.position("Mean of B")
    others = tab.position("Mean of A")
    numbers = errors(tab)
    tab.drag("Mean of B", 25, -10)
    assert tab.position("Mean of B") == pytest.approx(start + np.array([25, -10]), abs=1)
    assert tab.position("Mean of A") == pytest.approx(others)
    assert errors(tab) != numbers
    assert errors(tab.reloaded()) == errors(tab)
    assert errors(tab.undo()) == numbers


def test_a_mean_stays_in_the_box_and_the_camera_where_it_was():
    tab = Tab(preset("space"))
    eye = scene_of(tab)["camera"]["eye"]
    window = tab.scenario.framing.window
    mean = tab.drag("Mean of A", 5000, 5000).scenario.problem.means[0]
    assert ((window[:, 0] <= mean) & (mean <= window[:, 1])).all()
    assert scene_of(tab)["camera"]["eye"] == pytest.approx(eye)


@pytest.mark.parametrize("tie", ["own", "shared", "spherical"])
def test_a_grip_dragged_onto_its_mean_leaves_a_valid_class(tie):
    tab = Tab(stated([(0, 0, 0), (3, 1, 0)], [np.eye(3)] * 2, tie=tie))
    tab.drag("Short axis of A", *(tab.position("Mean of A") - tab.position("Short axis of A")))
    first, second = tab.scenario.problem.covariances
    assert 0 < np.linalg.det(first) < 1
    assert (first == second).all() == (tie != "own")
    assert (np.ptp(np.linalg.eigvalsh(first)) < 1e-9) == (tie == "spherical")


@pytest.mark.parametrize("style", ["walls", "solids", "ellipsoids"])
@pytest.mark.parametrize("key", SCENES)
def test_every_region_of_an_example_is_named(key, style):
    tab = Tab(preset(key).changed({"view": {"style": style}}))
    problem = tab.scenario.problem
    points = np.random.default_rng(0).uniform(*tab.scenario.framing.window.T, size=(4000, 3))
    owners = set(problem.rule(tab.scenario.rule.name).predict(points))
    assert owners <= {tag["text"] for tag in scene_of(tab)["annotations"]}


def test_the_key_names_the_mass_only_while_a_slice_shades_it():
    tab = Tab(preset("space").changed({"view": {"layers": ["shading", "slice"]}}))
    assert "misclassified mass" in tab.text
    assert "misclassified mass" not in tab.click("View").click("Side by side").text
