"""Choosing λ and γ, Fisher's rank or the number of neighbours, by cross-validation.

One decomposition serves a whole line of the grid. For each λ, shrinking a correlation matrix by γ keeps
its eigenvectors and moves each eigenvalue e to (1 − γ)e + γ. Each further rank adds one term to a distance.
One search for neighbours serves every k.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discrim_core.base.arrays import Floats, Integers, row_blocks
from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.model.choice import Choice
from discrim_core.model.gaussian import standardise
from discrim_core.model.moments import take_rows
from discrim_core.model.problem import Problem
from discrim_core.model.rule import Rule
from discrim_core.risk.outcome import totals_of
from discrim_core.rivals.fitting import fit_rival
from discrim_core.rivals.neighbours import Neighbours
from discrim_core.samples.folds import Folds
from discrim_core.samples.selection import draw_rows, share_out
from discrim_core.samples.tally import Tally
from discrim_core.samples.training import Training

SHARES = tuple(step / 10 for step in range(11))
NEIGHBOURS = (1, 3, 5, 7, 9, 11, 15, 21, 31, 45, 65, 101)
MOST_SCORED = 4000  # rows of one fold; more would hardly move the best point
MOST_SEARCHED = 600  # the same for neighbours, where a row costs far more
_LEAST_EIGENVALUE = 1e-12
_BATCH = 2**17  # numbers in the temporaries of the values of λ that are taken together

Axes = Mapping[str, Sequence[Any]]


class _Decided(NamedTuple):
    """Some held rows, decided at s successive points of the grid."""

    first: int  # of those points
    rows: slice
    decisions: Integers  # (s, rows)
    fitted: NDArray[np.bool_]  # (s,)


class _Counted(NamedTuple):
    """One fold's results at each of the grid's k points."""

    counts: Floats  # (k, g, m)
    fitted: NDArray[np.bool_]  # (k,)


@dataclass(frozen=True, eq=False)
class Curve:
    """A rule's cross-validated results at each point of a grid of its options.

    The best point's own result is flattered by having been picked. `validate` gives an honest one.

    Attributes
    ----------
    axes : mapping
        Each option's values: "blend" and "shrink", "rank", or "k".
    costs, errors : ndarray with a dimension for each axis
        Weighted by the priors. NaN where the rule couldn't be fitted in some fold.
    best : dict
        The options with the least cost. Of equals, the most regularised, the lowest rank or the greatest k.
    folds : int
        How many folds were counted.
    """

    axes: Axes
    costs: Floats
    errors: Floats
    best: dict[str, Any]
    folds: int


def default_axes(rule: str, model: Problem) -> Axes:
    """The grid of a rule's options, which is empty if it has none to tune."""
    count, dimensions = model.means.shape
    if rule == "regularised":
        return {"blend": SHARES, "shrink": SHARES[1:] if model.population.singular else SHARES}
    if rule == "neighbours":
        assert model.sizes is not None
        return {"k": tuple(k for k in NEIGHBOURS if k <= max(model.sizes.sum() / 2, 1))}
    return {"rank": tuple(range(1, min(count - 1, dimensions) + 1))} if rule == "fisher" else {}


def tune(
    training: Training,
    axes: Axes,
    folds: Folds,
    choose_columns: Callable[[Training], tuple[int, ...]] | None = None,
    weighted: bool = False,
) -> Curve:
    """Cross-validate every point of a grid.

    Parameters
    ----------
    training : Training
    axes : mapping
        As from `default_axes`, each in rising order.
    folds : Folds
        Of the training rows.
    choose_columns : callable, optional
        Selects the variables, again in each fold.
    weighted : bool
        Fisher's option.

    Returns
    -------
    Curve
    """
    model = training.model
    shape = tuple(len(values) for values in axes.values())
    counted = []
    reason = "No variable is selected in any fold."
    for held in folds:
        inner = training.without(training.places[held])
        columns = choose_columns(inner) if choose_columns else tuple(range(model.means.shape[1]))
        if not columns:
            continue
        try:
            result = _count_fold(inner, columns, axes, weighted)
        except InputError as refusal:
            reason = str(refusal)
            continue
        if result.fitted.any():
            counted.append(result)
        else:
            reason = "A covariance matrix is singular there."
    possible = np.all([result.fitted for result in counted], axis=0)
    if not (counted and possible.any()):
        raise InputError(f"The rule can't be tuned, because it can't be fitted to part of the rows. {reason}")
    costs, errors = _costs_and_errors(model, np.sum([result.counts for result in counted], axis=0), possible)
    least = np.flatnonzero(np.isclose(costs, np.nanmin(costs), rtol=1e-12, atol=0))
    place = np.unravel_index(least[0] if "rank" in axes else least[-1], shape)
    best = {name: values[index] for (name, values), index in zip(axes.items(), place, strict=True)}
    return Curve(axes, costs.reshape(shape), errors.reshape(shape), best, len(counted))


