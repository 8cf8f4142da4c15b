"""From rows to a problem, whose classes are their estimates."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from discrim_core.base.arrays import LARGEST, Floats, Integers
from discrim_core.base.errors import InputError
from discrim_core.model.moments import class_moments
from discrim_core.model.population import check_size
from discrim_core.model.problem import Problem
from discrim_core.model.variables import Variables, encode_labels


def fit_rows(X: Any, y: Any, priors: Any = None, costs: Any = None) -> tuple[Problem, Floats, Integers]:
    """`Problem.fit`, and the rows as it read them.

    Returns
    -------
    problem : Problem
    points : ndarray of shape (n, p)
    codes : ndarray of shape (n,)
        Each row's index into `problem.classes`.
    """
    variables = Variables.of(X)
    points = variables.matrix(X)
    codes, classes = encode_labels(y, len(points))
    return fit_codes(points, codes, classes, priors, costs, variables), points, codes


def fit_codes(
    points: Floats,
    codes: Integers,
    classes: Sequence[Any],
    priors: Any = None,
    costs: Any = None,
    variables: Variables | None = None,
) -> Problem:
    """`Problem.fit` for rows that are already checked and coded.

    Parameters
    ----------
    points : ndarray of shape (n, p)
        All finite.
    codes : ndarray of shape (n,)
        Each row's index into `classes`.
    classes : sequence of length g
        Each must have a row.
    priors, costs, variables : optional
        As for `Problem`.

    Returns
    -------
    Problem
    """
    check_size(len(classes), points.shape[1])
    sizes, means, covariances = class_moments(points, codes, len(classes))
    varies = np.diagonal(covariances, axis1=1, axis2=2).any(axis=0)
    for column in np.flatnonzero(~varies).tolist():
        if 0 < np.abs(points[:, column]).max() < 1 / LARGEST:  # its variance underflowed
            name = (variables or Variables(points.shape[1])).describe(column)
            raise InputError(f"The values in {name} are too small. Use smaller units.")
    return Problem(means, covariances, priors, costs, classes=classes, sizes=sizes, variables=variables)
