"""Where a study's rows come from. These are small values, fit to be cache keys; the rows come on demand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from discrim_core.app.state.dataset import MOST_DRAWN, Dataset
from discrim_core.app.state.groups import Moved
from discrim_core.app.state.scenario import Scenario
from discrim_core.base.arrays import Integers
from discrim_core.base.cached import cached_property
from discrim_core.model.fitting import fit_codes
from discrim_core.model.problem import Problem
from discrim_core.samples.rows import Rows
from discrim_core.samples.selection import share_out
from discrim_core.samples.simulate import fit_simulated, simulate


@dataclass(frozen=True, eq=False)
class Simulated:
    classes: Problem
    sizes: tuple[int, ...]
    seed: int
    moved: tuple[tuple[int, Moved], ...] = ()  # each after its class

    @classmethod
    def of(cls, scenario: Scenario, classes: Problem) -> "Simulated":
        moved = tuple(
            (code, Moved.model_construct(index=index, to=point.to))
            for code, group in enumerate(scenario.classes)
            for index, point in group.moved_in_sample.items()
        )
        return cls(classes, scenario.sizes, scenario.seed, moved)

    @cached_property
    def drawn(self) -> Rows:
        """The points to draw: all of them, or the first of each class."""
        return self._first(share_out(np.array(self.sizes), MOST_DRAWN).tolist())

    @cached_property
    def rows(self) -> Rows:
        if len(self.drawn.codes) == sum(self.sizes):
            return self.drawn
        return self._first(self.sizes)

    @property
    def numbers(self) -> Integers:
        return np.arange(1, sum(self.sizes) + 1)

    def fit(self, truth: Problem) -> Problem:
        """The classes as the sample shows them. `truth` is `classes` with its priors and costs."""
        if truth.gaussian and not self.moved:
            return fit_simulated(truth, self.sizes, self.seed)  # which needs no rows
        rows = self.rows
        variables = truth.population.variables
        fit = fit_codes(rows.points, rows.codes, truth.classes, truth.priors, truth.costs, variables)
        fit.population.require_regular()
        return fit

    def _first(self, sizes: Sequence[int]) -> Rows:
        points, codes = simulate(self.classes, sizes, self.seed)
        for code, point in self.moved:
            if point.index < sizes[code]:
                points[sum(sizes[:code]) + point.index] = point.to
        return Rows(points, codes)


@dataclass(frozen=True, eq=False)
class Tabled:
    """A table's rows, on some of the chosen variables or on as many of Fisher's discriminants."""

    dataset: Dataset
    shown: tuple[str, ...]
    projected: bool = False

    @cached_property
    def drawn(self) -> Rows:
        return self._seen(self.dataset.drawn)

    @cached_property
    def rows(self) -> Rows:
        return self._seen(self.dataset.rows)

    @property
    def numbers(self) -> Integers:
        """As the rows are numbered in the table."""
        return self.dataset.selection.rows

    def _seen(self, rows: Rows) -> Rows:
        if not self.projected and self.shown == self.dataset.selection.variables:
            return rows
        matrix, offset = self.dataset.projection(self.shown, self.projected)
        return Rows(rows.points @ matrix + offset, rows.codes)


@dataclass(frozen=True, eq=False)
class TwoOf:
    """Two classes' part of a sample, coded 0 and 1."""

    whole: "Sample"
    pair: tuple[int, int]

    @cached_property
    def drawn(self) -> Rows:
        return self._own(self.whole.drawn)

    @cached_property
    def rows(self) -> Rows:
        return self._own(self.whole.rows)

    def _own(self, rows: Rows) -> Rows:
        own = rows.take(np.flatnonzero(np.isin(rows.codes, self.pair)))
        return Rows(own.points, (own.codes == self.pair[1]).astype(np.int8))


Sample = Simulated | Tabled | TwoOf
