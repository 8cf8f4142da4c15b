"""Two of a scenario's classes on their own, as the Fisher and Trade-offs pages study them."""

from collections.abc import Sequence

import numpy as np

from discrim_core.app.study.absent import Missing
from discrim_core.app.study.sample import Sample, TwoOf
from discrim_core.app.study.study import Study
from discrim_core.base.cached import cached_property
from discrim_core.model.problem import Problem


class PairStudy(Study):
    """Its sample is the pair's part of the whole scenario's."""

    def __init__(self, whole: Study, rule_name: str) -> None:
        super().__init__(whole.scenario, whole.files, whole.effort)
        self._whole = whole
        self._rule_name = rule_name

    @property
    def colours(self) -> Sequence[int]:
        return self.scenario.classroom.pair

    @property
    def rule_name(self) -> str:
        return self._rule_name

    @cached_property
    def truth(self) -> Problem:
        return self._pair_in(self._whole.truth)

    @cached_property
    def estimate(self) -> Problem:
        whole = self._whole
        return self.truth if whole.estimate is whole.truth else self._pair_in(whole.estimate)

    @cached_property
    def assumed(self) -> Problem:
        return self._pair_in(self._whole.assumed) if self.scenario.built_for else self.truth

    @cached_property
    def sample(self) -> Sample | Missing:
        whole = self._whole.sample
        return whole if isinstance(whole, Missing) else TwoOf(whole, self.scenario.classroom.pair)

    def _pair_in(self, problem: Problem) -> Problem:
        pair = list(self.scenario.classroom.pair)
        priors = problem.priors[pair]
        alone = Problem(
            problem.means[pair],
            problem.covariances[pair],
            priors if priors.any() else np.ones(2),
            problem.costs[np.ix_(pair, pair)],
            classes=[problem.classes[index] for index in pair],
            sizes=None if problem.sizes is None else problem.sizes[pair],
            variables=problem.population.variables,
            clusters=None if problem.gaussian else problem.clusters.of_classes(pair),
        )
        return alone if problem.tilts is None else alone.reweighted(tilts=problem.tilts[pair])
