"""A shipped step's sentences are true before its answer, after it, and after every move that it invites.

Each claim is a sentence's own words, checked against the textbook's formulas or the public library.
"""

import re
from functools import cached_property
from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from scipy.stats import multivariate_normal, norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

from discrim_core import Problem, leave_one_out
from discrim_core.app.study.effort import Effort
from discrim_core.app.study.study import Study
from discrim_core.app.views.lessons.course import lessons
from discrim_core.app.views.sampling.run import Design, Results, one_repeat
from discrim_core.app.views.sampling.verdicts import verdict
from discrim_core.samples.simulate import simulate
from tests.app.tab import as_number
from tests.app.teacher import Teacher, Undrawn

GRID = np.stack(np.meshgrid(*[np.linspace(-6, 6, 31)] * 2), axis=-1).reshape(-1, 2) + 0.0137


class Seen:
    """A step as the student has it. `start` is the same step before anything was answered or moved."""

    def __init__(self, tab, start=None):
        self.scenario = scenario = tab.scenario
        self.cache = tab.visit.cache_for(scenario)
        self.text, self.start = tab.text, start or self
        self.facts = {node[1]["data-fact"]: node[2][0] for node in tab.nodes if "data-fact" in node[1]}
        self.truth = truth = scenario.problem
        self.q, self.c, self.means, self.covs = truth.priors, truth.costs, truth.means, truth.covariances
        self.star = scenario.view.probe and np.array(scenario.view.probe)
        self.gap = self.means[0] - self.means[1]

    def __getitem__(self, name):
        return as_number(self.facts[name].partition("±")[0])

    @cached_property
    def results(self):
        design = Design.of(Study(self.scenario))
        repeats = Effort(self.cache).series(one_repeat, design, self.scenario.classroom.repeats, paused=True)
        return Results(design, repeats)

    @property
    def said(self):
        """Sampling's verdict on the step's samples, if it is a firm one."""
        words, is_firm = verdict(self.results)
        return words if is_firm else ""

    def says(self, name, index):
        return self.facts[name] == self.scenario.names[index]

    @cached_property
    def rule(self):
        scenario, truth = self.scenario, self.truth
        if scenario.from_sample:
            truth = Problem.fit(*simulate(truth, scenario.sizes, scenario.seed), self.q, self.c)
        return scenario.for_the_rules(truth).rule(scenario.rule.name)

    @cached_property
    def risk(self):
        return self.truth.risk(self.rule, 1e-6)

    def risk_of(self, name):
        return self.truth.risk(self.truth.rule(name), 1e-6)

    def logs(self, x):
        densities = [multivariate_normal(*pair).logpdf(x) for pair in zip(self.means, self.covs, strict=True)]
        return np.log(self.q) + np.transpose(densities)

    def posterior(self, x):
        weighted = np.exp(self.logs(x) - self.logs(x).max(axis=-1, keepdims=True))
        return weighted / weighted.sum(axis=-1, keepdims=True)

    def cheapest(self, x):
        return (self.posterior(x) @ self.c).argmin(axis=-1)

    def distance(self, vector):
        return np.sqrt(vector @ np.linalg.solve(self.covs[0], vector))

    @property
    def is_shared(self):
        return np.allclose(self.covs, self.covs[0])

    @property
    def x0(self):
        return np.array([self["x0.1"], self["x0.2"]])

    @property
    def slid(self):
        """How far x₀ is from the midpoint towards B, as a share of the way between the means."""
        return (self.means.mean(axis=0) - self.x0) @ self.gap / (self.gap @ self.gap)

    @property
    def class_risks(self):
        return (self.risk.confusion * self.c).sum(axis=1)

    @property
    def conic(self):
        signs = set(np.sign(np.linalg.eigvalsh(np.subtract(*np.linalg.inv(self.covs))).round(9)))
        return "a parabola" if 0 in signs else "a hyperbola" if len(signs) == 2 else "an ellipse"


def alike(first, second):
    """Whether two changes have the same sign."""
    return np.sign(round(first, 6)) == np.sign(round(second, 6))


