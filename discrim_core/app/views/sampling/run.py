"""A repeated-sampling experiment. Its results depend on the seed alone, not on how the work is divided."""

import warnings
import zlib
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from discrim_core.app.state.analysis import MAIN_RULES
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.keys import key_of
from discrim_core.app.study.study import Study
from discrim_core.base.arrays import Floats
from discrim_core.base.cached import cached_property
from discrim_core.base.digits import within
from discrim_core.base.errors import InputError
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import RIVALS
from discrim_core.model.problem import Problem
from discrim_core.model.registry import RULES
from discrim_core.samples import experiment
from discrim_core.samples.experiment import ESTIMATES, Entrant, Planted, Trial

COMPARABLE = tuple(dict.fromkeys([*MAIN_RULES, *RULES, *RIVALS]))

_SIZES = (5, 7, 10, 15, 25, 40, 70, 120, 200)  # points a class
_FAN = 20
_THIN_FAN = 5  # for boundaries that are slow to trace, and would hide each other
_MOST_FOR_A_FULL_FAN = 6  # classes
_BAND = (10, 90)  # percentiles
_MEAN_TOLERANCE = 4.9e-4  # of a mistake's cost; the samples' own errors of integration average out


def compared(scenario: Scenario) -> list[str]:
    """The rule in the fan is always among them, and the rivals are those of every other page."""
    chosen = {*scenario.classroom.compared, *scenario.rule.rivals, scenario.rule.name}
    return [name for name in COMPARABLE if name in chosen]


def _entrant(study: Study, name: str) -> Entrant:
    return Entrant(name, tuple(study.scenario.rule.options(name, study.truth).items()))


@dataclass(frozen=True, eq=False)
class Design:
    truth: Problem
    built_for: Problem  # with the priors and costs that the fitted rules are built for
    seed: int
    planted: Planted
    rules: tuple[Entrant, ...]
    sizes: tuple[int, ...]
    estimates: tuple[str, ...] = ("true",)
    shrink: float | None = None  # with this γ, the regularised rule is tried at each λ too

    @classmethod
    def at_one_size(cls, study: Study) -> "Design":
        """That of the box plots."""
        scenario = study.scenario
        planted = [(index, point.to) for index, group in enumerate(scenario.classes) for point in group.moved]
        rules = tuple(_entrant(study, name) for name in compared(scenario))
        size = scenario.classroom.fan_size
        return cls(study.truth, study.assumed, scenario.seed, planted, rules, (size,))

    @classmethod
    def of(cls, study: Study) -> "Design":
        """That of the plot on show. The curves against size share a run, so that switching is instant."""
        scenario = study.scenario
        classroom = scenario.classroom
        design = cls.at_one_size(study)
        if classroom.sampling_plot == "boxes":
            return design
        if classroom.sampling_plot == "pooling":
            return replace(design, rules=(), shrink=scenario.rule.shrink)
        # Leaving each row out is slow for the other rules, so that waits until it is asked for.
        leaves_out = classroom.sampling_plot == "leave-one-out" or set(design.names) <= set(MAIN_RULES)
        return replace(
            design,
            sizes=tuple(size for size in _SIZES if size > scenario.dimensions + 1),
            estimates=ESTIMATES if leaves_out else ESTIMATES[:-1],
        )

    @classmethod
    def of_the_fan(cls, study: Study) -> "Design":
        return replace(cls.at_one_size(study), rules=(_entrant(study, study.rule_name),))

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.rules]

    @property
    def name(self) -> str:
        """What the tab remembers of an experiment that it has stopped."""
        return f"{zlib.crc32(repr(key_of(self)).encode()):x}"


@dataclass(frozen=True, eq=False)
class Repeat:
    costs: Floats  # (sizes, rules, estimates)
    regularised: Floats  # (blends,), or empty if the design has no `shrink`


def one_repeat(design: Design, index: int) -> Repeat:
    truth = design.truth
    built_for = design.built_for
    planted = design.planted
    standard = experiment.draw(truth, max(design.sizes), design.seed, index)
    costs = [
        experiment.estimates(truth, standard[:, :size], built_for, design.rules, design.estimates, planted)
        for size in design.sizes
    ]
    regularised = np.empty(0)
    if design.shrink is not None:
        regularised = experiment.regularised_costs(truth, standard, built_for, design.shrink, planted)
    return Repeat(np.array(costs), regularised)


@dataclass(frozen=True, eq=False)
class Results:
    """A summary has first the mean over the repeats, then the two ends of the band."""

    design: Design
    repeats: list[Repeat]

    @cached_property
    def true_costs(self) -> Floats:
        """(repeats, sizes, rules), with NaN where a rule couldn't be fitted."""
        return np.array([repeat.costs[..., 0] for repeat in self.repeats])

    @cached_property
    def costs(self) -> Floats:
        """A summary, (3, sizes, rules, estimates)."""
        return _summary([repeat.costs for repeat in self.repeats])

    @cached_property
    def regularised(self) -> Floats:
        """A summary, (3, blends)."""
        return _summary([repeat.regularised for repeat in self.repeats])

    @property
    def tolerance(self) -> float:
        """How far a mean may be from that of these same samples' exact costs."""
        truth = self.design.truth
        return _MEAN_TOLERANCE * float(truth.priors @ np.ptp(truth.costs, axis=1))

    def mean(self, name: str) -> float:
        """A rule's mean true cost at the largest size, or NaN if it was never fitted."""
        return float(self.costs[0, -1, self.design.names.index(name), 0])

    def mean_text(self, name: str) -> str:
        mean = self.mean(name)
        return "–" if np.isnan(mean) else within(mean, self.tolerance, 3)


def _summary(values: list[Floats]) -> Floats:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a rule may never be fitted
        return np.array([np.nanmean(values, axis=0), *np.nanpercentile(values, _BAND, axis=0)])


def fitted_rules(design: Design) -> list[Classifier]:
    """The design's one rule, fitted to each of the first samples."""
    truth = design.truth
    (entrant,) = design.rules
    (size,) = design.sizes
    is_thin = entrant.name == "neighbours" or len(truth.classes) > _MOST_FOR_A_FULL_FAN
    rules = []
    for index in range(_THIN_FAN if is_thin else _FAN):
        standard = experiment.draw(truth, size, design.seed, index)
        with suppress(InputError):
            rules.append(Trial(truth, standard, design.built_for, design.planted).fit(entrant))
    return rules
