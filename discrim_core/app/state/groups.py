"""The parts of a scenario that describe its classes, priors and costs."""

from collections.abc import Sized
from itertools import count
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from discrim_core.app.state.frozen import Coordinate, Frozen, Name
from discrim_core.base.arrays import Floats
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_CLASSES, MAX_CLUSTERS, MAX_SIMULATED_POINTS

MAX_MOVED = 20  # points of one class

Point = Annotated[tuple[Coordinate, ...], Field(min_length=1, max_length=3)]
Matrix = Annotated[tuple[Annotated[tuple[float, ...], Field(max_length=3)], ...], Field(max_length=3)]
Share = Annotated[float, Field(ge=0, le=1)]
Cost = Annotated[float, Field(ge=-1e12, le=1e12)]
Costs = tuple[tuple[Cost, ...], ...] | None  # None: every mistake costs 1
ClassIndex = Annotated[int, Field(ge=0, lt=MAX_CLASSES)]


class Cluster(Frozen):
    weight: Annotated[float, Field(gt=0, le=1)]  # its share of the class
    mean: Point
    covariance: Matrix


class Moved(Frozen):
    """A point of a simulated sample that was put somewhere else."""

    index: Annotated[int, Field(ge=0, lt=MAX_SIMULATED_POINTS)]  # among its class's points
    to: Point


class Group(Frozen):
    """One class. Its size is that of the simulated sample, or its number of rows.

    With further `clusters`, the mean and covariance are those of its first, which has the weight left over.
    """

    name: Name
    mean: Point
    covariance: Matrix
    prior: float = 1.0
    size: Annotated[int, Field(ge=1)] = 100
    colour: ClassIndex | None = None  # its place in the palette, if that isn't its place among the classes
    df: Annotated[float, Field(gt=2)] | None = None  # ν of a Student t; None is Gaussian
    clusters: Annotated[tuple[Cluster, ...], Field(max_length=MAX_CLUSTERS)] = ()
    moved: Annotated[tuple[Moved, ...], Field(max_length=MAX_MOVED)] = ()

    @property
    def gaussian(self) -> bool:
        return self.df is None and not self.clusters

    @property
    def departures(self) -> tuple[object, ...]:
        """All that its overall mean and covariance don't tell, to compare with another's."""
        return self.df, self.clusters, self.moved

    @property
    def all_clusters(self) -> tuple[Cluster, ...]:
        rest = 1 - sum(cluster.weight for cluster in self.clusters)
        first = Cluster.model_construct(weight=rest, mean=self.mean, covariance=self.covariance)
        return (first, *self.clusters)

    @property
    def moved_in_sample(self) -> dict[int, Moved]:
        """By the place that each takes. Where the sample has shrunk past one, it takes the last one free."""
        placed = {point.index: point for point in self.moved if point.index < self.size}
        free = (index for index in reversed(range(self.size)) if index not in placed)
        beyond = (point for point in self.moved if point.index >= self.size)
        return placed | {index: point for point, index in zip(beyond, free, strict=False)}

    @property
    def per_variable(self) -> list[tuple[object, ...]]:
        """Everything in it that has one entry for each variable."""
        parts: list[tuple[object, ...]] = [point.to for point in self.moved]
        parts += [self.mean, self.covariance, *self.covariance]
        for cluster in self.clusters:
            parts += [cluster.mean, cluster.covariance, *cluster.covariance]
        return parts

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.clusters and self.all_clusters[0].weight <= 0:
            raise InputError(
                f"The further clusters of class “{self.name}” leave no weight for its first. "
                "Their weights must add up to less than 1."
            )
        if self.moved and len({point.index for point in self.moved}) < len(self.moved):
            raise InputError(f"A point of class “{self.name}” is moved to two places.")
        return self


class Wider(Frozen):
    """The picture as it was with more variables, so that they can be brought back."""

    variables: Annotated[tuple[Name, ...], Field(max_length=3)] = ()
    classes: Annotated[tuple[Group, ...], Field(max_length=MAX_CLASSES)] = ()  # only if they are stated

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        parts: list[Sized | None] = [self.variables or None]
        for group in self.classes:
            parts += group.per_variable
        if self.classes and not have_length(len(self.classes[0].mean), parts):
            raise InputError("The scenario's parts disagree about the number of variables.")
        return self


class Weights(Frozen):
    """Priors, in any scale, and the costs of deciding each class."""

    priors: tuple[float, ...]
    costs: Costs = None
    tilts: tuple[Cost, ...] | None = None  # see `Problem.reweighted`

    @property
    def cost_matrix(self) -> Floats:
        return 1 - np.eye(len(self.priors)) if self.costs is None else np.array(self.costs)


def settle_colours(groups: list[dict[str, Any]]) -> None:
    """Among groups' fields, a class keeps its colour, and a new one takes the first free one."""
    taken = [group.get("colour") for group in groups]
    free = (colour for colour in count() if colour not in taken)
    for index, group in enumerate(groups):
        colour = next(free) if taken[index] is None else taken[index]
        group["colour"] = None if colour == index else colour


def stored_costs(costs: Floats) -> list[list[float]] | None:
    """A cost matrix as a scenario holds it."""
    return None if np.array_equal(costs, 1 - np.eye(len(costs))) else costs.tolist()


def have_length(length: int, parts: list[Sized | None]) -> bool:
    """Whether all do, apart from those that are absent."""
    return all(part is None or len(part) == length for part in parts)
