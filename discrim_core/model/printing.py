"""How problems, rules and risks print: as text at a prompt, and as tables in a notebook."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any

import numpy as np

from discrim_core.base.arrays import Floats
from discrim_core.base.digits import number, within
from discrim_core.base.wording import counted
from discrim_core.model.choice import is_zero_one
from discrim_core.model.clusters import Clusters
from discrim_core.model.registry import UNDECIDED
from discrim_core.model.variables import Variables

_DIGITS = 4
_GAP = "…"


@dataclass(frozen=True)
class _Room:
    """The most that one table shows."""

    rows: int
    columns: int
    characters: int  # of one name


_AT_A_PROMPT = _Room(rows=8, columns=5, characters=17)
_IN_A_NOTEBOOK = _Room(rows=30, columns=12, characters=40)


@dataclass(frozen=True, eq=False)
class _Table:
    caption: str
    row_names: Sequence[Any]
    column_names: Sequence[Any]
    values: Floats
    show: Callable[[float], str]

    def cells(self, room: _Room) -> list[list[str]]:
        """A header and then the rows, each led by its name. A gap stands for whatever doesn't fit."""
        lines = [["", *(_name(name, room) for name in self.column_names[: room.columns])]]
        for name, values in zip(self.row_names[: room.rows], self.values, strict=False):
            numbers = [self.show(value) for value in values[: room.columns].tolist()]
            lines.append([_name(name, room), *numbers])
        if len(self.column_names) > room.columns:
            lines = [[*line, _GAP] for line in lines]
        if len(self.row_names) > room.rows:
            lines.append([_GAP for _ in lines[0]])
        return lines

    def text(self) -> str:
        cells = self.cells(_AT_A_PROMPT)
        name_width, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
        lines = [f"{self.caption}:"]
        for name, *numbers in cells:
            lines.append("  ".join(["", name.ljust(name_width), *map(str.rjust, numbers, widths)]))
        return "\n".join(lines)

    def html(self) -> str:
        header, *rows = self.cells(_IN_A_NOTEBOOK)
        body = "".join(f"<tr>{_tags('th', row[:1])}{_tags('td', row[1:])}</tr>" for row in rows)
        return (
            f"<table>{_tags('caption', [self.caption])}"
            f"<thead><tr>{_tags('th', header)}</tr></thead><tbody>{body}</tbody></table>"
        )


@dataclass(frozen=True, eq=False)
class Summary:
    """A headline and some tables."""

    headline: str
    tables: list[_Table]

    def text(self) -> str:
        return "\n".join([self.headline, *(table.text() for table in self.tables)])

    def html(self) -> str:
        tables = "".join(table.html() for table in self.tables)
        return f"<div>{_tags('p', [self.headline])}{tables}</div>"


class Printable:
    """Prints its `_summary`."""

    def _summary(self) -> Summary:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._summary().text()

    def _repr_html_(self) -> str:
        return self._summary().html()


def problem_summary(
    classes: list[Any],
    variables: Variables,
    means: Floats,
    sizes: Floats | None,
    priors: Floats,
    costs: Floats,
    clusters: Clusters,
) -> Summary:
    """A problem's shape, priors and means, and its tails, clusters and costs unless they are the default."""
    headline = f"Problem: {_shape(classes, variables)}"
    if sizes is not None:
        headline += f", fitted to {sizes.sum():,.0f} rows"
    names = variables.names or [f"x{column + 1}" for column in range(variables.count)]
    table = _Table("Priors and means", classes, ["prior", *names], np.column_stack([priors, means]), _rounded)
    tables = [table]
    if clusters.heavy:
        headline += f". Student t: {_tails(classes, clusters.df[clusters.firsts])}"
    if clusters.split:
        owners = [classes[owner] for owner in clusters.owners]
        centres = np.column_stack([clusters.weights, clusters.means])
        tables.append(_Table("Clusters", owners, ["weight", *names], centres, _rounded))
    return Summary(headline, [*tables, *_cost_tables("Costs", classes, costs)])


