"""The numbers that a lesson can quote, as [[name]] or [[name.1]]. Classes and variables count from 1."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import product
from operator import lt
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy.special import ndtr

from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.absent import Absent, Missing, Pending
from discrim_core.app.study.sample import Sample
from discrim_core.app.study.study import Study
from discrim_core.app.study.worked import Polynomials, Worked, work_out
from discrim_core.app.ui.numbers import cost_of, error_of
from discrim_core.app.views.fisher.projection import FishersFunction, Projection
from discrim_core.app.views.sampling.run import Design, Results, compared, one_repeat
from discrim_core.app.views.shared.rival_words import called
from discrim_core.app.views.tradeoffs.threshold import Pair
from discrim_core.base.arrays import Floats
from discrim_core.base.cached import cached_property
from discrim_core.base.digits import number, within
from discrim_core.base.errors import InputError
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import RIVALS, kind_of
from discrim_core.model.problem import Problem
from discrim_core.model.rule import Rule
from discrim_core.risk import Risk
from discrim_core.risk.integrals import Method
from discrim_core.samples.experiment import left_out

Value = TypeVar("Value")

NEEDS_BOXES = "That number needs the Sampling page's Boxes as the step's picture."

_ALL_DIGITS_RIGHT = 1e-6
_ROUNDING = 1e-13


class _Awaited(Exception):
    """A thorough pass will have it."""


class _Rough(NamedTuple):
    """A number, or an array of them, that may be off by `tolerance`."""

    value: Any
    tolerance: float
    written: str = ""  # with its ±, for a number whose right digits alone would say too little


def _error(risk: Risk) -> _Rough:
    return _Rough(risk.error, risk.error_tolerance, error_of(risk) if risk.method is Method.SAMPLED else "")


def _ready(found: Value | Absent) -> Value:
    if isinstance(found, Pending):
        raise _Awaited
    if isinstance(found, Missing):
        raise InputError(found.reason)
    return found


def _left_out_error(estimate: Problem, rule: Classifier, sample: Sample) -> float:
    return left_out(estimate, rule, sample.rows).outcome.error


class Facts:
    """Each is worked out once, however often a step quotes it."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.truth = study.truth
        self._found: dict[str, _Rough | Exception] = {}

    def _read(self, name: str) -> _Rough:
        key, places = parts_of(name)
        if key not in self._found:
            try:
                with np.errstate(all="ignore"):
                    whole = FACTS[key].compute(self)
                self._found[key] = whole if isinstance(whole, _Rough) else _Rough(whole, 0)
            except (ValueError, _Awaited) as reason:
                self._found[key] = reason
        found = self._found[key]
        if isinstance(found, InputError | _Awaited):
            raise found
        if isinstance(found, Exception) or not all(map(lt, places, np.shape(found.value))):
            raise InputError(f"This picture has no [[{name}]].")
        value = np.asarray(found.value)[places].item()
        return found._replace(value=0 if FACTS[key].cancels and abs(value) < _ROUNDING else value)

    def number(self, name: str) -> float:
        """For checking an answer. Refuses what has no value in this scenario, and says why."""
        try:
            value = self._read(name).value
        except _Awaited:
            raise InputError(f"[[{name}]] isn't known yet.") from None
        if isinstance(value, str) or not np.isfinite(value):
            raise InputError(f"[[{name}]] isn't a finite number here.")
        return float(value)

    def text(self, name: str) -> str:
        """With only the digits that are right. A dash where the scenario has no such number."""
        try:
            value, tolerance, written = self._read(name)
        except _Awaited:
            return "…"
        except InputError:
            return "–"
        if isinstance(value, str) or written:
            return written or str(value)
        is_exact = tolerance <= _ALL_DIGITS_RIGHT and (abs(value) > 2 * tolerance or not value)
        return number(value, 4) if is_exact else within(value, tolerance)

    def lack(self, name: str) -> str:
        """Why the scenario has no such number, if it hasn't."""
        try:
            self._read(name)
        except _Awaited:
            pass
        except InputError as reason:
            return str(reason)
        return ""

    def rule(self, name: str = "") -> Classifier:
        """A rival must be on show, since a step's limits allow for the cost of no other."""
        if name in RIVALS and name not in self.study.scenario.rule.rivals_shown:
            raise InputError(f"That number needs {called(name)} to be on show. Choose it in the Rule tab.")
        return self.study.require(name or self.study.rule_name)

    def gaussian_rule(self) -> Rule:
        rule = self.rule()
        if rule.name in RIVALS or not isinstance(rule, Rule):
            raise InputError(f"That number is a Gaussian rule's, and the rule is {kind_of(rule.name).title}.")
        return rule

    def _risk(self, rule: Classifier) -> Risk:
        return _ready(self.study.risk(rule))

    def error(self, name: str = "") -> _Rough:
        return _error(self._risk(self.rule(name)))

    def cost(self, name: str = "") -> _Rough:
        risk = self._risk(self.rule(name))
        written = cost_of(risk) if risk.method is Method.SAMPLED else ""
        return _Rough(risk.expected_cost, risk.cost_tolerance, written)

    def confusion(self) -> _Rough:
        risk = self._risk(self.rule())
        return _Rough(risk.confusion, risk.tolerance)

    def bayes_error(self) -> _Rough:
        return _error(self._risk(self.truth.rule("bayes")))

    def apparent_error(self) -> float:
        return _ready(self.study.apparent(self.rule())).outcome.error

    def left_out_error(self) -> float:
        study = self.study
        if study.estimate.sizes is None:
            raise InputError("The rule isn't built from a sample.")
        inputs = (study.estimate, self.rule(), _ready(study.sample))
        return _ready(study.effort.later(_left_out_error, *inputs, slow=study.has_many_rows))

    @cached_property
    def boxes(self) -> Results:
        """The samples behind Sampling's box plots, as far as they have come. Quoting them starts no run."""
        study = self.study
        design = Design.at_one_size(study)
        done = study.effort.series(one_repeat, design, study.scenario.classroom.repeats, paused=True)
        if done:
            return Results(design, done)
        if study.effort.unfinished:
            raise _Awaited
        raise InputError(NEEDS_BOXES)

    def mean_over_samples(self, name: str) -> str:
        if name not in compared(self.study.scenario):
            raise InputError(f"{kind_of(name).title} isn't among the rules compared.")
        return self.boxes.mean_text(name)

    @cached_property
    def point(self) -> Floats:
        """(1, p)."""
        if self.study.scenario.view.probe is None:
            raise InputError("There is no point yet. Click in the picture to put one.")
        return np.array([self.study.scenario.view.probe])

    @cached_property
    def worked(self) -> Worked:
        rule = self.gaussian_rule()
        return work_out(self.study.basis, rule, self.study.for_the_truth(rule), self.point[0])

    def posterior(self) -> Floats:
        return np.asarray(self.study.for_the_truth(self.rule()).posterior(self.point)[0])

    def conditional_risks(self) -> Floats:
        return self.posterior() @ self.study.for_the_truth(self.rule()).costs

    def decision(self) -> str:
        return str([*self.truth.classes, "“don't decide”"][self.rule().decide(self.point)[0]])

    def likeliest(self) -> str:
        return str(self.truth.classes[self.posterior().argmax()])

    def nearest(self) -> str:
        return str(self.truth.classes[self.worked.distances.argmin()])

    def log_weighted(self) -> Floats:
        """ln qᵢfᵢ, in logarithms throughout, since the density underflows far from its class."""
        worked = self.worked
        covariances = self.gaussian_rule().covariances
        count = len(worked.coordinates) if covariances is None else covariances.shape[-1]
        log_dets = 0 if covariances is None else np.linalg.slogdet(covariances)[1]
        log_densities = -(worked.distances + log_dets + count * np.log(2 * np.pi)) / 2
        return np.asarray(np.log(self.truth.priors) + log_densities)

    @cached_property
    def pair(self) -> Pair:
        return Pair(self.study)

    def class_risks(self) -> _Rough:
        pair = self.pair
        return _Rough(pair.class_risks, pair.tolerance * pair.cost_scale)

    def worst_risk(self) -> _Rough:
        risks = self.class_risks()
        return risks._replace(value=risks.value.max())

    @cached_property
    def fisher(self) -> FishersFunction:
        return FishersFunction.of(self.pair.study.truth)

    def mean_difference(self) -> Floats:
        first, second = self.pair.study.truth.means
        return np.asarray(first - second)

    def boundary_point(self) -> Floats:
        """Where LDA's boundary crosses the line between the pair's means."""
        middle = self.pair.study.truth.means.mean(axis=0)
        return np.asarray(middle + self.pair.threshold * self.mean_difference() / self.fisher.separation)

    def conic(self) -> str:
        if self.study.scenario.dimensions != 2:
            raise InputError("Only a boundary in two variables is a conic.")
        rule = self.rule()
        if not isinstance(rule, Rule):
            raise InputError("The boundary of nearest neighbours is no conic.")
        polynomials = Polynomials(self.study.basis, rule)
        return polynomials.shape(polynomials.tie(0, 1))


