"""Tables with a row for each class: confusion matrices, and the parameters for pages without controls."""

from collections.abc import Callable, Iterable

import numpy as np

from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import integrated, number
from discrim_core.app.ui.parts import class_name, matrix_table, note, section, table
from discrim_core.app.views.shared.true_shapes import true_shapes
from discrim_core.base.arrays import Floats, Integers
from discrim_core.model.problem import Problem
from discrim_core.model.registry import UNDECIDED
from discrim_core.plot.style import fade
from discrim_core.risk import Risk
from discrim_core.samples.tally import Tally

MOST_IN_FULL = 4  # columns of probabilities that fit beside the picture
_LETTERS_BESIDE = 34  # of column headings there
_LETTERS_ACROSS = 120  # and on a page
_DIGITS_BESIDE = 23  # across a heat map there, on a phone too
_DEEPEST = 0.5  # the opacity of a cell that holds its whole row


def class_names(frame: Frame) -> list[Child]:
    return [class_name(name, index, frame.look) for index, name in enumerate(frame.scenario.names)]


def corner() -> Node:
    return h("span.corner", "True ╲ decide")


def column_names(frame: Frame, narrow: bool) -> list[Child]:
    """Where the names won't fit across, each is its mark alone. The rows spell the marks out."""
    names = frame.scenario.names
    room = _LETTERS_BESIDE if narrow else _LETTERS_ACROSS
    if frame.exporting or sum(max(len(name), 3) + 2 for name in names) <= room or max(map(len, names)) <= 2:
        return class_names(frame)
    return [h("span.marked", name, title=text) for name, text in zip(class_names(frame), names, strict=True)]


def scroll_hint(decisions: int) -> Node:
    return h("p.note.invitation", f"Scroll sideways for all {decisions} decisions.")


def _by_decision(
    frame: Frame, cells: Iterable[Iterable[Child]], columns: int, label: str, kind: str, narrow: bool = False
) -> Node:
    undecided = h("span", "None", title=UNDECIDED) if narrow else UNDECIDED
    decisions = [*column_names(frame, narrow), undecided][:columns]
    return table([corner(), *decisions], zip(class_names(frame), cells, strict=True), label, kind)


def _heat_map(
    frame: Frame,
    values: Floats | Integers,
    write: Callable[[float], str],
    label: str,
    beside_the_picture: bool,
) -> Node:
    """A cell is as deep as its share of its row: in its class's colour if it is right, and red if not.

    Beside the picture there is little room, and pointing at a cell lights it up.
    """
    count, columns = values.shape
    pointable = beside_the_picture and not frame.exporting
    shares = values / np.maximum(values.sum(axis=1, keepdims=True), 1e-300)
    depths = np.round(_DEEPEST * np.sqrt(shares.clip(0)), 2).tolist()
    look = frame.look

    def cell(truth: int, decision: int) -> Node:
        colour = look.alarm if decision < count else look.muted
        if decision == truth:
            colour = look.colour(truth)
        return h(
            "strong.cell" if decision == truth else "span.cell",
            write(values[truth, decision].item()),
            style=f"background:{fade(colour, depths[truth][decision])}",
            on={"cell": (truth, decision)} if pointable else None,
            data_cell=pointable,
            tabindex=0 if pointable and count <= MOST_IN_FULL else None,
        )

    cells = ((cell(truth, decision) for decision in range(columns)) for truth in range(count))
    kind = "confusion.dense" if pointable and columns > MOST_IN_FULL else "confusion"
    heat_map = _by_decision(frame, cells, columns, label, kind, narrow=pointable)
    if pointable and columns > MOST_IN_FULL:
        digits = sum(max(len(write(largest)), 2) for largest in values.max(axis=0).tolist())
        if digits > _DIGITS_BESIDE:
            return h("div.field", heat_map, scroll_hint(columns))
    return heat_map


def probabilities_table(frame: Frame, risk: Risk, label: str, beside_the_picture: bool = False) -> Node:
    """A sampled matrix has one ± for all its entries, which goes beneath."""
    heat_map = _heat_map(
        frame,
        risk.confusion,
        lambda value: integrated(value, risk).partition(" ± ")[0],
        label,
        beside_the_picture,
    )
    margin = integrated(0, risk).partition(" ± ")[2]
    return h("div.field", heat_map, note(f"Each is within ± {margin}.")) if margin else heat_map


def percentages_table(frame: Frame, risk: Risk, label: str) -> Node:
    """For many classes beside the picture."""
    return _heat_map(
        frame, risk.confusion, lambda value: f"{100 * value:.0f}" if value >= 0.005 else "·", label, True
    )


def counts_table(frame: Frame, tally: Tally, label: str, beside_the_picture: bool = False) -> Node:
    return _heat_map(frame, tally.counts, "{:,}".format, label, beside_the_picture)


def weights(frame: Frame) -> Child:
    def tables(problem: Problem, priors: str, costs: str) -> Child:
        cells = (map(number, row) for row in problem.costs.tolist())
        return (
            section(priors, matrix_table(class_names(frame), ["Prior"], problem.priors[:, None], priors, 6)),
            section(costs, _by_decision(frame, cells, problem.costs.shape[1], costs, "")),
        )

    study = frame.study
    return (
        tables(study.truth, "Priors", "Costs"),
        frame.scenario.built_for and tables(study.assumed, "The rules' priors", "The rules' costs"),
    )


def parameters(frame: Frame) -> Node:
    truth = frame.study.truth
    axes = frame.scenario.axis_names
    names = class_names(frame)
    overall = ", over all clusters" if truth.clusters.split else ""
    covariances = (
        section(
            ("Covariance of ", name, overall), matrix_table(axes, axes, covariance, f"Covariance of {label}")
        )
        for name, label, covariance in zip(names, truth.classes, truth.covariances, strict=True)
    )
    means = section(f"Means{overall}", matrix_table(names, axes, truth.means, "Means"))
    return h("div.cards", weights(frame), means, covariances, true_shapes(frame))
