from itertools import permutations

import numpy as np
import pytest

from discrim_core import InputError, Problem
from discrim_core.app.state.edits import apply_edits
from discrim_core.app.state.edits.typed import parse_number
from discrim_core.app.state.files import Files
from discrim_core.app.state.presets import opening, preset, presets
from tests.app.tab import Tab, as_number, stated

TABLE = "x,y,z,g\n" + "".join(
    f"{x + 4 * k},{y},{z if k != 2 else ''},{'ABC'[k]}\n"
    for k in range(3)
    for x, y, z in [(1, 0, 1), (-1, 0, 2), (0, 1, 5), (0, -1, 3), (1, 1, 0)]
)


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "0,25": 0.25,
        "0,125": 0.125,
        "1234,567": 1234.567,
        "−3": -3,
        " + .5 ": 0.5,
        "1E-4": 1e-4,
        "1/4": 0.25,
        "1.5 / 3": 0.5,
        "1 1/2": 1.5,
        "-1 1/2": -1.5,
        "10 000": 1e4,
        "10\u202f000,5": 10000.5,
        "1,000,001": 1000001,
        "1,234.5": 1234.5,
        "1.234,5": 1234.5,
        "1.234": 1.234,
    }.items(),
)
def test_numbers_as_people_type_them(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    ("cause", "texts"),
    {
        "could mean 1234 or 1.234": ["1,234", "-1,234"],
        "several numbers": ["1,2,3", "1 2", "1, 2", "0.2 0.5", "1.2.3", "1,23.4", "1,000,00", "0 500"],
        "clear fraction": ["1 3/2", "1 100/200"],
        "divides by 0": ["1/0"],
        "not a finite number": ["nan", "-inf", "1e9999/1"],
        "too close to 0": ["1e-999"],
        "per cent sign": ["20%"],
        "needs a number": ["", " "],
        "not a number": ["two", "1_0", "--1", "1/2/3", "2²", "1-2", "."],
    }.items(),
)
def test_what_is_not_one_number_is_refused_with_the_cause(cause, texts):
    for text in texts:
        with pytest.raises(InputError, match=cause):
            parse_number(text)


@pytest.mark.parametrize("wanted", [(0.2, 0.5, 0.3), (0.7, 0, 0.3), (0.1, 0.6, 0.05, 0.25)])
def test_priors_end_as_typed_in_any_order(wanted):
    scenario = stated([(place,) for place in range(len(wanted))], [[[1]]] * len(wanted))
    earlier = []
    for order in permutations(range(len(wanted))):
        wanted = wanted[1:] + wanted[:1]  # so that what the last round typed is in the way
        for index in order:
            typed = {"op": "prior", "index": index, "value": str(wanted[index])}
            scenario = apply_edits(scenario, [typed | {"earlier": earlier[-60:]}], Files()).scenario
            earlier.append(typed)
        assert scenario.problem.priors == pytest.approx(wanted, rel=1e-9, abs=0)


def test_a_box_shows_all_the_digits_that_were_typed():
    tab = Tab().enter("Prior of A, typed", "0.123456")
    assert tab.find("Prior of A, typed")[1]["value"] == "0.123456"
    assert tab.enter("Prior of A, typed", "1/3").find("Prior of A, typed")[1]["value"] == "0.3333"


@pytest.mark.parametrize(
    ("tab", "label", "value", "cause"),
    [
        ("priors", "Prior of A, typed", "-0.1", "negative"),
        ("priors", "Cost of deciding B when the truth is A", "NaN", "not a finite number"),
        ("classes", "Correlation of x₁ and x₂ in A, typed", "1.2", "positive definite"),
        ("classes", "Standard deviation of A along x₁, typed", "0", "positive definite"),
        ("classes", "Class name", "B", "same name"),
        ("sample", "Sample size of A", "1000001", "limit is 1,000,000"),
        ("sample", "Sample size of A", "2.5", "size must be a whole number"),
        ("sample", "Seed", "-1", "seed must be at least 0"),
    ],
)
def test_bad_values_name_their_cause(tab, label, value, cause):
    assert cause in Tab().act({"ui": {"tab": tab}}).refusal(label, value)


