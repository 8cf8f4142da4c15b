"""Heavy tails and clusters in the app: their controls, handles, links, words and downloads."""

import re

import numpy as np
import pytest
from scipy import stats

from discrim_core import InputError, Problem
from discrim_core.app.state import links
from discrim_core.app.state.examples import examples
from tests.app.tab import Tab, as_number, stated
from tests.app.test_monkey import wander

CLASSES = {"tab": "classes"}


def two(dimensions=2, **rest):
    """Unit classes, a distance 2 apart."""
    return stated([np.zeros(dimensions), 2 * np.eye(dimensions)[0]], [np.eye(dimensions)] * 2, **rest)


def shaped(scenario, *changes):
    classes = scenario.model_dump(mode="json")["classes"]
    for group, change in zip(classes, changes, strict=False):
        group |= change
    return scenario.changed({"classes": classes})


def cluster(weight, mean):
    return {"weight": weight, "mean": list(mean), "covariance": np.eye(len(mean)).tolist()}


def weights(tab):
    return [one.weight for one in tab.scenario.classes[0].all_clusters]


def script_errors(tab, capsys):
    exec(tab.download("script"), {})
    return {name: float(value) for name, value in re.findall(r"(\w+): error (\S+),", capsys.readouterr().out)}


def test_heavy_tails_give_the_closed_form_and_the_words_follow():
    tab = Tab(two(), ui=CLASSES)
    assert "2 Gaussian classes" in tab.text
    tab.enter("Heavy tails", True).enter("Degrees of freedom of A, typed", "5")
    assert "2 classes, not all Gaussian" in tab.text
    assert "A: heavy tails, ν = 5" in tab.read("about")
    tab.click("Same for every class")
    assert "2 heavy-tailed classes" in tab.text
    assert as_number(tab.read("error-lda")) == pytest.approx(0.126585, abs=1e-4)
    assert "above 2" in tab.refusal("Degrees of freedom of A, typed", "2")
    tab.enter("Heavy tails", False).click("Same for every class")
    assert tab.scenario.classes == two().classes


def test_fishers_page_projects_the_true_shapes():
    scenario = shaped(two(), {"df": 5}, {"df": 5})
    assert as_number(Tab(scenario, "fisher").read("projected-error")) == pytest.approx(0.126585, abs=1e-4)
    scenario = shaped(two(), {"clusters": [cluster(0.25, (4, 3))]})
    cut = (1 + 2) / 2
    error = (0.75 * stats.norm.sf(cut) + 0.25 * stats.norm.sf(cut - 4) + stats.norm.cdf(cut - 2)) / 2
    tab = Tab(scenario, "fisher")
    assert as_number(tab.read("projected-error")) == pytest.approx(error, abs=1e-4)
    assert tab.drag("Mean of A, cluster 2", 30, 0).scenario.classes[0].clusters[0].mean[0] > 4


def test_weights_keep_their_proportions():
    tab = Tab(two(), ui=CLASSES).click("+ Add cluster").click("+ Add outliers")
    assert weights(tab) == pytest.approx([0.475, 0.475, 0.05])
    low, high = tab.scenario.framing.window.T
    far = np.array(tab.scenario.classes[0].clusters[1].mean)
    assert np.linalg.norm(far) > 5
    assert ((low < far) & (far < high)).all()
    tab.enter("Weight of A, cluster 1, typed", "0.79")
    assert weights(tab) == pytest.approx([0.79, 0.19, 0.02])
    assert "share of the class" in tab.refusal("Weight of A, cluster 1, typed", "1")
    second = tab.scenario.classes[0].clusters[0].mean
    tab.click("Remove A, cluster 1")
    assert tab.scenario.classes[0].mean == second
    assert weights(tab) == pytest.approx([19 / 21, 2 / 21])
    assert tab.click("Remove A, cluster 2").scenario.gaussian


@pytest.mark.parametrize(
    ("dimensions", "grip", "where"),
    [(1, "Spread", ""), (2, "Long axis", ""), (3, "Long axis", ""), (3, "Long axis", " on the slice")],
)
def test_a_cluster_moves_alone_and_a_class_moves_whole(dimensions, grip, where):
    view = {"layers": ["ellipses", "slice"]}
    tab = Tab(shaped(two(dimensions, view=view), {"clusters": [cluster(0.4, [-2, 1, 1][:dimensions])]}))
    before = tab.scenario.problem.clusters
    label = f"Mean of A, cluster 2{where}"
    start = tab.position(label)
    moved = tab.drag(label, 20, 0).scenario.problem.clusters
    assert tab.position(label)[0] == pytest.approx(start[0] + 20, abs=1.5)
    assert (moved.means != before.means).any(axis=1).tolist() == [False, True, False]
    shifts = tab.drag(f"Mean of A{where}", 20, 0).scenario.problem.clusters.means - moved.means
    assert shifts[0].any()
    assert shifts[0] == pytest.approx(shifts[1])
    assert not shifts[2].any()
    stretched = tab.drag(f"{grip} of A, cluster 2", 12, 9).scenario.problem.clusters
    assert (stretched.covariances != before.covariances).any(axis=(1, 2)).tolist() == [False, True, False]


def test_a_tie_holds_for_every_cluster():
    tab = Tab(shaped(two(), {"clusters": [cluster(0.5, (0, 6))]}), ui=CLASSES).click("One shared Σ")
    assert tab.scenario.problem.clusters.covariances == pytest.approx(np.array([np.eye(2)] * 3))
    tab.drag("Long axis of A, cluster 2", 20, 20).click("+ Add outliers").click("+ Add class").click("3-D")
    covariances = tab.scenario.problem.clusters.covariances
    assert covariances[0, 0, 1]
    assert (covariances == covariances[0]).all()


