"""Two classes without fixed priors: the score's distributions, ROC, minimax, Neyman–Pearson and bounds."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq, minimize_scalar
from scipy.special import expit, logit

from discrim_core.base.arrays import Floats
from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.model.bayes import BayesRule
from discrim_core.model.gaussian import regular_factors
from discrim_core.model.matching import decision_columns
from discrim_core.model.problem import Problem
from discrim_core.model.registry import too_thin
from discrim_core.model.rule import Rule
from discrim_core.risk.assessment import standard_frames
from discrim_core.risk.integrals import QuadraticForm
from discrim_core.risk.mixed_forms import MixedForm, gaussian_terms

ONE_SCORE = "This rule gives every point the same score, so there is no threshold to move."


def require_two_classes(truth: Problem) -> None:
    if len(truth.classes) != 2:
        raise InputError(f"This needs two classes, and there are {len(truth.classes)}. Merge or drop some.")


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise InputError(f"The level must be between 0 and 1, not {level}.")


def regrets(costs: Floats) -> Floats:
    """c(2|1) and c(1|2), each less its row's diagonal entry."""
    extra = np.array([costs[0, 1] - costs[0, 0], costs[1, 0] - costs[1, 1]])
    if extra.min() <= 0:
        raise InputError(
            "A threshold needs each mistake to cost more than the right decision. Raise those costs."
        )
    return extra


def log_threshold(priors: Floats, costs: Floats) -> float:
    """ln k: decide the first class where ln f₁/f₂ is at least this."""
    with np.errstate(divide="ignore"):
        return float(np.diff(np.log(priors * regrets(costs)))[0])


def priors_at(threshold: float, costs: Floats) -> Floats:
    """The priors whose ln k is `threshold`."""
    first, second = regrets(costs)
    log_odds = threshold + np.log(first / second)
    return np.exp(-np.logaddexp(0, [log_odds, -log_odds]))


def thresholds_at(cutoffs: ArrayLike, priors: Floats, positive: int) -> Floats:
    """The ln k that decides class `positive` (0 or 1) wherever its posterior passes each of `cutoffs`."""
    log_odds = logit(cutoffs)
    even = np.log(priors[1]) - np.log(priors[0])
    return np.asarray(even - log_odds if positive else even + log_odds)


def cutoff_at(threshold: float, priors: Floats, positive: int) -> float:
    """The posterior of class `positive` (0 or 1) where the score equals ln k."""
    first_log_odds = threshold + np.log(priors[0]) - np.log(priors[1])
    return float(expit(-first_log_odds if positive else first_log_odds))


@dataclass(frozen=True)
class Diagnosis:
    """A two-class rule in the words of a diagnostic test.

    A predictive value is NaN if the rule never makes that decision.
    """

    sensitivity: float
    specificity: float
    positive_predictive_value: float
    negative_predictive_value: float
    error: float

    @classmethod
    def of(cls, confusion: Floats, priors: Floats, positive: int) -> "Diagnosis":
        """From P(k|i) as (2, 2), the true `priors` (2,), and which class (0 or 1) is `positive`."""
        negative = 1 - positive
        joint = priors[:, None] * confusion
        with np.errstate(invalid="ignore"):
            predictive = joint.diagonal() / joint.sum(axis=0)
        return cls(
            sensitivity=float(confusion[positive, positive]),
            specificity=float(confusion[negative, negative]),
            positive_predictive_value=float(predictive[positive]),
            negative_predictive_value=float(predictive[negative]),
            error=float(joint[0, 1] + joint[1, 0]),
        )