def dearer_means_fewer_missed(s, missed):
    """Where only the costs of missing that class have changed, and all in one direction."""
    changes = s.c - s.start.c
    if np.delete(changes, missed, axis=0).any() or changes.min() < 0 < changes.max():
        return True
    return alike(changes.sum(), s.risk.confusion[missed, missed] - s.start.risk.confusion[missed, missed])


def the_sum_of_two_errors(s):
    if s.c.shape != (2, 2) or s.c.trace():
        return True
    p = s.risk.confusion
    return s["cost"] == approx(s.q[0] * p[0, 1] * s.c[0, 1] + s.q[1] * p[1, 0] * s.c[1, 0], 1e-3)


def only_c_gains(s):
    before, after = s.start.rule.decide(GRID), s.rule.decide(GRID)
    shifts = s.logs(s.star) - s.start.logs(s.star)
    return shifts[0] == approx(shifts[1]) and shifts[0] < 0 < shifts[2] and set(after[after != before]) == {2}


def boundary_is_square_to_w(s):
    along = np.array([-s.gap[1], s.gap[0]])
    return all(abs(np.diff(s.logs(s.x0 + reach * along))[0]) < 0.02 for reach in (-1, 0, 1))


def a_level_line_is_the_best(s):
    priors = np.linspace(0.05, 0.95, 10)
    bayes = [s.truth.reweighted([prior, 1 - prior], s.c) for prior in priors]
    least = [problem.risk(problem.rule("qda")).expected_cost for problem in bayes]
    return np.ptp(s.class_risks) < 1e-6 and max(least) <= s.class_risks[0] + 1e-9 < 1.02 * max(least)


def touches_only_at_the_guess(s):
    def excess(prior):
        problem = s.truth.reweighted([prior, 1 - prior], s.c)
        return s.class_risks @ problem.priors - problem.risk(problem.rule("qda")).expected_cost

    guess = s["rule_prior.1"]
    return abs(excess(guess)) < 1e-7 and min(excess(guess - 0.1), excess(guess + 0.1)) > 1e-4


def errors_on(s, count):
    """Of the best rule on each choice of that many variables."""
    whole = s.start
    subsets = map(list, combinations(range(3), count))
    problems = [Problem(whole.means[:, kept], whole.covs[:, kept][:, :, kept]) for kept in subsets]
    return [problem.risk(problem.rule("qda")).error for problem in problems]


def cuts_are_circles_with_a_waist(s):
    def radii(height):
        reach = np.linspace(0, 9, 901)[:, None]
        rays = [reach * [np.cos(turn), np.sin(turn), 0] + [0, 0, height] for turn in (0, 1, 4)]
        return {int((s.rule.decide(ray) == 0).sum()) for ray in rays}

    low, middle, high = map(radii, (-5, -0.6, 5))
    return len(low) == len(middle) == len(high) == 1 and 0 < min(middle) < min(low | high)


def estimates_beat_counting(s):
    """Over many samples of this size."""
    errors = []
    for seed in range(40):
        X, y = simulate(s.truth, s.scenario.sizes, seed)
        rule = Problem.fit(X, y, s.q).rule("qda")
        left_out = (leave_one_out(X, y, "qda", s.q).predicted != y).mean()
        errors.append([(rule.predict(X) != y).mean(), left_out, s.truth.risk(rule, 1e-4).error])
    apparent, left_out, true = np.mean(errors, axis=0)
    return abs(left_out - true) < (true - apparent) / 2


def line_of(s, name):
    """The normal and offset of a rule that is fitted to the step's sample, by scikit-learn."""
    model = LinearDiscriminantAnalysis() if name == "lda" else LogisticRegression(C=1e6, tol=1e-8)
    rows = Study(s.scenario).sample.rows
    model.fit(rows.points, rows.codes)
    return np.append(model.coef_, model.intercept_) / np.linalg.norm(model.coef_)


def moved_by(s, name):
    return np.linalg.norm(line_of(s, name) - line_of(s.start, name))


def the_point_moves_whom_it_should(s):
    (point,) = s.scenario.classes[1].moved
    if point.to[0] > 0:
        return moved_by(s, "logistic") < 0.02
    return all(moved_by(s, name) > 0.15 for name in ("lda", "logistic"))


def has_settled(s, name):
    """Whether a rule's mean error is near that of the same rule built from the true parameters."""
    return abs(s[f"mean_{name}"] - s.risk_of(name).error) < 0.04


