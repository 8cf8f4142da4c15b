"""Each row's scores under the fit to all the other rows, by rank-one downdates of a single fit.

Without a row x of a class of n, that class's mean μ moves so that x − μ is stretched by n / (n − 1), and its
scatter loses that stretch times (x − μ)(x − μ)′. `left` is the share of a determinant that then remains.

References
----------
Lachenbruch and Mickey (1968), "Estimation of error rates in discriminant analysis", *Technometrics* 10.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discrim_core.base.arrays import Floats, Integers, centred_columns, row_blocks
from discrim_core.base.pausing import checkpoint
from discrim_core.model.gaussian import regular_factors, standardise
from discrim_core.model.moments import take_rows
from discrim_core.model.population import Population
from discrim_core.model.registry import DEFAULT_BLEND, checked_options
from discrim_core.model.rule import Rule

_LEAST_LEFT = 1e-7  # the share of a determinant below which a downdate has too few digits left


class Downdated(NamedTuple):
    """A block of n rows, each scored without itself."""

    rows: slice | Integers
    scores: Floats  # (g, n)
    sound: NDArray[np.bool_]  # (n,); the other rows' scores mean nothing


def _in_full_form(fit: Population, rule: Rule) -> Rule:
    """QDA in its full form, even where equal covariances let it become linear."""
    if rule.whiteners is not None:
        return rule
    projection = fit.whitening(fit.restrict(fit.covariances[0]))
    whiteners = np.tile(np.eye(projection.shape[1]), (len(fit.means), 1, 1))
    return replace(rule, projection=projection, means=fit.centred_means @ projection, whiteners=whiteners)


def quadratic_downdates(fit: Population, rule: Rule, points: Floats, codes: Integers) -> Iterator[Downdated]:
    """For QDA, where only the row's own class changes. `fit` is to these points (n, p) and codes (n,)."""
    assert fit.sizes is not None
    rule = _in_full_form(fit, rule)
    sizes = fit.sizes
    dimensions = len(fit.used)
    leverages = sizes / (sizes - 1) ** 2
    stretches = sizes**2 * (sizes - 2) / (sizes - 1) ** 3
    offsets = rule.log_scales - 0.5 * dimensions * np.log((sizes - 1) / (sizes - 2))
    has_a_spare_row = sizes > dimensions + 1
    for block, scores in rule.score_blocks(points):
        own = codes[block].astype(np.intp)
        own_cells = _own_cells(own)
        distances = 2 * (rule.log_scales[own] - scores.take(own_cells))
        left = 1 - leverages[own] * distances
        scores.put(own_cells, offsets[own] - 0.5 * (np.log(left) + stretches[own] * distances / left))
        yield Downdated(block, scores, (left > _LEAST_LEFT) & has_a_spare_row[own])


def linear_downdates(fit: Population, rule: Rule, points: Floats, codes: Integers) -> Iterator[Downdated]:
    """For LDA and Fisher's rule, with the arguments of `quadratic_downdates`.

    The row's class mean moves, and the pooled covariance loses one direction's worth of scatter.
    """
    assert fit.sizes is not None
    sizes = fit.sizes
    count = len(sizes)
    whitening = fit.pooled_whitening
    freedom = sizes.sum() - count
    means = fit.centred_means @ whitening
    gaps = ((means[:, None] - means) ** 2).sum(axis=2)
    rank = reduced_rank(fit, rule.rank)
    width = max(points.shape[1], count, min(means.shape) ** 2 if rank else 0)
    for block in row_blocks(len(points), width):
        own = codes[block].astype(np.intp)
        residuals = whitening.T @ centred_columns(points[block], fit.centre)
        residuals -= means.T.take(own, axis=1)
        distances = np.einsum("dn,dn->n", residuals, residuals)
        stretch = (sizes / (sizes - 1))[own]
        left = 1 - stretch * distances / freedom
        sound = (left > _LEAST_LEFT) & (freedom > len(fit.used))
        if rule.name == "fisher":
            # Without the row all the means may coincide, which only a shift as long as their gaps can do.
            shifts = (stretch - 1) ** 2 * distances
            for row in np.flatnonzero(np.abs(shifts - gaps.max()) <= 1e-9 * gaps.max()):
                moved = means.copy()
                moved[own[row]] -= (stretch[row] - 1) * residuals[:, row]
                sound[row] &= (np.ptp(moved, axis=0) ** 2).sum() > 1e-12 * gaps.max()
        if rank:
            squares = np.zeros((count, len(own)))
            squares[:, sound] = _leading_distances(means, sizes, residuals.T[sound], own[sound], rank).T
        else:
            own_cells = _own_cells(own)
            pulls = means @ residuals
            # Row i of `along` is (x − μᵢ)′(x − μ_own), and of `squares` is |x − μᵢ|².
            along = distances + pulls.take(own_cells) - pulls
            squares = 2 * along - distances + gaps.take(own, axis=1)
            along.put(own_cells, stretch * distances)
            squares.put(own_cells, stretch**2 * distances)
            squares += stretch / (freedom * left) * along**2  # the Sherman–Morrison formula
        yield Downdated(block, -0.5 * (freedom - 1) / freedom * squares, sound)


