"""The Report page's inputs: rows to test the rules on, and new cases to classify."""

from discrim_core.app.state.dataset import Dataset, Table
from discrim_core.app.study.absent import Absent, Missing
from discrim_core.app.study.attempts import table_of
from discrim_core.app.study.full import FullStudy
from discrim_core.app.ui.actions import assign, assign_number, edit
from discrim_core.app.ui.controls import button, drop_zone, entry, field, segmented, select, titled
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import listed, number
from discrim_core.app.ui.parts import fault, fold, note, readings, warning
from discrim_core.app.views.report.batch import (
    Batch,
    batch_of,
    kind_of_cases,
    kinds_of_cases,
    recipe_of,
    typed_row,
    typed_values,
)
from discrim_core.app.views.report.classified import needed
from discrim_core.app.views.report.decisions import batch_decisions, typed_decision
from discrim_core.app.views.report.edits import Companion, file_on_screen, mismatch
from discrim_core.app.views.report.reported import Reported
from discrim_core.app.views.shared.preview import preview
from discrim_core.app.views.shared.reading import file_line
from discrim_core.base.errors import InputError
from discrim_core.base.wording import counted
from discrim_core.tables import match_columns
from discrim_core.tables.cases import barring_columns

_MOST_MATCHED = 12  # columns named
_TESTS = {"none": "None", "split": "A seeded split", "file": "A second file"}
_NAMES = {"test": "the test file", "cases": "the new cases"}
_ORIGINS = {
    "typed": "Typed",
    "file": "From a file",
    "unlabelled": "The rows without a class",
    "table": "The table's own rows",
}


def _kinds(label: str, role: Companion, kinds: dict[str, str], current: str) -> Node:
    options = (
        (text, edit("choose_kind", role=role, value=kind), kind == current) for kind, text in kinds.items()
    )
    return h("div.actions.kinds", segmented(label, options))


def _matching(study: FullStudy, table: Table) -> Child:
    """Whatever its user couldn't take for granted about the columns of a table that is in use."""
    assert study.scenario.source is not None
    recipe, columns = study.files.recipe_and_columns(study.scenario.source)
    found = match_columns(table.reading, recipe, columns)
    placed = {
        f"“{found[column]}”": f"“{recipe.name_of(column)}”"
        for column in recipe.columns
        if found[column].casefold() not in (column.casefold(), recipe.name_of(column).casefold())
    }
    filtered = dict.fromkeys(
        step.column for step in recipe.lasting_filters if step.column != recipe.class_column
    )
    lacking = [f"“{recipe.name_of(column)}”" for column in filtered if column not in found]
    return (
        note(
            not table.reading.options.header and "This file has no header, so its columns go by position. ",
            f"Its {listed(list(placed), _MOST_MATCHED)} {'is' if len(placed) == 1 else 'are'} read as the "
            f"training table's {listed(list(placed.values()), _MOST_MATCHED)}.",
        )
        if placed
        else None,
        warning(f"It lacks {listed(lacking)}, so its rows aren't filtered as the training rows are.")
        if lacking
        else None,
    )


def _barring(training: Dataset, table: Table) -> list[str]:
    recipe = training.selection.recipe
    try:
        found = match_columns(table.reading, recipe, list(training.frame.columns))
    except InputError:  # the page says why
        return []
    return barring_columns(table.reading.frame, recipe, found)


def _lifting(study: FullStudy, role: Companion, table: Table | Missing) -> Child:
    """The way round filters that bar a table's rows, as when one year is to be tested on another."""
    training = study.dataset
    if not isinstance(training, Dataset) or isinstance(table, Missing):
        return None
    columns = study.effort.now(_barring, training, table)
    if not columns:
        return None
    names = listed([f"“{training.selection.recipe.name_of(column)}”" for column in columns])
    lifting = edit("filter_training_only", role=role, columns=columns)
    return note(
        f"Filtering on {names} bars rows here too. ",
        button("Filter the training rows only", lifting, "link", data_once=True),
    )


def _rows_tested(training: Dataset, table: Table) -> str:
    cases = training.match(table)
    counts = {"Filtered out": cases.filtered, "Dropped for a missing value or class": cases.dropped}
    lost = (f" {cause}: {counted(count, 'row')}." for cause, count in counts.items() if count)
    return f"{counted(len(cases.rows), 'row is', 'rows are')} tested on.{''.join(lost)}"


def _account(study: FullStudy, role: Companion, table: Table) -> Child:
    """A file that suited the variables when it was opened may not suit those chosen since."""
    try:
        tested: Child = None
        if role == "test" and isinstance(study.dataset, Dataset):
            tested = h("p", study.effort.now(_rows_tested, study.dataset, table))
        return _matching(study, table), tested
    except InputError as reason:
        return warning(str(reason))


