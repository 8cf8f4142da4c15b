"""The table on the Data page: its preview, and the choice of class column and variables."""

from collections.abc import Iterator
from dataclasses import dataclass

from discrim_core.app.state.dataset import Dataset, Table
from discrim_core.app.state.examples import example
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.sources import TableChoice
from discrim_core.app.study.absent import Missing
from discrim_core.app.study.attempts import attempt_fault, table_of
from discrim_core.app.study.full import ModelStudy, reported_study
from discrim_core.app.ui.actions import assign, edit
from discrim_core.app.ui.controls import button, checkbox, select, titled
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import listed
from discrim_core.app.ui.parts import fault, warning
from discrim_core.app.views.data.steps import preparing, step_list
from discrim_core.app.views.shared.prepared import classes_lost, codings, rows_lost
from discrim_core.app.views.shared.preview import preview
from discrim_core.base.limits import MAX_VARIABLES
from discrim_core.base.wording import counted
from discrim_core.tables import class_candidates, passed_over, rival_classes, variable_candidates

_MOST_EXPLAINED = 3  # columns


@dataclass(frozen=True)
class _Candidates:
    classes: list[str]
    variables: list[str]
    runners_up: list[str]  # to the class column
    passed_over: dict[str, str]  # with the reason


def _candidates(table: Table, class_column: str | None) -> _Candidates:
    frame = table.reading.frame
    return _Candidates(
        class_candidates(frame),
        variable_candidates(frame),
        rival_classes(frame, class_column),
        passed_over(frame, class_column),
    )


def _runners_up(choice: TableChoice, columns: list[str]) -> Child:
    if not columns or choice.digest is None:
        return None
    names = {column: choice.preparation.name_of(column) for column in columns}
    buttons = (
        button(name, edit("choose_class_column", value=column), "chip", aria_label=f"Make {name} the class")
        for column, name in names.items()
    )
    return h("div.runners-up", h("span.note", "Or perhaps"), buttons)


def _passed_over(choice: TableChoice, reasons: dict[str, str]) -> Child:
    sentences = [reason for column, reason in reasons.items() if column not in choice.variables]
    more = len(sentences) > _MOST_EXPLAINED and f" And {len(sentences) - _MOST_EXPLAINED:,} more like these."
    return warning("Not chosen: ", " ".join(sentences[:_MOST_EXPLAINED]), more) if sentences else None


def _pickers(frame: Frame, choice: TableChoice, table: Table) -> Child:
    candidates = frame.study.effort.now(_candidates, table, choice.class_column)
    name_of = choice.preparation.name_of
    columns: dict[str | None, str] = {name: name_of(name) for name in (*candidates.classes, *table.columns)}
    if choice.class_column is None:
        columns = {None: "Choose…", **columns}
    menu = select("Class column", columns.items(), choice.class_column, edit("choose_class_column"))
    usable = {*candidates.variables, *choice.variables} - {choice.class_column}
    offered = [name for name in table.columns if name in usable]
    boxes = (
        checkbox(name_of(name), name in choice.variables, edit("choose_variables", names=[name]), "variable")
        for name in offered
    )
    shortcuts = len(offered) > 3 and (
        len(offered) <= MAX_VARIABLES
        and button("All", edit("choose_variables", names=offered, value=True), "link"),
        button("None", edit("choose_variables", names=choice.variables, value=False), "link"),
    )
    variables = h("div.chips.variables", boxes, shortcuts, role="group", aria_label="Variables")
    classes = titled("Class column", (menu, _runners_up(choice, candidates.runners_up)))
    return (
        h("div.pickers", classes, titled("Variables", variables), key="pickers"),
        _passed_over(choice, candidates.passed_over),
    )


