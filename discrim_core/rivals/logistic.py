"""Multinomial logistic regression by maximum likelihood.

If a hyperplane separates some of the classes, the likelihood has no maximum. So scikit-learn fits with a
faint ridge, which always has one, and Newton's steps on the plain likelihood then take the ridge away.
They settle at once if there is a maximum. If they don't, the ridge's fit is kept: its boundary runs along
the widest gap between the separated classes, and between the others it is all but unpenalised.
"""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from discrim_core.base.arrays import Floats, Integers, identity, read_only, row_blocks
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_LOGISTIC_COEFFICIENTS, MAX_LOGISTIC_WORK
from discrim_core.base.pausing import checkpoint
from discrim_core.model.classifier import weigh
from discrim_core.model.gaussian import independent_columns
from discrim_core.model.linear import LinearRule
from discrim_core.rivals.scaling import standardising

FAINT_RIDGE = 1e6  # scikit-learn's C, the inverse of the penalty
_MOST_ITERATIONS = 100
_WORK_A_TURN = 1e8  # rows × coefficients², between checkpoints
_MOST_STEPS = 8
_SETTLED = 1e-4  # a step that moves no row's log odds by more; the next would be about its square
_SINGULAR = 1e-13  # the least eigenvalue of the information, over the greatest


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Logistic(LinearRule):
    """A fitted logistic regression.

    Attributes
    ----------
    separated : bool
        Whether some classes don't overlap in the rows, so that the posteriors are far too sure.
    coefficients : ndarray of shape (g, q + 1)
        Each class's slopes on the `standard_columns`, and then its intercept at the sample's priors.
    """

    separated: bool
    coefficients: Floats


def fit_logistic(points: Floats, codes: Integers, sizes: Integers, **fields: Any) -> Logistic:
    """Fit to rows (n, p) whose classes `codes` (n,) have the `sizes` (g,). `fields` are a `Classifier`'s."""
    _check_size(len(points), points.shape[1], len(sizes))
    centre, scaling, standard = standard_columns(points)
    ridged = _with_a_faint_ridge(standard, codes, len(sizes))
    plain = _without_the_ridge(np.column_stack([standard, np.ones(len(codes))]), codes, ridged)
    coefficients = ridged if plain is None else plain
    # Less the sample's log priors, the log odds are log densities, to which any priors can be added.
    levels = coefficients[:, -1] - np.log(sizes / sizes.sum())
    fields |= {"separated": plain is None, "coefficients": read_only(coefficients)}
    return Logistic.scoring(centre, scaling, coefficients[:, :-1], levels, **fields)


def standard_columns(points: Floats) -> tuple[Floats, Floats, Floats]:
    """The centre (p,), scaling (p, q) and standardised rows (n, q) of the columns that add something."""
    centre, scaling = standardising(points)
    standard = (points - centre) @ scaling
    independent = independent_columns(standard.T @ standard)
    if len(independent) == len(points) - 1:  # in a wide table, every column has a say
        return centre, scaling, standard
    return centre, scaling[:, independent], standard[:, independent]


def _check_size(rows: int, variables: int, classes: int) -> None:
    coefficients = (classes - 1) * (variables + 1)
    if coefficients > MAX_LOGISTIC_COEFFICIENTS:
        raise InputError(
            f"Logistic regression would have {coefficients:,} coefficients, and the limit is "
            f"{MAX_LOGISTIC_COEFFICIENTS:,}. Choose fewer variables or classes."
        )
    if rows > (most := MAX_LOGISTIC_WORK // coefficients**2):
        raise InputError(
            f"Logistic regression with {coefficients:,} coefficients takes at most {most:,} rows, and there "
            f"are {rows:,}. Choose fewer variables, classes or rows."
        )


def _with_a_faint_ridge(standard: Floats, codes: Integers, classes: int) -> Floats:
    """Each class's slopes and then its intercept, (g, q + 1)."""
    from sklearn import config_context
    from sklearn.linear_model import LogisticRegression

    work = standard.size * standard.shape[1] * classes**2
    turn = int(np.clip(_WORK_A_TURN / work, 2, _MOST_ITERATIONS))
    # Under separation the gradient is as faint as the ridge, so the tolerance must be fainter still.
    tolerance = 0.01 / (FAINT_RIDGE * len(codes))
    model = LogisticRegression(
        C=FAINT_RIDGE, solver="newton-cholesky", tol=max(tolerance, 1e-12), max_iter=turn, warm_start=True
    )
    unchecked = config_context(assume_finite=True, skip_parameter_validation=True)
    with unchecked, warnings.catch_warnings(action="ignore"):
        for _ in range(_MOST_ITERATIONS // turn):
            checkpoint()
            if model.fit(standard, codes).n_iter_.max() < turn:
                break
    coefficients = np.column_stack([model.coef_, model.intercept_])
    return coefficients if classes > 2 else np.vstack([np.zeros_like(coefficients), coefficients])


def _without_the_ridge(design: Floats, codes: Integers, start: Floats) -> Floats | None:
    """The maximum of the likelihood near `start` (g, r), for a `design` (n, r). None if there is none."""
    if len(design) <= design.shape[1] or ((design @ start.T).argmax(axis=1) == codes).all():
        return None
    # On orthonormal columns, only separation can make the information singular.
    basis, triangle = np.linalg.qr(design)
    coefficients = (start - start[0]) @ triangle.T
    for _ in range(_MOST_STEPS):
        gradient, information = _derivatives(basis, codes, coefficients)
        curvatures, axes = np.linalg.eigh(information)
        if not curvatures[0] > _SINGULAR * curvatures[-1]:
            return None
        step = (axes @ (gradient @ axes / curvatures)).reshape(len(start) - 1, -1)
        coefficients[1:] += step
        if np.abs(basis @ step.T).max() < _SETTLED:
            return np.asarray(np.linalg.solve(triangle, coefficients.T).T, float)
    return None


def _derivatives(design: Floats, codes: Integers, coefficients: Floats) -> tuple[Floats, Floats]:
    """The log likelihood's gradient, and minus its Hessian, for every class but the first."""
    classes, width = coefficients.shape
    free = (classes - 1) * width
    gradient = np.zeros(free)
    information = np.zeros((free, free))
    for block in row_blocks(len(design), free):
        rows = design[block]
        chances = weigh(coefficients @ rows.T, np.ones(classes))
        gradient += ((identity(classes)[:, codes[block]] - chances)[1:] @ rows).ravel()
        weighted = (chances[1:, None] * rows.T).reshape(free, -1)
        information -= weighted @ weighted.T
        for start in range(0, free, width):
            own = slice(start, start + width)
            information[own, own] += weighted[own] @ rows
    return gradient, information
