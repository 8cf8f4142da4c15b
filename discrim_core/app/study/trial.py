"""The two ways of testing a rule on rows that it hasn't seen."""

from dataclasses import dataclass

from discrim_core.app.state.dataset import Dataset, Table
from discrim_core.base.arrays import Integers
from discrim_core.base.errors import InputError
from discrim_core.model.fitting import fit_codes
from discrim_core.model.problem import Problem, weighted_like
from discrim_core.samples.rows import Rows
from discrim_core.samples.selection import split_rows


@dataclass(frozen=True, eq=False)
class Trial:
    basis: Problem  # what the rules under test are built from
    rows: Rows
    kept: Integers | None = None  # the training rows that `basis` is fitted to, unless that is all of them


@dataclass(frozen=True)
class Split:
    percent: int
    seed: int

    def trial(self, basis: Problem, rows: Rows) -> Trial:
        kept, tested = split_rows(rows.codes, self.percent / 100, self.seed)
        training = rows.take(kept)
        held = rows.take(tested)
        if not len(held.codes):
            raise InputError("That share leaves no row to test on.")
        variables = basis.population.variables
        refitted = fit_codes(training.points, training.codes, basis.classes, variables=variables)
        return Trial(weighted_like(refitted, basis), held, kept)


@dataclass(frozen=True, eq=False)
class TestFile:
    training: Dataset
    table: Table

    def trial(self, basis: Problem, rows: Rows) -> Trial:
        return Trial(basis, self.training.labelled(self.table))


Test = Split | TestFile
