"""Opening a file and choosing its columns.

A choice that can't be fitted becomes the scenario's `attempt`, and the previous classes stay in use.
"""

from contextlib import suppress
from typing import Any

import numpy as np

from discrim_core.app.state import links
from discrim_core.app.state.dataset import Table, identity_of
from discrim_core.app.state.edits.draft import Draft, StaleControl, edit
from discrim_core.app.state.edits.loading import WHAT_IF_ENDED
from discrim_core.app.state.files import Unavailable, with_carried_rows
from discrim_core.app.state.fitting import fitted
from discrim_core.app.state.presets import fresh_start
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.sources import Preparation, ReadChoices, Source, TableChoice, TableFile
from discrim_core.app.ui.numbers import listed
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_NAME
from discrim_core.tables import guess_columns
from discrim_core.tables.values import find_label


def choice_on_screen(scenario: Scenario) -> TableChoice | None:
    if scenario.attempt:
        return scenario.attempt.choice
    return scenario.source and scenario.source.choice


def current_choice(draft: Draft) -> TableChoice:
    choice = choice_on_screen(draft.before)
    if choice is None:
        raise StaleControl
    return choice


def _has_columns(table: Table, choice: TableChoice) -> bool:
    return choice.class_column in table.columns and not set(choice.chosen_columns).isdisjoint(table.columns)


def _succeeds(source: Source | None, choice: TableChoice, table: Table) -> bool:
    """Whether this is the table in use, another sheet of it or a corrected copy, so that settings apply."""
    if source is None:
        return False
    if table.identity == identity_of(source):
        return True
    same_contents = source.digest is not None and source.digest == choice.digest
    if not ((same_contents or source.name == choice.name) and _has_columns(table, source)):
        return False
    return not set(source.labels).isdisjoint(table.dataset(choice).selection.classes)


def _following(scenario: Scenario, old: Source, new: TableChoice) -> Scenario:
    """Where the test rows or new cases were sheets of a workbook, they come from its corrected copy."""
    changes = {}
    for field, file in (("testing", scenario.testing.file), ("cases", scenario.cases.file)):
        if file and file.digest == old.digest and file.part is None:
            changes[field] = {"file": file.changed({"name": new.name, "digest": new.digest})}
    return scenario.changed(changes)


def _within(scenario: Scenario, columns: list[str]) -> Scenario:
    """The report's settings forget the columns that a corrected table lacks."""
    analysis = scenario.analysis
    group = analysis.group if analysis.group in columns else None
    screened = [column for column in analysis.screened if column in columns]
    return scenario.changed({"analysis": {"group": group, "screened": screened}})


def _has_settings(scenario: Scenario) -> bool:
    problem = scenario.problem
    own_priors = not np.allclose(problem.priors, problem.population.weights)
    steps = scenario.source and scenario.source.steps
    return bool(own_priors or steps or scenario.costs or scenario.built_for or len(scenario.tables) > 1)


def use_choice(draft: Draft, choice: TableChoice, newly_read: bool = False) -> None:
    """Fit the choice, or leave it as an attempt. A table that is `newly_read` may need other columns."""
    before = draft.before
    try:
        table = draft.files.table(choice)
        if newly_read:
            choice = _columns_for(draft, choice, table)
        succeeding = _succeeds(before.source, choice, table)
        scenario = fitted(draft.files, choice, before if succeeding else fresh_start(before))
    except Unavailable:
        raise
    except InputError:  # the page says why
        draft.notice = ""
        draft.data["attempt"] = {"role": "table", "choice": choice.model_dump()}
        return
    source = before.source
    if source and succeeding:
        scenario = _following(scenario, source, choice)
        scenario = _within(scenario, table.columns)
        if source.digest != choice.digest:
            draft.notice = f"This {choice.name} differs from the last, so it was fitted again.{draft.notice}"
        if source.original:
            draft.notice += WHAT_IF_ENDED
    elif source and _has_settings(before):
        draft.notice += (
            f" The steps, priors, costs and other files that went with the earlier {source.name} "
            "don't apply to this table. Undo brings them back."
        )
    draft.restart(scenario)


