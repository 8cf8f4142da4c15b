"""Preparing the table on the Data page: the controls, and the list of the steps taken."""

from collections.abc import Iterator
from typing import get_args

from discrim_core.app.state.dataset import Table
from discrim_core.app.state.sources import Comparison, Condition, TableChoice
from discrim_core.app.ui.actions import Action, edit
from discrim_core.app.ui.controls import button, checkbox, entry, field, select, titled
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.parts import fold, note
from discrim_core.app.views.data.step_edits import Contents, contents_of
from discrim_core.tables import Keep, LeaveOut, Rename, Transform
from discrim_core.tables.preparing import CATEGORIES, COMPARISONS, FUNCTIONS, Step

_AS_IT_IS: dict[str | None, str] = {None: "As it is"}
_USES = _AS_IT_IS | {key: function.title.capitalize() for key, function in FUNCTIONS.items()}


def _column(frame: Frame, choice: TableChoice, table: Table, column: str) -> Node:
    preparation = choice.preparation
    name = entry(f"Name of {column}", preparation.name_of(column), edit("rename_column", column=column))
    function = dict(preparation.functions).get(column)
    contents = frame.study.effort.now(contents_of, table, column)
    use: Child
    if column == choice.class_column:
        use = h("span.note", "The class")
    elif contents.is_numeric or function:
        uses = _USES | ({CATEGORIES: "As categories"} if contents.values or function == CATEGORIES else {})
        use = select(f"Function of {column}", uses.items(), function, edit("transform_column", column=column))
    else:
        use = h("span.note", "Categories")
    return field(f"column {column}", titled(column, h("div.naming", name, use)))


def _filter(frame: Frame, choice: TableChoice, table: Table, index: int, condition: Condition) -> Node:
    column, comparison, value = condition
    name = choice.preparation.name_of(column)
    label = f"filter {index + 1}, on {name}"
    contents = frame.study.effort.now(contents_of, table, column) if column in table.columns else Contents()
    offered = get_args(Comparison) if contents.is_numeric else ("==", "!=")
    comparisons = [(key, COMPARISONS[key][0]) for key in offered]
    setting = edit("set_filter_value", index=index)
    if contents.values and not contents.is_numeric:
        values = {None: "Choose…"} | {text: text for text in (*contents.values, value) if text is not None}
        box = select(f"Value of {label}", ((key, str(text)) for key, text in values.items()), value, setting)
    else:
        box = entry(f"Value of {label}", "" if value is None else value, setting, 15)
    comparing = select(f"Comparison of {label}", comparisons, comparison, edit("set_comparison", index=index))
    removing = button(
        "Remove", edit("remove_filter", index=index), "link", aria_label=f"Remove {label}", data_once=True
    )
    reach = column != choice.class_column and checkbox(
        "Training rows only",
        column in choice.preparation.training_only,
        edit("set_filter_reach", index=index),
    )
    row = h("div.filter", h("strong", name), comparing, box, reach, removing)
    return field(f"filter {index} {column}", row)


def preparing(frame: Frame, choice: TableChoice, table: Table) -> Node:
    preparation = choice.preparation
    used = {choice.class_column, *choice.variables}
    columns = (_column(frame, choice, table, column) for column in table.columns if column in used)
    filters = (_filter(frame, choice, table, *entry) for entry in enumerate(preparation.filters))
    names = [(None, "Add a filter on…"), *((column, preparation.name_of(column)) for column in table.columns)]
    adding = field("new filter", select("Add a filter", names, None, edit("add_filter")))
    rows = ", ".join(map(str, preparation.left_out))
    leaving = entry("Rows to leave out", rows, edit("leave_out_rows"), placeholder="Such as 17, 40-42")
    pointing = "tap" if frame.request.touch else "click"
    return fold(
        "Prepare the table: rename, transform, filter",
        h(
            "div.preparing",
            h("div.namings", columns),
            titled("Keep only the rows where", h("div.filters", filters, adding)),
            field(
                "left out", titled(f"Leave out rows by number, or {pointing} a point in any plot", leaving)
            ),
        ),
        note(
            "Names, functions and filters apply to test files and new cases too, unless a filter is for the "
            "training rows only. Filters compare the file's own values."
        ),
    )


def _undoing(choice: TableChoice, step: Step) -> Action:
    match step:
        case Rename(column):
            return edit("rename_column", column=column, value="")
        case Transform(column):
            return edit("transform_column", column=column, value=None)
        case Keep(column, comparison, value):
            return edit("remove_filter", index=choice.preparation.filters.index((column, comparison, value)))
        case LeaveOut():
            return edit("leave_out_rows", value="")


def _items(choice: TableChoice, removable: bool) -> Iterator[Node]:
    for step in choice.steps:
        sentence = step.describe(choice.preparation.name_of)
        word = "Put back" if isinstance(step, LeaveOut) else "Remove"
        undo = button(word, _undoing(choice, step), "link", aria_label=f"{word}: {sentence}", data_once=True)
        yield h("li", sentence, " ", removable and undo)


def step_list(choice: TableChoice, removable: bool = True) -> Child:
    items = list(_items(choice, removable))
    return h("ul.steps-taken", items, aria_label="Steps taken", key="steps") if items else None