def test_shapes_outlast_other_dimensions_names_and_classes():
    moved = [{"index": 3, "to": [7, 8, 9]}]
    scenario = shaped(
        two(3), {"df": 3, "clusters": [cluster(0.2, (1, 2, 3)), cluster(0.3, (4, 5, 6))], "moved": moved}
    )
    tab = Tab(scenario, ui=CLASSES).click("1-D")
    assert tab.scenario.problem.clusters.means.ravel().tolist() == [0, 1, 4, 2]
    assert tab.click("3-D").scenario.classes == scenario.classes
    tab.click("2-D").click("Remove A, cluster 2").enter("Class name", "Z").click("+ Add class")
    tab.click("Remove class A").click("3-D")
    group = tab.scenario.classes[0]
    assert (group.df, group.clusters[0].mean, group.moved[0].to) == (3, (4, 5, 6), (7, 8, 9))


def test_reset_undo_and_the_caption():
    tab = Tab(ui=CLASSES)
    assert "The classes differ in shape" in tab.text
    assert "The classes differ in shape" not in tab.enter("Heavy tails", True).text
    assert tab.click("Reset").scenario.gaussian
    assert tab.undo().reloaded().scenario.classes[0].df == 4


def test_a_tables_classes_stay_gaussian():
    tab = Tab(ui=CLASSES).click("+ Add cluster").refresh([{"op": "load", "value": next(iter(examples()))}])
    assert tab.scenario.gaussian
    assert "Add outliers" not in tab.text
    with pytest.raises(InputError, match="come from a table"):
        tab.refresh([{"op": "add_outliers", "index": 0}])
    with pytest.raises(InputError, match="Only stated classes"):
        shaped(tab.scenario, {"df": 4})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"df": 2}, "greater than 2"),
        ({"clusters": [cluster(0.6, (1, 1))] * 2}, "leave no weight"),
        ({"clusters": [cluster(0.01, (1, 1))] * 29}, "limit is 30"),
        ({"clusters": [cluster(0.1, (1, 1, 1))]}, "disagree"),
        ({"clusters": [cluster(0.1, (1, 1)) | {"covariance": [[1, 2], [2, 1]]}]}, "cluster 2 of class “A”"),
        ({"moved": [{"index": 0, "to": [1]}]}, "disagree"),
        ({"moved": [{"index": 0, "to": [1, 1]}] * 2}, "two places"),
        ({"moved": [{"index": index, "to": [1, 1]} for index in range(21)]}, "at most 20"),
    ],
)
def test_a_bad_link_is_refused_with_its_cause(change, cause):
    data = two().model_dump(mode="json")
    data["classes"][0] |= change
    with pytest.raises(InputError, match=cause):
        Tab(state=links.pack({"scenario": data}))


def test_a_link_from_python_keeps_the_shapes():
    unit = np.eye(2)
    classes = {"A": [(1, [0, 0], unit), (3, [3, 1], 2 * unit)], "B": [(1, [1, 2], unit)]}
    problem = Problem.mixture(classes, [0.3, 0.7], df={"B": 3.5})
    back = Problem.from_link(problem.link())
    for part in ("owners", "weights", "means", "covariances", "df"):
        assert getattr(back.clusters, part) == pytest.approx(getattr(problem.clusters, part))
    error = problem.risk(problem.rule("qda")).error
    assert as_number(Tab.following(problem.link()).read("error-qda")) == pytest.approx(error, abs=1e-4)


def test_the_point_tab_gives_the_true_densities():
    scenario = shaped(two(view={"probe": [1.5, 1]}), {"clusters": [cluster(0.25, (2, 2))]}, {"df": 4})
    normal = stats.multivariate_normal
    densities = np.array(
        [
            0.75 * normal([0, 0]).pdf([1.5, 1]) + 0.25 * normal([2, 2]).pdf([1.5, 1]),
            stats.multivariate_t([2, 0], np.eye(2) / 2, 4).pdf([1.5, 1]),
        ]
    )
    found = Tab(scenario, ui={"tab": "point"}).numbers("True densities and posteriors at the point")
    assert found == pytest.approx(np.column_stack([densities, densities / densities.sum()]), rel=1e-3)


@pytest.mark.parametrize(
    "changes",
    [
        [{"df": 3}],
        [{"clusters": [cluster(0.3, (3, 3))]}, {"df": 6}],
        [{"name": "1"}, {"name": "0", "moved": [{"index": 5, "to": [-20, 9]}]}],
    ],
)
def test_downloads_agree_with_the_screen(changes, capsys):
    tab = Tab(shaped(two(from_sample=True), *changes))
    errors = script_errors(tab, capsys)
    for rule in ("lda", "qda", "fisher"):
        assert as_number(tab.read(f"error-{rule}")) == pytest.approx(errors[rule], abs=1e-4)
    assert links.from_file(tab.download("scenario").encode()).scenario == tab.scenario


def test_exported_html_states_every_parameter():
    changes = {"df": 3.25, "clusters": [cluster(0.3, (3.125, 3))], "moved": [{"index": 5, "to": [-20.5, 9]}]}
    page = Tab(shaped(two(), changes)).download("html").partition("</main>")[0]
    for words in ("ν = 3.25, with weight 0.7", "3.125", "Row 6, of A", "20.5"):
        assert words in page


@pytest.mark.slow
@pytest.mark.parametrize("tab", ["classes", "sample"])
def test_any_controls_in_any_order(tab):
    changes = ({"df": 3, "moved": [{"index": 4, "to": [9, 1]}]}, {"clusters": [cluster(0.3, (0, 4))]})
    wander(Tab(shaped(two(from_sample=True), *changes), ui={"tab": tab}), tab, 20)
