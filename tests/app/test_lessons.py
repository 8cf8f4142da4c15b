"""Every number that a lesson states is a placeholder, and every placeholder is the core's own number."""

import json
import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from discrim_core import Problem, leave_one_out
from discrim_core.app.state.presets import opening
from discrim_core.app.study.study import Study
from discrim_core.app.views.lessons import course as lesson_files
from discrim_core.app.views.lessons.facts import FACTS
from discrim_core.app.views.lessons.formulas import PLACEHOLDER
from discrim_core.app.views.lessons.words import faults
from discrim_core.model.kinds import RIVALS
from discrim_core.samples.simulate import simulate
from tests.app.tab import Tab, as_number, text_of
from tests.app.teacher import Undrawn

LESSONS = lesson_files.lessons()
STATES = [
    (key, place, guess)
    for key, lesson in LESSONS.items()
    for place, step in enumerate(lesson.steps)
    for guess in ([None, 0] if step.question else [None])
]


def at(key, step, guess):
    return Undrawn(page="lessons").refresh([{"op": "open_step", "key": key, "step": step, "guess": guess}])


def expected(scenario):
    """Each fact, from the public interface and the textbook's formulas."""
    means, covariances = (
        np.array([getattr(g, part) for g in scenario.classes]) for part in ("mean", "covariance")
    )
    truth = Problem(means, covariances, [group.prior for group in scenario.classes], scenario.costs)
    q, c, name, x = truth.priors, truth.costs, scenario.rule.name, scenario.view.probe
    X, y = simulate(truth, scenario.sizes, scenario.seed)
    basis = Problem.fit(X, y, q, c) if scenario.from_sample else truth
    basis = basis.reweighted(scenario.rule_weights.priors, scenario.rule_weights.cost_matrix)
    rule = basis.rule(name)
    risk, gap, pooled = truth.risk(rule), means[0] - means[1], covariances[:2].mean(axis=0)
    direction, angle = np.linalg.solve(pooled, gap), np.radians(scenario.classroom.angle)
    unit = np.array([np.cos(angle), np.sin(angle)])

    def weighted():
        return q * [multivariate_normal(*pair).pdf(x) for pair in zip(means, covariances, strict=True)]

    def distances():
        return np.array(
            [(x - m) @ np.linalg.solve(s, x - m) for m, s in zip(means, covariances, strict=True)]
        )

    return {
        "prior": lambda: q,
        "c": lambda: c,
        "likeliest": lambda: scenario.names[weighted().argmax()],
        "nearest": lambda: scenario.names[distances().argmin()],
        "rule_prior": lambda: basis.priors,
        "size": lambda: scenario.sizes,
        "variance": lambda: pooled[0, 0],
        "log_det": lambda: np.log(np.linalg.det(covariances)),
        "confusion": lambda: risk.confusion,
        "error": lambda: risk.error,
        "cost": lambda: risk.expected_cost,
        "error_lda": lambda: truth.risk(truth.rule("lda")).error,
        "error_qda": lambda: truth.risk(truth.rule("qda")).error,
        "error_fisher": lambda: truth.risk(truth.rule("fisher")).error,
        "cost_fisher": lambda: truth.risk(truth.rule("fisher")).expected_cost,
        "bayes_error": lambda: truth.risk(truth.rule("qda")).error,
        "apparent": lambda: (rule.predict(X) != y).mean(),
        "left_out": lambda: (leave_one_out(X, y, name, q).predicted != y).mean(),
        "weighted": weighted,
        "log_weighted": lambda: np.log(weighted()),
        "score": lambda: np.log(weighted() * 2 * np.pi),
        "distance2": distances,
        "posterior": lambda: weighted() / weighted().sum(),
        "risk": lambda: weighted() @ c / weighted().sum(),
        "ln_k": lambda: np.log(q[1] * c[1, 0] / (q[0] * c[0, 1])),
        "class_risk": lambda: (risk.confusion * c).sum(axis=1),
        "worst": lambda: (risk.confusion * c).sum(axis=1).max(),
        "w": lambda: gap,
        "x0": lambda: means.mean(axis=0) - pooled[0, 0] * np.log(q[0] / q[1]) * gap / (gap @ gap),
        "l": lambda: direction,
        "m": lambda: direction @ means.mean(axis=0),
        "delta2": lambda: direction @ gap,
        "delta": lambda: np.sqrt(direction @ gap),
        "phi": lambda: norm.cdf(-np.sqrt(direction @ gap) / 2),
        "ratio": lambda: (unit @ gap) ** 2 / (unit @ pooled @ unit),
        "projected_error": lambda: norm.cdf(-abs(unit @ gap) / np.sqrt(unit @ pooled @ unit) / 2),
        "decision": lambda: scenario.names[(weighted() @ c).argmin()],
    }