def reduced_rank(fit: Population, rank: int | None) -> int | None:
    """`rank` if it leaves out some discriminant. Each row then has an eigenproblem of its own."""
    return rank if rank and rank < min(len(fit.means) - 1, len(fit.used)) else None


def spherical_downdates(fit: Population, rule: Rule, points: Floats, codes: Integers) -> Iterator[Downdated]:
    """For the nearest mean, with the arguments of `quadratic_downdates`."""
    assert fit.sizes is not None
    freedom = (fit.sizes - 1).sum()
    scatter = fit.pooled.diagonal()[fit.used].sum() * freedom
    variance = scatter / (freedom * len(fit.used))
    stretches = fit.sizes / (fit.sizes - 1)
    for block, scores in rule.score_blocks(points):
        own = codes[block].astype(np.intp)
        residuals = _own_residuals(fit, points[block], own)
        squares = np.einsum("dn,dn->n", residuals, residuals)
        stretch = stretches[own]
        _add_to_own(scores, own, -0.5 * (stretch**2 - 1) * squares / variance)
        scores *= scatter / (scatter - stretch * squares) * (freedom - 1) / freedom  # for the new variance
        yield Downdated(block, scores, _keeps_columns(fit, residuals, stretch))


def naive_downdates(fit: Population, rule: Rule, points: Floats, codes: Integers) -> Iterator[Downdated]:
    """For naive Bayes, with the arguments of `quadratic_downdates`. Each variable is downdated alone."""
    assert fit.sizes is not None
    variances = fit.covariances.diagonal(axis1=1, axis2=2)[:, fit.used]
    for block, scores in rule.score_blocks(points):
        own = codes[block].astype(np.intp)
        sizes = fit.sizes[own]
        stretch = sizes / (sizes - 1)
        residuals = _own_residuals(fit, points[block], own)
        squares = residuals**2 / variances.T.take(own, axis=1)
        left = 1 - stretch / (sizes - 1) * squares
        ratios = left * ((sizes - 1) / (sizes - 2))  # of the new variances to the old
        _add_to_own(
            scores, own, -0.5 * (np.log(ratios) + stretch**2 * squares / ratios - squares).sum(axis=0)
        )
        has_spread = (left > _LEAST_LEFT).all(axis=0) & (sizes > 2)
        yield Downdated(block, scores, has_spread & _keeps_columns(fit, residuals, stretch))


def blended_downdates(fit: Population, rule: Rule, points: Floats, codes: Integers) -> Iterator[Downdated]:
    """For the regularised rule with γ = 0, with the arguments of `quadratic_downdates`.

    Every class's covariance loses the same direction: through the pooled one, and the row's class
    through its own too.
    """
    assert fit.sizes is not None
    sizes = fit.sizes
    blend = checked_options(rule.name, dict(rule.options)).get("blend", DEFAULT_BLEND)
    freedom = (sizes - 1).sum()
    covariances = fit.restrict(fit.covariances)
    shared = blend * fit.restrict(fit.pooled) * freedom / (freedom - 1)
    means = fit.means[:, fit.used]
    count, dimensions = means.shape
    others = _whiteners((1 - blend) * covariances + shared)
    # The weight of a class's scatter in its own covariance, which is none once a single row is left.
    own_weights = (1 - blend) * np.where(sizes > 2, 1 / (sizes - 2), 0)
    owns = _whiteners((own_weights * (sizes - 1))[:, None, None] * covariances + shared)
    for index, size in enumerate(sizes):
        whiteners = others.copy()
        whiteners[index] = owns[index]
        log_scales = np.log(whiteners.diagonal(axis1=1, axis2=2)).sum(axis=1)[:, None]
        gaps = whiteners @ (means[index] - means)[:, :, None]
        gap_squares = (gaps**2).sum(axis=1)
        towards = (gaps * whiteners).sum(axis=1)
        stretch = size / (size - 1)
        losses = stretch * (blend / (freedom - 1) + own_weights * (np.arange(count) == index))[:, None]
        members = np.flatnonzero(codes == index)
        for block in row_blocks(len(members), means.size):
            rows = members[block]
            residuals = centred_columns(take_rows(points, rows), fit.means[index])[fit.used]
            whitened = (whiteners.reshape(-1, dimensions) @ residuals).reshape(count, dimensions, -1)
            distances = np.einsum("idn,idn->in", whitened, whitened)
            # As in `linear_downdates`, but each class has its own metric.
            pulls = towards @ residuals
            along = distances + pulls
            squares = along + pulls + gap_squares
            along[index] *= stretch
            squares[index] *= stretch**2
            left = 1 - losses * distances
            squares += losses * along**2 / left + np.log(left)
            yield Downdated(rows, log_scales - 0.5 * squares, (left.min(axis=0) > _LEAST_LEFT) & (size > 1))


