"""The axes, window and camera of a scenario's picture: as its view sets them, or else to suit it."""

import zlib
from dataclasses import dataclass

import numpy as np

from discrim_core.app.state.groups import Group
from discrim_core.app.state.sources import Source
from discrim_core.app.state.view import View
from discrim_core.base.arrays import Floats
from discrim_core.base.cached import cached_property
from discrim_core.model.problem import Problem
from discrim_core.plot.camera import Camera
from discrim_core.plot.picture import default_window
from discrim_core.plot.sight import Sight
from discrim_core.plot.viewpoint import best_camera

_MARGIN = 0.05  # of the window, round a point that was moved


@dataclass(frozen=True, eq=False)
class Framing:
    """Its fields are the scenario's own."""

    view: View
    problem: Problem
    classes: tuple[Group, ...]
    source: Source | None
    axis_names: tuple[str, ...]
    preset: str | None

    @cached_property
    def window(self) -> Floats:
        """The part of the space to show, as (p, 2)."""
        if self.view.window is not None:
            return np.array(self.view.window)
        window = default_window(self.problem)
        if moved := [point.to for group in self.classes for point in group.moved_in_sample.values()]:
            margin = _MARGIN * np.ptp(np.vstack([window.T, moved]), axis=0)
            ends = np.vstack([window.T, moved - margin, moved + margin])
            return np.column_stack([ends.min(axis=0), ends.max(axis=0)])
        return window

    @cached_property
    def _fit(self) -> Problem:
        """The classes as they were before any "what if"."""
        fitted = self.source.original if self.source else None
        if fitted is None:
            return self.problem
        return Problem(
            [group.mean for group in fitted], [group.covariance for group in fitted], sizes=self.problem.sizes
        )

    @cached_property
    def sight(self) -> Sight:
        """The axes of the main picture. They follow the fit, so they hold still while a class is dragged."""
        return Sight.of(self.view.axes if self.source else "variables", self._fit, self.axis_names)

    @cached_property
    def sight_window(self) -> Floats:
        """`window`, on those axes."""
        return self.window if self.sight.matrix is None else default_window(self.sight.problem(self._fit))

    @property
    def equal_scales(self) -> bool:
        """Data get their own scales, unless they are whitened."""
        return self.source is None or (self.view.axes == "whitened" and self.sight.matrix is not None)

    @property
    def pulled_apart(self) -> bool:
        """Whether the picture is of solids alone, which have left the classes and points behind."""
        return len(self.axis_names) == 3 and self.view.style == "solids" and self.view.solid is None

    @cached_property
    def camera(self) -> Camera:
        return self.view.camera or best_camera(
            self.sight.problem(self._fit), self.sight_window, self.equal_scales
        )

    @property
    def picture_name(self) -> str:
        """Zoom and camera last for as long as this does."""
        subject = (self.preset, self.source and self.source.name, self.sight.names)
        return f"{zlib.crc32(repr(subject).encode()):x}"
