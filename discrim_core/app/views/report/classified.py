"""New cases with each rule's decision and posteriors."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from discrim_core.app.study.absent import Absent, Missing
from discrim_core.app.study.full import FullStudy
from discrim_core.app.views.report.batch import Batch, batch_of, recipe_of, typed_row
from discrim_core.app.views.report.reported import Reported, report_of, reported
from discrim_core.base.errors import InputError
from discrim_core.model.kinds import kind_of
from discrim_core.model.problem import Problem
from discrim_core.model.registry import UNDECIDED
from discrim_core.samples.typicality import unlike_every_class
from discrim_core.tables import PreparedCases, Recipe, prepare_cases

UNLIKE = "Unlike every class"
REASON = "Not classified because"
_MOST_NAMED = 8  # rows


def needed(recipe: Recipe, heeded: tuple[int, ...]) -> Recipe:
    """The recipe of the columns that give the variables at `heeded`. Stepwise selection leaves fewer."""
    variables = recipe.variables
    names = {variables[place] for place in heeded}
    columns = tuple(column for column in recipe.columns if names.intersection(recipe.variables_of(column)))
    return replace(recipe, columns=columns)


def prepared(
    rows: pd.DataFrame, recipe: Recipe, heeded: tuple[int, ...], found: dict[str, str] | None = None
) -> PreparedCases:
    """On all the variables. A column that the rules don't heed counts as 0, so a gap in it does no harm."""
    narrow = needed(recipe, heeded)
    cases = prepare_cases(rows, narrow, found)
    points = np.zeros((len(rows), len(recipe.variables)))
    points[:, np.isin(recipe.variables, narrow.variables)] = cases.X
    return replace(cases, X=points)


class Results(NamedTuple):
    """A row for each case. It is empty where the case can't be classified."""

    decisions: pd.DataFrame
    posteriors: pd.DataFrame  # each rule's classes in turn
    remarks: pd.DataFrame  # under UNLIKE and REASON


def classify(handed: Reported, cases: PreparedCases) -> Results:
    usable = cases.usable
    points = cases.X[usable]
    classes = handed.problem.classes
    labels = np.array([*classes, UNDECIDED], object)
    decisions = {}
    posteriors = {}
    for name, rule in handed.rules.items():
        title = kind_of(name).title
        decisions[f"{title} decides"] = labels[rule.decide(points)]
        for label, values in zip(classes, handed.believed[name].posterior(points).T, strict=True):
            posteriors[f"{title} P({label})"] = values

    def spread(columns: dict[str, np.ndarray]) -> pd.DataFrame:
        return pd.DataFrame(columns, index=np.flatnonzero(usable)).reindex(range(len(usable)))

    unlike = unlike_every_class(handed.problem, points[:, handed.columns])
    remarks = spread({UNLIKE: np.where(unlike, "yes", "no")})
    remarks[REASON] = pd.Series(cases.reasons).mask(usable)
    return Results(spread(decisions), spread(posteriors), remarks)


def classify_rows(handed: Reported, batch: Batch, numbers: np.ndarray) -> Results:
    return classify(handed, prepared(batch.rows(numbers), batch.recipe, handed.columns, batch.found))


@dataclass(frozen=True)
class SomeRows:
    """How many rows, and the numbers of the first few."""

    count: int = 0
    first: tuple[int, ...] = ()

    def including(self, numbers: np.ndarray) -> "SomeRows":
        first = (*self.first, *numbers[:_MOST_NAMED].tolist())
        return SomeRows(self.count + len(numbers), first[:_MOST_NAMED])


class Doubts(NamedTuple):
    unusable: SomeRows  # which can't be classified
    unlike: SomeRows  # every class


def doubts_about(batch: Batch, problem: Problem, heeded: tuple[int, ...]) -> Doubts:
    """`problem` is the fit on the variables at `heeded`."""
    unusable = SomeRows()
    unlike = SomeRows()
    for numbers in batch.blocks():
        cases = prepared(batch.rows(numbers), batch.recipe, heeded, batch.found)
        usable = cases.usable
        unusable = unusable.including(numbers[~usable])
        unlike = unlike.including(numbers[usable][unlike_every_class(problem, cases.X[usable][:, heeded])])
    return Doubts(unusable, unlike)


def _beside(own: pd.DataFrame, results: Results) -> pd.DataFrame:
    """A table that was classified before keeps its earlier results, under their own names."""
    added = pd.concat(results, axis=1)
    names = list(added.columns)
    while not set(names).isdisjoint(own.columns):
        names = [f"{name} (new)" for name in names]
    table = pd.concat([own.reset_index(drop=True), added.set_axis(names, axis=1)], axis=1)
    table.attrs = own.attrs
    return table


def _blocks(written: pd.DataFrame, batch: Batch, handed: Reported) -> Iterator[pd.DataFrame]:
    """A row that the reader skipped comes back blank, so that the result pastes beside the original."""
    start = 0
    for numbers in batch.blocks():
        own = written.iloc[numbers - 1]
        results = classify_rows(handed, batch, numbers)
        if batch.kind == "unlabelled":  # only a part of the table, so each row says where it belongs
            own.insert(0, "Row", numbers, allow_duplicates=True)
            yield _beside(own, results)
        else:
            end = own.index[-1] + 1
            yield _beside(own, results).set_axis(own.index).reindex(range(start, end))
            start = end


def classified_blocks(study: FullStudy) -> Iterator[pd.DataFrame]:
    """The user's own table, whole and in order, with the results to its right."""
    batch = batch_of(study)
    if isinstance(batch, Missing):
        raise InputError(batch.reason)
    handed = reported(report_of(study))
    if isinstance(handed, Absent):
        raise InputError(handed.reason if isinstance(handed, Missing) else "The rules aren't ready yet.")
    if batch:
        return _blocks(batch.as_written(study.files), batch, handed)
    recipe = recipe_of(study)
    row = typed_row(study, needed(recipe, handed.columns).columns)
    if row is None:
        raise InputError("There is no case to classify.")
    results = classify(handed, prepared(row, recipe, handed.columns))
    return iter([_beside(row.rename(columns=recipe.name_of), results)])