@dataclass(frozen=True)
class Fact:
    """`label` has a {} for each of `indices`: "c" a class, "v" a variable and "p" a class of the pair."""

    label: str
    compute: Callable[[Facts], Any]
    indices: str = ""
    cancels: bool = False  # it is a difference, so a tiny value is only rounding
    is_word: bool = False  # it is text, which no answer can be checked against


def _mean_of(name: str) -> Fact:
    label = f"{kind_of(name).title}: mean over the samples"
    return Fact(label, lambda facts: facts.mean_over_samples(name), is_word=True)


GROUPS: dict[str, dict[str, Fact]] = {
    "The chosen rule": {
        "error": Fact("Error", lambda facts: facts.error()),
        "cost": Fact("Expected cost", lambda facts: facts.cost()),
        "confusion": Fact("P(decide {1} | {0})", Facts.confusion, "cc"),
        "apparent": Fact("Apparent error", Facts.apparent_error),
        "left_out": Fact("Leave-one-out error", Facts.left_out_error),
        "conic": Fact("Kind of boundary, in words", Facts.conic, is_word=True),
    },
    "Other rules": {
        "error_lda": Fact("LDA's error", lambda facts: facts.error("lda")),
        "error_qda": Fact("QDA's error", lambda facts: facts.error("qda")),
        "error_fisher": Fact("Fisher's error", lambda facts: facts.error("fisher")),
        "error_naive": Fact("Naive Bayes' error", lambda facts: facts.error("naive")),
        "error_logistic": Fact("Logistic regression's error", lambda facts: facts.error("logistic")),
        "error_neighbours": Fact("Nearest neighbours' error", lambda facts: facts.error("neighbours")),
        "k": Fact("Neighbours k", lambda f: min(f.study.scenario.rule.k, sum(f.study.scenario.sizes))),
        "cost_fisher": Fact("Fisher's expected cost", lambda facts: facts.cost("fisher")),
        "bayes_error": Fact("The Bayes rule's error", Facts.bayes_error),
    },
    "The classes": {
        "prior": Fact("Prior of {}", lambda facts: facts.truth.priors, "c"),
        "rule_prior": Fact("Prior of {} that the rule is built for", lambda f: f.study.assumed.priors, "c"),
        "size": Fact("Points of {}", lambda facts: facts.study.scenario.sizes, "c"),
        "df": Fact("Degrees of freedom ν of {}", lambda facts: facts.truth.df, "c"),
        "c": Fact("Cost of deciding {1} for {0}", lambda facts: facts.truth.costs, "cc"),
        "variance": Fact("Mean variance, tr Σ / p", lambda f: np.diag(f.truth.population.pooled).mean()),
        "log_det": Fact("ln |Σ| of {}", lambda f: np.linalg.slogdet(f.truth.covariances)[1], "c", True),
    },
    "At the point": {
        "decision": Fact("Decision, in words", Facts.decision, is_word=True),
        "likeliest": Fact("Likeliest class, in words", Facts.likeliest, is_word=True),
        "nearest": Fact("Nearest class by Mahalanobis distance, in words", Facts.nearest, is_word=True),
        "posterior": Fact("Posterior of {}", Facts.posterior, "c"),
        "risk": Fact("Risk of deciding {}", Facts.conditional_risks, "c"),
        "score": Fact("Score of {}", lambda facts: facts.worked.scores, "c", True),
        "distance2": Fact("Squared distance to {}", lambda facts: facts.worked.distances, "c", True),
        "weighted": Fact("Prior × density of {}", lambda facts: np.exp(facts.log_weighted()), "c"),
        "log_weighted": Fact("ln(prior × density) of {}", Facts.log_weighted, "c"),
    },
    "Two classes": {
        "ln_k": Fact("Threshold ln k", lambda facts: facts.pair.threshold, cancels=True),
        "class_risk": Fact("Expected cost within {}", Facts.class_risks, "p"),
        "worst": Fact("Expected cost at worst", Facts.worst_risk),
        "delta": Fact("Mahalanobis distance Δ", lambda facts: np.sqrt(facts.fisher.separation)),
        "delta2": Fact("Δ²", lambda facts: facts.fisher.separation),
        "phi": Fact("Φ(−Δ/2)", lambda facts: ndtr(-np.sqrt(facts.fisher.separation) / 2)),
        "w": Fact("Mean difference w, along {}", Facts.mean_difference, "v", True),
        "x0": Fact("Boundary point x₀, along {}", Facts.boundary_point, "v", True),
        "l": Fact("Fisher's coefficient of {}", lambda facts: facts.fisher.coefficients, "v", True),
        "m": Fact("Fisher's midpoint m", lambda facts: facts.fisher.midpoint, cancels=True),
        "ratio": Fact(
            "Fisher's ratio at the angle", lambda facts: Projection(facts.study).ratio, cancels=True
        ),
        "projected_error": Fact("Error at the angle", lambda facts: Projection(facts.study).risk.error),
    },
    "Sampling's boxes": {
        "points": Fact("Points a class", lambda facts: facts.study.scenario.classroom.fan_size),
        "samples": Fact("Samples so far", lambda facts: str(len(facts.boxes.repeats)), is_word=True),
        **{f"mean_{name}": _mean_of(name) for name in ("lda", "qda", "naive", *RIVALS)},
    },
}
FACTS = {name: fact for group in GROUPS.values() for name, fact in group.items()}