def _rows_used(scenario: Scenario, dataset: Dataset) -> Iterator[Child]:
    selection = dataset.selection
    counts = [f"{name} ({size:,})" for name, size in zip(scenario.names, dataset.sizes.tolist(), strict=True)]
    used = f"{len(selection.codes):,} rows are used: {listed(counts, 12)}."
    unlabelled = len(selection.unlabelled)
    classifying = unlabelled > 0 and button(
        f"Classify the {'row' if unlabelled == 1 else f'{unlabelled:,} rows'} without a class",
        {"page": "report", "on_arrival": {"op": "classify_unlabelled"}},
        "link",
    )
    yield h("p", " ".join([used, *rows_lost(selection), *codings(selection.recipe), ""]), classifying)
    if selection.vanished:
        yield warning(classes_lost(selection))
    if singular := dataset.problem.population.singular:
        yield warning(singular)
    if left_out := [selection.variables[column] for column in dataset.problem.left_out]:
        yield warning(
            f"Left out of the fit, as constant or determined by earlier variables: {listed(left_out)}."
        )


def _case_clashes(choice: TableChoice, dataset: Dataset) -> Child:
    clashes = [" / ".join(spellings) for spellings in dataset.selection.case_clashes]
    if not clashes:
        return None
    merging = checkbox("Merge labels that differ only in letter case", choice.merge_case, edit("merge_case"))
    return warning(f"Some labels differ only in letter case: {listed(clashes)}."), merging


def _marks(choice: TableChoice, table: Table) -> Child:
    """A mark for a missing value, such as NA, may really be a class."""
    column = choice.class_column or ""
    marks = table.reading.missing_marks.get(column)
    if not marks or choice.digest is None:
        return None
    kept = choice.read_as.keep_marks
    missing = [f"“{mark}” ({counted(count, 'row')})" for mark, count in marks.items() if mark not in kept]
    name = choice.preparation.name_of(column)
    boxes = [
        checkbox(f"Treat “{mark}” as a class", mark in kept, edit("keep_mark", mark=mark)) for mark in marks
    ]
    return warning(f"In {name}, counted as missing: {listed(missing)}.") if missing else None, boxes


def _attempt(frame: Frame, choice: TableChoice, readable: bool) -> Child:
    scenario = frame.scenario
    if scenario.attempt is None:
        return None
    reason = attempt_fault(frame.study)
    source = scenario.source
    if source is None:
        standing = "Your classes stay as they were. "
    elif source.digest == choice.digest:
        standing = "The last fit stays in use. "
    else:
        standing = f"{source.name} stays in use until {choice.name} can take its place. "
    return (
        fault(reason if readable else f"{choice.name} can't be read. {reason}"),
        h("p.note", standing, button("Go back to that", assign("attempt", value=None), "link")),
    )


def _without_rows(frame: Frame, table: Missing) -> Child:
    if not isinstance(reported_study(frame.study), ModelStudy):
        return warning(table.reason)
    return (
        h(
            "p",
            "This is a saved model, without its rows. The report has its verdict, and classifies new cases. "
            "To change the model, upload its table here.",
        ),
        h("div.actions", button("See the report", {"page": "report"}, "primary")),
    )


def table_section(frame: Frame, choice: TableChoice) -> Node:
    study = frame.study
    trying = frame.scenario.attempt is not None
    table = table_of(study.files, choice)
    reread = edit("read_table_as")
    if isinstance(table, Missing):
        if not trying:
            return h(
                "section.table", _without_rows(frame, table), step_list(choice, removable=False), key="table"
            )
        remedy = preview(choice, table, reread)
        return h("section.table", _attempt(frame, choice, readable=False), remedy, key="table")
    dataset = None if trying else study.dataset
    return h(
        "section.table",
        preview(choice, table, reread, credit="" if choice.digest else example(choice.name).credit),
        _pickers(frame, choice, table),
        preparing(frame, choice, table),
        step_list(choice),
        _attempt(frame, choice, readable=True),
        isinstance(dataset, Missing) and warning(dataset.reason),
        isinstance(dataset, Dataset)
        and (_rows_used(frame.scenario, dataset), _case_clashes(choice, dataset)),
        _marks(choice, table),
        key="table",
    )
