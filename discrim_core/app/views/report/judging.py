"""From each rule's decisions to the summary: which estimate to trust, and which rule is best by it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from discrim_core.app.state.summary import Contest, Estimate, Fit, Kind, Score, Summary
from discrim_core.app.study.absent import Missing
from discrim_core.app.study.keys import decide_alike
from discrim_core.app.views.report.design import Design, Layout
from discrim_core.base.arrays import Integers
from discrim_core.model.kinds import RIVALS, kind_of
from discrim_core.model.problem import Problem
from discrim_core.model.registry import default_shrink
from discrim_core.rivals.neighbours import Neighbours
from discrim_core.samples.comparison import Comparison, baseline_on, compare, compare_with_baseline
from discrim_core.samples.recipes import Learned, baseline_decision
from discrim_core.samples.stepwise import narrowed
from discrim_core.samples.tally import Tally

CROSS_VALIDATED: tuple[Kind, ...] = ("groups", "leave-one-out", "folds")
# A split comes last, as it counts only some of the rows that cross-validation counts.
MOST_HONEST_FIRST: tuple[Kind, ...] = ("test", *CROSS_VALIDATED, "split")
# For a tie: the usual rules before those that ignore correlations or depend on units, and the rivals last.
_PREFERRED = ("lda", "fisher", "regularised", "qda", "naive", "spherical", *RIVALS)
WORTH_A_WORD = 0.05  # a gap between two estimates, as a share of the baseline's cost
_FEW_SKIPPED = 0.02  # of the rows, beyond those that every rule skips


@dataclass(frozen=True, eq=False)
class Round:
    """Every rule's decisions on the same rows, with −1 for a row that it couldn't be fitted without."""

    kind: Kind
    codes: Integers
    decisions: dict[str, Integers]
    groups: Integers | None = None
    reasons: dict[str, str] = field(default_factory=dict)
    about: dict[str, Any] = field(default_factory=dict)  # more fields of its `Estimate`


def _rounded(interval: tuple[float, float]) -> tuple[float, float]:
    """So that an end at 0 isn't written as 3e-17."""
    low, high = interval
    return 0.0 if abs(low) < 1e-12 * abs(high) else low, high


def _score(truth: Problem, played: Round, decisions: Integers, reason: str = "") -> Score:
    counted = decisions >= 0
    groups = None if played.groups is None else played.groups[counted]
    tally = Tally.of(played.codes[counted], decisions[counted], truth.priors, truth.costs, groups)
    return _scored(tally, len(counted) - tally.rows, reason)


def _scored(tally: Tally, skipped: int = 0, reason: str = "") -> Score:
    return Score(
        counts=tally.counts.tolist(),
        error=tally.outcome.error,
        error_interval=_rounded(tally.error_interval),
        cost=tally.outcome.expected_cost,
        cost_interval=_rounded(tally.cost_interval),
        undecided=tally.outcome.undecided,
        skipped=skipped,
        reason=reason,
    )


def _always(truth: Problem, played: Round) -> Integers:
    """The baseline's decisions, on the rows that any rule decides."""
    counted = np.zeros(len(played.codes), bool)
    for decisions in played.decisions.values():
        counted |= decisions >= 0
    return np.where(counted, np.int8(baseline_on(truth, played.codes[counted])), np.int8(-1))


def _estimate(truth: Problem, played: Round) -> Estimate:
    scores = {
        name: _score(truth, played, decisions, played.reasons.get(name, ""))
        for name, decisions in played.decisions.items()
    }
    baseline = _score(truth, played, _always(truth, played))
    return Estimate(kind=played.kind, scores=scores, baseline=baseline, **played.about)


def comparable(estimate: Estimate) -> list[str]:
    """The rules that were tried on about the same rows. One that skips the hard rows could seem best."""
    tried = {name: score for name, score in estimate.scores.items() if score.rows}
    if not tried:
        return []
    fullest = min(tried.values(), key=lambda score: score.skipped)
    if len(fullest.counts) - len(fullest.untested) < 2:
        return []
    most = fullest.skipped + _FEW_SKIPPED * fullest.rows
    return [
        name for name, score in tried.items() if score.skipped <= most and score.untested == fullest.untested
    ]


def _ranking(estimates: list[Estimate], fits: dict[str, Fit]) -> list[str]:
    """By the first estimate. The others break its ties. No rule wins by ignoring a chosen cut-off."""

    def standing(name: str) -> tuple[float, ...]:
        scores = (estimate.scores[name] for estimate in estimates)
        costs = (float(f"{score.cost:.10g}") if score.rows else np.inf for score in scores)
        return (fits[name].ignores_cutoff, *costs, [*_PREFERRED, name].index(name))

    return sorted(comparable(estimates[0]), key=standing)


