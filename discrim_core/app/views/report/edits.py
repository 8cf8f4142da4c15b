"""Choosing the test, and the cases to classify."""

from typing import Any, Literal

from discrim_core.app.state.edits.draft import Draft, StaleControl, edit
from discrim_core.app.state.edits.preparing import prepare
from discrim_core.app.state.edits.typed import parse_number
from discrim_core.app.state.files import Files, Unavailable
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.sources import ReadChoices, Source, TableFile
from discrim_core.app.study.absent import Missing
from discrim_core.app.study.attempts import table_of
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_NAME
from discrim_core.tables import match_columns

Companion = Literal["test", "cases"]  # the files that go with a training table
_FIELDS = {"test": "testing", "cases": "cases"}
_MOST_SHEETS_TRIED = 6


def source_of(draft: Draft) -> Source:
    """For an edit that is offered only with a table."""
    if draft.before.source is None:
        raise StaleControl
    return draft.before.source


def file_on_screen(scenario: Scenario, role: Companion) -> TableFile | None:
    attempt = scenario.attempt
    return attempt.choice if attempt and attempt.role == role else scenario.tables.get(role)


def mismatch(files: Files, source: Source, file: TableFile, role: Companion) -> str:
    """Why a test file or new cases don't suit the training table, or nothing if they do."""
    try:
        table = files.table(file)
        if role == "test":
            files.dataset(source).labelled(table)
        else:
            match_columns(table.reading, *files.recipe_and_columns(source))
    except InputError as reason:
        return str(reason)
    return ""


@edit
def choose_kind(draft: Draft, role: Companion, value: str) -> None:
    """A file that is no longer in use is no longer named, so that no link gives it away."""
    part = draft.data[_FIELDS[role]]
    if part["kind"] != value:
        part |= {"kind": value, "file": None}
        if draft.before.attempt and draft.before.attempt.role == role:
            draft.data["attempt"] = None


def _on_a_suitable_sheet(draft: Draft, role: Companion, file: TableFile) -> TableFile:
    """Of a workbook's sheets, the first that suits the variables and isn't in use already."""
    source = source_of(draft)
    first = table_of(draft.files, file)
    if isinstance(first, Missing) or len(first.reading.sheets) < 2:
        return file
    others = (
        other for use, other in draft.before.tables.items() if use != role and other.digest == file.digest
    )
    in_use = {other.read_as.sheet for other in others}
    sheets = [
        sheet for sheet in dict.fromkeys([first.read_as.sheet, *first.reading.sheets]) if sheet not in in_use
    ]
    for sheet in sheets[:_MOST_SHEETS_TRIED]:
        candidate = file.changed({"read_as": {"sheet": sheet}})
        if not mismatch(draft.files, source, candidate, role):
            return candidate
    return file


def _with_its_header(draft: Draft, file: TableFile) -> TableFile:
    """A first row that holds the variables' names is the header, however the reader would guess."""
    source = source_of(draft)
    for candidate in (file, file.changed({"read_as": {"header": True, "skip_rows": 0}})):
        table = table_of(draft.files, candidate)
        if isinstance(table, Missing) or not table.reading.options.header:
            continue
        names = ({column, source.preparation.name_of(column)} for column in source.chosen_columns)
        if all(either.intersection(table.columns) for either in names):
            return candidate
    return file


def _use(draft: Draft, role: Companion, file: TableFile) -> None:
    """A file replaces the last one only if it suits the chosen variables."""
    source = source_of(draft)
    fields = file.model_dump(include=set(TableFile.model_fields))
    try:
        table = draft.files.table(file)
    except Unavailable:
        raise
    except InputError:  # the page says why
        table = None
    if table is None or mismatch(draft.files, source, file, role):
        draft.data["attempt"] = {"role": role, "choice": fields}
    else:
        draft.data[_FIELDS[role]] |= {"kind": "file", "file": fields | {"read_as": table.read_as}}
        draft.data["attempt"] = None


@edit
def open_companion(draft: Draft, role: Companion, name: str, digest: str, known: bool = False) -> None:
    """A file of the same name or contents as the last is read as that one was."""
    file = TableFile(name=name[-MAX_NAME:] or "file", digest=digest)
    last = draft.before.tables.get(role)
    if last and (last.name == file.name or last.digest == digest):
        file = file.changed({"read_as": last.read_as})
    else:
        file = _with_its_header(draft, _on_a_suitable_sheet(draft, role, file))
    _use(draft, role, file)


@edit
def filter_training_only(draft: Draft, role: Companion, columns: list[str]) -> None:
    """A file that these columns' filters had barred is tried again."""
    source = source_of(draft)
    file = file_on_screen(draft.before, role)
    prepare(draft, training_only=list(dict.fromkeys([*source.preparation.training_only, *columns])))
    if file:
        _use(draft, role, file)


@edit
def read_companion_as(draft: Draft, role: Companion, option: str, value: Any) -> None:
    file = file_on_screen(draft.before, role)
    if file is None or option not in ReadChoices.model_fields:
        raise StaleControl
    _use(draft, role, file.changed({"read_as": {option: value}}))


def _set_case(draft: Draft, column: str, value: float | str | None) -> None:
    before = draft.before
    chosen = before.source.chosen_columns if before.source else before.axis_names
    typed = dict(draft.data["cases"]["typed"]) | {column: value}
    draft.data["cases"]["typed"] = [(name, typed[name]) for name in chosen if typed.get(name) is not None]


@edit
def type_case(draft: Draft, variable: str, value: str | int) -> None:
    """An empty value clears the variable."""
    _set_case(draft, variable, parse_number(value) if str(value).strip() else None)


@edit
def classify_unlabelled(draft: Draft) -> None:
    """For one who arrives from the Data page. The report then scrolls to the decisions."""
    choose_kind(draft, "cases", "unlabelled")


@edit
def choose_case(draft: Draft, variable: str, value: str) -> None:
    """`type_case` for a column of categories."""
    _set_case(draft, variable, value)
