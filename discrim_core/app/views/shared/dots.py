"""What a plot says about the dot that is pointed at, and the way to leave its row out.

A plot's `draw` returns `picture_dots` or `row_dots` among its handles.
"""

import zlib
from collections.abc import Callable
from functools import partial

import numpy as np

from discrim_core.app.state.dataset import Dataset
from discrim_core.app.state.edits import preparing  # noqa: F401 (it registers the edit)
from discrim_core.app.study.absent import Missing
from discrim_core.app.study.sample import Sample, Tabled, TwoOf
from discrim_core.app.ui.actions import Action, edit
from discrim_core.app.ui.controls import button
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import number
from discrim_core.app.ui.parts import readings
from discrim_core.app.views.shared.handles import Surface
from discrim_core.app.views.shared.matrices import class_names
from discrim_core.app.views.shared.moved import SamplePoint, drag_of_dots, point_handles
from discrim_core.base.arrays import Floats, Integers
from discrim_core.model.kinds import kind_of
from discrim_core.model.registry import UNDECIDED
from discrim_core.samples.rows import Rows

_MOST_POSTERIORS = 4
_MOST_CELLS = 6
_CLEARANCE = 14  # pixels


def drawn_numbers(sample: Sample | Missing) -> Integers:
    """The row number of each of `sample.drawn`."""
    if isinstance(sample, Missing):
        return np.empty(0, int)
    if isinstance(sample, TwoOf):
        return drawn_numbers(sample.whole)[np.isin(sample.whole.drawn.codes, sample.pair)]
    if isinstance(sample, Tabled):
        return sample.numbers[sample.dataset.drawn_places]
    codes = sample.drawn.codes  # the first few of each class, in order
    firsts = np.cumsum([0, *sample.sizes])[codes]
    return firsts + np.arange(len(codes)) - np.searchsorted(codes, codes) + 1


def _class_of(frame: Frame, row: int) -> int:
    dataset = frame.study.dataset
    if isinstance(dataset, Dataset):
        return int(dataset.rows.codes[np.searchsorted(dataset.selection.rows, row)])
    return int(np.searchsorted(np.cumsum(frame.scenario.sizes), row))


def _cells(frame: Frame, dataset: Dataset, row: int) -> Child:
    """The row as the file has it: first a column that may identify it, then those in use."""
    from discrim_core.tables.selection import naming_column  # they bring in pandas
    from discrim_core.tables.values import as_labels

    source = frame.scenario.source
    assert source is not None
    recipe = dataset.selection.recipe
    shown = set(frame.scenario.axis_names)
    chosen = sorted(recipe.columns, key=lambda column: shown.isdisjoint(recipe.variables_of(column)))
    naming = naming_column(dataset.frame, dataset.other_columns)
    columns = ([naming, *chosen] if naming else chosen)[:_MOST_CELLS]
    cells = dataset.frame.iloc[row - 1 : row]
    texts = ((source.preparation.name_of(name), "".join(as_labels(cells[name])[1])[:24]) for name in columns)
    return h("div.cells", readings(*texts))


def _verdict(frame: Frame, dot: int) -> Child:
    study = frame.study
    rule = study.shown
    if isinstance(rule, Missing) or study.drawn is None:
        return None
    names = class_names(frame)
    point = study.drawn.points[dot : dot + 1]
    decision = int(rule.decide(point)[0])
    title = kind_of(rule.name).title
    verdict = (f"{title} decides ", names[decision]) if decision < len(names) else f"{title}: {UNDECIDED}"
    posteriors = study.for_the_truth(rule).posterior(point)[0]
    likeliest = np.argsort(-posteriors, kind="stable")[:_MOST_POSTERIORS].tolist()
    named = dict.fromkeys([*likeliest, int(study.drawn.codes[dot])])
    listed = readings(*((names[index], number(posteriors[index], 3)) for index in named))
    return (
        h("p", verdict),
        not frame.scenario.view.concealed and (h("p.note", "Posteriors"), listed),
    )


