"""A rule written out: its steps at one point, and its boundaries as polynomials."""

from dataclasses import dataclass
from itertools import combinations_with_replacement, pairwise

import numpy as np

from discrim_core.base.arrays import Floats
from discrim_core.model.classifier import Classifier
from discrim_core.model.problem import Problem
from discrim_core.model.rule import Rule
from discrim_core.regions.outlines import intervals
from discrim_core.regions.probing import bisected

_ROUNDING = 1e-11
_REACH = 20  # windows
_PROBING_SLACK = 1e-5  # of the range probed
_BISECTIONS = 32


@dataclass(frozen=True, eq=False)
class Worked:
    coordinates: Floats  # in the rule's own space; for Fisher, the discriminant scores
    distances: Floats  # squared, under each assumed covariance
    densities: Floats
    scores: Floats  # in the textbook's form, with ln q
    posterior: Floats
    risks: Floats  # one a decision
    decision: int


def work_out(problem: Problem, rule: Rule, believed: Classifier, point: Floats) -> Worked:
    """`rule` scores and decides. Posteriors and risks are those of `believed`, built for the truth."""
    used = problem.population.used
    coordinates = (point - rule.centre) @ rule.projection
    if rule.covariances is None:
        offsets = coordinates - rule.means
        precisions = np.eye(len(coordinates))[None]
    else:
        offsets = (point - problem.means)[:, used]
        precisions = np.linalg.inv(rule.covariances).astype(float)
    distances = (offsets[:, None] @ precisions @ offsets[:, :, None]).ravel()
    log_scales = 0.5 * np.linalg.slogdet(precisions)[1]
    with np.errstate(divide="ignore"):
        scores = np.log(rule.priors) - distances / 2
    if rule.tilts is not None:
        scores += rule.tilts
    if len(precisions) > 1:
        scores += log_scales
    elif rule.covariances is not None:  # the linear score leaves out the term that all classes share
        scores += 0.5 * point[used] @ precisions[0] @ point[used]
    posterior = believed.posterior(point[None])[0]
    return Worked(
        coordinates=coordinates,
        distances=distances,
        densities=np.exp(log_scales - distances / 2 - 0.5 * offsets.shape[1] * np.log(2 * np.pi)),
        scores=scores,
        posterior=posterior,
        risks=posterior @ believed.costs,
        decision=int(rule.decide(point[None])[0]),
    )


def cut_points(rule: Classifier, low: float, high: float) -> Floats:
    """Where a one-variable rule's decision changes, in a window and far to each side of it."""
    reach = _REACH * (high - low)
    if isinstance(rule, Rule):
        return intervals(rule, low - reach, high + reach)[0][1:-1]
    # Probing misses what is narrow for its range, so the window gets a search of its own.
    ranges = pairwise([low - reach, low, high, high + reach])
    return np.concatenate([_probed_cuts(rule, *ends) for ends in ranges])


def _probed_cuts(rule: Classifier, low: float, high: float) -> Floats:
    """Bisected until all their digits are right."""
    rough = intervals(rule, low, high)[0][1:-1]
    if not len(rough):
        return rough
    below = rough[:, None] - _PROBING_SLACK * (high - low)
    above = rough[:, None] + _PROBING_SLACK * (high - low)
    cuts = bisected(rule.decide, below, above, rule.decide(below), _BISECTIONS)[:, 0]
    return np.where(np.abs(cuts) > _ROUNDING * (high - low), cuts, 0.0)


class Polynomials:
    """A rule's scores as polynomials in the original variables."""

    def __init__(self, problem: Problem, rule: Rule) -> None:
        count = problem.means.shape[1]
        self._spreads = np.sqrt(np.diag(problem.population.pooled))
        self.scores = rule.contenders(rule.frame(np.zeros(count), np.eye(count)))
        self._sizes = np.append(self._spreads + np.abs(problem.population.centre), 1)
        # Far from the origin the terms cancel, and need more digits to say the same.
        remoteness = (self._sizes[:-1] / np.where(self._spreads > 0, self._spreads, np.inf)).max()
        self.digits = int(min(7 + np.log10(remoteness) * (1 if rule.whiteners is None else 2), 16))
        pairs = list(combinations_with_replacement(range(count + 1), 2))
        self.powers = sorted(pairs, key=lambda pair: pair.count(count))

    def tie(self, first: int, second: int) -> Floats:
        """Positive where contender `first` has the higher score. What is only rounding is made zero."""
        gap = self.scores[first] - self.scores[second]
        magnitudes = np.abs(self.scores[first]) + np.abs(self.scores[second])
        rounding = 1e-14 * (magnitudes + 1 / np.outer(self._sizes, self._sizes))
        return np.where(np.abs(gap) > rounding, gap, 0.0)

    def coefficients(self, quadric: Floats) -> list[float]:
        return [float(quadric[a, b]) * (1 if a == b else 2) for a, b in self.powers]

    def terms(self, symbols: list[str]) -> list[str]:
        factors = [*symbols, ""]
        return [
            f"{factors[a]}²" if a == b < len(symbols) else factors[a] + factors[b] for a, b in self.powers
        ]

    def shape(self, quadric: Floats) -> str:
        """What kind of conic a two-variable tie is."""
        scale = np.append(self._spreads, 1)
        scaled = quadric * np.outer(scale, scale)
        values, axes = np.linalg.eigh(scaled[:2, :2])
        slopes = scaled[2, :2] @ axes
        curved = np.abs(values) > _ROUNDING * max(np.abs(values).max(), 1)
        if not curved.any():
            return "a line" if slopes.any() else "no boundary"
        if np.abs(slopes[~curved]).sum() > _ROUNDING * np.abs(scaled).max():
            return "a parabola"
        level = scaled[2, 2] - (slopes[curved] ** 2 / values[curved]).sum()
        if values[curved].min() < 0 < values[curved].max():
            return "a hyperbola" if abs(level) > _ROUNDING * np.abs(scaled).max() else "two crossing lines"
        if level * values[curved][0] >= 0:
            return "no boundary"
        if not curved.all():
            return "two parallel lines"
        lopsidedness = np.abs(quadric[:2, :2] - quadric[0, 0] * np.eye(2)).max()
        return "a circle" if lopsidedness <= _ROUNDING * abs(quadric[0, 0]) else "an ellipse"
