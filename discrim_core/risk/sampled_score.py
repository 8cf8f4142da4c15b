"""The ROC curve and thresholds of any two-class classifier, from the points of `risk.sampled`."""

from dataclasses import dataclass

import numpy as np

from discrim_core.base.arrays import Floats
from discrim_core.base.errors import InputError
from discrim_core.model.classifier import Classifier
from discrim_core.model.matching import decision_columns, on_true_variables
from discrim_core.model.problem import Problem
from discrim_core.risk.sampled import placed, points_each
from discrim_core.risk.tradeoffs import ONE_SCORE, check_level, regrets, require_two_classes

_POINTS = 2**15
_TIE = 1e-9  # scores as close are the same score, but for rounding
_ROC_POINTS = 300


@dataclass(frozen=True, eq=False)
class SampledScore:
    """As `Score`: the distribution of U = ln f₁/f₂ in each true class. Its rates are good to about 0.002.

    Nearest neighbours have at most k + 1 scores, so their rates move in steps.

    Attributes
    ----------
    values : ndarray of shape (v,)
        The distinct scores, rising.
    below : ndarray of shape (2, v + 1)
        Each class's probability of a score below each value, and then 1.
    """

    values: Floats
    below: Floats

    @classmethod
    def of(cls, truth: Problem, classifier: Classifier, points: int = _POINTS) -> "SampledScore":
        """The score of `classifier` when `truth`, which has two classes, is the truth."""
        require_two_classes(truth)
        order = decision_columns(truth.population, classifier)[:2]
        aligned = on_true_variables(truth.population, classifier)
        logs = [aligned.log_densities(part)[order] for part in placed(truth, points_each(truth, points))]
        scores = np.concatenate([first - second for first, second in logs])
        each = logs[0].shape[1]
        rising = np.argsort(scores)
        starts = np.flatnonzero(np.diff(scores[rising], prepend=-np.inf) > _TIE)
        if len(starts) == 1:
            raise InputError(ONE_SCORE)
        masses = np.add.reduceat(truth.clusters.shares[:, rising // each], starts, axis=1)
        below = np.pad(masses.cumsum(axis=1), [(0, 0), (1, 0)])
        return cls(scores[rising[starts]], below / below[:, -1:])

    def errors(self, thresholds: Floats) -> Floats:
        """P(2|1) and P(1|2) at each of `thresholds` (n,), as (n, 2). A tie goes to the first class."""
        first, second = self.below[:, np.searchsorted(self.values, thresholds - _TIE)]
        return np.column_stack([first, 1 - second])

    def confusion(self, threshold: float) -> Floats:
        """P(k|i) as (2, 2)."""
        ((missed, false),) = self.errors(np.array([threshold]))
        return np.array([[1 - missed, missed], [false, 1 - false]])

    @property
    def roc(self) -> Floats:
        """Some hundreds of rows (P(1|2), P(1|1)), from (1, 1) to (0, 0)."""
        travelled = self.below.sum(axis=0)
        ends = np.searchsorted(travelled, np.linspace(0, 2, _ROC_POINTS))
        kept = np.unique(np.concatenate([ends, np.maximum(ends - 1, 0)]))
        return np.asarray(1 - self.below[::-1, kept].T)

    @property
    def auc(self) -> float:
        """P(a first-class score beats a second-class one), with ties counted half."""
        return float(1 - np.trapezoid(*self.below))

    def minimax(self, costs: Floats) -> float:
        """The threshold at which the greater of the classes' conditional risks is least."""
        first, second = regrets(costs)
        risks = costs[0, 0] + first * self.below[0], costs[1, 1] + second * (1 - self.below[1])
        return self._threshold(int(np.maximum(*risks).argmin()))

    def neyman_pearson(self, level: float, held: int) -> float:
        """The best threshold at which class `held` (0 or 1) has an error rate of at most `level`."""
        check_level(level)
        if held:
            return self._threshold(int(np.searchsorted(self.below[1], 1 - level)))
        return self._threshold(int(np.searchsorted(self.below[0], level, "right")) - 1)

    def _threshold(self, place: int) -> float:
        """A threshold with `place` of the values below it. It is clear of both sides, and near 0."""
        low = self.values[place - 1] if place else -np.inf
        high = self.values[place] if place < len(self.values) else np.inf
        margin = min((high - low) / 2, 0.5)
        return float(np.clip(0, low + margin, high - margin))