def _unchanged_rows(draft: Draft, rows: tuple[int, ...], table: Table) -> list[int]:
    """Those of the rows that hold in this table what they hold in the one in use."""
    source = draft.before.source
    if not rows or source is None or not draft.files.has(source):
        return []
    old = draft.files.table(source).reading.frame
    new = table.reading.frame
    columns = [name for name in (source.class_column, *source.chosen_columns) if name in table.columns]
    places = np.array([row - 1 for row in rows if row <= min(len(old), len(new))], int)
    before = old.iloc[places][columns].astype(object)
    after = new.iloc[places][columns].astype(object)
    same = ((before == after) | (before.isna() & after.isna())).all(axis=1)
    return (places[same.to_numpy()] + 1).tolist()


def _still_apt(draft: Draft, choice: TableChoice, table: Table) -> Preparation:
    """The steps that make sense for a table that has been corrected, or read another way."""
    old = choice.preparation
    columns = set(table.columns)
    left_out = _unchanged_rows(draft, old.left_out, table)
    if back := [str(row) for row in old.left_out if row not in left_out]:
        draft.notice += f" No longer left out, as this table may have other values there: row {listed(back)}."
    if gone := [column for column, _, _ in old.conditions if column not in columns]:
        draft.notice += f" It has no column “{gone[0]}”, so that filter is removed."
    return Preparation(
        names=tuple(
            (column, name) for column, name in old.names if column in columns and name not in columns
        ),
        functions=tuple(entry for entry in old.functions if entry[0] in columns),
        filters=tuple(entry for entry in old.filters if entry[0] in columns),
        left_out=tuple(left_out),
    )


def _columns_for(draft: Draft, choice: TableChoice, table: Table) -> TableChoice:
    """The columns chosen so far, where this table has them, and otherwise a guess."""
    if _has_columns(table, choice):
        if gone := [name for name in choice.variables if name not in table.columns]:
            draft.notice += f" It has no column “{gone[0]}”, so that is no longer a variable."
        variables = [name for name in choice.variables if name not in gone]
        return choice.changed({"variables": variables, "preparation": _still_apt(draft, choice, table)})
    nameable = [name for name in table.columns if len(name) <= MAX_NAME]
    class_column, variables = guess_columns(table.reading.frame[nameable])
    afresh = {"merge_case": False, "preparation": Preparation()}
    guess = choice.changed({"class_column": class_column, "variables": variables} | afresh)
    if choice.steps:
        draft.notice += (
            " Its columns are others, so the steps taken so far don't apply. Undo brings them back."
        )
    if class_column is None or len(variables) <= 2:
        return guess
    try:
        table.dataset(guess)
    except InputError as reason:
        draft.notice += f" Only two variables are chosen for now. With all {len(variables)}: {reason}"
        return guess.changed({"variables": variables[:2]})
    return guess


def _open_scenario(draft: Draft, file: TableFile, data: bytes) -> None:
    assert file.digest is not None
    saved = links.from_file(data)
    draft.restart(with_carried_rows(saved, file.digest).changed({"lesson": None, "attempt": None}))
    held = ", with its rows" if saved.rows else ", with its model" if saved.model else ""
    draft.notice = f"Opened the scenario in {file.name}{held}."


def _same_fit(before: Scenario, refit: Scenario) -> bool:
    assert before.source is not None and refit.source is not None
    places = [find_label(label, before.source.labels) for label in refit.source.labels]
    return places == list(range(len(before.classes))) and all(
        old.size == new.size
        and np.allclose(old.mean, new.mean, rtol=1e-9, atol=1e-12 * np.sqrt(np.trace(old.covariance)))
        and np.allclose(old.covariance, new.covariance, rtol=1e-9, atol=1e-12 * np.trace(old.covariance))
        for old, new in zip(before.source.original or before.classes, refit.classes, strict=True)
    )


