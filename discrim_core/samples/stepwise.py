"""What each variable adds, and stepwise selection by Wilks' Λ.

Λ is det W / det T, for the scatter within the classes and in total. Sweeping both matrices on a
variable gives every other variable's partial Λ at once, so no step refits anything.
"""

from dataclasses import dataclass
from numbers import Real

import numpy as np
from scipy.special import fdtrc

from discrim_core.base.arrays import Floats
from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.model.moments import Moments
from discrim_core.model.problem import Problem, weighted_like

LEAST_TOLERANCE = 0.001


@dataclass(frozen=True)
class Thresholds:
    """A variable enters with an F of at least `enter`, and leaves with one below `remove`."""

    enter: float = 3.84
    remove: float = 2.71

    def __post_init__(self) -> None:
        numbers = isinstance(self.enter, Real) and isinstance(self.remove, Real)
        if not (numbers and 0 <= self.remove <= self.enter):
            raise InputError(
                f"F to remove must be from 0 up to F to enter, not {self.remove} against {self.enter}. "
                "Otherwise a variable would enter and leave for ever."
            )


@dataclass(frozen=True)
class Step:
    """One variable entering or leaving, with its F and the Λ that results.

    The p-value takes no account of the variable's having been picked as the best, so it is too small.
    """

    column: int
    entered: bool
    f: float
    p_value: float
    wilks: float


@dataclass(frozen=True)
class Stepwise:
    """The chosen columns, in table order, and the steps that led to them."""

    columns: tuple[int, ...]
    steps: tuple[Step, ...]


@dataclass(frozen=True, eq=False)
class VariableTable:
    """Each variable's tests, as arrays (p,) with NaN where there is none.

    Attributes
    ----------
    wilks, f, p_value : ndarray
        The variable on its own: a one-way analysis of variance, with `freedom`.
    tolerance : ndarray
        The share of its variance within the classes that the other variables leave unexplained.
    f_to_remove, p_to_remove : ndarray
        What it adds to all the others, with `freedom_to_remove`.
    """

    wilks: Floats
    f: Floats
    p_value: Floats
    tolerance: Floats
    f_to_remove: Floats
    p_to_remove: Floats
    freedom: tuple[int, int]
    freedom_to_remove: tuple[int, int]


def _scatters(moments: Moments) -> Floats:
    """W and T as (2, p, p), in units that give W a diagonal of 1, or 0 for a column without spread."""
    sizes, means, covariances = moments
    within = np.tensordot(sizes - 1, covariances, 1)
    offsets = means - means[0]
    offsets -= sizes @ offsets / sizes.sum()
    scales = np.sqrt(np.where(within.diagonal() > 0, within.diagonal(), np.inf))
    return np.array([within, within + (sizes * offsets.T) @ offsets]) / scales / scales[:, None]


def _moments_of(problem: Problem) -> Moments:
    if problem.sizes is None:
        raise InputError("Testing variables needs classes that were fitted to rows. Use Problem.fit.")
    return Moments(problem.sizes.astype(int), problem.means, problem.covariances)


def variable_table(problem: Problem) -> VariableTable:
    """Each variable's F, tolerance and F to remove, in a fitted problem."""
    moments = _moments_of(problem)
    population = problem.population
    scatters = _scatters(moments)
    within, total = scatters.diagonal(axis1=1, axis2=2)
    contrasts = len(moments.sizes) - 1
    freedom = int((moments.sizes - 1).sum())
    wilks = within / np.where(within > 0, total, np.nan)
    f = np.maximum(1 / wilks - 1, 0) * freedom / contrasts
    tolerance = np.where(within > 0, 0.0, np.nan)
    f_to_remove = np.full(len(within), np.nan)
    left = max(freedom - len(population.used) + 1, 0)
    if not population.singular:
        inverses = np.linalg.inv(population.restrict(scatters)).diagonal(axis1=1, axis2=2)
        tolerance[population.used] = 1 / inverses[0]
        f_to_remove[population.used] = np.maximum(inverses[0] / inverses[1] - 1, 0) * left / contrasts
    return VariableTable(
        wilks=wilks,
        f=f,
        p_value=fdtrc(contrasts, freedom, f),
        tolerance=tolerance,
        f_to_remove=f_to_remove,
        p_to_remove=fdtrc(contrasts, left, f_to_remove),
        freedom=(contrasts, freedom),
        freedom_to_remove=(contrasts, left),
    )


def select_stepwise(problem: Problem, thresholds: Thresholds | None = None) -> Stepwise:
    """Choose among a fitted problem's variables.

    Each step removes the variable with the least F to remove, if that is below the threshold, and
    otherwise enters the one with the greatest F to enter. None enters that would take its own tolerance,
    or that of a chosen variable, below 0.001.

    Parameters
    ----------
    problem : Problem
    thresholds : Thresholds, optional

    Returns
    -------
    Stepwise
        It has no columns if no variable passes.
    """
    return steps_from(_moments_of(problem), thresholds or Thresholds())


def steps_from(moments: Moments, thresholds: Thresholds) -> Stepwise:
    """`select_stepwise`, from the moments alone."""
    swept = _scatters(moments)
    within, total = swept.diagonal(axis1=1, axis2=2)  # views, which follow the sweeps
    contrasts = len(moments.sizes) - 1
    freedom = int((moments.sizes - 1).sum())
    chosen = np.zeros(len(within), bool)
    steps: list[Step] = []
    wilks = 1.0
    # The limit only guards against rounding, with equal thresholds.
    while contrasts and len(steps) < 4 * len(chosen):
        checkpoint()
        inside = np.flatnonzero(chosen)
        left = freedom - len(inside) + 1
        candidates = inside
        f = (within[inside] / total[inside] - 1) * left / contrasts
        entering = not (np.maximum(f, 0) < thresholds.remove).any()
        if entering:
            left -= 1
            candidates = np.flatnonzero(~chosen & (within >= LEAST_TOLERANCE))
            inflations = swept[0][inside][:, candidates] ** 2 / within[candidates] - within[inside, None]
            candidates = candidates[(inflations <= 1 / LEAST_TOLERANCE).all(axis=0)]
            f = np.maximum(total[candidates] / within[candidates] - 1, 0) * left / contrasts
            if left < 1 or not (f >= thresholds.enter).any():
                break
        best = f.argmax() if entering else f.argmin()
        column = int(candidates[best])
        wilks *= float(within[column] / total[column])
        p_value = float(fdtrc(contrasts, left, max(f[best], 0)))
        steps.append(Step(column, entering, float(f[best]), p_value, wilks))
        _sweep(swept, column, entering)
        chosen[column] = entering
    return Stepwise(tuple(np.flatnonzero(chosen).tolist()), tuple(steps))


def _sweep(matrices: Floats, column: int, entering: bool) -> None:
    """Sweep symmetric matrices (k, p, p) on a column in place, or undo that.

    The swept columns' block is minus its inverse, and the others' block is what is left after regressing
    on them.
    """
    for matrix in matrices:
        pivot = matrix[column, column]
        slopes = matrix[column] / pivot
        matrix -= np.outer(slopes, matrix[column])
        matrix[column] = matrix[:, column] = slopes if entering else -slopes
        matrix[column, column] = -1 / pivot


def narrowed(problem: Problem, columns: tuple[int, ...]) -> Problem:
    """A fitted problem on some of its columns, with the same priors and costs."""
    sizes, means, covariances = _moments_of(problem).on_columns(list(columns))
    variables = problem.population.variables.on_columns(columns)
    fit = Problem(means, covariances, classes=problem.classes, sizes=sizes, variables=variables)
    return weighted_like(fit, problem)
