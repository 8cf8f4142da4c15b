"""The scatter-plot matrix."""

from itertools import combinations

import numpy as np

from discrim_core.base.arrays import Floats
from discrim_core.plot.figure import Figure, Panel
from discrim_core.plot.style import fade, shorten
from discrim_core.samples.rows import Rows

_MARKER_SIZES = (7, 5, 4, 3)  # pixels, by the number of panels across


def draw_matrix(figure: Figure, rows: Rows, columns: list[int], names: tuple[str, ...]) -> Floats:
    """The lower triangle, with titles and ticks on its outer edges only. Gives the pixels, panel by panel."""
    count = len(columns) - 1
    look = figure.look
    left = 52 * look.scale
    bottom = 42 * look.scale
    width = (figure.width - left) / count
    height = (figure.height - bottom) / count
    frame = {
        "nticks": 4,
        "showline": True,
        "mirror": True,
        "linecolor": fade(look.muted, 0.3),
        "showgrid": False,
    }
    marker_size = _MARKER_SIZES[min(count, len(_MARKER_SIZES)) - 1]
    pixels = []
    letters = int(min(width, height) / (7.5 * look.scale))
    for across, down in combinations(range(len(columns)), 2):
        points = rows.points[:, [columns[across], columns[down]]]
        low = points.min(axis=0)
        high = points.max(axis=0)
        margin = np.where(high > low, 0.06 * (high - low), 1)
        # The box reaches out by the room that a panel keeps for its titles.
        box = (across * width, (down - 1) * height, width + left + 6, height + bottom + 4)
        titles = [shorten(names[columns[place]], letters) for place in (across, down)]
        panel = Panel(figure, np.column_stack([low - margin, high + margin]), titles, box)
        for axis, outer in ((panel.x_axis, down == count), (panel.y_axis, across == 0)):
            axis |= frame
            if np.abs(axis["range"]).max() >= 10_000:  # in full, 15k would run into the title
                axis |= {"exponentformat": "SI", "minexponent": 3}
            if not outer:
                axis |= {"title": None, "showticklabels": False}
        for index in np.unique(rows.codes).tolist():
            panel.cloud(points[rows.codes == index], index, marker_size)
        pixels.append(panel.area.to_pixels(points))
    return np.concatenate(pixels)