def _file(study: FullStudy, role: Companion, label: str, hint: str) -> Child:
    scenario = study.scenario
    uploading = drop_zone(label, hint, {"op": "open_companion", "role": role})
    file = file_on_screen(scenario, role)
    if file is None or scenario.source is None:
        return uploading
    table = table_of(study.files, file)
    if scenario.attempt and scenario.attempt.role == role:
        in_use = scenario.tables.get(role)
        way_back = button("Go back to that", assign("attempt", value=None), "link")
        account: Child = (
            fault(f"{file.name} can't be used. {mismatch(study.files, scenario.source, file, role)}"),
            in_use and h("p.note", f"{in_use.name} stays in use. ", way_back),
        )
    else:
        account = warning(table.reason) if isinstance(table, Missing) else _account(study, role, table)
    account = account, _lifting(study, role, table)
    shown = study.files.has(file) and preview(file, table, edit("read_companion_as", role=role), _NAMES[role])
    return uploading, h("section.table", (account, shown) if isinstance(table, Missing) else (shown, account))


def testing(study: FullStudy) -> Node:
    chosen = study.scenario.testing
    kinds = {kind: text for kind, text in _TESTS.items() if kind != "file" or study.scenario.source}
    settings: Child = None
    if chosen.kind == "split":
        percent = entry("Per cent held back", chosen.percent, assign_number("testing", "percent"))
        seed = entry("Seed of the split", chosen.seed, assign_number("testing", "seed"), 12)
        settings = h(
            "div.options",
            field("percent", titled("Per cent held back", percent)),
            field("split seed", titled("Seed of the split", seed)),
        )
    elif chosen.kind == "file":
        settings = _file(
            study, "test", "Test file, with the same columns", "Its errors join the table of errors"
        )
    choosing = _kinds("Test the rules on", "test", kinds, chosen.kind)
    return fold("Test error, on a second file or a split", choosing, settings, opened=chosen.kind != "none")


def _typing(study: FullStudy, handed: Reported | Absent) -> Child:
    typed = typed_values(study)
    recipe = recipe_of(study)

    def control(column: str) -> Node:
        name = recipe.name_of(column)
        if levels := recipe.levels.get(column):
            options = ((level, level) for level in levels)
            box = select(name, options, typed[column], edit("choose_case", variable=column))
        else:
            box = entry(name, typed.get(column, ""), edit("type_case", variable=column), 15)
        return field(f"case {column}", titled(name, box))

    transformed = any(recipe.function_of(column) for column in recipe.columns if column not in recipe.levels)
    return (
        h("div.options", map(control, recipe.columns)),
        transformed
        and note("Type the values as the file has them. Logs, roots and reciprocals are taken for you."),
        typed_decision(study, handed),
    )


def classifying(study: FullStudy, handed: Reported | Absent, sought: bool) -> Node:
    """If it is `sought`, the browser brings it into view."""
    kinds = {kind: _ORIGINS[kind] for kind in kinds_of_cases(study)}
    kind = kind_of_cases(study)
    batch = batch_of(study)  # a file that can't be used says why in its own section
    hint = "Matched by column name or, with no header, by position"
    title = "New cases to classify"
    if isinstance(study.dataset, Dataset) and (unlabelled := len(study.dataset.selection.unlabelled)):
        title += f": the table has {counted(unlabelled, 'row')} without a class"
    return fold(
        title,
        sought and h("span", data_reveal=True, hidden=True, key="reveal"),
        len(kinds) > 1 and _kinds("Cases", "cases", kinds, kind),
        kind == "typed" and _typing(study, handed),
        kind == "file" and _file(study, "cases", "New cases", hint),
        kind == "table" and isinstance(batch, Batch) and _lifting(study, "cases", batch.table),
        isinstance(batch, Batch) and batch_decisions(study, handed, batch),
        opened=kind != "typed" or bool(study.scenario.cases.typed),
    )


def _file_on_paper(study: FullStudy, role: Companion) -> Child:
    file = study.scenario.tables.get(role)
    if file is None or isinstance(table := table_of(study.files, file), Missing):
        return None
    return file_line(file, table), _account(study, role, table)


def _cases_on_paper(study: FullStudy, handed: Reported | Absent) -> Child:
    batch = batch_of(study)
    if isinstance(batch, Missing):
        return warning("They can't be classified. ", batch.reason)
    if batch:
        origin = _file_on_paper(study, "cases") if batch.kind == "file" else note(f"{_ORIGINS[batch.kind]}.")
        return origin, batch_decisions(study, handed, batch, exporting=True)
    if isinstance(handed, Absent) or not study.scenario.cases.typed:
        return None
    recipe = recipe_of(study)
    row = typed_row(study, needed(recipe, handed.columns).columns)
    if row is None:
        return None
    values = (
        (recipe.name_of(column), value if isinstance(value, str) else number(value, 10))
        for column, value in typed_values(study).items()
        if column in row
    )
    return readings(*values), typed_decision(study, handed)


def on_paper(study: FullStudy, handed: Reported | Absent) -> Child:
    """For a download: what became of the test file and the new cases, without the ways to change them."""
    parts = {"The test file": _file_on_paper(study, "test"), "New cases": _cases_on_paper(study, handed)}
    return [fold(title, part) for title, part in parts.items() if part]
