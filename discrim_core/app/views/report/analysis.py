"""The Report page's numbers: three rules on all the chosen variables, with every estimate of their errors."""

from dataclasses import dataclass, replace

import numpy as np

from discrim_core.app.state.analysis import RuleChoice
from discrim_core.app.state.scenario import MAIN_RULES
from discrim_core.app.study.absent import Missing
from discrim_core.app.study.keys import decide_alike
from discrim_core.app.study.risks import settled_risk
from discrim_core.app.study.sample import Simulated, Tabled
from discrim_core.app.study.trial import Test
from discrim_core.base.arrays import Floats, Integers
from discrim_core.base.errors import InputError
from discrim_core.model.problem import Problem
from discrim_core.model.rule import Rule
from discrim_core.risk import Risk
from discrim_core.samples.canonical import Significance
from discrim_core.samples.diagnostics import Quantiles, box_m, distance_quantiles
from discrim_core.samples.held_out import HeldOut, hold_out
from discrim_core.samples.tally import Tally, count_errors

_MOST_LISTED = 300


@dataclass(frozen=True, eq=False)
class Misses:
    """The first rows that the rule gets wrong, on the fit or when left out."""

    total: int
    rows: Integers  # as numbered in the table
    truths: Integers
    apparent: Integers
    held_out: Integers  # −1 where the fit is impossible without the row
    posteriors: Floats  # of the true class


@dataclass(frozen=True, eq=False)
class Assessment:
    plug_in: Risk
    apparent: Tally
    held_out: Tally
    impossible: list[int]
    misses: Misses
    same_as_lda: bool = False


@dataclass(frozen=True, eq=False)
class Analysis:
    """It keeps no rows."""

    problem: Problem
    rules: dict[str, Assessment | Missing]
    box: tuple[float, Significance] | None
    quantiles: Quantiles

    @property
    def built(self) -> dict[str, Assessment]:
        return {name: found for name, found in self.rules.items() if isinstance(found, Assessment)}

    @property
    def distinct(self) -> dict[str, Assessment]:
        """Without a rule whose tables would repeat LDA's."""
        return {name: found for name, found in self.built.items() if not found.same_as_lda}


def analyse(truth: Problem, basis: Problem, choice: RuleChoice, sample: Simulated | Tabled) -> Analysis:
    rules: dict[str, Assessment | Missing] = {}
    for name in MAIN_RULES:
        lda = rules.get("lda")
        if name == "fisher" and isinstance(lda, Assessment) and _fisher_is_lda(basis, choice):
            rules[name] = replace(lda, same_as_lda=True)
        else:
            rules[name] = _assess(name, truth, basis, choice, sample)
    rows = sample.rows
    return Analysis(truth, rules, box_m(truth), distance_quantiles(truth, rows.points, rows.codes))


def _fisher_is_lda(basis: Problem, choice: RuleChoice) -> bool:
    try:
        return decide_alike(choice.build("fisher", basis), basis.rule("lda"))
    except InputError:
        return False


def _assess(
    name: str, truth: Problem, basis: Problem, choice: RuleChoice, sample: Simulated | Tabled
) -> Assessment | Missing:
    try:
        rule = choice.build(name, basis)
    except InputError as reason:
        return Missing(str(reason))
    rows = sample.rows
    decided = rule.decide(rows.points)
    held = hold_out(truth, rule, rows.points, rows.codes)
    return Assessment(
        plug_in=settled_risk(truth, rule),
        apparent=Tally.of(rows.codes, decided, truth.priors, truth.costs),
        held_out=held.tally,
        impossible=sample.numbers[held.impossible].tolist(),
        misses=_misses(sample, decided, held, rule if basis is truth else choice.build(name, truth)),
    )


def _misses(sample: Simulated | Tabled, decided: Integers, held: HeldOut, believed: Rule) -> Misses:
    rows = sample.rows
    left_out = held.decisions.copy()
    left_out[held.impossible] = -1

    def mistaken(decisions: Integers) -> np.ndarray:
        return np.asarray((decisions != rows.codes) & (decisions < len(believed.classes)))

    wrong = np.flatnonzero(mistaken(decided) | mistaken(left_out))
    first = wrong[:_MOST_LISTED]
    truths = rows.codes[first]
    posteriors = believed.posterior(rows.points[first])[np.arange(len(first)), truths]
    return Misses(len(wrong), sample.numbers[first], truths, decided[first], left_out[first], posteriors)


def tested(
    truth: Problem, basis: Problem, choice: RuleChoice, sample: Simulated | Tabled, test: Test
) -> dict[str, Tally | Missing] | Missing:
    """Each rule's errors on the test rows."""
    try:
        trial = test.trial(basis, sample.rows)
    except InputError as reason:
        return Missing(str(reason))
    found: dict[str, Tally | Missing] = {}
    for name in MAIN_RULES:
        try:
            found[name] = count_errors(truth, choice.build(name, trial.basis), trial.rows)
        except InputError as reason:
            found[name] = Missing(str(reason))
    return found
