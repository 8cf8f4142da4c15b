"""The plane that cuts a three-dimensional scene, and its own picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from discrim_core.base.arrays import Floats
from discrim_core.model.classifier import Classifier
from discrim_core.model.problem import Problem
from discrim_core.plot.figure import Figure, Panel
from discrim_core.plot.flat import draw_on_plane
from discrim_core.plot.picture import Picture
from discrim_core.plot.plane import Plane
from discrim_core.regions.outlines import outlines

_ROUGH = 0.05  # a flatness that is enough to tell which regions there are
_AROUND_MEANS = 3.5  # pooled standard deviations, in Fisher's plane


@dataclass(frozen=True, eq=False)
class Slice:
    """A plane through three variables, and the part of it to show."""

    plane: Plane
    window: Floats  # (2, 2), in the plane's own coordinates
    titles: tuple[str, str]
    description: str
    free: list[int] | None  # the two variables that it spans; None for Fisher's plane

    @classmethod
    def across(cls, axis: int, level: float, window: Floats, axis_names: Sequence[str]) -> "Slice":
        """The plane on which variable `axis` equals `level`, within the scene's (3, 2) `window`."""
        free = [other for other in range(3) if other != axis]
        units = np.eye(3)
        plane = Plane(level * units[axis], units[:, free], units[:, free])
        titles = (axis_names[free[0]], axis_names[free[1]])
        value = f"{level:.4g}".replace("-", "−")
        return cls(plane, window[free], titles, f"{axis_names[axis]} = {value}", free)

    @classmethod
    def fishers(cls, problem: Problem) -> "Slice | None":
        """The plane of the first two discriminants; None if there is none, or the classes lie on a line."""
        population = problem.population
        directions = population.discriminants.directions[:, :2]
        whitening = population.pooled_whitening
        if not directions.size or whitening.shape[1] < 2:
            return None
        second = "Discriminant 2"
        if directions.shape[1] == 1:
            # One discriminant leaves the second axis free; take any that is uncorrelated with it.
            basis, _, _ = np.linalg.svd(whitening.T @ population.pooled @ directions)
            directions = np.column_stack([directions, whitening @ basis[:, -1]])
            second = "A direction square to it"
        plane = Plane(population.centre, population.pooled @ directions, directions)
        means = plane.project(problem.clusters.means)
        window = np.column_stack([means.min(axis=0) - _AROUND_MEANS, means.max(axis=0) + _AROUND_MEANS])
        return cls(plane, window, ("Discriminant 1", second), "Fisher's plane", None)

    def absent(self, rule: Classifier) -> list[Any]:
        """The classes that have no region in the part of the slice that is shown."""
        present = outlines(rule, self.window, self.plane.origin, self.plane.axes, _ROUGH).decisions
        return [name for index, name in enumerate(rule.classes) if index not in present]


def draw_slice(figure: Figure, picture: Picture, cut: Slice) -> Panel:
    """Draw the picture on `cut`, with all the layers of a flat one, and return the new panel."""
    equal = picture.equal_scales or cut.free is None  # discriminants share one unit
    panel = Panel(figure, cut.window, cut.titles, equal=equal, heading=f"Slice at {cut.description}")
    draw_on_plane(panel, picture, cut.plane, margin=0)
    return panel
