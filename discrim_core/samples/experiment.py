"""Repeated sampling: how the fitted rules do as the sample grows."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from discrim_core.base.arrays import Floats, read_only
from discrim_core.base.errors import InputError
from discrim_core.model.choice import is_zero_one
from discrim_core.model.classifier import Classifier
from discrim_core.model.fitting import fit_codes
from discrim_core.model.kinds import RIVALS
from discrim_core.model.problem import Problem, weighted_like
from discrim_core.model.rule import Rule
from discrim_core.risk.replicates import sobol_normals
from discrim_core.risk.rough import rough_risk
from discrim_core.rivals.fitting import fit_rival
from discrim_core.rivals.held_out import can_hold_out, held_out_decisions
from discrim_core.samples.held_out import hold_out
from discrim_core.samples.rows import Rows
from discrim_core.samples.simulate import place
from discrim_core.samples.tally import Tally, count_errors, tally_decisions


class Entrant(NamedTuple):
    """A rule or a rival, by name, with the options that it is fitted with."""

    name: str
    options: tuple[tuple[str, Any], ...] = ()


Planted = Sequence[tuple[int, Sequence[float]]]  # each point's class and place

RULES = (Entrant("lda"), Entrant("qda"), Entrant("fisher"))
ESTIMATES = ("true", "apparent", "leave-one-out")
BLENDS = (0.0, 0.1, 0.25, 0.5, 0.75, 1.0)

_COUNTED_POINTS = 2**13  # about, over all the clusters
_FEWEST_COUNTED = 2**9  # in one, since a rare class may be a costly one


def draw(truth: Problem, size: int, seed: int, repeat: int) -> Floats:
    """Standard normal points (g, size, p) for one repeat. Smaller samples are its first rows."""
    shape = (size, len(truth.classes), truth.population.variables.count)
    return np.random.RandomState([seed, repeat, 1]).standard_normal(shape).swapaxes(0, 1)


@lru_cache(maxsize=32)
def _even_points(dimensions: int, count: int) -> Floats:
    """Standard normal points (count, dimensions), from one scrambled Sobol sequence."""
    return read_only(sobol_normals(count, dimensions))


def true_cost(truth: Problem, rule: Classifier) -> float:
    """The expected cost of a rule that was fitted to a sample of `truth`, to about 1e-3 of a mistake's.

    That is far below the spread between samples. A `Rule` is integrated. Any other is counted on one long
    Sobol sequence, which is more even than the many short ones that stating a tolerance takes.
    """
    if isinstance(rule, Rule):
        return rough_risk(truth, rule).expected_cost
    clusters = truth.clusters
    total = 0.0
    for index, owner in enumerate(clusters.owners.tolist()):
        share = float(truth.priors[owner] * clusters.weights[index])
        count = 2 ** round(math.log2(max(share * _COUNTED_POINTS, _FEWEST_COUNTED)))
        points = clusters.place(index, _even_points(truth.means.shape[1], count))
        total += share * float(truth.costs[owner, rule.decide(points)].mean())
    return total


def left_out(fitted: Problem, rule: Classifier, rows: Rows) -> Tally:
    """Leave-one-out for a rule or a rival, over those `rows` without which it can still be fitted.

    `fitted` is the fit to the rows, and its priors and costs weight the tally. Raises `InputError` if a
    rival would take more than some seconds.
    """
    if rule.name not in RIVALS:
        assert isinstance(rule, Rule)
        return hold_out(fitted, rule, rows.points, rows.codes).tally
    classes, variables = fitted.means.shape
    if not can_hold_out(rule.name, len(rows.codes), variables, classes):
        raise InputError("Leaving out each row would take too long for so many rows and classes.")
    decisions = held_out_decisions(rule, rows.points, rows.codes)
    return tally_decisions(fitted, rule, rows.codes[decisions >= 0], decisions[decisions >= 0])


class Trial:
    """One draw, turned into a sample of the true classes, and the rules fitted to it.

    Parameters
    ----------
    truth : Problem
    standard : ndarray of shape (g, size, p)
        From `draw`.
    built_for : Problem
        The rules are built for its priors and costs. Often `truth` itself.
    planted : sequence of (class index, place), optional
        Points, such as outliers, that replace the first of their class, as far as it has points.

    Raises
    ------
    InputError
        If the sample has too few points for any fit.
    """

    def __init__(self, truth: Problem, standard: Floats, built_for: Problem, planted: Planted = ()) -> None:
        points, codes = place(truth, list(standard))
        for owner in {owner for owner, _ in planted}:
            places = [where for index, where in planted if index == owner]
            rows = np.flatnonzero(codes == owner)[: len(places)]
            points[rows] = places[: len(rows)]
        self.truth = truth
        self.rows = Rows(points, codes)
        self.fitted = weighted_like(fit_codes(points, codes, truth.classes), built_for)

    def fit(self, entrant: Entrant) -> Classifier:
        """Raises `InputError` if the sample can't support it."""
        name, options = entrant
        if dict(options).get("k", 1) > len(self.rows.codes):
            raise InputError("There are fewer points than neighbours.")
        if name in RIVALS:
            return fit_rival(name, self.fitted, self.rows.points, self.rows.codes, **dict(options))
        return self.fitted.rule(name, **dict(options))

    def cost(self, rule: Classifier, estimate: str) -> float:
        """One of the `ESTIMATES` of a fitted rule's expected cost, under the truth's priors and costs."""
        truth = self.truth
        if estimate == "true":
            return true_cost(truth, rule)
        if estimate == "apparent":
            return count_errors(truth, rule, self.rows).outcome.expected_cost
        tally = left_out(self.fitted.reweighted(truth.priors, truth.costs), rule, self.rows)
        return tally.outcome.expected_cost if tally.rows == len(self.rows.codes) else np.nan


