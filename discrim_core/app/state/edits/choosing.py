"""Choosing a table and its columns, and what carries over from the last choice.

A choice that can't be fitted becomes the scenario's `attempt`, and the previous classes stay in use.
This brings in pandas, so only the pages that need it import it.
"""

import numpy as np

from discrim_core.app.state.dataset import Table, identity_of
from discrim_core.app.state.edits.draft import Draft, StaleControl, edit
from discrim_core.app.state.edits.loading import say_what_the_refit_did
from discrim_core.app.state.files import Unavailable
from discrim_core.app.state.fitting import fitted
from discrim_core.app.state.presets import fresh_start
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.sources import Preparation, Source, TableChoice
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_NAME
from discrim_core.tables import guess_columns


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


def following(scenario: Scenario, old: Source, new: TableChoice) -> Scenario:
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
    own_costs = scenario.costs or scenario.reject_cost is not None
    return bool(own_priors or own_costs or steps or scenario.built_for or len(scenario.tables) > 1)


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
        scenario = following(scenario, source, choice)
        scenario = _within(scenario, table.columns)
        if source.digest != choice.digest:
            draft.notice = f"This {choice.name} differs from the last, so it was fitted again.{draft.notice}"
        say_what_the_refit_did(draft, scenario)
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
    if back := [row for row in old.left_out if row not in left_out]:
        rows = f"row {back[0]}" if len(back) == 1 else f"{len(back)} rows"
        draft.notice += f" No longer left out, as this table may have other values there: {rows}."
    if gone := [column for column, _, _ in old.conditions if column not in columns]:
        draft.notice += f" It has no column “{gone[0]}”, so that filter is removed."
    return Preparation(
        names=tuple(
            (column, name) for column, name in old.names if column in columns and name not in columns
        ),
        functions=tuple(entry for entry in old.functions if entry[0] in columns),
        filters=tuple(entry for entry in old.filters if entry[0] in columns),
        training_only=tuple(column for column in old.training_only if column in columns),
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