def parts_of(name: str) -> tuple[str, tuple[int, ...]]:
    """A live number's key, and its indices counting from 0. Refuses a name that no scenario could have."""
    key, *places = name.split(".")
    if key not in FACTS:
        guess = "".join(f" Did you mean [[{near}]]?" for near in get_close_matches(key[:40], FACTS, 1))
        raise InputError(f"There is no live number [[{name[:40]}]].{guess}")
    count = len(FACTS[key].indices)
    if len(places) != count or not all(re.fullmatch("0?[1-9]|[1-9][0-9]", place) for place in places):
        example = ".".join([key, *"12"[:count]])
        raise InputError(f"[[{name[:40]}]] should look like [[{example}]]." + " Count from 1." * bool(count))
    return key, tuple(int(place) - 1 for place in places)


def offered(scenario: Scenario, key: str) -> Iterator[tuple[str, str]]:
    """Each name that a key has in this scenario, and its label."""
    pair = [scenario.names[index] for index in scenario.classroom.pair]
    names = {"c": scenario.names, "v": scenario.axis_names, "p": pair}
    fact = FACTS[key]
    for members in product(*(enumerate(names[kind], 1) for kind in fact.indices)):
        name = ".".join([key, *(str(place) for place, _ in members)])
        yield name, fact.label.format(*(text for _, text in members))
