"""Logistic regression, nearest neighbours and the Bayes floor, on every page and in every download."""

import json
import re

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import brentq
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from discrim_core import InputError
from discrim_core.app.state.presets import preset, presets
from discrim_core.app.study.study import Study
from discrim_core.plot.style import Look
from tests.app.reports import opened, overlapping, written
from tests.app.tab import Tab, as_number, stated, text_of
from tests.app.test_handover import classified, run, saved
from tests.app.test_lesson_claims import points_of

BOTH = ["logistic", "neighbours"]


def two_classes(name="lda", rivals=BOTH, dimensions=2, size=30, df=None, **rest):
    """Their means are 2 apart along the first variable."""
    means = [np.zeros(dimensions), 2 * np.eye(dimensions)[0]]
    scenario = stated(means, [np.eye(dimensions)] * 2, rule={"name": name, "rivals": rivals}, **rest)
    classes = [group.model_dump() | {"size": size, "df": df} for group in scenario.classes]
    return scenario.changed({"classes": classes})


def reference(name, k=5):
    model = LogisticRegression(C=np.inf, tol=1e-10) if name == "logistic" else KNeighborsClassifier(k)
    return make_pipeline(StandardScaler(), model)


def fitted(name, scenario, k=5):
    rows = Study(scenario).sample.rows
    return reference(name, k).fit(rows.points, rows.codes)


def with_margin(text):
    value, margin = text.split(" ± ")
    return pytest.approx(float(value), abs=1.5 * float(margin))


def with_rivals(tab):
    return tab.refresh([{"op": "show_rival", "name": name, "value": True} for name in BOTH])


def test_the_first_screen_has_neither_rival_nor_floor():
    tab = Tab()
    errors = [node[1]["data-testid"] for node in tab.nodes if node[1].get("data-testid", "")[:6] == "error-"]
    assert errors == ["error-lda", "error-qda", "error-fisher"]
    assert "Bayes" not in tab.read("Key")


def test_a_chosen_rival_keeps_its_tile_until_it_is_taken_off():
    tab = Tab(two_classes(rivals=[]), ui={"tab": "rule"}).enter("Rule", "logistic").click("QDA")
    assert tab.scenario.rule.rivals == ("logistic",)
    tab.refresh([{"op": "choose_rule", "value": "logistic"}])
    tab.refresh([{"op": "show_rival", "name": "logistic", "value": False}])
    assert (tab.scenario.rule.name, tab.scenario.rule.rivals_shown) == ("lda", [])
    assert tab.undo().scenario.rule.name == "logistic"


def test_the_true_error_of_logistic_regression_is_that_of_its_line():
    scenario = two_classes("logistic", ["logistic"])
    scaler, model = fitted("logistic", scenario)
    slopes = model.coef_[0] / scaler.scale_
    scores = (scenario.problem.means - scaler.mean_) @ slopes + model.intercept_
    error = stats.norm.cdf(scores * [1, -1] / np.linalg.norm(slopes)).mean()
    assert as_number(Tab(scenario).read("error-logistic")) == pytest.approx(error, abs=6e-5)


def test_k_moves_the_error_along_a_chart_that_stays():
    scenario = two_classes("neighbours", [])
    tab = Tab(scenario, ui={"tab": "rule"})
    curve = tab.shapes("by-k", "true error")
    codes = np.arange(100_000) % 2
    points = np.random.default_rng(0).normal(size=(len(codes), 2)) + scenario.problem.means[codes]
    for k in (1, 15):
        error = np.mean(fitted("neighbours", scenario, k).predict(points) != codes)
        value, margin = map(float, tab.enter("Neighbours k", k).read("error-neighbours").split(" ± "))
        assert value == pytest.approx(error, abs=margin + 0.004)
        assert tab.shapes("by-k", "true error") == curve != []
    assert tab.enter("Neighbours k", 1).read("apparent-neighbours").startswith("0 ")
    assert "only 60 rows" in tab.enter("Neighbours k, typed", "150").text
    assert tab.refusal("Neighbours k, typed", "0") == "The number of neighbours must be at least 1."


def test_an_unequal_match_is_owned_up_to_and_can_be_evened():
    tab = Tab(two_classes(rivals=["logistic"]))
    logistic = tab.read("error-logistic")
    assert "Not a fair match" in tab.text
    tab.click("Fit them all to the sample")
    assert "Not a fair match" not in tab.text
    assert tab.read("error-logistic") == logistic
    assert as_number(tab.read("error-lda")) > stats.norm.cdf(-1)


