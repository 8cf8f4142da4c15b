"""The named rules, and what each assumes about the classes. To add a rule, add an entry to `RULES`."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from numbers import Integral, Real
from typing import Any

import numpy as np

from discrim_core.base.arrays import Floats, identity
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.base.wording import counted
from discrim_core.model.gaussian import independent_columns, regular_factors, standardise
from discrim_core.model.population import Population

UNDECIDED = "Don't decide"  # what the extra decision is called
DEFAULT_BLEND = 0.5
_LEAST_SHRINK = 0.05  # that is chosen for a singular covariance
_NO_SHRINK = 1e-9  # less than this leaves one singular


@dataclass(frozen=True, eq=False)
class Assumed:
    """The fields of a `Rule` that differ from rule to rule, and whether it heeds the priors and costs."""

    projection: Floats
    covariances: Floats | None
    whiteners: Floats | None = None
    weighted: bool = True


def _own_covariances(population: Population, covariances: Floats, rule: str) -> Assumed:
    """The rule that assumes these covariances of the columns in use. It is linear if they are all equal."""
    if (covariances == covariances[0]).all():
        directions = population.discriminants_under(population.whitening(covariances[0])).directions
        return Assumed(directions, covariances)
    scales = np.sqrt(population.pooled.diagonal())[population.used]
    factors = regular_factors(covariances / np.outer(scales, scales))
    if factors is None:
        raise InputError(too_thin(population, covariances, rule))
    whiteners = np.tril(np.linalg.inv(factors))  # pivoting leaves rounding above the diagonal
    standardising = identity(population.variables.count)[:, population.used] / scales
    return Assumed(standardising, covariances, whiteners)


def too_thin(population: Population, covariances: Floats, rule: str) -> str:
    """Why `rule` can't be built from covariances (g, q, q), of which at least one is singular."""
    kept = [independent_columns(covariance) for covariance in covariances]
    index = min(range(len(kept)), key=lambda i: len(kept[i]))
    needed = len(population.used)
    place = min(set(range(needed)) - set(kept[index]), default=needed - 1)
    column = population.variables.describe(population.used[place])
    if population.sizes is not None and population.sizes[index] <= needed:
        rows = int(population.sizes[index])
        cause = f"it has {counted(rows, 'row')} and needs at least {needed + 1}"
    elif covariances[index, place, place] == 0:
        cause = f"{column} is constant in it"
    else:
        cause = f"in it, {column} follows exactly from the others"
    return (
        f"{rule} can't be built, because {population.describe(index)} is too thin: {cause}. "
        "Use LDA, or regularisation (the regularised rule with λ above 0)."
    )


def _lda(population: Population) -> Assumed:
    return Assumed(population.discriminants.directions, population.restrict(population.pooled)[None])


def _qda(population: Population) -> Assumed:
    population.require_regular()
    return _own_covariances(population, population.restrict(population.covariances), "QDA")


def checked_rank(population: Population, rank: int | None) -> int:
    """A number of discriminants that so many classes and variables allow. By default the most."""
    most = min(len(population.classes) - 1, population.variables.count)
    if rank is not None and not (isinstance(rank, Integral) and 1 <= rank <= most):
        raise InputError(f"Fisher's rank must be a whole number from 1 to {most}, not {rank}.")
    return rank or most


def _fisher(population: Population, rank: int | None = None, weighted: bool = False) -> Assumed:
    rank = checked_rank(population, rank)
    directions = population.discriminants.directions
    if not directions.size:
        raise InputError(
            "No Fisher direction exists, because the class means coincide. QDA can use their spreads."
        )
    return Assumed(directions[:, :rank], None, weighted=weighted)


def _spherical(population: Population) -> Assumed:
    pooled = population.restrict(population.pooled)
    sphere = identity(len(pooled)) * np.trace(pooled) / len(pooled)
    return _own_covariances(population, sphere[None], "The spherical rule")