def _tails(classes: list[Any], df: Floats) -> str:
    if (df == df[0]).all():
        return f"every class (df {df[0]:.10g})"
    heavy = [f"{_name(classes[i], _AT_A_PROMPT)} (df {df[i]:.10g})" for i in np.flatnonzero(df < np.inf)]
    return ", ".join(heavy if len(heavy) <= _AT_A_PROMPT.rows else [*heavy[: _AT_A_PROMPT.rows], _GAP])


def rule_summary(
    name: str, rank: int | None, classes: list[Any], variables: Variables, priors: Floats, costs: Floats
) -> Summary:
    """A rule's name and shape, and the priors and costs that it was built for."""
    of_rank = "" if rank is None else f" of rank {rank}"
    headline = f'Rule "{name}"{of_rank}: {_shape(classes, variables)}'
    table = _Table("Built for", classes, ["prior"], priors[:, None], _rounded)
    return Summary(headline, [table, *_cost_tables("And for costs", classes, costs)])


def risk_summary(
    classes: list[Any],
    confusion: Floats,
    costs: Floats,
    tolerance: float,
    *,
    error: tuple[float, float],
    expected_cost: tuple[float, float],
    undecided: tuple[float, float],
    relative: bool,
) -> Summary:
    """A risk's totals and confusion matrix, with only the digits that its tolerance supports.

    Each total comes with its own tolerance.
    `relative` says that even a probability below the tolerance has its leading digits right.
    """

    def probability(value: float, margin: float) -> str:
        return _right_digits(value, margin * value if relative else margin)

    count, decisions = confusion.shape
    totals = [f"error {probability(*error)}"]
    if not is_zero_one(costs):
        cost, cost_tolerance = expected_cost
        if relative and costs.min() >= 0:  # with no rewards, nothing cancels
            cost_tolerance = tolerance * cost
        totals.append(f"expected cost {_right_digits(cost, cost_tolerance)}")
    if decisions > count:
        totals.append(f"undecided {probability(*undecided)}")
    caption = f"P(decide column | true class row), each within {tolerance:.2g}"
    table = _Table(
        caption,
        classes,
        _decision_names(classes, decisions),
        confusion,
        partial(probability, margin=tolerance),
    )
    return Summary(f"Risk: {', '.join(totals)}", [table])


def _shape(classes: list[Any], variables: Variables) -> str:
    return f"{len(classes)} classes, {counted(variables.count, 'variable')}"


def _cost_tables(caption: str, classes: list[Any], costs: Floats) -> list[_Table]:
    if is_zero_one(costs):
        return []
    return [
        _Table(
            f"{caption} (rows are true classes)",
            classes,
            _decision_names(classes, costs.shape[1]),
            costs,
            _rounded,
        )
    ]


def _decision_names(classes: list[Any], decisions: int) -> list[Any]:
    extra = decisions - len(classes)
    if extra == 1:
        return [*classes, UNDECIDED]
    return [*classes, *(f"Extra {place + 1}" for place in range(extra))]


def _name(name: Any, room: _Room) -> str:
    """On one line, without control characters, and cut short if it is long."""
    text = "".join(character if character.isprintable() else " " for character in str(name))
    return text if len(text) <= room.characters else text[: room.characters - 1] + _GAP


def _rounded(value: float) -> str:
    return _pastable(number(value, _DIGITS))


def _right_digits(value: float, tolerance: float) -> str:
    return _pastable(within(value, tolerance, _DIGITS))


def _pastable(text: str) -> str:
    """With the minus sign that Python reads."""
    return text.replace("−", "-")


def _tags(tag: str, texts: list[str]) -> str:
    # Notebooks would typeset whatever lies between two dollar signs in one element.
    return "".join(f"<{tag}>{escape(text).replace('$', '<span>$</span>')}</{tag}>" for text in texts)