def test_a_mean_follows_the_drag_and_the_axes_stay():
    tab = Tab()
    before, axes = tab.position("Mean of B"), tab.reply["figures"]["regions"]["layout"]["xaxis"]["range"]
    tab.drag("Mean of B", 150, -40)
    assert tab.position("Mean of B") == pytest.approx(before + np.array([150, -40]), abs=1)
    assert tab.reply["figures"]["regions"]["layout"]["xaxis"]["range"] == pytest.approx(axes)
    groups = tab.scenario.classes
    problem = Problem([g.mean for g in groups], [g.covariance for g in groups], [g.prior for g in groups])
    for name in ("lda", "qda", "fisher"):
        assert tab.read(f"error-{name}") == f"{problem.risk(problem.rule(name)).error:#.4g}"


def test_an_axis_grip_turns_and_stretches_its_ellipse():
    tab = Tab(stated([(0, 0), (6, 0)], [np.diag([1, 0.25]), np.eye(2)]))
    across, _ = tab.position("Long axis of A") - tab.position("Mean of A")
    tab.drag("Long axis of A", -across, -2 * abs(across))
    assert np.array(tab.scenario.classes[0].covariance) == pytest.approx(np.diag([0.25, 4]), abs=0.02)
    assert tab.scenario.classes[1].covariance == ((1, 0), (0, 1))


@pytest.mark.parametrize("tie", ["σ²I", "One shared Σ"])
def test_tied_covariances_change_together(tie):
    tab = Tab().click("Classes").click(tie).drag("Long axis of B", 30, 25)
    first, *others = (group.covariance for group in tab.scenario.classes)
    assert others == [first, first]
    assert (first[0][1] == 0 and first[0][0] == first[1][1]) == (tie == "σ²I")
    assert tab.read("error-lda") == tab.read("error-qda")


def test_costs_stay_with_their_classes_when_one_is_removed():
    tab = Tab().enter("Cost of deciding A when the truth is C", "7").click("Classes").click("+ Add class")
    assert tab.scenario.problem.priors == pytest.approx([0.375, 0.225, 0.15, 0.25])
    tab.act({"ui": {"selected": 1}}).click("Remove class B")
    assert tab.scenario.names == ["A", "C", "D"]
    assert tab.scenario.costs == ((0, 1, 1), (7, 0, 1), (1, 1, 0))


def test_what_points_at_a_class_follows_it_through_a_removal_and_a_rename():
    scenario = stated(
        [(place,) for place in range(4)],
        [[[1]]] * 4,
        classroom={"pair": (3, 2), "positive": 2},
        view={"picked": "C", "solid": 3},
    )

    def after(**edit):
        edited = apply_edits(scenario, [edit], Files()).scenario
        return edited.classroom.pair, edited.classroom.positive, edited.view.solid, edited.picked

    assert after(op="remove_class", index=0) == ((2, 1), 1, 2, 1)
    assert after(op="remove_class", index=2) == ((0, 1), None, 2, None)
    assert after(op="rename", index=2, value="Third") == ((3, 2), 2, 3, 2)


def test_an_extreme_threshold_outlasts_a_refit():
    tab = Tab.of_table(TABLE, "g", ["x", "y"])
    tab.refresh(
        [{"op": "assign", "path": ["built_for"], "value": {"priors": [1, 1, 1], "tilts": [0, -90, 0]}}]
    )
    assert tab.click("1-D").scenario.built_for.tilts == (0, -90, 0)
    assert tab.go("data").enter("z", True).scenario.built_for.tilts == (0, -90)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [('titel = "Twins"', "It has no title"), ('title = "T"\ngroup = "G"\npoint = "P"', "The classes")],
)
def test_a_mistake_in_a_preset_names_the_preset(monkeypatch, tmp_path, lines, cause):
    (tmp_path / "presets.toml").write_text(f"[twins]\n{lines}\n")
    monkeypatch.setattr("discrim_core.app.state.presets.ASSETS", tmp_path)
    with pytest.raises(InputError, match=f"“twins” .* {cause}"):
        presets.__wrapped__()


