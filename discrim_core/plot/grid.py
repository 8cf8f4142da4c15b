"""Several panels of one window in a grid, where only the outer ones have ticks and titles."""

import math

from discrim_core.plot.figure import MOST_IN_A_ROW, Cell, Figure, Gutters

FEWEST_IN_A_GRID = 4  # panels; fewer have room for axes of their own

_ROOMY_SIDE = 260  # pixels at a scale of 1; a smaller panel has smaller marks
_LEAST_SHRINK = 0.7
_TALLEST = 1.35  # times a panel's width, for a window that is no taller than wide


def cells(figure: Figure, count: int, aspect: float) -> list[Cell]:
    """Places for `count` headed panels, which draw a window `aspect` times as wide as high at its largest."""
    if count < FEWEST_IN_A_GRID:
        return [Cell(box) for box in figure.boxes(count)]
    scale = figure.look.scale
    outer = Gutters.of(figure.look, has_heading=True)
    inner = Gutters.of(figure.look, has_heading=True, x_labelled=False, y_labelled=False)
    left = outer.before - inner.before
    bottom = outer.below - inner.below

    def room(columns: int) -> tuple[float, float]:
        """Within one panel's axes. It is never a tall strip around a wide window."""
        width = (figure.width - left) / columns - inner.before - inner.after
        height = (figure.height - bottom) / math.ceil(count / columns) - inner.above - inner.below
        return width, min(height, _TALLEST * width / min(aspect, 1))

    def window_height(columns: int) -> float:
        width, height = room(columns)
        return min(width / aspect, height)

    columns = max(range(1, MOST_IN_A_ROW + 1), key=window_height)
    width, height = room(columns)
    shrink = min(max(min(width, height) / (_ROOMY_SIDE * scale), _LEAST_SHRINK), 1)
    across = width + inner.before + inner.after
    down = height + inner.above + inner.below
    top = (figure.height - bottom - down * math.ceil(count / columns)) / 2

    def cell(place: int) -> Cell:
        row, column = divmod(place, columns)
        is_first = column == 0
        is_lowest = place + columns >= count
        before = left if is_first else 0
        below = bottom if is_lowest else 0
        box = (left + column * across - before, top + row * down, across + before, down + below)
        return Cell(box, x_labelled=is_lowest, y_labelled=is_first, shrink=shrink)

    return [cell(place) for place in range(count)]