def test_perfect_separation_is_remarked_on():
    tab = Tab(two_classes("logistic", []))
    assert "don't overlap" not in tab.text
    assert (
        "don't overlap"
        in tab.refresh([{"op": "assign", "path": ["classes", 1, "mean"], "value": [20, 0]}]).text
    )


@pytest.mark.parametrize("name", BOTH)
def test_a_points_posteriors_follow_the_true_priors(name):
    scenario = two_classes(name, [], view={"probe": [1.2, 0.3]})
    tab = Tab(scenario).enter("Prior of A", "0.8").act({"ui": {"tab": "point"}})
    odds = fitted(name, scenario).predict_proba([[1.2, 0.3]])[0] * [0.8, 0.2]
    assert tab.numbers("Posteriors and risks at the point")[:, 1] == pytest.approx(
        odds / odds.sum(), abs=2e-4
    )


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_the_rivals_and_the_floor_stand_side_by_side(dimensions):
    tab = Tab(two_classes("neighbours", dimensions=dimensions, df=5, view={"compare": "side"}))
    (figure,) = tab.reply["figures"].values()
    headings = {note["text"] for note in figure["layout"]["annotations"]}
    assert headings >= {"LDA = Fisher", "QDA", "Logistic", "Neighbours", "Bayes"}
    # With one ν and one Σ, the Bayes boundary is LDA's.
    floor = stats.t.cdf(-np.sqrt(5 / 3), 5)
    assert as_number(tab.read("error-bayes")) == pytest.approx(floor, abs=6e-4)


def test_downloads_name_and_repeat_what_is_on_screen():
    tab = Tab(two_classes("neighbours", df=5, view={"compare": "overlay"}, costs=[[0, 1], [2, 0]]))
    assert all(tab.shapes("regions", f"boundary {name}") for name in (*BOTH, "bayes"))
    picture = json.dumps(tab.download("png", "regions"))
    for words in ("Logistic boundary", "Neighbours boundary", "the Bayes boundary", "Not a fair match"):
        assert words in picture
    printed = dict(re.findall(r"^(\w+): error (\S+),", run(tab)[1], re.M))
    assert float(printed["neighbours"]) == with_margin(tab.read("error-neighbours"))
    for name in ("logistic", "bayes"):
        assert float(printed[name]) == pytest.approx(as_number(tab.read(f"error-{name}")), abs=1e-4)


def test_the_cutoff_of_nearest_neighbours_gives_the_tiles_error():
    tab = Tab(two_classes("neighbours"), page="tradeoffs").enter("Posterior cut-off", 0.3)
    assert len(tab.shapes("roc", "ROC of")) == 3  # the Gaussian rules share one
    error = with_margin(tab.read("pair-error"))
    assert float(tab.go("explore").read("error-neighbours").split(" ± ")[0]) == error


def test_trade_offs_keeps_the_shapes_of_a_pair():
    tab = Tab(two_classes(rivals=[], df=5), page="tradeoffs")
    floor = stats.t.cdf(-np.sqrt(5 / 3), 5)
    assert as_number(tab.read("pair-error")) == pytest.approx(floor, abs=1e-4)
    assert "bounds need Gaussian classes" in tab.text
    assert as_number(tab.click("No priors").read("bayes-cost")) == pytest.approx(floor, abs=1e-4)


@pytest.mark.parametrize("name", BOTH)
def test_a_rival_can_decline_to_decide(name):
    tab = Tab(two_classes(name, [], reject_cost=0.25, classroom={"tradeoff_tab": "reject"}), page="tradeoffs")
    assert 0.1 < float(tab.read("undecided").split(" ± ")[0]) < 0.5
    assert "rejection" in tab.reply["figures"]


def test_many_rows_have_no_number_until_all_are_fitted():
    tab = Tab(two_classes("logistic", [], size=4000))
    thorough = tab.read("error-logistic")
    tab.reply = tab.ask(edits=[{"op": "assign", "path": ["seed"], "value": 2}])
    assert (tab.read("error-logistic"), tab.reply["unfinished"]) == ("…", True)
    assert tab.shapes("regions", "boundary logistic")
    assert as_number(thorough) == pytest.approx(stats.norm.cdf(-1), abs=1e-3)


