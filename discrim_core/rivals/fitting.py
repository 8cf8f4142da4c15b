"""From rows to a rival, and from one set of priors and costs to another."""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.base.errors import InputError
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import RIVALS
from discrim_core.model.problem import Problem
from discrim_core.rivals.logistic import fit_logistic
from discrim_core.rivals.neighbours import fit_neighbours

Fitted = TypeVar("Fitted", bound=Classifier)


def rival_options(name: str, options: dict[str, Any]) -> dict[str, Any]:
    """The options that aren't None. Refuses an unknown rival, or an option that it doesn't take."""
    if name not in RIVALS:
        raise InputError(f"There is no rival “{name}”. Choose one of {', '.join(RIVALS)}.")
    given = {option: value for option, value in options.items() if value is not None}
    if unknown := given.keys() - set(RIVALS[name].options):
        raise InputError(f"The rule “{name}” has no option “{min(unknown)}”. Leave it out.")
    return given


def fit_rival(name: str, problem: Problem, points: Floats, codes: Integers, **options: Any) -> Classifier:
    """Fit logistic regression or nearest neighbours to rows, on standardised variables.

    Parameters
    ----------
    name : {"logistic", "neighbours"}
    problem : Problem
        It gives only the names of the classes and variables, and the priors, costs and tilts to build for.
    points : ndarray of shape (n, p)
        All finite.
    codes : ndarray of shape (n,)
        Each row's index into `problem.classes`.
    **options
        For "neighbours", `k`: by default 5, and at most the number of rows.

    Returns
    -------
    Logistic or Neighbours

    Raises
    ------
    InputError
        If a class has no row, no variable varies, or there are too many rows.
    """
    given = rival_options(name, options)
    population = problem.population
    sizes = np.bincount(codes, minlength=len(problem.priors))
    if not sizes.all():
        raise InputError(f"There is no row of {population.describe(int(sizes.argmin()))} to learn from.")
    fields: dict[str, Any] = {
        "name": name,
        "variables": population.variables,
        "classes": problem.classes,
        "labelled": population.class_names is not None,
        "priors": problem.priors,
        "costs": problem.costs,
        "tilts": problem.tilts,
    }
    if name == "logistic":
        return fit_logistic(points, codes, sizes, **fields)
    return fit_neighbours(points, codes, sizes, **given, **fields)


def built_for(rival: Fitted, problem: Problem) -> Fitted:
    """The same fit with the priors, costs and tilts of `problem`, whose classes are in the same order."""
    return replace(rival, priors=problem.priors, costs=problem.costs, tilts=problem.tilts)
