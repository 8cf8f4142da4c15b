"""What a stranger is told: the sentence, the key, the glossary, and what pointing at things shows."""

import itertools

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from discrim_core.app.state.presets import opening, preset
from discrim_core.app.ui.glossary import glossary
from discrim_core.app.views import PAGE_TITLES
from discrim_core.plot.mass import LEVELS
from discrim_core.plot.style import Look
from tests.app.monkey import visit
from tests.app.tab import Tab, stated, text_of, walk
from tests.plot.helpers import pieces_of_shape, windings


def of_class(tab, name):
    return [node for node in tab.nodes if name in node[1].get("class", "").split()]


def in_a_circle(count, name="{}"):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    scenario = stated(3 * np.column_stack([np.cos(angles), np.sin(angles)]), [np.eye(2)] * count)
    groups = [group.model_dump() | {"name": name.format(group.name)} for group in scenario.classes]
    return scenario.changed({"classes": groups})


def colours(tab):
    return {name: tab.find(f"Mean of {name}")[1]["style"].rpartition(":")[2] for name in tab.scenario.names}


def point_at(tab, index):
    listing = of_class(tab, "dots")[0][1]["on"]
    tab.ui["dot"] = {"index": index, "of": listing["of"]}
    return text_of(of_class(tab.refresh(), "tip")[0])


def test_the_sentence_follows_the_rule_the_classes_and_hiding():
    tab = Tab()
    assert "QDA's regions for 3 Gaussian classes; its misclassification probability is 8.89%." in tab.text
    assert "LDA's regions" in tab.click("LDA").text
    assert tab.read("lead-error") == "10.5%"
    assert "4 Gaussian classes" in tab.click("Classes").click("+ Add class").text
    assert "3 fitted classes; its plug-in misclassification" in tab.enter("Example", "iris").text
    assert Tab(opening().changed({"view": {"concealed": True}})).read("lead-error") == "?"
    assert Tab(stated([[0], [12]], [[[1]], [[1]]])).read("lead-error") == "9.87e-10"


def test_only_an_untouched_first_screen_has_invitations():
    tab = Tab()
    assert [text_of(node) for node in of_class(tab, "invitation")] == [
        "Drag this class",
        "New to this? Take the first lesson",
    ]
    assert not of_class(tab.drag("Mean of A", 10, 0), "invitation")


@pytest.mark.parametrize("page", PAGE_TITLES)
def test_every_term_on_a_page_opens_its_definition(page):
    tab = visit(Tab(), page)
    opened = {node[1]["id"]: text_of(node) for node in of_class(tab, "definition")}
    assert {node[1]["popovertarget"] for node in of_class(tab, "term")} == opened.keys()
    assert all(len(text) < 140 and text.endswith(tuple(glossary().values())) for text in opened.values())


def test_the_key_names_what_is_drawn_and_no_more():
    assert "misclassified mass" in Tab().read("Key")
    assert all(shape["path"] for shape in Tab().shapes("regions", "mass"))
    bare = Tab(opening().changed({"view": {"layers": []}}))
    assert bare.read("Key") == "where that class is decided"
    assert "sample point" not in Tab(preset("space")).click("Solids").read("Key")


def test_what_repeats_is_left_out():
    tab = Tab()
    assert "Cost" not in tab.read("Rules and their errors")
    assert "same rule" not in tab.text
    assert "Here, the same rule as LDA" in tab.click("Equal").text
    assert "Fisher's rule is the same as LDA" in tab.go("report").text
    assert "Fisher, apparent" not in tab.text
    tab.go("explore").enter("Cost of deciding B when the truth is A", "2")
    assert float(tab.read("cost-qda")) > float(tab.read("error-qda"))
    assert "Fisher, apparent" in tab.go("report").text


def test_a_weighted_apparent_error_says_why_it_differs_from_its_count():
    assert Tab().read("apparent-qda") == "0.1167 (35/300)"
    assert " by priors (raw " in Tab().click("Equal").read("apparent-qda")