@pytest.fixture(scope="module")
def table():
    """Six clumps in a row, whose classes take turns. Only nearest neighbours can follow that."""
    X, y = overlapping(25, 3, gap=0)
    X[:, 0] = np.where(y == "a", 0, 8) + 16 * (np.arange(50) % 6 // 2) + X[:, 0] / 2
    X[:, 1:] = X[:, :1] + X[:, 1:] / 2
    return X.round(4), y


@pytest.fixture(scope="module")
def report(table):
    return with_rivals(opened(written(*table)))


def test_the_report_validates_the_rivals_on_the_same_folds(table, report):
    X, y = table
    for name in BOTH:
        posteriors = cross_val_predict(reference(name), X, y, cv=LeaveOneOut(), method="predict_proba")
        own = np.where(y == "a", *posteriors.T)
        error = np.mean(own / 24 < (1 - own) / 25)  # the priors stay equal when a row is left out
        assert as_number(report.read(f"leave-one-out-{name}")) == pytest.approx(error, abs=1e-4)
    assert report.read("short-answer").startswith("The nearest-neighbour rule does best")
    assert "Logistic" in report.read("Paired tests")


def test_the_rivals_classify_new_cases_and_run_in_the_script(table, report, tmp_path, monkeypatch):
    X, y = table
    new = (X[:9] + 1.7).round(4)
    cases = classified(report.reloaded(), written(new, y[:9]))
    for name in BOTH:
        expected = reference(name).fit(X, y).predict_proba(new)[:, 0]
        assert cases[f"{name.capitalize()} P(a)"].tolist() == pytest.approx(expected, abs=1e-4)
    monkeypatch.chdir(tmp_path)
    saved(written(X, y))
    variables, printed = run(report)
    assert variables["rule"].name == "neighbours"
    error = re.search(r"Leave-one-out.*?Neighbours +error (\S+)", printed, re.S)[1]
    assert float(error) == pytest.approx(as_number(report.read("leave-one-out-neighbours")), abs=1e-4)


def test_without_the_rows_a_rival_says_so_and_nothing_leaks(table, report):
    X, y = table
    sender = report.reloaded().go("explore").refresh([{"op": "choose_rule", "value": "neighbours"}])
    recipient = Tab.following(sender.link())
    assert "need the table's rows" in recipient.read("error-neighbours")
    assert "so LDA is drawn" in recipient.text
    assert "need the table's rows" in recipient.go("tradeoffs").text
    assert Tab.following(sender.link(with_rows=True)).read("error-neighbours") == sender.read(
        "error-neighbours"
    )

    file = sender.download("scenario with model")
    assert not any(f"{value:.4f}," in file for value in X[:, 0])
    recipient = opened(file, "model.json")
    assert recipient.read("leave-one-out-neighbours") == report.read("leave-one-out-neighbours")
    assert "not the rows that a rival needs" in recipient.text
    assert "Neighbours decides" not in classified(recipient, written(X[:3], y[:3]))
    assert "qda: error" in run(recipient)[1]


def test_a_tables_chart_against_k_is_of_leave_one_out():
    rows = Study(preset("clusters")).sample.rows
    lines = [f"{x},{y},{'AB'[code]}" for (x, y), code in zip(rows.points, rows.codes, strict=True)]
    tab = Tab.of_table("\n".join(["x,y,class", *lines]).encode(), "class", ["x", "y"])
    tab.click("Rule").enter("Rule", "neighbours")
    (curve,) = tab.shapes("by-k", "leave-one-out error")
    errors = points_of(curve)[:, 1]
    held_out = cross_val_predict(reference("neighbours", 1), rows.points, rows.codes, cv=LeaveOneOut())
    assert errors[0] == pytest.approx(np.mean(held_out != rows.codes), abs=1e-3)
    assert errors.argmin() < 30 and "Leave-one-out" in tab.text


def test_an_overlay_with_rivals_gives_each_rule_a_colour_of_its_own():
    tab = Tab(two_classes(df=4, view={"compare": "overlay"}, from_sample=True)).enter("Prior of A", 0.4)
    drawn = {shape["name"].split()[1]: shape["line"]["color"] for shape in tab.shapes("regions", "boundary")}
    assert drawn == {name: Look().rule_colour(name) for name in ["lda", "qda", "fisher", "bayes", *BOTH]}
    assert len(set(drawn.values())) == len(drawn)


def test_an_overlay_draws_a_boundary_once_however_many_rules_share_it():
    tab = Tab(two_classes("fisher", rivals=["logistic"], view={"compare": "overlay"}))
    assert {shape["name"].split()[1] for shape in tab.shapes("regions", "boundary")} == {"fisher", "logistic"}


@pytest.mark.parametrize("key", ["few", "opposite", "clusters"])
def test_a_preset_draws_the_rules_that_its_caption_names(key):
    drawn = {shape["name"].split()[1] for shape in Tab(preset(key)).shapes("regions", "boundary")}
    names = {"lda": "LDA", "qda": "QDA", "naive": "naive Bayes", "neighbours": "neighbours"}
    assert set() < {name for name, words in names.items() if words in presets()[key].point} <= drawn


def test_the_level_errors_of_one_neighbour_are_named_at_opposite_ends():
    figures = Tab(two_classes("neighbours").changed({"rule": {"k": 1}}), "tradeoffs").reply["figures"]
    labels = (shape for shape in figures["errors"]["layout"]["shapes"] if "label" in shape)
    places = {shape["label"]["text"]: round(shape["x0"]) for shape in labels}
    assert places == {"False positive rate": 0, "False negative rate": 1}


def test_the_count_of_fitted_boundaries_cannot_be_taken_for_k():
    scenario = preset("clusters").changed({"classroom": {"repeats": 5, "fan_size": 10}, "rule": {"k": 3}})
    assert "Neighbours (k = 3) on 5 samples of 10 a class" in Tab(scenario, "sampling").text


def tiled(tab):
    return [node[1]["key"] for node in tab.find("Rules and their errors")[2]]


def tick(tab, name, value):
    (box,) = (label[2][0] for label in tab.find("Rules on show")[2] if text_of(label) == name)
    return tab.act(box[1]["on"], value=value)


def test_any_rule_can_be_left_out_of_a_comparison_but_the_last():
    tab = Tab(two_classes("qda", ["logistic"]), ui={"tab": "view"})
    tick(tick(tab, "Fisher", False), "QDA", False)
    assert tiled(tab) == tiled(Tab.following(tab.link())) == ["lda", "logistic"]
    assert tab.scenario.rule.name == "lda"
    assert tick(tab, "LDA", False).scenario.rule.name == "logistic"
    with pytest.raises(InputError, match="One rule has to stay"):
        tick(tab, "Logistic", False)
    assert tiled(tab.undo()) == ["lda", "logistic"]
    tab.refresh([{"op": "choose_rule", "value": "qda"}])
    assert tiled(tab.click("LDA")) == ["lda", "qda", "logistic"]


def test_the_k_slider_is_about_as_logarithmic_as_its_chart():
    tab = Tab(two_classes("neighbours", size=100), ui={"tab": "rule"})
    slider = tab.find("Neighbours k")[1]
    stops = np.array(slider["on"]["values"])
    assert stops[int(slider["value"])] == 5
    assert np.log(stops) / np.log(100) == pytest.approx(np.linspace(0, 1, len(stops)), abs=0.12)
    assert tab.enter("Neighbours k, typed", "6").find("Neighbours k")[1]["aria-valuetext"] == "6"


@pytest.mark.parametrize("df", [(4, 4), (3, 9)])
def test_the_floors_tile_leads_to_its_cut_points_and_confusion_matrix(df):
    scenario = two_classes(rivals=[], dimensions=1)
    classes = [group.model_dump() | {"df": own} for group, own in zip(scenario.classes, df, strict=True)]
    classes[0]["prior"] = 2
    tab = Tab(scenario.changed({"classes": classes})).click("Bayes")
    first, second = (stats.t(own, mean, np.sqrt(1 - 2 / own)) for own, mean in zip(df, (0, 2), strict=True))

    def lead(x):
        return np.log(2) + first.logpdf(x) - second.logpdf(x)

    grid = np.linspace(-100, 100, 2000)
    cuts = [brentq(lead, *grid[i : i + 2]) for i in np.flatnonzero(np.diff(np.sign(lead(grid))))]
    written_cuts = tab.text.rpartition("Boundaries at x = ")[2]
    assert [as_number(cut) for cut in re.findall(r"[−\d.]+", written_cuts)[:2]] == pytest.approx(
        cuts, rel=1e-7
    )
    decided_second = [np.diff(truth.cdf(cuts))[0] for truth in (first, second)]
    assert tab.numbers("The Bayes rule's confusion matrix")[:, 1] == pytest.approx(decided_second, abs=1e-3)
    assert "The Bayes rule&#x27;s confusion matrix" in tab.download("html")
    assert "Boundaries at" not in Tab(tab.scenario.changed({"view": {"concealed": True}}), ui=tab.ui).text


def test_a_presenter_can_change_the_example_and_the_comparison():
    tab = Tab().click("Present").enter("Example", "clusters").click("Side by side")
    scenario = tab.scenario
    assert (scenario.preset, scenario.view.compare, scenario.view.presenter) == ("clusters", "side", True)
