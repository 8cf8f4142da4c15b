"""What a control does. The browser reads these from a node's `on`."""

from collections.abc import Sequence
from typing import Any, Literal, TypedDict

Edit = dict[str, Any]  # its arguments, and its name under "op"


class Action(TypedDict, total=False):
    edit: Edit  # the browser adds the control's `value`, if it has one
    drag: Edit  # the browser adds the pixel `end`, and `start` too with `from_start`
    from_start: bool
    click: Edit  # for a click on the plot; the browser adds `end`
    upload: Edit  # the browser sends a file or pasted text, and adds its `name`, `digest` and `known`
    camera: Edit  # for a scene that has been turned; the browser adds `picture`, `eye` and `center`
    dots: Sequence[int]  # the pixels of a plot's rows, as x, y, x, y…
    of: str  # names that set of rows
    cell: tuple[int, int]  # a true class and a decision, which pointing at the node lights up
    quiet: bool  # the edit is no step for Undo
    values: Sequence[Any]  # what the options of a menu, or the stops of a slider, stand for
    ui: dict[str, Any]  # a change to the tab's passing state
    seek: str  # once the reply is painted, the node with this `data_place` is opened and scrolled to
    ui_field: str  # the field of that state that takes the control's value
    focus: dict[str, Any]  # a change to that state, made when the control is focused
    command: Literal["undo", "redo", "copy", "forget"]
    download: dict[str, str]
    page: str
    on_arrival: Edit  # is made on that page
    inserts: bool  # the menu's value goes in at the caret of the text area in its field


def edit(op: str, **arguments: Any) -> Action:
    """Make a new scenario."""
    return {"edit": {"op": op, **arguments}}


def assign(*path: str | int, **arguments: Any) -> Action:
    """Set one field of the scenario."""
    return edit("assign", path=path, **arguments)


def assign_number(*path: str | int) -> Action:
    return assign(*path, numeric=True)


def show(**state: Any) -> Action:
    """Change the tab's passing state."""
    return {"ui": state}


def download(kind: str, figure: str = "") -> Action:
    return {"download": {"kind": kind, "figure": figure}}