def test_changing_dimensions_keeps_what_it_can():
    tab = Tab().click("3-D").click("2-D")
    assert tab.scenario.classes == opening().classes
    assert [group.mean for group in tab.click("1-D").scenario.classes] == [
        g.mean[:1] for g in opening().classes
    ]


def test_stated_classes_get_their_dropped_variables_back():
    tab = Tab(preset("hidden")).click("2-D").click("1-D").reloaded().click("2-D").click("3-D")
    assert tab.scenario.classes == preset("hidden").classes
    assert tab.scenario.wider is None


def test_a_dropped_variable_rejoins_classes_that_have_changed():
    tab = Tab().click("1-D").click("Classes").enter("Standard deviation of A along x, typed", "0.1")
    tab.act({"ui": {"selected": 1}}).click("Remove class B").click("+ Add class").click("2-D")
    first, third, added = tab.scenario.classes
    (variance, product), (_, other) = opening().classes[0].covariance
    scaled = product * 0.1 / np.sqrt(variance)
    assert np.array(first.covariance) == pytest.approx(np.array([[0.01, scaled], [scaled, other]]))
    assert (third.mean, third.covariance) == (opening().classes[2].mean, opening().classes[2].covariance)
    assert added.mean[1] == 0


def test_a_table_gets_its_dropped_variables_back():
    tab = Tab().enter("Example", "iris").click("3-D")
    names = tab.scenario.source.variables
    chosen = (names[2], names[3], names[1])
    tab.refresh([{"op": "picture", "shown": chosen}]).click("2-D").click("1-D")
    assert tab.reloaded().click("2-D").scenario.variables == chosen[:2]
    assert tab.click("3-D").scenario.variables == chosen
    tab.undo().refresh([{"op": "picture_axis", "axis": 0, "value": names[0]}])
    assert tab.click("3-D").scenario.variables == (names[0], *chosen[1:])


def test_fisher_says_that_it_ignores_priors_and_can_heed_them():
    tab = Tab().click("Fisher")
    assert "ignore priors and costs" in tab.text
    assert tab.click("Apply them").read("error-fisher") == tab.read("error-lda")


def test_a_class_without_a_region_is_named():
    assert "B and C get no region" in Tab().enter("Prior of A, typed", "1").text


def test_a_what_if_is_marked_and_reverts():
    tab = Tab.of_table(TABLE, "g", ["x", "y"])
    fitted = tab.scenario.classes
    assert "What if" not in tab.text
    assert "What if" in tab.drag("Mean of A", 60, 0).text
    assert tab.click("Revert to the fit").scenario.classes == fitted
    assert "What if" not in tab.text


def test_priors_and_costs_follow_their_labels_when_a_class_vanishes():
    tab = Tab.of_table(TABLE, "g", ["x", "y"]).enter("Prior of A, typed", "0.6")
    tab.enter("Cost of deciding A when the truth is B", "9")
    scenario = tab.go("data").enter("z", True).scenario
    assert scenario.names == ["A", "B"]
    assert scenario.problem.priors == pytest.approx([0.75, 0.25])
    assert scenario.costs == ((0, 1), (9, 0))


def test_a_thin_class_stops_only_qda():
    tab = Tab.of_table("x,y,g\n0,0,A\n1,1,A\n2,2,A\n3,3,A\n5,0,B\n3,0,B\n4,1,B\n4,-1,B\n", "g", ["x", "y"])
    assert "“A” is too thin" in tab.read("error-qda")
    assert tab.read("apparent-lda") == "0 (0/8)"
    assert tab.shapes("regions", "boundary lda")[0]["path"]


def test_a_fault_in_an_edit_is_not_blamed_on_the_control(monkeypatch):
    def faulty(*_):
        raise TypeError("a fault")

    with pytest.raises(InputError, match="no longer matches"):
        Tab().refresh([{"op": "rename", "index": 7, "value": "X"}])
    monkeypatch.setattr("discrim_core.app.state.edits.draft.Draft.check_stated", faulty)
    with pytest.raises(TypeError):
        Tab().refresh([{"op": "add_class"}])