def _story(frame: Frame, row: int, more: Child) -> Child:
    """The style shows a row's cells and its button only once the dot has been clicked."""
    identity = h("p", h("strong", f"Row {row:,}"), " is ", class_names(frame)[_class_of(frame, row)])
    dataset = frame.study.dataset
    if not isinstance(dataset, Dataset):
        return identity, more
    return (
        identity,
        more,
        h("p.note.invitation", "Click to see the row"),
        _cells(frame, dataset, row),
        button("Leave this row out", edit("leave_out", row=row), data_once=True),
    )


def _tip(story: Child, pixel: Floats, size: tuple[float, float]) -> Node:
    """It opens towards the middle of the plot, and stays within it."""
    x, y = pixel.tolist()
    width, height = size
    side, start = ("left", x) if x < width / 2 else ("right", width - x)
    start += _CLEARANCE
    across = f"{side}:{start:.0f}px;max-width:min(15em,{width - start:.0f}px)"
    down = f"top:{y:.0f}px;translate:0 {-y / height:.0%}"
    return h("div.tip", story, style=f"{across};{down}", role="status", key="tip")


def _name(frame: Frame, plot: str, rows: Integers) -> str:
    """With other rows, an index means another row."""
    return f"{plot[:20]} {zlib.crc32(rows.tobytes(), int(frame.scenario.framing.picture_name, 16)):x}"


def _pointed_at(frame: Frame, plot: str, rows: Integers) -> int | None:
    dot = frame.ui.dot
    return dot.index if dot and dot.index < len(rows) and dot.of == _name(frame, plot, rows) else None


def row_dots(
    frame: Frame,
    plot: str,
    pixels: Floats,
    rows: Integers,
    more: Callable[[int], Child] | None = None,
    drag: Action | None = None,
    pickable: bool = False,
) -> Child:
    """Makes a plot's points clickable.

    `pixels` (n, 2) is where they are on the plot named `plot`, and `rows` (n,) is their row numbers, which
    may repeat. `more` gives anything else to say about the point at an index. `drag` is what dragging a dot
    does. A mouse click picks a table's row, and other dots only if they are `pickable`.
    """
    if frame.exporting or frame.request.moving:
        return None
    name = _name(frame, plot, rows)
    places = np.clip(pixels, -1e4, 1e4).round().astype(int).ravel().tolist()
    pickable = pickable or isinstance(frame.study.dataset, Dataset)
    action: Action = {"dots": places, "of": name}
    listing = h("span.dots", on=action | (drag or {}), data_pickable=pickable, key="dots")
    dot = _pointed_at(frame, plot, rows)
    if dot is None:
        return listing
    row = int(rows[dot])
    spots = [h("span.spot", style=f"left:{x:.1f}px;top:{y:.1f}px") for x, y in pixels[rows == row].tolist()]
    story = _story(frame, row, more and more(dot))
    return listing, h("span", spots, key="spots"), _tip(story, pixels[dot], frame.request.sizes[plot])


def picture_dots(
    frame: Frame, plot: str, rows: Rows, to_pixels: Callable[[Rows], Floats], surface: Surface
) -> Child:
    """`row_dots` for the main picture, with its rule's decision, and handles that move a simulated point.

    `rows` are `study.drawn`, on the picture's axes.
    """
    if frame.exporting:
        return None
    if frame.request.moving:
        return point_handles(frame, to_pixels, surface)
    numbers = drawn_numbers(frame.study.sample)
    pixels = to_pixels(rows)
    if frame.scenario.source:
        return row_dots(frame, plot, pixels, numbers, partial(_verdict, frame))
    dot = _pointed_at(frame, plot, numbers)
    offered = (
        None if dot is None else SamplePoint(int(numbers[dot]) - 1, int(rows.codes[dot]), rows.points[dot])
    )
    drag = drag_of_dots(frame, surface)
    needs_picking = drag is None or frame.request.touch
    invitation = h("p.note.movable", "Drag it to see which rules move.", data_picked=needs_picking)

    def story(dot: int) -> Child:
        return _verdict(frame, dot), invitation

    return (
        row_dots(frame, plot, pixels, numbers, story, drag, pickable=not surface.flat),
        point_handles(frame, to_pixels, surface, offered),
    )