def _own_residuals(fit: Population, points: Floats, own: Integers) -> Floats:
    """Points (n, p) less the means of their `own` classes, on the columns in use: (q, n)."""
    return points.T[fit.used] - fit.means.T[fit.used].take(own, axis=1)


def _keeps_columns(fit: Population, residuals: Floats, stretch: Floats) -> NDArray[np.bool_]:
    """Whether the pooled covariance stays regular without each row, so that the same columns are used."""
    assert fit.sizes is not None
    whitened = fit.pooled_whitening[fit.used].T @ residuals
    return 1 - stretch * np.einsum("dn,dn->n", whitened, whitened) / (fit.sizes - 1).sum() > _LEAST_LEFT


def _whiteners(covariances: Floats) -> Floats:
    """The inverse Cholesky factor of each of (g, p, p), or NaN for one that is singular."""
    whiteners = np.full(covariances.shape, np.nan)
    for index, covariance in enumerate(covariances):
        checkpoint()
        deviations, correlations = standardise(covariance)
        if (factor := regular_factors(correlations)) is not None:
            whiteners[index] = np.linalg.inv(factor) / deviations
    return whiteners


def _own_cells(own: Integers) -> Integers:
    """The flat index of each row's own class in a (g, n) array, which is quicker than a pair of indices."""
    return own * len(own) + np.arange(len(own))


def _add_to_own(scores: Floats, own: Integers, changes: Floats) -> None:
    cells = _own_cells(own)
    scores.put(cells, scores.take(cells) + changes)


def _leading_distances(means: Floats, sizes: Floats, residuals: Floats, own: Integers, rank: int) -> Floats:
    """Squared distances (n, g) to the means, in the first `rank` discriminants of the fit without each row.

    The centred `means` (g, p) and the rows' `residuals` (n, p) from their own are whitened. Like the other
    distances of `linear_downdates`, these still take the whole fit's degrees of freedom.
    """
    count, dimensions = means.shape
    if dimensions > count:  # all that matters is in the span of the means, and one more direction a row
        basis = np.linalg.qr(means.T).Q
        inside = residuals @ basis
        residuals = np.column_stack([inside, np.linalg.norm(residuals - inside @ basis.T, axis=1)])
        means = np.pad(means @ basis, [(0, 0), (0, 1)])
    total = sizes.sum()
    stretch = (sizes / (sizes - 1))[own, None, None]
    places = residuals + means[own] - sizes @ means / total
    means = means - sizes @ means / total
    # The scatter between the classes is the total scatter less that within them, and each loses one term.
    lost_within = stretch * residuals[:, :, None] * residuals[:, None]
    between = (
        (sizes * means.T) @ means + lost_within - total / (total - 1) * places[:, :, None] * places[:, None]
    )
    shares = lost_within / (total - count)
    root = np.sqrt(1 - np.trace(shares, axis1=1, axis2=2))[:, None, None]
    whiteners = np.eye(means.shape[1]) + shares / (root * (1 + root))
    checkpoint()
    directions = whiteners @ np.linalg.eigh(whiteners @ between @ whiteners).eigenvectors[:, :, -rank:]
    checkpoint()
    offsets = places[:, None] @ directions - means @ directions
    offsets[np.arange(len(own)), own] *= stretch[:, 0]
    return np.einsum("ngr,ngr->ng", offsets, offsets)
