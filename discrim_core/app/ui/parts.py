"""The things that a user reads: sections, tables and marks."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from discrim_core.app.study.absent import Absent, Missing, Pending
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import number
from discrim_core.base.arrays import Floats
from discrim_core.model.kinds import kind_of
from discrim_core.plot.style import Look

Value = TypeVar("Value")


def section(title: Child, *children: Child, aside: Child = None, key: str | None = None) -> Node:
    return h("section", h("header", h("h2", title), aside), children, key=key)


def fold(title: str, *content: Child, opened: bool = False) -> Node:
    """The browser opens it when `opened` comes true, and leaves closing it to the user."""
    return h("details", h("summary", title), h("div", content), key=title, open=opened)


def note(*text: Child) -> Node:
    return h("p.note", text)


def warning(*text: Child) -> Node:
    return h("p.warning", text, role="status")


def fault(*text: Child) -> Node:
    return h("p.fault", text, role="alert")


def class_name(name: str, index: int, look: Look) -> Node:
    mark = h(
        "span.glyph", data_glyph=look.glyph(index), style=f"color:{look.colour(index)}", aria_hidden="true"
    )
    return h("span.class", mark, h("span", name))


def dash_sample(rule: str, colour: str | None = None) -> Node:
    pattern = " ".join(str(2 * length) for length in kind_of(rule).dashes) or None
    line = h("path", d="M0 4H34", stroke=colour or "currentColor", stroke_width=2, stroke_dasharray=pattern)
    return h("svg.dash", line, viewBox="0 0 34 8", aria_hidden="true")


def table(
    head: Iterable[Child], rows: Iterable[tuple[Child, Iterable[Child]]], label: str, kind: str = ""
) -> Node:
    """Each row is its heading and its cells. A wide table scrolls by itself."""
    top = h("tr", (h("th", cell, scope="col") if cell else h("td") for cell in head))
    body = (h("tr", h("th", name, scope="row"), (h("td", cell) for cell in cells)) for name, cells in rows)
    grid = h(f"table.{kind}", h("thead", top), h("tbody", body))
    return h("div.scroll", grid, tabindex=0, role="region", aria_label=label)


def matrix_table(
    rows: Iterable[Child], columns: Sequence[Child], values: Floats, label: str, digits: int = 7
) -> Node:
    cells = (
        (name, [number(value, digits) for value in row])
        for name, row in zip(rows, values.tolist(), strict=True)
    )
    return table(["", *columns], cells, label)


def readings(*pairs: tuple[Child, Child]) -> Node:
    """Named numbers, one to a line."""
    return h("dl.readings", (h("div", h("dt", name), h("dd", value)) for name, value in pairs))


def text_of(found: Value | Absent, write: Callable[[Value], str]) -> str:
    """For a number that must never lag behind the picture."""
    if isinstance(found, Absent):
        return "…" if isinstance(found, Pending) else "–"
    return write(found)


def awaited(found: Value | Absent, draw: Callable[[Value], Child], tag: str = "span") -> Node:
    """While it is pending, what was there stays, dimmed. In place of a block, a missing one says why."""
    if isinstance(found, Pending):
        return h(tag, "…", stale=True)
    if isinstance(found, Missing):
        return h(tag, "–", title=found.reason) if tag == "span" else h(tag, note(found.reason))
    return h(tag, draw(found))
