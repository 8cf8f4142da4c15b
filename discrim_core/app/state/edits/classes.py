"""Typed edits to the classes themselves."""

from collections.abc import Iterator
from itertools import count
from string import ascii_uppercase
from typing import Literal

import numpy as np

from discrim_core.app.state.edits.draft import Draft, edit
from discrim_core.app.state.edits.rounding import to_digits, to_steps
from discrim_core.app.state.edits.typed import Number
from discrim_core.app.state.edits.weights import Whose, priors_of, set_costs, set_priors, weights_of
from discrim_core.app.state.presets import presets
from discrim_core.app.state.scenario import Scenario
from discrim_core.base.errors import InputError
from discrim_core.model.gaussian import standardise

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_IN_SIGHT = 2.6  # standard deviations; a fitted window has 3, so a small change leaves it be


def _has_an_authors_window(draft: Draft) -> bool:
    """Rather than one that an earlier edit has merely held still."""
    before = draft.before
    example = presets().get(before.preset or "")
    is_the_examples = example is not None and before.view.window == example.scenario.view.window
    return before.view.window is not None and (is_the_examples or draft.place is not None)


def keep_in_sight(draft: Draft, index: int, cluster: int, sliding: bool) -> None:
    """Fit the window again if a typed value takes a class out of it. A slider's axes must hold still.

    An author's window may crop the classes on purpose, so it gives way only if this one would be lost.
    """
    view = draft.data["view"]
    if sliding or view["window"] is None:
        return
    low, high = np.array(view["window"]).T
    clusters = [draft.cluster(index, cluster), *draft.every_cluster()]
    means = np.array([one["mean"] for one in clusters])
    deviations = np.sqrt(np.abs([np.diag(one["covariance"]) for one in clusters]))
    room = np.minimum(means - low, high - means)
    outside = room[0] < deviations[0] if _has_an_authors_window(draft) else room < _IN_SIGHT * deviations
    extents = np.ptp(np.vstack([means - 3 * deviations, means + 3 * deviations]), axis=0)
    if outside.any() or (extents < 0.4 * (high - low)).all():
        view["window"] = None


@edit
def mean(draft: Draft, index: int, axis: int, value: Number, cluster: int = 0, sliding: bool = False) -> None:
    draft.check_axes(axis)
    point = list(draft.cluster(index, cluster)["mean"])
    point[axis] = value
    draft.set_mean(index, point, cluster)
    keep_in_sight(draft, index, cluster, sliding)


@edit
def deviation(
    draft: Draft, index: int, axis: int, value: Number, cluster: int = 0, sliding: bool = False
) -> None:
    draft.check_axes(axis)
    if value <= 0:
        raise InputError("A standard deviation must be above 0, or the covariance isn't positive definite.")
    deviations, correlations = standardise(draft.covariance(index, cluster))
    if draft.data["tie"] == "spherical":
        deviations[:] = value
    else:
        deviations[axis] = value
    np.fill_diagonal(correlations, 1)
    draft.set_covariance(index, correlations * np.outer(deviations, deviations), cluster)
    keep_in_sight(draft, index, cluster, sliding)


@edit
def correlation(
    draft: Draft, index: int, row: int, column: int, value: Number, cluster: int = 0, sliding: bool = False
) -> None:
    draft.check_axes(row, column)
    if abs(value) >= 1:
        raise InputError("A correlation must be between −1 and 1, or the covariance isn't positive definite.")
    matrix = draft.covariance(index, cluster)
    product = value * np.sqrt(matrix[row, row] * matrix[column, column])
    covariance(draft, index, row, column, product, cluster, sliding)


@edit
def covariance(
    draft: Draft, index: int, row: int, column: int, value: Number, cluster: int = 0, sliding: bool = False
) -> None:
    draft.check_axes(row, column)
    matrix = draft.covariance(index, cluster)
    if draft.data["tie"] == "spherical":
        matrix = value * np.eye(len(matrix))
    else:
        matrix[row, column] = matrix[column, row] = value
    draft.set_covariance(index, matrix, cluster)
    keep_in_sight(draft, index, cluster, sliding)


