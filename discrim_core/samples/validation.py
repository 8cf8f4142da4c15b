"""Cross-validation of several rules on the same folds. The priors stay fixed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discrim_core.base.arrays import Integers
from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.base.wording import counted
from discrim_core.model.fitting import fit_rows
from discrim_core.model.kinds import RIVALS
from discrim_core.model.moments import take_rows
from discrim_core.model.problem import Problem
from discrim_core.rivals.fitting import fit_rival
from discrim_core.rivals.held_out import held_out_decisions
from discrim_core.samples.folds import Folds, make_folds
from discrim_core.samples.held_out import hold_out
from discrim_core.samples.recipes import BASELINE, Learner, Recipe, baseline_decision
from discrim_core.samples.rows import Rows
from discrim_core.samples.stepwise import Thresholds
from discrim_core.samples.tally import Tally
from discrim_core.samples.training import Training
from discrim_core.samples.workload import affordable, needs_no_refit

_MOST_BATCHES = 50


class Chosen(NamedTuple):
    """What a rule settled on in one fold."""

    columns: tuple[int, ...]
    options: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Validated:
    """Each row's fate under a rule that was learned without its fold.

    Attributes
    ----------
    decisions : ndarray of shape (n,)
        Each row's column of the cost matrix, or −1 if it couldn't be decided.
    tally : Tally
        Of the rows that were decided.
    classes : list of length g
    reason : str
        Why the first undecidable row is so. Empty if there is none.
    folds, failed_folds : int
        How many folds there are, and how many have such a row.
    choices : tuple of (columns, options)
        What each fold chose, for a rule that selects variables or is tuned.
    """

    decisions: Integers
    tally: Tally
    classes: list[Any]
    reason: str
    folds: int
    failed_folds: int
    choices: tuple[Chosen, ...]

    @property
    def impossible(self) -> Integers:
        """The rows, from 0, whose fold left no fit or left nothing of their class. They aren't counted."""
        return np.flatnonzero(self.decisions < 0)

    @property
    def untested(self) -> list[int]:
        """The classes of which no row was counted, so that the error says nothing of them."""
        return np.flatnonzero(~self.tally.counts.any(axis=1)).tolist()

    @property
    def confusion(self) -> Integers:
        """Counts (g, m), with true classes in rows."""
        return self.tally.counts

    @property
    def error(self) -> float:
        """Weighted by the priors. NaN if no row was decided."""
        return self.tally.outcome.error if self.tally.rows else np.nan

    @property
    def expected_cost(self) -> float:
        """Weighted by the priors. NaN if no row was decided."""
        return self.tally.outcome.expected_cost if self.tally.rows else np.nan

    @property
    def predicted(self) -> NDArray[Any]:
        """Each row's label (n,), with None for "don't decide" and for the impossible rows."""
        others = self.tally.costs.shape[1] - len(self.classes) + 1
        return np.fromiter([*self.classes, *[None] * others], object)[self.decisions]


@dataclass(eq=False)
class Piece:
    """One rule's decisions on some folds, in their order. Those that needed no refit are in table order."""

    decisions: list[Integers] = field(default_factory=list)
    choices: list[Chosen] = field(default_factory=list)
    reason: str = ""


