"""A table that has been read, and a choice of its columns with their fit.

The table reader brings in pandas and Arrow, so it is imported only where a table is at hand.
"""

import threading
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from cachetools import LRUCache

from discrim_core.app.state.sources import TableChoice, TableFile
from discrim_core.base.arrays import Floats, Integers
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.model.fitting import fit_codes
from discrim_core.model.variables import Variables
from discrim_core.samples.held_out import hold_out
from discrim_core.samples.pairs import rank_pairs
from discrim_core.samples.rows import Rows
from discrim_core.samples.selection import draw_rows, share_out

if TYPE_CHECKING:
    import pandas as pd

    from discrim_core.tables import Cases, Reading, Selection

MOST_DRAWN = 900
MOST_RANKED = 3000


def identity_of(file: TableFile) -> Hashable:
    """The same for files that give the same table. An upload's name plays no part."""
    return (file.digest, file.part, file.read_as) if file.digest else file.name


class Table:
    def __init__(self, file: TableFile, reading: "Reading") -> None:
        self.reading = reading
        # A guessed sheet is settled, so that a corrected workbook is read from the same one.
        self.read_as = file.read_as.changed({"sheet": reading.options.sheet})
        self.identity = identity_of(file.changed({"read_as": self.read_as}))
        self.columns: list[str] = list(reading.frame.columns)
        # The table, a copy of its chosen columns, and as much again for the work done on them.
        self.weight = 3 * int(reading.frame.memory_usage(deep=True).sum())
        # An upload keeps one choice of columns, since each is a copy of its numbers.
        self._datasets: LRUCache[Hashable, Dataset] = LRUCache(1 if file.digest else 16)
        self._lock = threading.Lock()

    def dataset(self, choice: TableChoice) -> "Dataset":
        from discrim_core.tables import select

        chosen = (choice.class_column, choice.chosen_columns, choice.merge_case)
        identity = (self.identity, *chosen, choice.preparation)
        with self._lock:
            dataset = self._datasets.get(identity)
        if dataset is None:
            frame = self.reading.frame
            dataset = Dataset(identity, select(frame, *chosen, choice.steps), frame)
            with self._lock:
                self._datasets[identity] = dataset
        return dataset


class Dataset:
    def __init__(self, identity: Hashable, selection: "Selection", frame: "pd.DataFrame") -> None:
        self.identity = identity
        self.selection = selection
        self.frame = frame  # the whole table, before any step
        self.class_column = selection.recipe.class_column
        self.rows = Rows(selection.X, selection.codes)
        self.sizes = np.bincount(selection.codes)
        variables = Variables(len(selection.variables), selection.variables)
        self.problem = fit_codes(selection.X, selection.codes, selection.classes, variables=variables)

    def column(self, name: str) -> "pd.Series":
        """Any of the table's columns, by the file's name for it, in the rows that are used."""
        return self.frame[name].iloc[self.selection.rows - 1]

    @property
    def other_columns(self) -> list[str]:
        """Those that are neither the class nor chosen."""
        used = {self.class_column, *self.selection.recipe.columns}
        return [name for name in self.frame.columns if name not in used]

    def chosen_places(self, most: int) -> Integers:
        """Where the rows of `subsample` are among those used."""
        if self.sizes.sum() <= most:
            return np.arange(len(self.rows.codes))
        return draw_rows(self.rows.codes, share_out(self.sizes, most), 0)

    def subsample(self, most: int) -> Rows:
        return self.rows if self.sizes.sum() <= most else self.rows.take(self.chosen_places(most))

    @cached_property
    def drawn_places(self) -> Integers:
        return self.chosen_places(MOST_DRAWN)

    @cached_property
    def drawn(self) -> Rows:
        return self.rows.take(self.drawn_places)

    @cached_property
    def ranked_pairs(self) -> list[tuple[int, int, float]]:
        """Pairs of columns with LDA's leave-one-out error, least first."""
        rows = self.subsample(MOST_RANKED)
        return rank_pairs(rows.points, rows.codes, self.problem.priors)

    def discriminants_error(self, count: int) -> float:
        """LDA's leave-one-out error on the first discriminants, comparable with those of `ranked_pairs`."""
        rows = self.subsample(MOST_RANKED)
        problem = fit_codes(rows.points, rows.codes, self.problem.classes, self.problem.priors)
        rule = problem.rule("fisher", rank=count, weighted=True)
        tally = hold_out(problem, rule, rows.points, rows.codes).tally
        return tally.outcome.error if tally.rows else 1.0

    def projection(self, shown: Sequence[str], projected: bool) -> tuple[Floats, Floats]:
        """The (p, d) matrix and the offset that take a row to the picture's coordinates."""
        if projected:
            population = self.problem.population
            directions = population.discriminants.directions[:, : len(shown)]
            if directions.shape[1] < len(shown):
                raise InputError(
                    f"These classes have too few discriminants for that: {directions.shape[1]}. "
                    "Show fewer, or show variables."
                )
            return directions, -population.centre @ directions
        names = self.selection.variables
        if len(set(shown)) < len(shown) or not set(shown) <= set(names):
            raise InputError("Each axis needs a different one of the chosen variables.")
        places = [names.index(name) for name in shown]
        return np.eye(len(names))[:, places], np.zeros(len(shown))

    def match(self, table: Table) -> "Cases":
        """Another table's rows, lined up with the chosen variables."""
        from discrim_core.tables import match_cases

        return match_cases(table.reading, self.selection, self.class_column, list(self.frame.columns))

    def labelled(self, table: Table) -> Rows:
        """`match`, for a table that must give the true classes."""
        cases = self.match(table)
        if cases.codes is None:
            name = self.selection.recipe.name_of(self.class_column)
            raise InputError(f"The test file has no column “{name}” to give the true classes.")
        return Rows(cases.X, cases.codes)