def _costs_and_errors(model: Problem, counts: Floats, possible: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Both (k,), from each grid point's counts (k, g, m). NaN at a point that isn't `possible`."""
    priors = Tally(counts[possible.argmax()], model.priors, model.costs).outcome.priors
    shares = priors[:, None] * counts / np.maximum(counts.sum(axis=2, keepdims=True), 1)
    shares[~possible] = np.nan
    mistakes, costs, _ = totals_of(model.costs)
    return (shares * costs).sum(axis=(1, 2)), (shares * mistakes).sum(axis=(1, 2))


def _count_fold(inner: Training, columns: tuple[int, ...], axes: Axes, weighted: bool) -> _Counted:
    fit = inner.fit(columns)
    held, stand_for = _scored_rows(inner, MOST_SEARCHED if "k" in axes else MOST_SCORED)
    points = take_rows(inner.table.points, held)[:, columns]
    cells = inner.table.codes[held].astype(np.intp) * inner.model.costs.shape[1]
    blocks: Iterable[_Decided]
    if "k" in axes:
        neighbours = fit_rival("neighbours", fit, *inner.coded(columns))
        assert isinstance(neighbours, Neighbours)
        by_k = neighbours.decisions_by_k(neighbours.coordinates(points), np.array(axes["k"]))
        blocks = [_Decided(0, slice(None), by_k, np.ones(len(by_k), bool))]
    elif "rank" in axes:
        blocks = _decided(fit.rule("fisher", weighted=weighted), _rank_scores(fit, points, axes["rank"]))
    else:
        blocks = _decided(
            fit, _regularised_scores(fit, points, np.array(axes["blend"]), np.array(axes["shrink"]))
        )
    size = inner.model.costs.size
    counts = np.zeros((np.prod([len(values) for values in axes.values()]), size))
    fitted = np.ones(len(counts), bool)
    for first, rows, decisions, is_fitted in blocks:
        settings = len(decisions)
        places = inner.decisions[decisions] + cells[rows] + size * np.arange(settings)[:, None]
        found = np.bincount(places.ravel(), minlength=settings * size)
        counts[first : first + settings] += found.reshape(settings, size)
        fitted[first : first + settings] &= is_fitted
    return _Counted(counts.reshape(-1, *inner.model.costs.shape) * stand_for[:, None], fitted)


def _decided(weights: Problem | Rule, blocks: Iterator[tuple[int, slice, Floats]]) -> Iterator[_Decided]:
    """Blocks of scores, decided for the priors and costs of `weights`."""
    choice = Choice.of(weights.priors, weights.costs).tilted(weights.tilts)
    for first, rows, scores in blocks:
        classes, settings, _ = scores.shape
        decisions = choice.decide(scores.reshape(classes, -1)).reshape(settings, -1)
        yield _Decided(first, rows, decisions, ~np.isnan(scores[:, :, 0].sum(axis=0)))


def _scored_rows(inner: Training, most: int) -> tuple[Integers, Floats]:
    """The held rows to classify, and for each class how many rows each of them stands for."""
    assert inner.held is not None
    classes = len(inner.model.means)
    held = inner.held
    if len(inner.present) < classes:
        held = held[np.isin(inner.table.codes[held], inner.present)]
    if len(held) <= most:
        return held, np.ones(classes)
    codes = inner.table.codes[held]
    sizes = np.bincount(codes, minlength=classes)
    drawn = share_out(sizes, most)
    return held[draw_rows(codes, drawn, inner.seed)], sizes / np.maximum(drawn, 1)


def _rank_scores(fit: Problem, points: Floats, ranks: Sequence[int]) -> Iterator[tuple[int, slice, Floats]]:
    """Blocks of Fisher's scores: the first grid point, the rows, and scores (g, ranks, rows)."""
    population = fit.population
    directions = population.discriminants.directions
    centroids = population.centred_means @ directions
    last = np.minimum(ranks, directions.shape[1]) - 1
    for rows in row_blocks(len(points), centroids.size):
        gaps = ((points[rows] - population.centre) @ directions).T - centroids[:, :, None]
        yield 0, rows, -0.5 * (gaps**2).cumsum(axis=1)[:, last]


def _regularised_scores(
    fit: Problem, points: Floats, blends: Floats, shrinks: Floats
) -> Iterator[tuple[int, slice, Floats]]:
    """As `_rank_scores`, with γ varying fastest. A setting that can't be fitted scores NaN."""
    population = fit.population
    own = population.restrict(population.covariances)[:, None]
    pooled = population.restrict(population.pooled)
    points = points[:, population.used]
    means = population.means[:, population.used]
    classes, dimensions = means.shape
    step = max(1, _BATCH // (means.size * max(dimensions, len(points))))
    for start in range(0, len(blends), step):
        checkpoint()
        blend = blends[start : start + step, None, None]
        # At λ = 1 the classes have one covariance, and one decomposition serves them all.
        blended = (1 - blend) * (own[:1] if (blend == 1).all() else own) + blend * pooled  # (g, λ, p, p)
        deviations, correlations = standardise(blended)
        eigenvalues, vectors = np.linalg.eigh(correlations)
        flat = (deviations == 0).any(axis=2)
        deviations = np.where(deviations > 0, deviations, 1.0)
        shrunk = (1 - shrinks[:, None]) * eigenvalues[:, :, None] + shrinks[:, None]  # (g, λ, γ, p)
        shrunk[flat[:, :, None] | (shrunk.min(axis=3) < _LEAST_EIGENVALUE)] = np.nan
        log_scales = -0.5 * np.log(shrunk).sum(axis=3) - np.log(deviations).sum(axis=2)[:, :, None]
        rotations = (vectors / deviations[..., None]).swapaxes(2, 3).reshape(len(blended), -1, dimensions)
        weights = -0.5 / shrunk
        for rows in row_blocks(len(points), classes * len(blend) * max(dimensions, len(shrinks))):
            squares = rotations @ (points[rows].T - means[:, :, None])
            np.square(squares, out=squares)
            scores = weights @ squares.reshape(classes, len(blend), dimensions, -1)
            scores += log_scales[..., None]
            yield start * len(shrinks), rows, scores.reshape(classes, len(blend) * len(shrinks), -1)