def _is_lda(entrant: Entrant, built_for: Problem) -> bool:
    """Fisher's rule is LDA with all its discriminants, unless it ignores weights that LDA heeds."""
    options = dict(entrant.options)
    if entrant.name != "fisher" or options.get("rank"):
        return entrant.name == "lda"
    is_even = np.ptp(built_for.priors) == 0 and is_zero_one(built_for.costs) and built_for.tilts is None
    return bool(is_even or options.get("weighted"))


def estimates(
    truth: Problem,
    standard: Floats,
    built_for: Problem,
    rules: Sequence[Entrant] = RULES,
    wanted: Sequence[str] = ESTIMATES,
    planted: Planted = (),
) -> Floats:
    """Fit each of `rules` to one sample, and judge it by each of the `wanted` estimates.

    The other parameters are those of `Trial`.

    Returns
    -------
    ndarray of shape (len(rules), len(wanted))
        Expected costs under the truth's priors and costs. NaN where a rule can't be fitted, or
        `left_out` refuses.
    """
    results = np.full((len(rules), len(wanted)), np.nan)
    try:
        trial = Trial(truth, standard, built_for, planted)
    except InputError:
        return results
    linear = [index for index, entrant in enumerate(rules) if _is_lda(entrant, built_for)]
    for index, entrant in enumerate(rules):
        if index in linear[1:]:
            results[index] = results[linear[0]]
            continue
        with suppress(InputError):
            rule = trial.fit(entrant)
            for column, estimate in enumerate(wanted):
                results[index, column] = trial.cost(rule, estimate)
    return results


def regularised_costs(
    truth: Problem, standard: Floats, built_for: Problem, shrink: float, planted: Planted = ()
) -> Floats:
    """Fit the regularised rule to one sample, with each λ in `BLENDS` and γ = `shrink`.

    The other parameters are those of `Trial`.

    Returns
    -------
    ndarray of shape (len(BLENDS),)
        Expected costs under the truth. NaN where the rule can't be fitted.
    """
    results = np.full(len(BLENDS), np.nan)
    with suppress(InputError):
        trial = Trial(truth, standard, built_for, planted)
        # Less pooling is what fails first, so work down from the most.
        for index, blend in reversed(list(enumerate(BLENDS))):
            results[index] = trial.cost(trial.fitted.rule("regularised", blend=blend, shrink=shrink), "true")
    return results
