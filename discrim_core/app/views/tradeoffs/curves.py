"""The curves of the Trade-offs page. None depends on the value that the user is dragging along it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from discrim_core.app.state.analysis import RuleChoice
from discrim_core.app.study.sample import Sample
from discrim_core.base.arrays import Floats
from discrim_core.base.cached import cached_property
from discrim_core.base.digits import give_or_take
from discrim_core.model.bayes import BayesRule
from discrim_core.model.classifier import Classifier
from discrim_core.model.problem import Problem
from discrim_core.model.rule import Rule
from discrim_core.risk.rough import rough_risk
from discrim_core.risk.sampled_score import SampledScore
from discrim_core.risk.tradeoffs import Score, empirical_roc, regrets

_BINS = 140
_LONGEST_ROC_STEP = 0.025
_SAMPLE_ROC_POINTS = 150
_USUAL = (0.012, 1.988)  # the scores that are drawn, by the sum of the two classes' shares below them
_UNANIMOUS = 100.0  # a score beyond this stands for an infinite one, as when all the neighbours agree
# The points behind a sampled score, and how far its rates may be off, by whether it is settled.
_SAMPLING = {False: (2**12, 0.01), True: (2**15, 0.002)}
_PRIOR_GRID = (1 - np.cos(np.linspace(0, np.pi, 61))) / 2
_REJECT_LEVELS = np.array(
    [0.002, 0.01, 0.025, 0.05, 0.08, 0.12, 0.17, 0.23, 0.3, 0.38, 0.47, 0.58, 0.72, 1.0]
)


AnyScore = Score | SampledScore


@dataclass(frozen=True, eq=False)
class ScoreCurves:
    score: AnyScore
    edges: Floats  # of narrow bins
    roc: Floats  # rows (P(1|2), P(1|1))
    auc: float
    tolerance: float = 0  # of the rates of a sampled score

    @property
    def scores(self) -> Floats:
        """The middles of the bins."""
        return (self.edges[1:] + self.edges[:-1]) / 2

    @cached_property
    def densities(self) -> Floats:
        """(2, bins): each class's mass in a bin, over its width. They take as long as all the rest."""
        score = self.score
        if isinstance(score, SampledScore):
            values = np.clip(score.values, self.scores[1], self.scores[-2])  # so that unanimous votes show
            masses = [np.histogram(values, self.edges, weights=own)[0] for own in np.diff(score.below)]
        else:
            masses = [form.between(self.edges)[1:-1] for form in (score.first, score.second)]
        return np.array(masses) / np.diff(self.edges)

    @property
    def peak(self) -> float:
        """Nearly the greatest density. A quadratic score's can have a pole, which would flatten the rest."""
        return float(np.sort(self.densities, axis=1)[:, -3].max()) or 1

    def mistaken(self, threshold: float) -> tuple[Floats, Floats]:
        """For each class, the `scores` at which it is misclassified, ending exactly at the threshold."""
        scores = self.scores
        cut = np.clip(threshold, scores[0], scores[-1])
        return np.r_[scores[scores < cut], cut], np.r_[cut, scores[scores > cut]]


def score_curves(score: Score) -> ScoreCurves:
    forms = (score.first, score.second)
    thresholds = np.unique([form.mean + form.deviation * np.linspace(-9, 9, 19) for form in forms])
    errors = score.errors(thresholds)
    for _ in range(8):
        wide = np.flatnonzero(np.abs(np.diff(errors, axis=0)).max(axis=1) > _LONGEST_ROC_STEP)
        middles = (thresholds[wide] + thresholds[wide + 1]) / 2
        thresholds = np.insert(thresholds, wide + 1, middles)
        errors = np.insert(errors, wide + 1, score.errors(middles), 0)
    # A quadratic score has a long tail on one side, which would squeeze the rest.
    low, high = np.interp(_USUAL, errors[:, 0] + 1 - errors[:, 1], thresholds)
    roc = np.vstack([[1, 1], np.column_stack([errors[:, 1], 1 - errors[:, 0]]), [0, 0]])
    return ScoreCurves(score, _edges(low, high), roc, score.auc)