def _naive(population: Population) -> Assumed:
    diagonals = population.restrict(population.covariances) * identity(len(population.used))
    return _own_covariances(population, diagonals, "Naive Bayes")


def default_shrink(population: Population) -> float:
    """The γ of a regularised rule that is given none: 0, unless the pooled covariance is singular.

    Then it is the share of the squared correlations that is sampling noise, each r having a variance of
    about (1 − r²)² / (N − g). Shrinking by that share gives them the least squared error.
    """
    if not population.singular:
        return 0.0
    assert population.sizes is not None
    _, correlations = standardise(population.restrict(population.pooled))
    squares = correlations[np.triu_indices(len(correlations), 1)] ** 2
    noise = ((1 - squares) ** 2).sum() / (population.sizes - 1).sum()
    return round(max(float(noise / max(squares.sum(), noise)), _LEAST_SHRINK), 2)


def _regularised(
    population: Population, blend: float = DEFAULT_BLEND, shrink: float | None = None
) -> Assumed:
    """`blend` is λ, towards the pooled covariance; `shrink` is γ, towards the diagonal.

    After Friedman (1989), "Regularized discriminant analysis", *JASA* 84, who shrinks towards a multiple
    of I instead. The diagonal keeps the rule free of units.
    """
    if shrink is None:
        shrink = default_shrink(population)
    if not all(isinstance(share, Real) and 0 <= float(share) <= 1 for share in (blend, shrink)):
        raise InputError(f"blend (λ) and shrink (γ) must each be from 0 to 1, not {blend} and {shrink}.")
    if shrink < _NO_SHRINK:
        population.require_regular()
    blended = population.restrict((1 - blend) * population.covariances + blend * population.pooled)
    shrunk = blended * np.where(identity(len(population.used)), 1, 1 - shrink)
    return _own_covariances(population, shrunk, "The regularised rule")


@dataclass(frozen=True)
class RuleKind:
    """All that Discrim knows about a named rule.

    Attributes
    ----------
    title : str
        Its name on screen.
    dashes : tuple of int
        Its boundary's dashes and gaps in turn, in line widths. Empty for a solid line.
    assume : callable
        Takes a `Population` and the rule's options as keywords, and returns an `Assumed`.
    meaning : str, optional
        Its title, spelled out.
    """

    title: str
    dashes: tuple[int, ...]
    assume: Callable[..., Assumed]
    meaning: str = ""

    @cached_property
    def options(self) -> tuple[str, ...]:
        """The names of the keywords that the rule takes."""
        _population, *keywords = signature(self.assume).parameters
        return tuple(keywords)


RULES: dict[str, RuleKind] = {
    "lda": RuleKind("LDA", (5, 3), _lda, "Linear discriminant analysis"),
    "qda": RuleKind("QDA", (), _qda, "Quadratic discriminant analysis"),
    "fisher": RuleKind("Fisher", (1, 2), _fisher, "Fisher's linear discriminants"),
    "spherical": RuleKind("Nearest mean", (9, 3), _spherical, "One spherical covariance"),
    "naive": RuleKind("Naive Bayes", (5, 2, 1, 2), _naive, "Independent variables"),
    "regularised": RuleKind("Regularised", (9, 2, 1, 2), _regularised, "Between LDA and QDA"),
}


def checked_options(name: str, options: dict[str, Any]) -> dict[str, Any]:
    """The options that aren't None. Refuses an unknown rule, or an option that it doesn't take."""
    if not isinstance(name, str) or name not in RULES:
        raise InputError(f"There is no rule “{name}”. Choose one of {', '.join(RULES)}.")
    given = {option: value for option, value in options.items() if value is not None}
    if given and (unknown := given.keys() - set(RULES[name].options)):
        raise InputError(f"The rule “{name}” has no option “{min(unknown)}”. Leave it out.")
    return given


def assume(population: Population, name: str, **options: Any) -> Assumed:
    """What the rule called `name` assumes about these classes. An option that is None keeps its default."""
    given = checked_options(name, options)
    return RULES[name].assume(population, **given)
