"""What the report's verdict and its table of errors are written from. It holds no row.

A scenario file can carry it, so it is checked like anything else from outside.
"""

from typing import Annotated, Literal

from pydantic import Field

from discrim_core.app.state.analysis import RuleName
from discrim_core.app.state.frozen import Frozen, Name
from discrim_core.base.limits import MAX_CLASSES, MAX_ROWS, MAX_VARIABLES

Count = Annotated[int, Field(ge=0, le=MAX_ROWS)]
Column = Annotated[int, Field(ge=0, lt=MAX_VARIABLES)]
Reason = Annotated[str, Field(max_length=2000)]
Kind = Literal["apparent", "leave-one-out", "folds", "groups", "split", "test"]


class Score(Frozen):
    """How one rule fared on some rows. Rates are weighted by the true priors."""

    counts: Annotated[tuple[tuple[Count, ...], ...], Field(max_length=MAX_CLASSES)]
    error: float
    error_interval: tuple[float, float]
    cost: float
    cost_interval: tuple[float, float]
    undecided: float = 0
    skipped: Count = 0  # rows without which the rule can't be fitted
    reason: Reason = ""  # why not

    @property
    def rows(self) -> int:
        return sum(map(sum, self.counts))

    def missed_of(self, index: int) -> int:
        """The rows of one class that were put in another."""
        row = self.counts[index]
        return sum(row[: len(self.counts)]) - row[index]

    @property
    def missed(self) -> int:
        return sum(map(self.missed_of, range(len(self.counts))))

    @property
    def untested(self) -> list[int]:
        """The classes of which no row was counted."""
        return [index for index, row in enumerate(self.counts) if not any(row)]


class Estimate(Frozen):
    """One way of estimating the errors, applied to every rule on the same rows."""

    kind: Kind
    scores: dict[RuleName, Score]
    baseline: Score
    folds: Count = 0
    groups: Count = 0
    percent: Count = 0  # held back by a split
    column: Name | None = None  # that names the groups, as the file calls it
    flaw: Reason = ""  # why the verdict rests on it only if it is clearly worse than the rest


class Contest(Frozen):
    """A paired test of one rule against another."""

    method: Literal["mcnemar", "rows", "groups"]
    difference: float  # in expected cost; below 0 where the first is ahead
    p_value: Annotated[float, Field(ge=0, le=1)]
    wins: Count  # rows on which the first costs less
    losses: Count


class Fit(Frozen):
    """What a rule settled on when it was learned from all the rows."""

    columns: Annotated[tuple[Column, ...], Field(max_length=MAX_VARIABLES)]
    options: dict[Name, bool | int | float] = Field(default_factory=dict)
    same_as: RuleName | None = None  # an earlier rule that decides alike everywhere
    ignores_cutoff: bool = False  # that the other rules are given, so that it is ranked after them


class Likeness(Frozen):
    """Signs that the rows aren't independent."""

    column: Name | None = None  # that seems to name groups, as the file calls it
    repeats: Count = 0  # rows that repeat an earlier one
    repeated_columns: Annotated[tuple[Column, ...], Field(max_length=MAX_VARIABLES)] = ()


class Summary(Frozen):
    fits: dict[RuleName, Fit]
    refusals: dict[RuleName, Reason]  # why each other rule can't be built
    constant: Annotated[int, Field(ge=0, lt=MAX_CLASSES)]  # the class that the baseline always decides
    estimates: Annotated[tuple[Estimate, ...], Field(max_length=5)]
    trusted: Kind | None = None  # the estimate that the verdict rests on
    ranking: Annotated[tuple[RuleName, ...], Field(max_length=20)] = ()  # by that, best first
    against_best: dict[RuleName, Contest] = Field(default_factory=dict)
    against_baseline: dict[RuleName, Contest] = Field(default_factory=dict)
    likeness: Likeness = Likeness()

    def estimate(self, kind: Kind | None) -> Estimate | None:
        return next((estimate for estimate in self.estimates if estimate.kind == kind), None)

    @property
    def contenders(self) -> list[str]:
        """`ranking`, without a rule that only repeats another."""
        return [name for name in self.ranking if self.fits[name].same_as not in self.ranking]

    def subject(self, wanted: str | None) -> str | None:
        """The rule that is reported on and handed over: the one wanted if it exists, or else the best."""
        return wanted if wanted in self.fits else next(iter([*self.ranking, *self.fits]), None)

    def agrees_with(self, classes: int, variables: int) -> bool:
        """Whether its parts refer only to each other, and to so many classes and variables."""
        scores = [score for found in self.estimates for score in (found.baseline, *found.scores.values())]
        columns = [column for fit in self.fits.values() for column in fit.columns]
        trusted = self.estimate(self.trusted)
        return (
            self.constant < classes
            and all(len(score.counts) == classes for score in scores)
            and all({len(row) for row in score.counts} in ({classes}, {classes + 1}) for score in scores)
            and all(column < variables for column in [*columns, *self.likeness.repeated_columns])
            and all(found.scores.keys() == self.fits.keys() for found in self.estimates)
            and (trusted is None) == (not self.ranking)
            and set(self.ranking)
            <= self.fits.keys() & self.against_best.keys() & self.against_baseline.keys()
            and bool(self.contenders) == bool(self.ranking)
        )