def _edges(low: float, high: float) -> Floats:
    low = min(low, -1.0)
    high = max(high, 1.0)
    return np.linspace(low - 0.08 * (high - low), high + 0.08 * (high - low), _BINS + 1)


def awaited_curves(classes: Problem, rule: Classifier, settled: bool) -> ScoreCurves:
    """For a rival or for classes that aren't Gaussian. They are exact once `settled`, if they can be."""
    if settled and isinstance(rule, Rule) and not isinstance(rule, BayesRule):
        return score_curves(Score.of(classes, rule))
    points, tolerance = _SAMPLING[settled]
    score = SampledScore.of(classes, rule, points)
    reached = score.below.sum(axis=0)
    usual = (reached[1:] > _USUAL[0]) & (reached[:-1] < _USUAL[1]) & (np.abs(score.values) < _UNANIMOUS)
    edges = _edges(score.values[usual].min(initial=0), score.values[usual].max(initial=0))
    return ScoreCurves(score, edges, score.roc, score.auc, tolerance)


@dataclass(frozen=True, eq=False)
class SampleRoc:
    roc: Floats
    auc: float


def sorted_scores(sample: Sample, rule: Classifier) -> tuple[Floats, Floats]:
    """The scores of each class's rows."""
    rows = sample.rows
    first, second = rule.log_densities(rows.points)
    scores = first - second
    return np.sort(scores[rows.codes == 0]), np.sort(scores[rows.codes == 1])


def sample_roc(sample: Sample, rule: Classifier) -> SampleRoc:
    return SampleRoc(*empirical_roc(*sorted_scores(sample, rule), _SAMPLE_ROC_POINTS))


def written_area(area: float, tolerance: float, beside_a_sampled_one: bool = False) -> str:
    """Areas that are read together have the same number of places, and a sampled one has its ±."""
    if tolerance:
        return give_or_take(area, tolerance)
    return f"{area:.3f}" if beside_a_sampled_one else f"{area:.4f}"


def class_risks(errors: Floats, costs: Floats) -> Floats:
    """Each class's expected cost, given rows of P(2|1) and P(1|2)."""
    return (1 - errors) * np.diag(costs) + errors * np.array([costs[0, 1], costs[1, 0]])


def bayes_costs(score: AnyScore, costs: Floats, first_priors: Floats) -> Floats:
    """The expected cost of the rule that is right for each prior of the first class."""
    priors = np.column_stack([first_priors, 1 - first_priors])
    with np.errstate(divide="ignore"):
        thresholds = np.diff(np.log(priors * regrets(costs)), axis=1)[:, 0]
    return (priors * class_risks(score.errors(thresholds), costs)).sum(axis=1)


def bayes_curve(score: AnyScore, costs: Floats) -> Floats:
    """Rows (the first class's prior, the least expected cost)."""
    return np.column_stack([_PRIOR_GRID, bayes_costs(score, costs, _PRIOR_GRID)])


def rejection_curve(truth: Problem, basis: Problem, choice: RuleChoice, name: str) -> Floats:
    """Rows (undecided, error) as the cost of not deciding runs over its useful range.

    Neither problem has a column of costs for not deciding.
    """
    return _rejections(truth, basis.costs, lambda costs: choice.build(name, basis.reweighted(costs=costs)))


def rivals_rejection_curve(truth: Problem, rival: Classifier) -> Floats:
    """The same for a fitted rival, which always decides."""
    return _rejections(truth, rival.costs, rival.with_costs)


def _rejections(truth: Problem, costs: Floats, rule_for: Callable[[Floats], Classifier]) -> Floats:
    least = costs.min()
    most = costs.max(axis=0).min()
    count, dimensions = truth.means.shape
    crowded = count > 5 or (count > 2 and dimensions > 2)
    points = []
    for level in _REJECT_LEVELS[::-1]:
        priced = np.column_stack([costs, np.full(count, least + level * (most - least))])
        doubting = rule_for(priced)
        quick = truth.gaussian and isinstance(doubting, Rule) and not crowded
        risk = truth.risk(doubting, 1e-4) if quick else rough_risk(truth, doubting)
        points.append((risk.undecided, risk.error))
    return np.array(points)