def test_a_dot_tells_its_row_class_decision_and_posteriors():
    rows = "x,y,g\n0,0,A\n,1,A\n1,1,A\n-1,0.5,A\n0,-1,A\n3,0,B\n0.5,0.2,B\n4,1,B\n3,-1,B\n"
    tab = Tab.of_table(rows, "g", ["x", "y"]).click("LDA")
    problem = tab.scenario.problem
    pooled = problem.covariances.mean(axis=0)
    densities = [multivariate_normal(mean, pooled).pdf([0.5, 0.2]) for mean in problem.means]
    first, second = np.divide(densities, sum(densities))
    assert point_at(tab, 5).startswith(f"Row 7 is BLDA decides APosteriorsA{first:.3g}B{second:.3g}")
    assert not of_class(tab.enter("Example", "iris"), "tip")


def test_a_dot_of_a_subsample_has_its_row_in_the_whole_sample():
    groups = [group.model_dump() | {"size": 2000} for group in opening().classes]
    tab = Tab(opening().changed({"classes": groups}))
    assert point_at(tab, 301).startswith("Row 2,002 is B")
    row = tab.download("sample").splitlines()[2002].split(",")
    area = tab.find("Mean of A")[1]["on"]["drag"]["area"]
    across = area["left"] + area["width"] * (float(row[0]) - area["x"][0]) / np.ptp(area["x"])
    assert of_class(tab, "dots")[0][1]["on"]["dots"][602] == pytest.approx(across, abs=1)


@pytest.mark.parametrize("cell", [(0, 1), (2, 2)])
def test_a_cell_lights_up_its_own_mass(cell):
    tab = Tab(ui={"tab": "rule", "lit": cell})
    problem = tab.scenario.problem
    points = np.random.default_rng(0).uniform(*tab.scenario.framing.window.T, size=(4000, 2))
    density = multivariate_normal(problem.means[cell[0]], problem.covariances[cell[0]]).pdf(points)
    density *= problem.rule("qda").decide(points) == cell[1]
    layers = sum(windings(pieces_of_shape(shape), points) != 0 for shape in tab.shapes("regions", "mass"))
    expected = np.searchsorted(LEVELS, density / density.max())
    assert np.mean(layers[expected > 0] == expected[expected > 0]) > 0.75
    assert np.mean(layers[expected == 0] == 0) > 0.99


@pytest.mark.parametrize("key", ["line", "space"])
def test_a_cell_lights_up_in_one_and_three_dimensions_and_one_that_has_gone_is_ignored(key):
    def figures(lit):
        return Tab(preset(key), ui={"lit": lit}).reply["figures"]

    assert figures((0, 1)) != figures(None)
    assert figures((7, 0)) == figures(None)


def test_a_class_keeps_its_colour_for_life():
    tab = Tab(in_a_circle(5)).click("Classes")
    before = colours(tab)
    tab.refresh([{"op": "remove_class", "index": 1}])
    del before["B"]
    assert colours(tab) == colours(Tab.following(tab.link())) == before
    assert colours(tab.click("+ Add class"))["B"] == Look().colour(1)


@pytest.mark.parametrize("dark", [False, True])
def test_thirty_classes_have_thirty_colours(dark):
    channels = [list(bytes.fromhex(Look(dark).colour(index)[1:])) for index in range(30)]
    assert min(np.linalg.norm(np.subtract(*pair)) for pair in itertools.combinations(channels, 2)) > 20


def test_one_of_many_classes_can_be_picked_out():
    tab = Tab(in_a_circle(11))
    before = colours(tab)
    picked = colours(tab.click("Pick out D"))
    assert [name for name in before if before[name] == picked[name]] == ["D"]
    assert colours(Tab.following(tab.link())) == picked
    assert colours(tab.click("Pick out D")) == before


def test_many_classes_have_a_whole_heat_map():
    tab = Tab(in_a_circle(11, "A long name {}")).click("Rule")
    shown = np.array(tab.cells("True confusion matrix"))
    problem = tab.scenario.problem
    confusion = problem.risk(problem.rule("qda")).confusion
    assert np.char.replace(shown, "·", "0").astype(int) == pytest.approx(100 * confusion, abs=0.51)
    assert all(
        "background" in node[1]["style"]
        for node in walk(tab.find("True confusion matrix"))
        if "data-cell" in node[1]
    )


