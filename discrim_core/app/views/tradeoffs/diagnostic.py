"""A pair's rule as a diagnostic test: its numbers by the model, and counted on the rows."""

import numpy as np

from discrim_core.app.study.absent import Absent, Pending
from discrim_core.app.views.shared.positive import positive_place
from discrim_core.app.views.tradeoffs.curves import sorted_scores
from discrim_core.app.views.tradeoffs.threshold import Pair
from discrim_core.base.cached import cached_property
from discrim_core.risk.tradeoffs import Diagnosis, cutoff_at
from discrim_core.samples.tally import Tally


class Diagnostic:
    def __init__(self, pair: Pair) -> None:
        self.pair = pair
        self.study = pair.study
        self.priors = pair.study.truth.priors
        self.positive = positive_place(pair.study.scenario)
        self.positive_name = pair.study.truth.classes[self.positive]

    @property
    def prevalence(self) -> float:
        return float(self.priors[self.positive])

    @property
    def has_posterior(self) -> bool:
        """With a prior of 0, the posterior is the same at every point."""
        return bool(self.priors.all())

    @property
    def by_posterior(self) -> bool:
        """Whether the cut-off is shown as a posterior, rather than as ln k."""
        return self.has_posterior and self.study.scenario.classroom.cutoff_as == "posterior"

    @property
    def cutoff(self) -> float:
        """The positive class's posterior on the boundary, under the true priors."""
        return cutoff_at(self.pair.threshold, self.priors, self.positive)

    @cached_property
    def modelled(self) -> Diagnosis:
        return Diagnosis.of(self.pair.score.confusion(self.pair.threshold), self.priors, self.positive)

    def magnification(self, predictive_value: str) -> float:
        """A predictive value is a ratio, so it errs the more, the rarer its decision is."""
        decision = self.positive if predictive_value.startswith("positive") else 1 - self.positive
        confusion = self.pair.score.confusion(self.pair.threshold)
        joint = self.priors * confusion[:, decision]
        return float(self.priors @ joint[::-1] / joint.sum() ** 2) if joint.any() else 1

    @cached_property
    def tally(self) -> Tally | Absent:
        """Many rows are too slow to classify in mid-drag, but their sorted scores are quick to cut."""
        study = self.study
        tally = study.apparent(self.pair.rule)
        if isinstance(study.sample, Absent) or not study.has_many_rows or study.is_preview(self.pair.rule):
            return tally
        scores = study.effort.later(sorted_scores, study.sample, self.pair.scoring)
        if isinstance(scores, Pending) or not isinstance(tally, Pending):
            return tally
        below = np.array([np.searchsorted(own, self.pair.threshold) for own in scores])
        sizes = np.array([len(own) for own in scores])
        return Tally(np.column_stack([sizes - below, below]), self.priors, study.truth.costs)

    @cached_property
    def counted(self) -> Diagnosis | Absent:
        """Each class's rows are weighted by its prior, so that these estimate what the model gives."""
        if isinstance(self.tally, Absent):
            return self.tally
        return Diagnosis.of(self.tally.outcome.confusion, self.priors, self.positive)

    @property
    def reweighted(self) -> bool:
        """Whether the prevalence differs from the positive class's share of the rows."""
        sizes = np.array(self.study.scenario.sizes)[list(self.study.scenario.classroom.pair)]
        return not np.allclose(self.priors, sizes / sizes.sum(), rtol=1e-9, atol=0)