def _rebound(draft: Draft, source: Source, choice: TableChoice) -> Scenario | None:
    """The scenario as it is but naming this file, if the file holds the rows that it was fitted to."""
    before = draft.before
    try:
        table = draft.files.table(choice)
        if choice.class_column not in table.columns:  # as in a link made in Python, which doesn't know it
            choice = choice.changed({"class_column": guess_columns(table.reading.frame)[0]})
        refit = fitted(draft.files, choice, before, before.axis_names, source.projected)
    except InputError:
        return None
    if not _same_fit(before, refit):
        return None
    assert refit.source is not None
    rebound = before.changed({"source": refit.source.model_dump(exclude={"original"}), "attempt": None})
    return _following(rebound, source, choice)


def _open_corrected(draft: Draft, choice: TableChoice) -> None:
    """It is read as its namesake was, from the same sheet if that is still there."""
    if sheet := choice.read_as.sheet:
        any_sheet = choice.changed({"read_as": {"sheet": None}})
        try:
            draft.files.table(choice)
        except InputError:
            with suppress(InputError):
                instead = draft.files.table(any_sheet).read_as.sheet
                draft.notice += f" Its sheet “{sheet}” can't be read, so “{instead}” is used."
                choice = any_sheet
    use_choice(draft, choice, newly_read=True)


@edit
def open_file(draft: Draft, name: str, digest: str, known: bool = False) -> None:
    """`known` is whether the tab had this file already."""
    before = draft.before
    file = TableFile(name=name[-MAX_NAME:] or "file", digest=digest)
    if not known and any(table.digest == digest for table in before.tables.values()):
        draft.data["attempt"] = None  # its rows were all that was missing
        if not (before.source and before.source.digest == digest and before.source.part is None):
            return
    if links.is_file(data := draft.files.contents(file)):
        _open_scenario(draft, file, data)
        return
    if name.lower().endswith(".toml"):
        raise InputError("That looks like a lesson. Open it on the Lessons page.")
    source = before.source
    if source and source.digest:
        as_before = source.choice.changed(file.model_dump(exclude={"read_as"}))
        awaited = source.digest == digest or not draft.files.has(source)
        if awaited and (rebound := _rebound(draft, source, as_before)):
            draft.restart(rebound)
            return
        if file.name == source.name:
            _open_corrected(draft, as_before)
            return
    use_choice(draft, TableChoice(**file.model_dump()), newly_read=True)


@edit
def read_table_as(draft: Draft, option: str, value: Any) -> None:
    if option not in ReadChoices.model_fields:
        raise StaleControl
    choice = current_choice(draft)
    source = draft.before.source
    if source and (source.digest, source.read_as.sheet) == (choice.digest, choice.read_as.sheet):
        choice = source.choice.changed({"read_as": choice.read_as})  # a wrong setting between loses no step
    use_choice(draft, choice.changed({"read_as": {option: value}}), newly_read=True)


@edit
def keep_mark(draft: Draft, mark: str, value: bool) -> None:
    """Treat a mark such as NA as a label, or as missing again."""
    others = [other for other in current_choice(draft).read_as.keep_marks if other != mark]
    read_table_as(draft, "keep_marks", [*others, mark] if value else others)


@edit
def choose_class_column(draft: Draft, value: str | None) -> None:
    choice = current_choice(draft)
    variables = [name for name in choice.variables if name != value]
    use_choice(draft, choice.changed({"class_column": value, "variables": variables}))


@edit
def choose_variables(draft: Draft, names: list[str], value: bool) -> None:
    """Add these, or take them out. Variables keep the table's order, whatever order they are chosen in."""
    choice = current_choice(draft)
    chosen = set(choice.variables) | set(names) if value else set(choice.variables) - set(names)
    in_order = [name for name in draft.files.table(choice).columns if name in chosen]
    use_choice(draft, choice.changed({"variables": in_order}))


@edit
def merge_case(draft: Draft, value: bool) -> None:
    use_choice(draft, current_choice(draft).changed({"merge_case": value}))