@pytest.mark.parametrize("count", [5, 8, 11])
def test_no_name_in_the_picture_covers_another(count):
    shapes = Tab(in_a_circle(count, "A rather long name {}")).reply["figures"]["regions"]["layout"]
    x, y = (np.ptp(shapes[axis]["range"]) for axis in ("xaxis", "yaxis"))
    places = [
        (640 * shape["x0"] / x, 430 * shape["y0"] / y) for shape in shapes["shapes"] if "label" in shape
    ]
    assert len(places) > count / 2
    for first, second in itertools.combinations(places, 2):
        assert abs(first[0] - second[0]) > 130 or abs(first[1] - second[1]) > 15


def test_the_menu_stops_naming_an_example_that_has_other_classes():
    tab = Tab().click("Classes").click("+ Add class")
    assert text_of(tab.find("Example")).startswith("Your own classes")
    assert tab.undo().find("Example")[1]["value"] == "three"


@pytest.mark.parametrize(("spread_out", "axes"), [(True, "Discriminant 1"), (False, "v0")])
def test_a_wide_table_opens_on_its_most_telling_picture(spread_out, axes):
    random = np.random.default_rng(0)
    codes = np.repeat([0, 1, 2], 80)
    means = 0.8 * random.normal(size=(3, 12)) if spread_out else 6 * np.eye(3, 12, -1)
    points = means[codes] + random.normal(size=(240, 12))
    lines = [
        ",".join(f"{value:.3f}" for value in row) + f",{'abc'[code]}"
        for row, code in zip(points, codes, strict=True)
    ]
    tab = (
        Tab(page="data")
        .upload("\n".join([",".join(f"v{k}" for k in range(12)) + ",kind", *lines]))
        .go("explore")
    )
    assert tab.scenario.axis_names[0] == axes
    assert tab.click("3-D").scenario.dimensions == 3
    assert tab.undo().click("Variables").find("Variable on axis 2")
    assert not tab.scenario.source.projected


@pytest.mark.parametrize(
    ("page", "classroom"),
    [
        ("sampling", {"repeats": 5}),
        ("fisher", {"fisher_tab": "all"}),
        ("tradeoffs", {"tradeoff_tab": "reject"}),
    ],
)
def test_a_picture_that_may_leave_out_a_name_has_a_key(page, classroom):
    scenario = in_a_circle(5, "Class {}").changed({"classroom": classroom})
    assert Tab(scenario, page).read("Classes") == "".join(scenario.names)


@pytest.mark.parametrize(("count", "hinted"), [(11, False), (14, True)])
def test_a_heat_map_that_must_scroll_says_so(count, hinted):
    assert ("Scroll sideways" in Tab(in_a_circle(count)).click("Rule").text) == hinted


def test_a_point_has_four_digits_and_more_on_request():
    tab = Tab(opening().changed({"view": {"probe": [0.3, 0.4]}})).click("Point")
    posteriors = opening().problem.rule("qda").posterior([[0.3, 0.4]])[0]
    for label, digits in (("", 4), (", in full", 7)):
        shown = [row[0] for row in tab.cells(f"Posteriors and risks at the point{label}")]
        assert shown == [f"{value:#.{digits}g}" for value in posteriors]


@pytest.mark.parametrize("topic", ["Turn a direction", "All discriminants"])
def test_fishers_dots_tell_their_rows(topic):
    tab = Tab().enter("Example", "iris").go("fisher").click(topic)
    story = point_at(tab, 60)
    assert "Row 61" in story
    assert "versicolor" in story


def test_the_menu_stops_vouching_for_an_example_once_it_is_changed():
    tab = Tab().enter("Example", "crossing")
    assert tab.find("Example")[1]["value"] == "crossing"
    tab.enter("Prior of A", "0.8")
    assert tab.find("Example")[1]["value"] == ""
    assert "Changed: Two crossing lines" in tab.text