@edit
def tie(draft: Draft, value: Literal["own", "shared", "spherical"]) -> None:
    draft.data["tie"] = value
    pooled = draft.before.pooled_within
    if value == "shared":
        draft.set_covariance(0, pooled)
    elif value == "spherical":
        draft.set_covariance(0, np.eye(len(pooled)) * np.trace(pooled) / len(pooled))
    if value != "own":
        keep_in_sight(draft, 0, 0, sliding=False)


@edit
def rename(draft: Draft, index: int, value: str) -> None:
    name = value.strip()
    if not name:
        raise InputError("A class needs a name.")
    group = draft.group(index)
    if draft.data["view"]["picked"] == group["name"]:
        draft.data["view"]["picked"] = name
    group["name"] = name


def _sets_of_weights(draft: Draft) -> list[Whose]:
    return ["truth", "rule"] if draft.data["built_for"] else ["truth"]


def _class_names() -> Iterator[str]:
    """A to Z, then A2 to Z2, and so on."""
    yield from ascii_uppercase
    for number in count(2):
        yield from (f"{letter}{number}" for letter in ascii_uppercase)


def _free_spot(scenario: Scenario) -> list[float]:
    """Of some places spread over the window, the one farthest from every class and cluster."""
    steps = np.arange(1, 200)
    turns = steps * _GOLDEN_ANGLE
    radii = 0.33 * np.sqrt(steps / len(steps))
    spiral = radii[:, None] * np.column_stack([np.cos(turns), np.sin(turns), np.cos(7 * turns)])
    spans = np.ptp(scenario.framing.window, axis=1)
    spots = scenario.framing.window.mean(axis=1) + spiral[:, : scenario.dimensions] * spans
    distances = np.linalg.norm((spots[:, None] - scenario.problem.clusters.means) / spans, axis=2)
    spot = spots[distances.min(axis=1).argmax()]
    return to_steps(spot, spans / 100)


@edit
def add_class(draft: Draft) -> None:
    """The new class has the average prior, and its mistakes cost 1."""
    draft.check_stated()
    before = draft.before
    total = len(draft.groups)
    grown = []
    for whose in _sets_of_weights(draft):
        costs = 1 - np.eye(total + 1)
        costs[:total, :total] = weights_of(draft, whose).cost_matrix
        grown.append((whose, np.append(priors_of(draft, whose) * total, 1), costs))
    last = draft.groups[-1]
    shape = last["covariance"]
    if before.tie == "own":
        variances = np.diag(before.pooled_within)
        shape = np.diag([to_digits(variance, 3) for variance in variances]).tolist()
    name = next(name for name in _class_names() if name not in before.names)
    draft.groups.append({"name": name, "covariance": shape, "size": min(last["size"], 100), "clusters": []})
    draft.set_mean(total, _free_spot(before))
    keep_in_sight(draft, total, 0, sliding=False)
    for whose, priors, costs in grown:
        set_priors(draft, whose, priors)
        set_costs(draft, whose, costs)


def _after_removing(removed: int, index: int | None) -> int | None:
    """A class's new index, or None for the one that has gone."""
    if index is None or index == removed:
        return None
    return index - 1 if index > removed else index


@edit
def remove_class(draft: Draft, index: int) -> None:
    draft.check_stated()
    draft.check_classes(index)
    if len(draft.groups) == 2:
        raise InputError("A decision needs at least two classes.")
    earlier = {whose: weights_of(draft, whose) for whose in _sets_of_weights(draft)}
    del draft.groups[index]
    if wider := draft.data["wider"]:
        del wider["classes"][index : index + 1]
    for whose, weights in earlier.items():
        priors = np.delete(weights.priors, index)
        set_priors(draft, whose, priors if priors.any() else np.ones(len(priors)))
        set_costs(draft, whose, np.delete(np.delete(weights.cost_matrix, index, 0), index, 1))
    classroom = draft.data["classroom"]
    view = draft.data["view"]
    pair = [_after_removing(index, member) for member in classroom["pair"]]
    classroom["pair"] = [0, 1] if None in pair else pair
    classroom["positive"] = _after_removing(index, classroom["positive"])
    view["solid"] = _after_removing(index, view["solid"])