def conflict(one: Score, other: Score, scale: float) -> bool:
    """Whether each lies outside the other's interval, by enough to matter."""

    def outside(value: float, interval: tuple[float, float]) -> bool:
        return not interval[0] <= value <= interval[1]

    apart = outside(one.cost, other.cost_interval) and outside(other.cost, one.cost_interval)
    return bool(one.rows and other.rows) and apart and abs(one.cost - other.cost) > WORTH_A_WORD * scale


def beyond_chance(one: Score, other: Score) -> bool:
    """Whether their intervals don't even overlap. Chance alone gives a `conflict` up to one time in six."""
    return one.cost_interval[1] < other.cost_interval[0] or other.cost_interval[1] < one.cost_interval[0]


def is_clearly_worse(truth: Problem, test: Estimate, other: Estimate, name: str) -> bool:
    """Whether a rule does worse on the test than by the other estimate, on the classes that the test has."""
    tested = test.scores[name]
    expected = other.scores[name]
    if tested.untested:
        counts = np.array(expected.counts)
        counts[tested.untested] = 0
        expected = _scored(Tally(counts, truth.priors, truth.costs))
    return tested.cost > expected.cost and conflict(tested, expected, other.baseline.cost)


def _honest(truth: Problem, estimates: dict[Kind, Estimate], fits: dict[str, Fit]) -> list[Estimate]:
    """The verdict's comes first. A test file's flaws can explain a good result, but not a bad one."""
    at_hand = (estimates[kind] for kind in MOST_HONEST_FIRST if kind in estimates)
    honest = [estimate for estimate in at_hand if not estimate.flaw and comparable(estimate)]
    test = estimates.get("test")
    if honest and test and test.flaw and comparable(test):
        best = _ranking(honest, fits)[0]
        if is_clearly_worse(truth, test, honest[0], best):
            return [test, *honest]
    return honest


def _contest(found: Comparison) -> Contest:
    return Contest(
        method=found.method,
        difference=found.difference,
        p_value=found.p_value,
        wins=found.first_better,
        losses=found.second_better,
    )


def _fits(design: Design, learned: dict[str, Learned]) -> dict[str, Fit]:
    fits: dict[str, Fit] = {}
    for name, found in learned.items():
        options = dict(found.options)
        if found.rule and "shrink" in kind_of(name).options and "shrink" not in options:
            options["shrink"] = default_shrink(narrowed(design.basis, found.columns).population)
        if isinstance(found.rule, Neighbours):
            options["k"] = found.rule.k  # which is no more than the rows
        twins = (
            other
            for other in fits
            if found.rule and not design.recipes[name].tuned and decide_alike(found.rule, learned[other].rule)
        )
        twin = next(twins, None)
        heedless = design.choice.ignores_weights(name) and twin is None
        fits[name] = Fit(
            columns=found.columns,
            options=options,
            same_as=twin,
            ignores_cutoff=heedless and design.has_cutoff,
        )
    return fits


def summarise(
    design: Design, layout: Layout, learned: dict[str, Learned | Missing], rounds: list[Round]
) -> Summary:
    truth = design.truth
    estimates = {played.kind: _estimate(truth, played) for played in rounds}
    summary = Summary(
        fits=_fits(design, {name: found for name, found in learned.items() if isinstance(found, Learned)}),
        refusals={name: found.reason for name, found in learned.items() if isinstance(found, Missing)},
        constant=baseline_decision(truth),
        estimates=tuple(estimates.values()),
        likeness=layout.likeness,
    )
    honest = _honest(truth, estimates, summary.fits)
    if not honest:
        return summary
    ranking = _ranking(honest, summary.fits)
    played = next(played for played in rounds if played.kind == honest[0].kind)
    decisions = {name: played.decisions[name] for name in ranking}
    best = decisions[ranking[0]]
    crossed = played.kind in CROSS_VALIDATED
    against_best = {}
    against_baseline = {}
    for name, own in decisions.items():
        against_best[name] = _contest(
            compare(truth, played.codes, own, best, played.groups, cross_validated=crossed)
        )
        against_baseline[name] = _contest(
            compare_with_baseline(truth, played.codes, own, played.groups, cross_validated=crossed)
        )
    return summary.changed(
        {
            "trusted": played.kind,
            "ranking": ranking,
            "against_best": against_best,
            "against_baseline": against_baseline,
        }
    )