def test_a_picture_of_fewer_variables_says_so_and_gives_the_full_error():
    tab = Tab().enter("Example", "iris")
    assert "two-variable refit" in tab.text
    assert "(apparent 0.02000)" in tab.read("full-model")
    tab.click("Classes").click("Fisher's discriminants")
    assert "a projection of 4 variables" in tab.text
    assert tab.read("apparent-lda") == "0.02000 (3/150)"


def test_a_million_points_are_counted_but_not_drawn():
    scenario = opening().changed({"classes": [g.model_dump() | {"size": 333_333} for g in opening().classes]})
    tab = Tab(scenario)
    assert "subsample of 900" in tab.text
    apparent = as_number(tab.read("apparent-qda").split()[0])
    assert apparent == pytest.approx(as_number(tab.read("error-qda")), abs=1.5e-3)


@pytest.mark.parametrize(
    ("key", "shape"),
    {
        "shared": "a line",
        "circle": "a circle",
        "ellipse": "an ellipse",
        "parabola": "a parabola",
        "hyperbola": "a hyperbola",
        "crossing": "two crossing lines",
        "parallel": "two parallel lines",
    }.items(),
)
def test_each_conic_preset_is_what_it_says(key, shape):
    assert f"({shape})" in Tab(preset(key)).click("Rule").text


def test_the_hidden_preset_separates_only_in_three_variables():
    truth = preset("hidden").problem
    assert truth.risk(truth.rule("lda")).error < 0.01
    for pair in ([0, 1], [0, 2], [1, 2]):
        flat = Problem(truth.means[:, pair], truth.covariances[:, pair][:, :, pair])
        assert flat.risk(flat.rule("lda")).error > 0.3


def test_the_printed_equation_has_its_constant():
    tab = Tab.of_table("x,y,g\n1,0,A\n-1,0,A\n0,1,A\n0,-1,A\n5,0,B\n3,0,B\n4,1,B\n4,-1,B\n", "g", ["x", "y"])
    assert "−6x₁ + 12 ≥ 0" in tab.click("Rule").text


def typed_mean(tab, value, **rest):
    return tab.refresh(
        [{"op": "mean", "index": 1, "axis": 0, "value": value, **rest}]
    ).scenario.framing.window


def test_a_typed_value_leaves_every_class_in_the_window_and_moves_it_only_for_that():
    tab = Tab(stated([[0, 0], [2, 0]], [np.eye(2)] * 2))
    window = tab.scenario.framing.window
    assert np.allclose(typed_mean(tab, 2.2), window)
    assert typed_mean(tab, 3.5)[0, 1] >= 6.5
    tab.refresh([{"op": "deviation", "index": 0, "axis": 1, "value": 2}])
    assert tab.scenario.framing.window[1, 1] >= 6


def test_a_slider_and_an_examples_own_window_hold_still():
    tab = Tab(stated([[0, 0], [2, 0]], [np.eye(2)] * 2))
    window = tab.scenario.framing.window
    assert np.allclose(typed_mean(tab, 4.5, sliding=True), window)
    tab = Tab(preset("outlier"))
    window = tab.scenario.framing.window
    assert np.array_equal(typed_mean(tab, float(window[0, 1]) - 2), window)


def test_a_point_says_when_costs_overrule_its_scores():
    scenario = stated([[0], [2]], [[[1]]] * 2, rule={"name": "lda"}, view={"probe": [0.8]})
    tab = Tab(scenario, ui={"tab": "point"})
    assert tab.read("answer").startswith("At (0.8), LDA decides: A")
    assert tab.cells("Densities at the point")[0][0] == "0.6400"
    assert "has the highest score" not in tab.text
    tab = Tab(scenario.changed({"costs": [[0, 1], [5, 0]]}), ui={"tab": "point"})
    assert tab.read("decision") == "LDA decides: B"
    assert "A has the highest score, but scores leave out the costs." in tab.text
