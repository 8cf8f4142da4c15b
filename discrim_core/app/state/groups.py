"""The parts of a scenario that describe its classes, priors and costs."""

from typing import Annotated

import numpy as np
from pydantic import Field

from discrim_core.app.state.frozen import Coordinate, Frozen, Name
from discrim_core.base.arrays import Floats
from discrim_core.base.limits import MAX_CLASSES

Point = Annotated[tuple[Coordinate, ...], Field(min_length=1, max_length=3)]
Matrix = Annotated[tuple[Annotated[tuple[float, ...], Field(max_length=3)], ...], Field(max_length=3)]
Share = Annotated[float, Field(ge=0, le=1)]
Cost = Annotated[float, Field(ge=-1e12, le=1e12)]
Costs = tuple[tuple[Cost, ...], ...] | None  # None: every mistake costs 1
ClassIndex = Annotated[int, Field(ge=0, lt=MAX_CLASSES)]


class Group(Frozen):
    """One class. Its size is that of the simulated sample, or its number of rows."""

    name: Name
    mean: Point
    covariance: Matrix
    prior: float = 1.0
    size: Annotated[int, Field(ge=1)] = 100
    colour: ClassIndex | None = None  # its place in the palette, if that isn't its place among the classes


class Weights(Frozen):
    """Priors, in any scale, and the costs of deciding each class."""

    priors: tuple[float, ...]
    costs: Costs = None
    tilts: tuple[Cost, ...] | None = None  # see `Problem.reweighted`

    @property
    def cost_matrix(self) -> Floats:
        return 1 - np.eye(len(self.priors)) if self.costs is None else np.array(self.costs)