def expected_with_rivals(tab):
    """The facts of a lesson about fitted rules, from scikit-learn's rivals and the box plots' key."""
    scenario = tab.scenario
    truth = scenario.problem
    rows = Study(scenario).sample.rows
    names = np.array(scenario.names)
    classroom = scenario.classroom

    def fitted(name, X, codes):
        if name not in RIVALS:
            return Problem.fit(X, names[codes], truth.priors).rule(name)
        model = LogisticRegression(C=1e6, tol=1e-9, max_iter=1000)
        if name == "neighbours":
            model = KNeighborsClassifier(scenario.rule.k)
        return make_pipeline(StandardScaler(), model).fit(X, names[codes])

    def error(name):
        return truth.risk(fitted(name, rows.points, rows.codes)).error

    def mean(name):
        return as_number(tab.read(f"mean-{name}"))

    chosen = scenario.rule.name
    return {
        "size": lambda: scenario.sizes,
        "k": lambda: scenario.rule.k,
        "points": lambda: classroom.fan_size,
        "samples": lambda: classroom.repeats,
        "bayes_error": lambda: truth.risk(truth.rule("bayes")).error,
        "apparent": lambda: 1 - fitted(chosen, rows.points, rows.codes).score(rows.points, names[rows.codes]),
        "error": partial(error, chosen),
        **{f"error_{name}": partial(error, name) for name in ("lda", "logistic")},
        **{f"mean_{name}": partial(mean, name) for name in ("lda", "qda", *RIVALS)},
    }


@pytest.mark.parametrize("key", LESSONS)
def test_no_number_is_written_into_a_lesson(key):
    for step in LESSONS[key].steps:
        prose = " ".join([step.title, step.text, step.question, *step.choices, step.because])
        assert not re.search(r"[0-9]", re.sub("Δ/2", "", PLACEHOLDER.sub("", prose)))
        # A formula may have the 0, 1 and 2 of its algebra, and no decimal.
        assert not re.search(r"[3-9]|\d[.\d]", PLACEHOLDER.sub("", step.formula))
        assert {name.split(".")[0] for name in PLACEHOLDER.findall(prose + step.formula)} <= set(FACTS)


@pytest.mark.parametrize(("key", "step", "guess"), STATES)
def test_each_stated_number_is_the_cores(key, step, guess):
    tab = at(key, step, guess)
    has_rivals = key in ("12-logistic", "13-flexibility")
    formulas = expected_with_rivals(tab) if has_rivals else expected(tab.scenario)
    assert LESSONS[key].steps[step].title in tab.text
    assert not faults(LESSONS[key].steps[step])
    for node in tab.nodes:
        name, *places = node[1].get("data-fact", "conic").split(".")
        if name != "conic":
            value = np.asarray(formulas[name]())[tuple(int(place) - 1 for place in places)].item()
            shown = text_of(node)
            if isinstance(value, str):
                assert shown == value
            elif has_rivals:  # some of these have three digits
                assert as_number(shown.partition("±")[0]) == pytest.approx(value, abs=1.5e-3)
            else:
                assert as_number(shown) == pytest.approx(value, rel=6e-4, abs=1e-13 * FACTS[name].cancels)


def test_a_clicker_goes_through_every_step_and_back_to_the_contents():
    tab = Undrawn(page="lessons")
    for _ in range(len(STATES) + len(LESSONS) + 1):
        tab.act(next(node for node in tab.nodes if "PageDown" in node[1].get("data-keys", ""))[1]["on"])
    assert tab.whole == opening()
    assert tab.past == []


@pytest.fixture
def lessons_in(monkeypatch):
    def use(folder):
        monkeypatch.setattr(lesson_files, "ASSETS", folder)
        lesson_files.lessons.cache_clear()

    yield use
    lesson_files.lessons.cache_clear()


def test_a_new_file_is_a_new_lesson_and_a_faulty_one_says_why(tmp_path, lessons_in):
    (tmp_path / "lessons").mkdir()
    changes = 'set = { preset = "line", classroom = { step = 0 } }'
    steps = f'[[steps]]\ntitle = "Look"\ntext = "The error is [[error]]."\n{changes}\n'
    (tmp_path / "lessons" / "mine.toml").write_text(f'title = "Mine"\nsummary = "Short."\n{steps}')
    (tmp_path / "lessons" / "broken.toml").write_text('title = "Broken"\n')
    lessons_in(tmp_path)
    tab = Tab(page="lessons")
    assert "broken.toml can't be read" in tab.text
    assert "The error is 0.1296." in tab.click("2. Mine").text