def bayes_error(s):
    return s.risk_of("bayes").error


def least_risk_is_decided(s):
    return s.says("decision", s.cheapest(s.star))


def conic_is_named(s):
    return s.facts["conic"] == s.conic


# Each step has its claims, and a check of its right answer on the picture that answering brings.
CLAIMS = {
    "01-regions": [
        ({"a region where it says A": lambda s: set(s.rule.decide(GRID[:, :1])) == {0, 1}}, None),
        (
            {
                "they add up to the error": lambda s: (
                    s.q @ [s["confusion.1.2"], s["confusion.2.1"]] == approx(s["error"], 1e-3)
                ),
                "The closer the densities, the more they overlap": lambda s: alike(
                    abs(s.start.gap[0]) - abs(s.gap[0]), s.risk.error - s.start.risk.error
                ),
            },
            lambda s: (
                s["confusion.1.2"] > s.start["confusion.1.2"]
                and s["confusion.2.1"] > s.start["confusion.2.1"]
            ),
        ),
        (
            {
                "ECM, is now": lambda s: s["cost"] == approx(s.risk.expected_cost, 1e-3),
                "When only the two errors cost anything it is the sum below": the_sum_of_two_errors,
                "The dearer it is to miss a B": lambda s: dearer_means_fewer_missed(s, 1),
            },
            lambda s: s.risk.confusion[0, 1] > s.start.risk.confusion[0, 1],
        ),
    ],
    "02-posteriors": [
        ({"Before we see x, A has probability": lambda s: s["prior.1"] == approx(s.q[0])}, None),
        (
            {
                "At the star that is": lambda s: s.says("likeliest", s.logs(s.star).argmax()),
                "as small as it can be": lambda s: s["error"] == approx(s.risk_of("qda").error, 1e-3),
                "the star is decided as": least_risk_is_decided,
            },
            lambda s: (
                s.says("decision", 1) and s.start.says("likeliest", 0) and np.all(s.star == s.start.star)
            ),
        ),
        (
            {
                "average each decision's cost over the posteriors": lambda s: (
                    [s["risk.1"], s["risk.2"]] == approx(s.posterior(s.star) @ s.c, 1e-3)
                ),
                "the likelier class is": lambda s: s.says("likeliest", s.logs(s.star).argmax()),
                "and the decision is": least_risk_is_decided,
            },
            lambda s: s.says("likeliest", 0) and s.says("decision", 1),
        ),
    ],
    "03-discriminant-functions": [
        ({"At the star both say": lambda s: s.says("decision", s.logs(s.star).argmax())}, None),
        (
            {
                "both rows say": lambda s: all(
                    s.says("decision", np.argmax([s[f"{name}.{i}"] for i in (1, 2, 3)]))
                    for name in ("weighted", "log_weighted")
                )
            },
            lambda s: 0 < s["weighted.1"] < 1e-15,
        ),
        (
            {
                "Dropping the density's constant": lambda s: (
                    [s[f"score.{i}"] for i in (1, 2, 3)] == approx(s.logs(s.star) + np.log(2 * np.pi), 1e-3)
                ),
                "A's and B's scores changed alike": only_c_gains,
            },
            only_c_gains,
        ),
    ],
    "04-spherical": [
        (
            {
                "round and equally spread": lambda s: np.allclose(s.covs, s.covs[0, 0, 0] * np.eye(2)),
                "passes through x₀, at right angles to w": boundary_is_square_to_w,
                "from B's mean to A's": lambda s: [s["w.1"], s["w.2"]] == approx(s.gap, 1e-3),
            },
            None,
        ),
        (
            {
                "the boundary goes with it without turning": boundary_is_square_to_w,
                "The commoner class claims more": lambda s: alike(s.q[0] - s.q[1], s.slid),
                "x₀ even passes the other's mean": lambda s: max(s.q) < 0.994 or abs(s.slid) > 0.5,
            },
            lambda s: s.slid > 0,
        ),
        (
            {
                "is proportional to the classes' variance": lambda s: (
                    s.slid == approx(s["variance"] * np.log(s.q[0] / s.q[1]) / (s.gap @ s.gap), 2e-3)
                )
            },
            lambda s: 0 < s.slid < s.start.slid,
        ),
    ],
    "05-shared-covariance": [
        (
            {
                "With one Σ": lambda s: s.is_shared,
                "starts nearer to B's mean on the page": lambda s: (
                    np.linalg.norm(s.start.star - s.means, axis=1).argmin() == 1
                ),
                "so the star is nearer to": lambda s: s.says(
                    "nearest", np.argmin([s.distance(s.star - mean) for mean in s.means])
                ),
            },
            lambda s: s.says("nearest", 0),
        ),
        (
            {
                "the boundary slides without turning": lambda s: np.array_equal(
                    s.rule.decide(GRID) == 0,
                    (GRID - s.means.mean(axis=0)) @ np.linalg.solve(s.covs[0], s.gap) >= s["ln_k"],
                )
            },
            None,
        ),
        (
            {
                "the error depends on Δ alone": lambda s: s["phi"] == approx(s.risk_of("lda").error, 1e-3),
                "so Δ drops to": lambda s: s["delta"] < s.start.distance(s.start.gap),
            },
            lambda s: s["phi"] > s.start["phi"] and s.gap @ s.gap == approx(s.start.gap @ s.start.gap, 0.01),
        ),
    ],
    "06-conics": [
        (
            {
                "The boundary is a conic: here": conic_is_named,
                "Near the centre the tight class is denser": lambda s: (
                    s.rule.decide(s.means[0] + [[0, 0], [5, 0], [0, -5]]).tolist() == [0, 1, 1]
                ),
            },
            lambda s: not s.gap.any() and s["error_qda"] < 0.3 and s["error_lda"] == 0.5,
        ),
        (
            {
                "The boundary now is": conic_is_named,
                "each wins far out along it": lambda s: (
                    (s.conic == "a hyperbola")
                    == (len(set(s.rule.decide(1000 * GRID[np.abs(GRID).max(1) > 5]))) == 2)
                ),
            },
            lambda s: (s.start.conic, s.conic) == ("an ellipse", "a hyperbola"),
        ),
        (
            {
                "the variances agree along x₂": lambda s: s.start.covs[0, 1, 1] == s.start.covs[1, 1, 1],
                "which leaves a parabola": lambda s: s.start.conic == "a parabola",
                "tips into an ellipse or a hyperbola": lambda s: s is s.start or s.conic != "a parabola",
                "The boundary on screen is": conic_is_named,
            },
            None,
        ),
    ],
    "07-cost-matrix": [
        (
            {
                "With equal costs the largest posterior wins": lambda s: s.says(
                    "decision", s.logs(s.star).argmax()
                ),
                "with a shared Σ": lambda s: s.is_shared,
            },
            None,
        ),
        (
            {
                "and the decision is": least_risk_is_decided,
                "wins wherever Low and High are equally likely": lambda s: (
                    set(s.rule.decide(GRID * [0, 1])) == {1}
                ),
            },
            lambda s: s.says("decision", 1) and s.logs(s.star).argsort().tolist() == [1, 2, 0],
        ),
        (
            {
                "Fisher's rule ignores the costs": lambda s: s["error_fisher"] == s.start["error_fisher"],
                "No rule costs less": lambda s: s["cost"] <= s["cost_fisher"],
                "it may have to be wrong more often": lambda s: s.start["error"] > s.start["error_fisher"],
            },
            None,
        ),
    ],
    "08-fisher": [
        ({"compared with the spread": lambda s: s["ratio"] <= 1.001 * s.distance(s.gap) ** 2}, None),
        (
            {
                "Along the direction on screen": lambda s: (
                    s["projected_error"] == approx(norm.cdf(-np.sqrt(s["ratio"]) / 2), 2e-3)
                ),
                "The line through the two means": lambda s: (
                    s.start.scenario.classroom.angle == s.gap[1] == 0 and s.start["projected_error"] == 0.1846
                ),
                "and its error is": lambda s: s["phi"] == approx(s.risk_of("fisher").error, 1e-3),
            },
            lambda s: s["ratio"] == s["delta2"] > s.start["ratio"],
        ),
        (
            {
                "LDA's boundary when priors and costs are equal": lambda s: (
                    (s.q[0] == s.q[1]) == (s["error_fisher"] == s["error_lda"])
                ),
                "Its dotted line stays put": lambda s: np.array_equal(
                    s.rule.decide(GRID), s.start.rule.decide(GRID)
                ),
                "LDA's error is never the larger": lambda s: s["error_lda"] <= s["error_fisher"],
            },
            lambda s: s["error_lda"] < s.start["error_lda"],
        ),
    ],
    "09-minimax": [
        ({"touches the Bayes curve only where the guess was right": touches_only_at_the_guess}, None),
        (
            {
                "the higher end of its line": lambda s: s["worst"] == approx(s.class_risks.max(), 1e-3),
                "It touches the Bayes curve at its peak": a_level_line_is_the_best,
            },
            lambda s: s["worst"] < s.start["worst"],
        ),
    ],
    "10-estimates": [
        (
            {
                "This QDA rule was fitted to": lambda s: (
                    s.scenario.from_sample and s.rule.name == "qda" and set(s.scenario.sizes) == {s["size.1"]}
                ),
                "Its true error is": lambda s: s["error"] == approx(s.risk.error, 1e-3),
            },
            lambda s: s["error"] > 2 * s["apparent"],
        ),
        ({"the flattery goes": lambda s: s is not s.start or estimates_beat_counting(s)}, None),
        (
            {"No fitted rule can beat the Bayes rule": lambda s: s["error"] >= s["bayes_error"]},
            lambda s: [s["apparent"], s["left_out"], s["error"]] == approx([s["bayes_error"]] * 3, abs=0.02),
        ),
    ],
    "11-three-variables": [
        (
            {
                "With a shared Σ": lambda s: s.is_shared and s.scenario.dimensions == 3,
                "It is Φ(−Δ/2)": lambda s: s.risk.error == approx(norm.cdf(-s["delta"] / 2), 2e-3),
            },
            lambda s: s.q[0] == s.q[1] and f"It came to {s.risk.error:.4g}" in s.text,
        ),
        (
            {
                "Each variable, taken alone": lambda s: min(errors_on(s, 1)) > 0.4,
                "On the variables in the picture": lambda s: s["error"] == approx(s.risk.error, 1e-3),
                "No flat picture of two of them": lambda s: min(errors_on(s, 2)) > 0.3,
            },
            lambda s: s.scenario.dimensions == 2 and s["error"] > 10 * s.start["error"],
        ),
        (
            {
                "Needle is the wider along x₃": lambda s: (
                    np.sign(np.diag(s.covs[0] - s.covs[1])).tolist() == [-1, -1, 1]
                ),
                "Each such cut is a circle": cuts_are_circles_with_a_waist,
                "never closes": lambda s: (
                    s.rule.decide(np.array([[0, 0, 1e3], [0, 0, -1e3]])).tolist() == [0, 0]
                ),
            },
            None,
        ),
        (
            {
                "The dearer it is to miss a C": lambda s: dearer_means_fewer_missed(s, 2),
                "the total error is least when": lambda s: s.risk.error >= s.start.risk.error - 1e-5,
            },
            lambda s: s.start["confusion.3.3"] < 0.97 < s["confusion.3.3"],
        ),
    ],
    "12-logistic": [
        (
            {
                "These classes are Gaussian, with one Σ": lambda s: s.truth.gaussian and s.is_shared,
                "both rules estimate the Bayes boundary": lambda s: (
                    [s["error_lda"], s["error_logistic"]] == approx([bayes_error(s)] * 2, abs=0.002)
                ),
            },
            lambda s: (
                np.linalg.norm(line_of(s, "lda") - line_of(s, "logistic"))
                < np.linalg.norm(line_of(s.start, "lda") - line_of(s.start, "logistic")) / 4
            ),
        ),
        (
            {
                "LDA's mean is": lambda s: s["mean_lda"] > bayes_error(s),
                "A true assumption": lambda s: s.truth.gaussian and s.is_shared and "LDA does best" in s.said,
            },
            lambda s: s["mean_logistic"] - bayes_error(s) > 1.3 * (s["mean_lda"] - bayes_error(s)),
        ),
        (
            {"far out on A's side, it moves both lines": the_point_moves_whom_it_should},
            lambda s: moved_by(s, "lda") > 3 * moved_by(s, "logistic"),
        ),
        (
            {
                "more data won't cure LDA": lambda s: s.risk_of("lda").error > bayes_error(s) + 0.02,
                "It pays a little when the Gaussians are right": lambda s: (
                    0 <= s.start["mean_logistic"] - s.start["mean_lda"] < 0.005
                ),
            },
            lambda s: s["mean_logistic"] < s["mean_lda"] - 0.02 and "logistic regression does best" in s.said,
        ),
    ],
    "13-flexibility": [
        (
            {
                "QDA is the right model": lambda s: s.truth.gaussian and not s.is_shared,
                "With a handful of points, LDA is ahead": lambda s: "LDA does best" in s.start.said,
                "so its bias stays": lambda s: has_settled(s, "lda") and s["mean_lda"] > bayes_error(s),
            },
            lambda s: s["points"] == 100 and "QDA does best" in s.said,
        ),
        (
            {
                "starts with the higher error and ends with the lower": lambda s: (
                    np.sign(np.diff(s.results.costs[0, [0, -1], :, 0])).ravel().tolist() == [1, -1]
                ),
                "Only QDA's curve comes down": lambda s: (
                    s.results.mean("qda") - bayes_error(s)
                    < 0.003
                    < (s.results.mean("lda") - bayes_error(s)) / 4
                ),
            },
            None,
        ),
        (
            {
                "With one neighbour, no training point": lambda s: (
                    s.start["k"] == 1 and not s.start["apparent"]
                ),
                "so the error climbs again": lambda s: s["k"] < 80 or s["error"] > 1.5 * s.start["error"],
            },
            lambda s: s["error"] < s.start["error"] - 0.02,
        ),
        (
            {
                "the wrong shape for these clusters": lambda s: s.risk_of("qda").error > 3 * bayes_error(s),
                "the neighbours are no help": lambda s: s.start["mean_neighbours"] > s.start["mean_qda"],
                "soon settle on the wrong boundary": lambda s: has_settled(s, "qda"),
                "stops short": lambda s: s["mean_neighbours"] > 1.1 * bayes_error(s),
            },
            lambda s: s["mean_neighbours"] < 1.5 * bayes_error(s) < s["mean_qda"] / 2,
        ),
        (
            {
                "the best boundary is a line": lambda s: s.truth.gaussian and s.is_shared,
                "LDA stays ahead of them": lambda s: s["mean_lda"] < s["mean_neighbours"],
            },
            None,
        ),
    ],
}


