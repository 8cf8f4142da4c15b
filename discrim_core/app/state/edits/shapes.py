"""Edits that give a stated class heavy tails or further clusters."""

from typing import Any

import numpy as np

from discrim_core.app.state.edits.classes import keep_in_sight
from discrim_core.app.state.edits.draft import Draft, StaleControl, edit
from discrim_core.app.state.edits.rounding import to_digits, to_steps
from discrim_core.app.state.edits.typed import Number
from discrim_core.app.state.scenario import Scenario
from discrim_core.base.arrays import Floats
from discrim_core.base.errors import InputError

_USUAL_DF = 4
_CLUSTER_DISTANCE = 3.5  # standard deviations
_OUTLIERS_WEIGHT = 0.05
_OUTLIERS_DISTANCE = 6
_OUTLIERS_SPREAD = 0.5  # as a share of their class's
_LEAST_WEIGHT = 1e-6


@edit
def tails(draft: Draft, index: int, value: Number | None, sliding: bool = False) -> None:
    """Set a class's ν. None makes it Gaussian."""
    draft.check_stated()
    if value is not None and value <= 2:
        raise InputError("ν must be above 2. With fewer degrees of freedom, a class has no covariance.")
    draft.alter_classes()
    draft.group(index)["df"] = value


@edit
def heavy_tails(draft: Draft, index: int, value: bool) -> None:
    """Turn them on, as heavy as another class's, or off."""
    df = next((group.df for group in draft.before.classes if group.df), _USUAL_DF)
    tails(draft, index, df if value else None)


@edit
def same_tails(draft: Draft, index: int) -> None:
    """Give every class the tails of this one."""
    df = draft.group(index).get("df")
    for other in range(len(draft.groups)):
        tails(draft, other, df)


def _weights(group: dict[str, Any]) -> Floats:
    further = [cluster["weight"] for cluster in group["clusters"]]
    return np.array([1 - sum(further), *further])


def _set_weights(group: dict[str, Any], weights: Floats) -> None:
    """They are rescaled to sum to 1."""
    for cluster, weight in zip(group["clusters"], weights[1:] / weights.sum(), strict=True):
        cluster["weight"] = to_digits(weight, 12)


def _add(draft: Draft, index: int, weight: float, mean: list[float], covariance: Floats) -> None:
    group = draft.group(index)
    weights = np.append(_weights(group) * (1 - weight), weight)
    draft.alter_classes()
    group["clusters"].append({"mean": mean, "covariance": covariance.tolist()})
    _set_weights(group, weights)
    keep_in_sight(draft, index, len(weights) - 1, sliding=False)


def _far_spot(scenario: Scenario, index: int, distance: float) -> list[float]:
    """Of some places that many standard deviations from the class, the one farthest from everything else."""
    if index >= len(scenario.classes):  # it was added by the same request
        raise StaleControl
    group = scenario.classes[index]
    deviations = np.sqrt(np.diag(group.covariance))
    steps = np.array(list(np.ndindex(*[3] * scenario.dimensions))) - 1
    steps = steps[steps.any(axis=1)]
    spots = group.mean + distance * deviations * steps / np.linalg.norm(steps, axis=1)[:, None]
    distances = np.linalg.norm((spots[:, None] - scenario.problem.clusters.means) / deviations, axis=2)
    spot = spots[distances.min(axis=1).round(6).argmax()]
    return to_steps(spot, deviations / 10)


@edit
def add_cluster(draft: Draft, index: int) -> None:
    """It has the shape of the class's first, and the average weight."""
    draft.check_stated()
    weight = 1 / (len(draft.clusters(index)) + 1)
    _add(draft, index, weight, _far_spot(draft.before, index, _CLUSTER_DISTANCE), draft.covariance(index))


@edit
def add_outliers(draft: Draft, index: int) -> None:
    """A small, far cluster."""
    draft.check_stated()
    spread = _OUTLIERS_SPREAD if draft.data["tie"] == "own" else 1
    covariance = draft.covariance(index) * spread**2
    _add(draft, index, _OUTLIERS_WEIGHT, _far_spot(draft.before, index, _OUTLIERS_DISTANCE), covariance)


def _remove(group: dict[str, Any], cluster: int) -> None:
    weights = np.delete(_weights(group), cluster)
    removed = group["clusters"].pop(max(cluster - 1, 0))
    if cluster == 0:  # the second takes its place
        group |= {"mean": removed["mean"], "covariance": removed["covariance"]}
    _set_weights(group, weights)


def _check_one_of_several(draft: Draft, index: int, cluster: int) -> None:
    draft.cluster(index, cluster)
    if len(draft.clusters(index)) == 1:
        raise StaleControl


@edit
def remove_cluster(draft: Draft, index: int, cluster: int) -> None:
    """The others share its weight."""
    _check_one_of_several(draft, index, cluster)
    draft.alter_classes()
    _remove(draft.group(index), cluster)
    wider = draft.data["wider"]["classes"] if draft.data["wider"] else []
    if index < len(wider) and max(cluster, 1) <= len(wider[index]["clusters"]):
        _remove(wider[index], cluster)


@edit
def cluster_weight(draft: Draft, index: int, cluster: int, value: Number, sliding: bool = False) -> None:
    """The others keep their proportions."""
    _check_one_of_several(draft, index, cluster)
    if not _LEAST_WEIGHT <= value <= 1 - _LEAST_WEIGHT:
        raise InputError("A cluster's weight is its share of the class, from 0.000001 to 0.999999.")
    draft.alter_classes()
    group = draft.group(index)
    weights = _weights(group)
    weights *= (1 - value) / np.delete(weights, cluster).sum()
    weights[cluster] = value
    _set_weights(group, weights)