class Validation:
    """`validate` in parts, for a caller that shows progress or keeps what is done.

    Attributes
    ----------
    parts : int
        `part(0)` to `part(parts − 1)`, worked out in any order, are the input of `gather`.
    """

    def __init__(
        self,
        truth: Problem,
        rows: Rows,
        learners: Mapping[str, Learner],
        folds: Folds,
        built_for: Problem | None = None,
    ) -> None:
        self._truth = truth
        self._learners = learners
        self._folds = folds
        self._whole = Training(built_for or truth, rows, folds.groups, folds.seed)
        self._at_once = [name for name, learner in learners.items() if needs_no_refit(learner, truth, folds)]
        self._by_fold = [name for name in learners if name not in self._at_once]
        batches = min(folds.count, _MOST_BATCHES)
        self._batches = np.array_split(np.arange(folds.count), batches) if self._by_fold else []
        self.parts = len(self._at_once) + len(self._batches)

    def part(self, index: int) -> dict[str, Piece]:
        """One rule on all the folds, or the other rules on some of them."""
        if index < len(self._at_once):
            name = self._at_once[index]
            return {name: self._without_refits(self._learners[name])}
        pieces = {name: Piece() for name in self._by_fold}
        for fold in self._batches[index - len(self._at_once)]:
            self._leave_out(self._folds.held(fold), [(self._learners[name], pieces[name]) for name in pieces])
        return pieces

    def _without_refits(self, learner: Learner) -> Piece:
        rows = self._whole.table
        if not isinstance(learner, Recipe):
            return Piece([np.full(len(rows.codes), baseline_decision(self._truth), np.int8)])
        try:
            decisions = self._held_out(learner)
        except InputError as refusal:
            return Piece([np.full(len(rows.codes), -1, np.int8)], reason=str(refusal))
        first = Piece()
        if len(impossible := np.flatnonzero(decisions < 0)):  # a refit of one such row gives the reason
            self._leave_out(impossible[:1], [(learner, first)])
        return Piece([decisions], reason=first.reason)

    def _held_out(self, recipe: Recipe) -> Integers:
        """Each row's decision when it alone is left out, or −1 if there is then no fit."""
        model = self._whole.model
        rows = self._whole.table
        options = dict(recipe.options)
        if recipe.rule in RIVALS:
            rival = fit_rival(recipe.rule, model, rows.points, rows.codes, **options)
            return held_out_decisions(rival, rows.points, rows.codes)
        held = hold_out(self._truth, model.rule(recipe.rule, **options), rows.points, rows.codes)
        held.decisions[held.impossible] = -1
        return held.decisions

    def _leave_out(self, held: Integers, pieces: list[tuple[Learner, Piece]]) -> None:
        """Add one fold to each learner's piece."""
        table = self._whole.table
        training = self._whole.without(held)
        points = take_rows(table.points, held)
        codes = table.codes[held]
        known = np.zeros(len(self._truth.means), bool)
        known[training.present] = True
        unseen = ~known[codes]
        for learner, piece in pieces:
            checkpoint()
            decisions = np.full(len(held), -1, np.int8)
            piece.decisions.append(decisions)
            if unseen.any() and not piece.reason:
                lost = self._truth.population.describe(codes[unseen][0])
                piece.reason = f"All of {lost} is in one fold, which leaves none of it to learn from."
            try:
                learned = learner.learn(training)
            except InputError as refusal:
                piece.reason = piece.reason or f"With {counted(len(held), 'row')} left out: {refusal}"
                continue
            decisions[:] = learned.decide(points)
            decisions[unseen] = -1
            if learner.chooses:
                piece.choices.append(Chosen(learned.columns, learned.options))

    def gather(self, parts: Sequence[Mapping[str, Piece]]) -> dict[str, Validated]:
        """Put all the parts, in order, together."""
        return {name: self._validated(name, parts) for name in self._learners}

    def _validated(self, name: str, parts: Sequence[Mapping[str, Piece]]) -> Validated:
        checkpoint()
        truth = self._truth
        folds = self._folds
        pieces = [part[name] for part in parts if name in part]
        decisions = np.concatenate([made for piece in pieces for made in piece.decisions])
        if name in self._by_fold:
            decisions[folds.order] = decisions.copy()
        decided = decisions >= 0
        groups = None if folds.groups is None else folds.groups[decided]
        codes = self._whole.table.codes[decided]
        return Validated(
            decisions=decisions,
            tally=Tally.of(codes, decisions[decided], truth.priors, truth.costs, groups),
            classes=truth.classes,
            reason=next((piece.reason for piece in pieces if piece.reason), ""),
            folds=folds.count,
            failed_folds=len(np.unique(folds.of_row[~decided])),
            choices=tuple(chosen for piece in pieces for chosen in piece.choices),
        )


def validate(
    truth: Problem,
    rows: Rows,
    learners: Mapping[str, Learner],
    folds: Folds,
    built_for: Problem | None = None,
    progress: Callable[[float], object] | None = None,
) -> dict[str, Validated]:
    """Classify each fold by rules that were learned, with all their choices, from the other folds.

    Parameters
    ----------
    truth : Problem
        The fit to these rows. Its priors and costs weight the tallies.
    rows : Rows
    learners : mapping
        A `Recipe`, `BASELINE` or any other `Learner` under each name.
    folds : Folds
    built_for : Problem, optional
        The same fit with other priors or costs, for which the rules are built.
    progress : callable, optional
        Called with the share of the work that is done.

    Returns
    -------
    dict of Validated
        A rule that can't be fitted gives undecided rows and a reason, and raises nothing.
    """
    plan = Validation(truth, rows, learners, folds, built_for)
    parts = []
    for index in range(plan.parts):
        parts.append(plan.part(index))
        if progress:
            progress(len(parts) / plan.parts)
    return plan.gather(parts)


def cross_validate(
    X: Any,
    y: Any,
    rule: str = "lda",
    priors: Any = None,
    costs: Any = None,
    *,
    folds: int | None = None,
    groups: Any = None,
    seed: int = 0,
    tuned: bool = False,
    stepwise: bool | Thresholds = False,
    **options: Any,
) -> Validated:
    """Classify each row by a rule that was learned without the row's fold.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n, p)
    y : array-like of shape (n,)
    rule : str
        As for `Problem.rule`; "logistic" or "neighbours" for a rival; or "baseline" for always deciding
        one class.
    priors, costs : optional
        As for `Problem.fit`. They are the same in every fold.
    folds : int, optional
        By default each row, or each group, is a fold. A rival gets ten folds instead where that
        would take more than some seconds. The result's `folds` says how many.
    groups : array-like of shape (n,), optional
        Rows with the same label stay together.
    seed : int
    tuned : bool
        Choose λ and γ, Fisher's rank or k by cross-validation within each fold.
    stepwise : bool or Thresholds
        Select the variables by Wilks' Λ within each fold.
    **options
        As for `Problem.rule`, or `k` (5) for "neighbours".

    Returns
    -------
    Validated
        With `error`, `expected_cost`, `predicted` (n,), `confusion` (g, m) and `impossible`.

    Raises
    ------
    InputError
        If the rule can be fitted in no fold.
    """
    problem, points, codes = fit_rows(X, y, priors, costs)
    thresholds = stepwise if isinstance(stepwise, Thresholds) else Thresholds() if stepwise else None
    learner: Learner = BASELINE if rule == "baseline" else Recipe.of(rule, tuned, thresholds, **options)
    rows = Rows(points, codes)
    division = make_folds(codes, folds, seed, groups)
    if folds is None and rule in RIVALS:
        division = affordable(problem, rows, [learner], division)
    found = validate(problem, rows, {rule: learner}, division)[rule]
    if not found.tally.rows:
        raise InputError(found.reason)
    return found