def assigned(value, *path):
    return {"op": "assign", "path": path, "value": value}


def stretched(scenario, index, factor):
    upwards = np.diag([1, factor])
    covariance = upwards @ scenario.classes[index].covariance @ upwards
    return assigned(covariance.tolist(), "classes", index, "covariance")


def moves(step, scenario, words):
    """What the step's controls, its star and the `words` on screen invite."""
    last = len(scenario.classes) - 1
    if "priors" in step.controls:
        yield from ({"op": "prior", "index": 0, "value": prior} for prior in (0.005, 0.5, 0.7, 0.995))
    if "costs" in step.controls:
        for row, column, cost in ((last, 0, 0.2), (last, 0, 20), (0, last, 9), (0, 0, 0.5)):
            yield {"op": "cost", "row": row, "column": column, "value": cost}
    if "sample" in step.controls:
        yield from (assigned(9, "seed"), assigned(300, "classes", 0, "size"))
    if scenario.view.probe and step.figure == "regions":
        yield from (assigned(place, "view", "probe") for place in ([2.5, -1], [-3, 2], [0.1, 3], [4, -3]))
    if step.figure == "projection":
        yield from (assigned(angle, "classroom", "angle") for angle in (0, 75, 150))
    if step.figure == "score":
        yield from ({"op": "threshold", "value": value} for value in (-2, 3))
    if step.figure == "priors":
        yield assigned(0.1, "classroom", "true_prior")
    if re.search("Drag (a mean|either peak)", words):
        yield from (assigned([at, 1][: scenario.dimensions], "classes", 1, "mean") for at in (-4, 0.4, 5))
    if re.search("Drag an ellipse|Stretch either", words):
        yield from (stretched(scenario, index, factor) for index in (0, 1) for factor in (0.3, 3))
    if "Drag the point" in words:
        yield from (assigned([{"index": 0, "to": to}], "classes", 1, "moved") for to in ([-4, -5], [9, 2.5]))
    if "k" in step.controls:
        yield from (assigned(k, "rule", "k") for k in (30, 100))
    if "points" in step.controls:
        yield from (assigned(size, "classroom", "fan_size") for size in (3, 120))
    if "Move the slice" in words:
        yield assigned(2.0, "view", "slice_at")
    if "Turn the scene" in words:
        yield assigned(None, "view", "camera")


