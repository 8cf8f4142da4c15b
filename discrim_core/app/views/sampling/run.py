"""A repeated-sampling experiment. Its results depend on the seed alone, not on how the work is divided."""

import warnings
import zlib
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from discrim_core.app.state.analysis import RuleChoice
from discrim_core.app.study.keys import key_of
from discrim_core.app.study.study import Study
from discrim_core.base.arrays import Floats
from discrim_core.base.errors import InputError
from discrim_core.model.problem import Problem
from discrim_core.model.rule import Rule
from discrim_core.samples import experiment

_SIZES = (5, 7, 10, 15, 25, 40, 70, 120, 200)  # points a class
_FAN = 20
_BAND = (10, 90)  # percentiles


@dataclass(frozen=True, eq=False)
class Design:
    truth: Problem
    built_for: Problem  # with the priors and costs that the fitted rules are built for
    seed: int
    shrink: float
    fan_size: int

    @classmethod
    def of(cls, study: Study) -> "Design":
        scenario = study.scenario
        return cls(
            study.truth, study.assumed, scenario.seed, scenario.rule.shrink, scenario.classroom.fan_size
        )

    @property
    def sizes(self) -> list[int]:
        return [size for size in _SIZES if size > self.truth.means.shape[1] + 1]

    @property
    def name(self) -> str:
        """What the tab remembers of an experiment that it has stopped."""
        return f"{zlib.crc32(repr(key_of(self)).encode()):x}"


@dataclass(frozen=True, eq=False)
class Repeat:
    costs: Floats  # (sizes, rules, estimates)
    regularised: Floats  # (blends,)


def one_repeat(design: Design, index: int) -> Repeat:
    truth = design.truth
    standard = experiment.draw(truth, max(*design.sizes, design.fan_size), design.seed, index)
    costs = [experiment.estimates(truth, standard[:, :size], design.built_for) for size in design.sizes]
    few = standard[:, : design.fan_size]
    return Repeat(np.array(costs), experiment.regularised_costs(truth, few, design.built_for, design.shrink))


@dataclass(frozen=True, eq=False)
class Results:
    """Each array has first the mean over the repeats, then the two ends of the band."""

    design: Design
    costs: Floats
    regularised: Floats

    @classmethod
    def of(cls, design: Design, repeats: list[Repeat]) -> "Results":
        costs = _summary([repeat.costs for repeat in repeats])
        return cls(design, costs, _summary([repeat.regularised for repeat in repeats]))

    def crossover(self) -> str:
        """When QDA's mean true cost is below LDA's."""
        sizes = self.design.sizes
        true_costs = self.costs[0, :, :, experiment.ESTIMATES.index("true")]
        lda, qda = (true_costs[:, experiment.RULES.index(name)] for name in ("lda", "qda"))
        behind = np.flatnonzero(~(qda < lda))
        if not len(behind):
            return "QDA beats LDA at every sample size tried."
        if behind[-1] == len(sizes) - 1:
            return f"LDA is still ahead of QDA at {sizes[-1]} points a class."
        return f"QDA beats LDA from about {sizes[behind[-1] + 1]} points a class."


def _summary(values: list[Floats]) -> Floats:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a rule may never be fitted
        return np.array([np.nanmean(values, axis=0), *np.nanpercentile(values, _BAND, axis=0)])


def bayes_rule(truth: Problem) -> Rule | None:
    try:
        return truth.rule("qda")
    except InputError:
        return None


def fitted_rules(design: Design, choice: RuleChoice) -> list[Rule]:
    """The chosen rule, fitted to each of the first samples."""
    truth = design.truth
    rules = []
    for index in range(_FAN if len(truth.classes) <= 6 else _FAN // 4):
        standard = experiment.draw(truth, design.fan_size, design.seed, index)
        with suppress(InputError):
            fit, _, _ = experiment.fit(truth, standard, design.built_for)
            rules.append(choice.build(choice.name, fit))
    return rules
