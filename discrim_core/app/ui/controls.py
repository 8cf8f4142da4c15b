"""The things that a user clicks, types in and slides."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from discrim_core.app.ui.actions import Action, Edit, assign
from discrim_core.app.ui.nodes import Attribute, Child, Node, h
from discrim_core.app.ui.numbers import number

_TYPED_DIGITS = 7


def button(label: Child, action: Action, kind: str = "", **attributes: Attribute) -> Node:
    """With `data_once`, a double click counts as one. `data_keys` lists the keys that press it."""
    return h(f"button.{kind}", label, type="button", on=action, **attributes)


def flag(value: bool) -> str:
    return "true" if value else "false"


def segmented(label: str, options: Iterable[tuple[Child, Action, bool]]) -> Node:
    """Each option is its text, its action and whether it is the one chosen."""
    buttons = (button(text, action, aria_pressed=flag(chosen)) for text, action, chosen in options)
    return h("div.segmented", buttons, role="group", aria_label=label)


def choice(label: str, options: Mapping[Any, str], current: Any, *path: str) -> Node:
    """Buttons that set one field of the scenario."""
    return segmented(
        label, ((text, assign(*path, value=value), value == current) for value, text in options.items())
    )


def select(label: str, options: Iterable[tuple[Any, str]], current: Any, action: Action) -> Node:
    values, texts = zip(*options, strict=True)
    items = (h("option", text, value=str(place)) for place, text in enumerate(texts))
    chosen = str(values.index(current)) if current in values else ""
    return h("select", items, aria_label=label, value=chosen, on=action | {"values": values})


def checkbox(label: Child, checked: bool, action: Action, kind: str = "") -> Node:
    return h(f"label.check.{kind}", h("input", type="checkbox", checked=checked, on=action), h("span", label))


def _in_a_box(value: float, digits: int) -> str:
    """A value that is exact in a few more digits was probably typed, and so keeps them."""
    if math.isclose(float(f"{value:.{_TYPED_DIGITS}g}"), value, rel_tol=1e-11):
        digits = max(digits, _TYPED_DIGITS)
    return number(value, digits).replace("−", "-")


def entry(label: str, value: float | str, action: Action, digits: int = 6, **attributes: Attribute) -> Node:
    """A typed value. It is text to the browser, so that Python can say what is wrong with any of it."""
    text = value if isinstance(value, str) else _in_a_box(value, digits)
    return h(
        "input.words" if isinstance(value, str) else "input.number",
        type="text",
        value=text,
        aria_label=label,
        on=action,
        autocomplete="off",
        spellcheck="false",
        **attributes,
    )


def writing(label: str, text: str, action: Action, most: int, rows: int = 1, hint: str = "") -> Child:
    """A box for up to `most` characters of prose, which is handed over at every pause."""
    box = h("textarea", rows=rows) if rows > 1 else h("input.words", type="text", autocomplete="off")
    box.attributes |= {"value": text, "aria-label": label, "on": action}
    box.attributes |= {"maxlength": most, "placeholder": hint, "data-prose": True}
    is_full = len(text.encode("utf-16-le", "surrogatepass")) // 2 >= most  # as a browser counts
    full = f"This box is full. Anything past {most:,} characters has been left out."
    return box, is_full and h("p.warning", full, role="status", key="full")


def titled(title: str, control: Child) -> Node:
    """A control under its title."""
    return h("div.titled", h("span.note", title), control)


def field(name: str, *children: Child) -> Node:
    """Controls that are checked together. A message about one of them appears at its foot."""
    return h("div.field", children, data_field=name, key=name)


def slider(
    title: Child,
    label: str,
    value: float,
    ends: Sequence[float],
    action: Action,
    colour: str | None = None,
    step: float | None = None,
) -> Node:
    """A live slider, with a box to type in."""
    step = step or 10.0 ** np.floor(np.log10((ends[1] - ends[0]) / 100) + 1e-9)
    low, high = (float(f"{np.round(end / step) * step:.12g}") for end in ends)
    sliding = action["edit"] if action["edit"]["op"] == "assign" else action["edit"] | {"sliding": True}
    track = h(
        "input",
        type="range",
        min=low,
        max=high,
        step=float(f"{step:.3g}"),
        value=repr(float(value)),
        aria_label=label,
        style=colour and f"--track:{colour}",
        on={"edit": sliding},
    )
    if action["edit"]["op"] == "prior":  # priors share a total, so the browser adds those typed earlier
        action = action | {"edit": action["edit"] | {"earlier": []}}
    return h("div.slider", h("span.title", title), track, entry(f"{label}, typed", value, action, 4))


def ladder(title: Child, label: str, value: int, rungs: Sequence[int], action: Action) -> Node:
    """A live slider that stops only at `rungs`, however they are spaced. Any other value can be typed."""
    nearest = min(range(len(rungs)), key=lambda place: abs(rungs[place] - value))
    track = h(
        "input",
        type="range",
        min=0,
        max=len(rungs) - 1,
        step=1,
        value=str(nearest),
        aria_label=label,
        aria_valuetext=str(value),
        on=action | {"values": rungs},
    )
    return h("div.slider", h("span.title", title), track, entry(f"{label}, typed", value, action))


def drop_zone(label: str, hint: str, upload: Edit) -> Node:
    """Takes a file, dropped on it or chosen."""
    chooser = h("input", type="file", aria_label=label, on={"upload": upload})
    words = h("span", h("strong", label), h("span.note", hint))
    return h("div.drop", words, h("span.button", "Choose a file", aria_hidden="true"), chooser, key="drop")
