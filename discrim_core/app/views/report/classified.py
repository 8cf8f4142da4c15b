"""New cases with each rule's decision and posteriors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from discrim_core.app.state.dataset import Dataset
from discrim_core.app.study.absent import Absent, Missing
from discrim_core.app.study.full import FullStudy
from discrim_core.app.views.report.batch import Batch, batch_of, recipe_of, typed_row
from discrim_core.base.errors import InputError
from discrim_core.model.problem import Problem
from discrim_core.model.registry import RULES, UNDECIDED
from discrim_core.model.rule import Rule
from discrim_core.samples.typicality import unlike_every_class
from discrim_core.tables import PreparedCases, prepare_cases

UNLIKE = "Unlike every class"
REASON = "Not classified because"
_MOST_NAMED = 8  # rows


class Decider(NamedTuple):
    title: str
    rule: Rule
    believed: Rule  # the same rule for the true priors, which gives the posteriors


def deciders_of(study: FullStudy) -> list[Decider] | Absent:
    rules = {name: study.rule(name) for name in study.rule_names}
    return [
        Decider(RULES[name].title, rule, study.for_the_truth(rule))
        for name, rule in rules.items()
        if isinstance(rule, Rule)  # the report says why any other can't be built
    ]


def codings_of(study: FullStudy) -> dict[str, tuple[str, str]]:
    """The two values of each text variable, as coded 0 and 1."""
    return study.dataset.selection.codings if isinstance(study.dataset, Dataset) else {}


def variables_of(study: FullStudy) -> tuple[str, ...]:
    return study.truth.population.variables.names or ()


class Results(NamedTuple):
    """A row for each case. It is empty where the case can't be classified."""

    decisions: pd.DataFrame
    posteriors: pd.DataFrame
    remarks: pd.DataFrame  # under UNLIKE and REASON


def classify(problem: Problem, deciders: Sequence[Decider], cases: PreparedCases) -> Results:
    usable = cases.usable
    points = cases.X[usable]
    labels = np.array([*problem.classes, UNDECIDED], object)
    decisions = {}
    posteriors = {}
    for title, rule, believed in deciders:
        decisions[f"{title} decides"] = labels[rule.decide(points)]
        for name, values in zip(problem.classes, believed.posterior(points).T, strict=True):
            posteriors[f"{title} P({name})"] = values

    def spread(columns: dict[str, np.ndarray]) -> pd.DataFrame:
        return pd.DataFrame(columns, index=np.flatnonzero(usable)).reindex(range(len(usable)))

    remarks = spread({UNLIKE: np.where(unlike_every_class(problem, points), "yes", "no")})
    remarks[REASON] = pd.Series(cases.reasons).mask(usable)
    return Results(spread(decisions), spread(posteriors), remarks)


@dataclass(frozen=True)
class Exceptions:
    """How many rows, and the first few of them."""

    count: int = 0
    first: tuple[int, ...] = ()

    def including(self, numbers: np.ndarray) -> "Exceptions":
        first = (*self.first, *numbers[:_MOST_NAMED].tolist())
        return Exceptions(self.count + len(numbers), first[:_MOST_NAMED])


def exceptions(batch: Batch, problem: Problem) -> tuple[Exceptions, Exceptions]:
    """The rows that can't be classified, and those that are unlike every class."""
    unusable = Exceptions()
    unlike = Exceptions()
    for numbers in batch.blocks():
        cases = batch.prepared(numbers)
        usable = cases.usable
        unusable = unusable.including(numbers[~usable])
        unlike = unlike.including(numbers[usable][unlike_every_class(problem, cases.X[usable])])
    return unusable, unlike


def _beside(own: pd.DataFrame, results: Results) -> pd.DataFrame:
    """A table that was classified before keeps its earlier results, under their own names."""
    added = pd.concat(results, axis=1)
    names = list(added.columns)
    while not set(names).isdisjoint(own.columns):
        names = [f"{name} (new)" for name in names]
    table = pd.concat([own.reset_index(drop=True), added.set_axis(names, axis=1)], axis=1)
    table.attrs = own.attrs
    return table


def _blocks(study: FullStudy, batch: Batch, deciders: list[Decider]) -> Iterator[pd.DataFrame]:
    written = batch.as_written(study.files)
    for numbers in batch.blocks():
        own = written.iloc[numbers - 1]
        if batch.kind == "unlabelled":  # only a part of the table, so each row says where it belongs
            own.insert(0, "Row", numbers, allow_duplicates=True)
        yield _beside(own, classify(study.truth, deciders, batch.prepared(numbers)))


def classified_blocks(study: FullStudy) -> Iterator[pd.DataFrame]:
    """The user's own table, whole and in order, with the results to its right."""
    batch = batch_of(study)
    deciders = deciders_of(study)
    for needed in (batch, deciders):
        if isinstance(needed, Missing):
            raise InputError(needed.reason)
    assert isinstance(deciders, list)
    if isinstance(batch, Batch):
        return _blocks(study, batch, deciders)
    row = typed_row(study)
    if row is None:
        raise InputError("There is no case to classify.")
    recipe = recipe_of(study)
    results = classify(study.truth, deciders, prepare_cases(row, recipe))
    return iter([_beside(row.rename(columns=recipe.name_of), results)])