def test_every_step_has_its_claims_and_every_invitation_its_moves():
    assert {key: len(lesson.steps) for key, lesson in lessons().items()} == {
        key: len(steps) for key, steps in CLAIMS.items()
    }
    known = "Drag (a mean|either peak|an ellipse|it,|the ring)|Stretch either|Move the slice"
    known += "|Turn the (scene|line)|Click|Draw|Drag the point|Move k|Move the number of points"
    for key, lesson in lessons().items():
        for step, (claims, answer) in zip(lesson.steps, CLAIMS[key], strict=True):
            assert claims and step.asks == (answer is not None)
            for sentence in re.split(r"(?<=[.:]) ", f"{step.text} {step.because}"):
                assert not re.match("Drag|Click|Turn|Move|Stretch|Try", sentence) or re.match(known, sentence)


@pytest.mark.parametrize(("key", "place"), [(key, at) for key in CLAIMS for at in range(len(CLAIMS[key]))])
def test_a_steps_claims_hold_throughout(key, place):
    step = lessons()[key].steps[place]
    claims, answer = CLAIMS[key][place]
    tab = Undrawn(page="lessons").refresh([{"op": "open_step", "key": key, "step": place}])
    start = Seen(tab)
    checked = set()

    def check(seen):
        for words, holds in claims.items():
            if words in seen.text:
                checked.add(words)
                assert holds(seen), (words, seen.facts)

    def check_with_moves(seen):
        check(seen)
        for move in moves(step, seen.scenario, seen.text):
            state = tab.state
            check(Seen(tab.refresh([move]), start))
            tab.state = state

    check_with_moves(start)
    if step.asks:
        answered = Seen(tab.refresh().press(), start)
        assert answer(answered)
        check_with_moves(answered)
    assert checked == set(claims)


