"""Drags with other shapes of class and with the rivals, and Sampling's comparison of rules."""

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.browsing import new_page
from benchmarks.common import HEAD, compared, seconds, verdict
from benchmarks.painting import frame_rate, open_scenario
from discrim_core.app.state.presets import opening
from discrim_core.app.study.study import Study
from discrim_core.app.views.sampling.run import Design, Results, one_repeat
from discrim_core.app.views.sampling.verdicts import verdict as verdict_on
from discrim_core.samples.experiment import Trial, draw
from discrim_core.samples.simulate import simulate
from tests.serving import NO_CHROMIUM, Server, chromium

SAMPLES = 100
_SIZE = 50  # points a class
_TEST_POINTS = 100_000
_CHECKED = 5  # samples, whose errors are integrated again far more finely

_PEERS = {
    "lda": LinearDiscriminantAnalysis,
    "qda": QuadraticDiscriminantAnalysis,
    "naive": GaussianNB,
    "logistic": lambda: make_pipeline(StandardScaler(), LogisticRegression(C=np.inf)),
    "neighbours": lambda: make_pipeline(StandardScaler(), KNeighborsClassifier()),
}


def _with_classes(change):
    """The opening example's three classes, each with what `change` gives it."""
    scenario = opening()
    return scenario.changed({"classes": [group.model_dump() | change(group) for group in scenario.classes]})


def _truths(random):
    def second_cluster(group):
        mean = (group.mean + random.normal(0, 2, 2)).round(2).tolist()
        return {"clusters": [{"weight": 0.4, "mean": mean, "covariance": group.covariance}]}

    return {
        "Gaussian classes": opening(),
        "heavy tails": _with_classes(lambda _: {"df": 4}),
        "two clusters a class": _with_classes(second_cluster),
    }


def drags(browser, server, truths):
    cases = [
        ("heavy tails", truths["heavy tails"], 30),
        ("two clusters a class", truths["two clusters a class"], 30),
        ("logistic regression", opening().changed({"rule": {"name": "logistic"}}), 30),
        ("nearest neighbours", opening().changed({"rule": {"name": "neighbours"}}), 15),
    ]
    for name, scenario, target in cases:
        page = new_page(browser)
        rate = frame_rate(page, open_scenario(page, server, scenario))
        page.close()
        met = verdict(str(target), rate >= target)
        yield [f"Frames a second in a drag, {name}", "", f"{rate:.0f}", "", "", met]


def _design(scenario, names, seed):
    """With equal priors, which scikit-learn's rivals take from the equal class sizes."""
    classes = [group.model_dump() | {"prior": 1} for group in scenario.classes]
    classroom = {"sampling_plot": "boxes", "fan_size": _SIZE, "compared": names}
    return Design.of(Study(scenario.changed({"classes": classes, "seed": seed, "classroom": classroom})))


def _trial(design, index):
    return Trial(design.truth, draw(design.truth, _SIZE, design.seed, index), design.truth)


def _ours(design, samples):
    results = Results(design, [one_repeat(design, index) for index in range(samples)])
    verdict_on(results)
    return results.true_costs[:, 0]


def _theirs(design, samples):
    """The same samples, and one test set for them all. Gives each fitted model with its error."""
    test = simulate(design.truth, [_TEST_POINTS // 3] * 3, design.seed)
    scored = []
    for index in range(samples):
        rows = _trial(design, index).rows
        models = [_PEERS[name]().fit(rows.points, rows.codes) for name in design.names]
        scored += [(model, 1 - model.score(*test)) for model in models]
    return scored


def _inaccuracy(truth, scored):
    """The root mean square gap between each classifier's stated error and its true one."""
    return np.sqrt(np.mean([(error - truth.risk(classifier).error) ** 2 for classifier, error in scored]))


def comparison(title, design, samples=SAMPLES):
    rules = [_trial(design, index).fit(entrant) for index in range(_CHECKED) for entrant in design.rules]
    ours = _inaccuracy(design.truth, zip(rules, _ours(design, _CHECKED).ravel(), strict=True))
    theirs = _inaccuracy(design.truth, _theirs(design, _CHECKED))
    times = seconds(_ours, design, samples), seconds(_theirs, design, samples)
    peer = f"scikit-learn, {_TEST_POINTS:,} test points a fit"
    yield compared(f"Box plots of {samples} samples, {title}", peer, *times, 5)
    yield ["Those errors' own error, root mean square", "the same", f"{ours:.1e}", f"{theirs:.1e}", "", ""]


def comparisons(random, truths, samples=SAMPLES):
    seed = int(random.integers(10**6))
    for name, scenario in truths.items():
        yield from comparison(f"five rules, {name}", _design(scenario, list(_PEERS), seed), samples)
    quick = _design(opening(), list(_PEERS)[:-1], seed)
    yield from comparison("without nearest neighbours, Gaussian classes", quick, samples)


def run(random):
    truths = _truths(random)
    with chromium() as browser:
        if browser is None:
            raise SystemExit(NO_CHROMIUM)
        with Server() as server:
            rates = list(drags(browser, server, truths))
    return [HEAD, *rates, *comparisons(random, truths)]