@dataclass(frozen=True, eq=False)
class Score:
    """The distribution, in each true class, of a rule's U = ln f₁/f₂."""

    first: QuadraticForm | MixedForm
    second: QuadraticForm | MixedForm

    @classmethod
    def of(cls, truth: Problem, rule: Rule) -> "Score":
        """The score of `rule` when `truth`, which has two classes, is the truth."""
        require_two_classes(truth)
        if isinstance(rule, BayesRule):
            raise InputError(
                "The Bayes rule's score has a known distribution only for Gaussian classes. Use LDA or QDA."
            )
        order = decision_columns(truth.population, rule)[:2]
        quadrics = [rule.quadrics(frame)[order] for frame in standard_frames(truth.population, rule)]
        forms = [QuadraticForm.of(first - second) for first, second in quadrics]
        score = cls(*forms) if truth.gaussian else cls(*MixedForm.of_classes(forms, truth.clusters))
        if not (score.first.deviation or score.second.deviation):
            raise InputError(ONE_SCORE)
        return score

    def errors(self, thresholds: Floats) -> Floats:
        """P(2|1) and P(1|2) at each of `thresholds` (n,), as (n, 2)."""
        return np.column_stack([self.first.tails(thresholds)[:, 0], self.second.tails(thresholds)[:, 1]])

    def confusion(self, threshold: float) -> Floats:
        """P(k|i) as (2, 2). Each entry is a tail of its own, so a tiny one keeps its digits."""
        at = np.array([threshold])
        return np.array([form.tails(at)[0, ::-1] for form in (self.first, self.second)])

    @property
    def auc(self) -> float:
        """P(a first-class score beats a second-class one)."""
        total = 0.0
        for weight, first in gaussian_terms(self.first):
            checkpoint()
            for other_weight, second in gaussian_terms(self.second):
                total += weight * other_weight * float((first - second).tails(np.zeros(1))[0, 1])
        return total

    def minimax(self, costs: Floats) -> float:
        """The threshold at which both classes have the same conditional risk."""
        first, second = regrets(costs)
        gap = costs[0, 0] - costs[1, 1]
        return self._solve(lambda missed, false: gap + first * missed - second * false)

    def neyman_pearson(self, level: float, held: int) -> float:
        """The threshold at which class `held` (0 or 1) is misclassified with probability `level`."""
        check_level(level)
        return self._solve(lambda missed, false: level - false if held else missed - level)

    def _solve(self, excess: Callable[[float, float], float]) -> float:
        """The threshold at which `excess` of the two error rates is 0."""

        def at(threshold: float) -> float:
            checkpoint()
            return excess(*self.errors(np.array([threshold]))[0])

        terms = gaussian_terms(self.first) + gaussian_terms(self.second)
        reach = max(abs(form.mean) + 40 * form.deviation for _, form in terms)
        reach += 1e-9 * reach  # past a class that is a single point
        if np.sign(at(-reach)) * np.sign(at(reach)) > 0:
            raise InputError("No threshold does that with these classes and costs.")
        return float(brentq(at, -reach, reach, xtol=1e-13, maxiter=500))


def empirical_roc(first: Floats, second: Floats, most: int = 400) -> tuple[Floats, float]:
    """The ROC curve of a sample's scores.

    Parameters
    ----------
    first, second : ndarray of shapes (n₁,) and (n₂,)
        The scores of each class's rows.
    most : int
        About how many thresholds to take from each class.

    Returns
    -------
    curve : ndarray of shape (k, 2)
        Rows (P(1|2), P(1|1)).
    auc : float
        The area under the whole curve, with ties counted half.
    """
    first = np.sort(first)
    second = np.sort(second)
    checkpoint()
    beaten = np.searchsorted(second, first, "left") + np.searchsorted(second, first, "right")
    thinned = [part[:: 1 + len(part) // most] for part in (first, second)]
    thresholds = np.unique(np.concatenate([*thinned, [-np.inf, np.inf]]))
    curve = np.column_stack([1 - np.searchsorted(part, thresholds) / len(part) for part in (second, first)])
    return curve, float(beaten.mean() / (2 * len(second)))


@dataclass(frozen=True)
class Bounds:
    """Upper bounds on the Bayes error.

    References
    ----------
    Fukunaga (1990), *Introduction to Statistical Pattern Recognition*, 2nd edition, chapter 3.
    """

    distance: float  # Bhattacharyya's
    bhattacharyya: float
    chernoff: float
    exponent: float  # the s of Chernoff's bound

    @classmethod
    def of(cls, truth: Problem, priors: Floats) -> "Bounds":
        """The bounds for the two classes of `truth`, under `priors` (2,)."""
        require_two_classes(truth)
        population = truth.population
        population.require_gaussian("A Chernoff or Bhattacharyya bound")
        covariances = population.restrict(truth.covariances)
        if regular_factors(covariances) is None:
            raise InputError(too_thin(population, covariances, "A bound on the Bayes error"))
        whitening = population.whitening(covariances[0])
        # Singular values of a factor stay positive where eigenvalues of its square would be lost.
        axes, roots, _ = np.linalg.svd(whitening[population.used].T @ np.linalg.cholesky(covariances[1]))
        ratios = roots**2
        gaps = ((truth.means[1] - truth.means[0]) @ whitening @ axes) ** 2

        def distance(s: float) -> float:
            mixed = 1 - s + s * ratios
            return float(0.5 * (s * (1 - s) * gaps / mixed + np.log(mixed) - s * np.log(ratios)).sum())

        def log_bound(s: float) -> float:
            return float(np.log(np.maximum(priors, 1e-300)) @ [s, 1 - s]) - distance(s)

        best = minimize_scalar(log_bound, bounds=(0, 1), method="bounded", options={"xatol": 1e-8})
        return cls(
            distance=distance(0.5),
            bhattacharyya=float(np.exp(log_bound(0.5))),
            chernoff=float(np.exp(best.fun)),
            exponent=float(best.x),
        )