def drawn(key, step, guess=None):
    return Teacher(page="lessons").refresh([{"op": "open_step", "key": key, "step": step, "guess": guess}])


def points_of(shape):
    return np.array(re.findall(r"-?[\d.]+(?:e-?\d+)?", shape["path"]), float).reshape(-1, 2)


def test_the_lesson_on_w_and_x0_draws_both_where_they_are():
    tab = drawn("04-spherical", 1, 0)
    (arrow,), (dot,) = tab.shapes("means", "w"), tab.shapes("means", "x0")[:1]
    assert points_of(arrow)[0] == approx(tab.scenario.classes[1].mean, abs=0.02)
    crossing = [as_number(tab.fact(f"x0.{axis}")) for axis in (1, 2)]
    assert points_of(dot).mean(axis=0) == approx(crossing, abs=0.1)


def test_the_lines_are_dashed_and_dotted_as_the_lesson_says():
    tab = drawn("08-fisher", 2, 0)
    lda, fisher = (tab.shapes("regions", f"boundary {rule}")[0]["line"] for rule in ("lda", "fisher"))
    assert float(lda["dash"].partition("px")[0]) > 3 * lda["width"]
    assert float(fisher["dash"].partition("px")[0]) == fisher["width"]


def test_the_worst_case_is_on_its_chart():
    tab = drawn("09-minimax", 1)
    assert as_number(tab.fact("worst")) < tab.reply["figures"]["costs"]["layout"]["yaxis"]["range"][1]


def test_a_predicted_error_isnt_on_screen_until_it_is_answered():
    error = drawn("10-estimates", 0, 0).fact("error")
    tab = drawn("10-estimates", 0)
    assert error not in str(tab.reply["view"]) + tab.download("html").partition("<script>")[0]
    assert tab.read("error-qda") == "?"