def test_lessons_written_for_the_first_release_print_the_same_numbers(lessons_in):
    """These two use `do = "snap"` and `do = "minimax"`. The numbers are as that release printed them."""
    folder = Path(__file__).parent / "released"
    lessons_in(folder)
    for key, step, guess, printed in json.loads((folder / "facts.json").read_text("utf-8")):
        nodes = at(key, step, guess).nodes
        assert [[node[1]["data-fact"], text_of(node)] for node in nodes if "data-fact" in node[1]] == printed


@pytest.mark.parametrize(
    "leave",
    [
        lambda tab: tab.click("All lessons"),
        lambda tab: tab.go("explore"),
        lambda tab: tab.reloaded().go("report"),
        lambda tab: tab.undo().undo().undo(),
    ],
)
def test_leaving_a_lesson_by_any_route_brings_back_the_users_work(leave):
    tab = Tab().drag("Mean of A", 40, 10)
    own = tab.whole
    tab.go("lessons").click("1. Regions").click("Next").drag("Mean of B", 30, 0)
    assert tab.scenario.dimensions == 1
    left = leave(tab)
    assert left.whole == own
    if left is tab:
        assert tab.undo().whole == opening()


def test_a_lesson_gives_away_nothing_of_an_upload():
    tab = Tab.of_table("x,secret\n1,A\n2,A\n4,B\n6,B\n", "secret", ["x"], "lessons").click("1. Regions")
    assert tab.link().endswith(tab.reply["address"])
    guest = Tab.following(tab.link(with_rows=True))
    assert guest.text == tab.text
    assert "secret" not in guest.whole.model_dump_json()
    assert "secret" not in tab.download("scenario with rows")
    assert tab.go("explore").read("apparent-lda") == "0 (0/4)"


def test_reset_restarts_the_step_and_presenting_outlasts_the_lesson():
    tab = Tab(page="lessons").click("1. Regions").click("Next")
    before = tab.scenario
    assert tab.drag("Mean of B", 30, 0).click("Reset").scenario == before
    assert tab.click("Present").click("All lessons").whole.view.presenter


def lesson_file(folder, step):
    (folder / "lessons").mkdir()
    (folder / "lessons" / "mine.toml").write_text(f'title = "Mine"\nsummary = ""\n[[steps]]\n{step}', "utf-8")
    return folder


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (
            "set = { priors = [1, 2] }",
            "Step 1: “priors” must be a list with one entry for each of the 3 classes.",
        ),
        ('then = { do = "reset" }', "Step 1: A step can't do “reset”."),
        ('set = { preset = "none" }', "Step 1: There is no preset “none”."),
    ],
)
def test_a_step_that_cant_be_shown_is_listed_with_its_fault(tmp_path, lessons_in, step, reason):
    lessons_in(lesson_file(tmp_path, step))
    assert reason in Undrawn(page="lessons").text


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("prior.0", "[[prior.0]] should look like [[prior.1]]. Count from 1."),
        ("eror", "There is no live number [[eror]]. Did you mean [[error]]?"),
        ("confusion.1", "[[confusion.1]] should look like [[confusion.1.2]]."),
    ],
)
def test_a_wrong_name_shows_no_number_and_is_pointed_out(tmp_path, lessons_in, name, told):
    lessons_in(lesson_file(tmp_path, f'text = "It is [[{name}]]."'))
    tab = at("mine", 0, None)
    assert "It is –." in tab.text
    assert told in tab.text


def test_a_servers_own_lesson_is_free_of_a_visitors_limits(tmp_path, lessons_in):
    lessons_in(
        lesson_file(tmp_path, f'text = "{"word " * 500}"\nset = {{ classroom = {{ repeats = 900 }} }}')
    )
    assert at("mine", 0, None).scenario.classroom.repeats == 900


def test_a_tiny_density_keeps_its_digits_and_its_logarithm_outlasts_it():
    tab = at("03-discriminant-functions", 1, 0)
    assert np.log(as_number(tab.fact("weighted.1"))) == pytest.approx(
        as_number(tab.fact("log_weighted.1")), 1e-3
    )
    tab.refresh([{"op": "assign", "path": ["view", "probe"], "value": [60, -60]}])
    first = tab.scenario.classes[0]
    right = np.log(first.prior) + multivariate_normal(first.mean, first.covariance).logpdf([60, -60])
    assert as_number(tab.fact("log_weighted.1")) == pytest.approx(right, 1e-3)


def test_presenting_a_step_is_no_change_to_its_picture(tmp_path, lessons_in):
    """Its view has nothing but defaults until then."""
    lessons_in(lesson_file(tmp_path, 'set = { preset = "line" }'))
    assert "You have changed the picture" not in at("mine", 0, None).click("Present").text
