"""Stated classes in fewer or more variables."""

from typing import Any

import numpy as np

from discrim_core.app.state.edits.draft import Draft
from discrim_core.app.state.edits.rounding import to_digits
from discrim_core.app.state.scenario import Scenario, plain_axis_names
from discrim_core.base.arrays import Floats
from discrim_core.model.gaussian import check_covariance


def _resized(point: tuple[float, ...], dimensions: int) -> list[float]:
    return [*point, 0.0, 0.0][:dimensions]


def _rejoined(covariance: Floats, earlier: Floats) -> Floats:
    """`earlier`, stretched so that its first variables have `covariance`. That keeps it positive definite."""
    kept = len(covariance)
    if np.array_equal(earlier[:kept, :kept], covariance):
        return earlier
    check_covariance(earlier, "a class with its dropped variables")
    factor = np.linalg.cholesky(earlier)
    factor[:kept, :kept] = np.linalg.cholesky(covariance)
    joined = factor @ factor.T
    joined[:kept, :kept] = covariance
    return joined


def _cluster_in_full(scenario: Scenario, index: int, place: int, dimensions: int) -> dict[str, Any]:
    """A cluster with its dropped variables, and then new ones that are independent and alike in all."""
    cluster = scenario.classes[index].all_clusters[place]
    dropped = scenario.wider.classes if scenario.wider else ()
    mean = cluster.mean
    covariance = np.array(cluster.covariance)
    earlier = None
    if index < len(dropped):
        kept = dropped[index].all_clusters
        earlier = kept[place if place < len(kept) else 0]  # a newer cluster takes after the first
        mean += earlier.mean[len(mean) :]
    donor = dropped[0].all_clusters[0] if dropped and scenario.tie == "shared" else earlier
    if scenario.tie != "spherical" and donor and len(donor.mean) > len(covariance):
        covariance = _rejoined(covariance, np.array(donor.covariance))
    variance = np.trace(scenario.pooled_within) / scenario.dimensions
    variance = covariance[0, 0] if scenario.tie == "spherical" else to_digits(variance, 2)
    matrix = np.eye(dimensions) * variance
    matrix[: len(covariance), : len(covariance)] = covariance
    return {"mean": _resized(mean, dimensions), "covariance": matrix.tolist()}


def _in_full(scenario: Scenario, index: int, dimensions: int) -> dict[str, Any]:
    """A class in `dimensions` variables. In a new one, a moved point is at the class's mean."""
    group = scenario.classes[index]
    dropped = scenario.wider.classes if scenario.wider else ()
    first = _cluster_in_full(scenario, index, 0, dimensions)
    further = [
        _cluster_in_full(scenario, index, place, dimensions) | {"weight": cluster.weight}
        for place, cluster in enumerate(group.clusters, 1)
    ]
    earlier = {point.index: point.to for point in dropped[index].moved} if index < len(dropped) else {}
    moved = []
    for point in group.moved:
        to = point.to + earlier.get(point.index, ())[len(point.to) :]
        moved.append({"index": point.index, "to": [*to, *first["mean"][len(to) :]]})
    return first | {"name": group.name, "clusters": further, "moved": moved}


def _names_in_full(scenario: Scenario, dimensions: int) -> list[str]:
    if not scenario.variables:
        return []
    names = list(scenario.variables)
    for others in (scenario.wider.variables if scenario.wider else (), plain_axis_names(3)):
        names += others[len(names) :]
    return names[:dimensions]


def resize_stated(draft: Draft, dimensions: int) -> None:
    """Drop the last variables or add some. Those dropped are kept, and are the first to be added."""
    before = draft.before
    dropped = before.wider.classes if before.wider else ()
    most = max(dimensions, before.dimensions, *(len(group.mean) for group in dropped))
    classes = [_in_full(before, index, most) for index in range(len(draft.groups))]
    names = _names_in_full(before, most)
    for index, full in enumerate(classes):
        for cluster, whole in zip(draft.clusters(index), [full, *full["clusters"]], strict=True):
            cluster["mean"] = whole["mean"][:dimensions]
            cluster["covariance"] = [row[:dimensions] for row in whole["covariance"][:dimensions]]
        draft.group(index)["moved"] = [point | {"to": point["to"][:dimensions]} for point in full["moved"]]
    draft.data["variables"] = names[:dimensions]
    draft.data["wider"] = {"variables": names, "classes": classes} if most > dimensions else None
    draft.data["view"] |= {
        "window": None,
        "probe": _resized(before.view.probe, dimensions) if before.view.probe else None,
        "slice_at": None,
        "layers": before.view.layers_for(dimensions),
    }
