"""Leave-one-out: each row classified by the fit to all the others. The priors stay fixed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from discrim_core.base.arrays import Floats, Integers
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.model.choice import Choice
from discrim_core.model.classifier import weigh
from discrim_core.model.fitting import fit_rows
from discrim_core.model.population import Population
from discrim_core.model.problem import Problem
from discrim_core.model.rule import Rule
from discrim_core.samples.downdates import (
    blended_downdates,
    linear_downdates,
    naive_downdates,
    quadratic_downdates,
    spherical_downdates,
)
from discrim_core.samples.rows import Rows
from discrim_core.samples.tally import Tally, tally_decisions
from discrim_core.samples.training import Training

_DOWNDATES = {
    "lda": linear_downdates,
    "qda": quadratic_downdates,
    "fisher": linear_downdates,
    "spherical": spherical_downdates,
    "naive": naive_downdates,
    "regularised": blended_downdates,
}
_REFIT_WORK = 2e10  # rough multiplications to spend on rows whose downdates fail


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Each row's fate under the fit to all the other rows.

    Attributes
    ----------
    rule : Rule
        The rule fitted to all the rows.
    decisions : ndarray of shape (n,)
        Each row's column of the cost matrix.
    posterior : ndarray of shape (n, g), or (n, 0) unless asked for
        NaN in the impossible rows.
    impossible : ndarray of int
        The rows, from 0, without which the rule can't be fitted. They aren't counted.
    tally : Tally
    """

    rule: Rule
    decisions: Integers
    posterior: Floats
    impossible: Integers
    tally: Tally

    @property
    def classes(self) -> list[Any]:
        """The labels, in the order of `confusion`'s rows."""
        return self.rule.classes

    @property
    def confusion(self) -> Integers:
        """Counts (g, m), with true classes in rows."""
        return self.tally.counts

    @cached_property
    def predicted(self) -> NDArray[Any]:
        """Each row's label (n,), with None for "don't decide" and for the impossible rows."""
        labels = self.rule.label(self.decisions)
        if len(self.impossible):
            labels = labels.astype(object)
            labels[self.impossible] = None
        return labels


def leave_one_out(
    X: Any, y: Any, rule: str = "lda", priors: Any = None, costs: Any = None, **options: Any
) -> HeldOut:
    """Classify each row by a rule fitted without it.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n, p)
    y : array-like of shape (n,)
    rule : str
        As for `Problem.rule`.
    priors, costs : optional
        As for `Problem.fit`. They stay the same whichever row is left out.
    **options
        As for `Problem.rule`.

    Returns
    -------
    HeldOut
        With `predicted` (n,), `posterior` (n, g), `confusion` (g, m) and `impossible`.
    """
    problem, points, codes = fit_rows(X, y, priors, costs)
    return hold_out(problem, problem.rule(rule, **options), points, codes, posteriors=True)


def hold_out(
    problem: Problem, rule: Rule, points: Floats, codes: Integers, posteriors: bool = False
) -> HeldOut:
    """`leave_one_out` for rows that are already fitted.

    Parameters
    ----------
    problem : Problem
        The fit to these rows. Its priors and costs weight the tally.
    rule : Rule
        One of its rules. Rows are decided under the priors and costs that the rule was built for.
    points : ndarray of shape (n, p)
    codes : ndarray of shape (n,)
    posteriors : bool
        Whether to keep the posteriors.

    Returns
    -------
    HeldOut
    """
    decisions = np.zeros(len(points), np.int8)
    possible = np.zeros(len(points), bool)
    posterior = np.empty((len(problem.means) if posteriors else 0, len(points)))
    # Classes that are twins in the full fit differ without a row.
    choice = Choice.of(rule.priors, rule.costs).tilted(rule.tilts)
    if can_downdate(problem.population, rule.name, dict(rule.options)):
        with np.errstate(divide="ignore", invalid="ignore"):
            for block, scores, sound in _DOWNDATES[rule.name](problem.population, rule, points, codes):
                decisions[block] = choice.decide(scores)
                possible[block] = sound
                if posteriors:
                    posterior[:, block] = weigh(scores, rule.priors)
        to_refit = _worth_refitting(problem, rule, points, codes, np.flatnonzero(~possible))
    else:
        to_refit = np.arange(len(points))
    for row, scores in _refitted(problem, rule, Rows(points, codes), to_refit):
        decisions[row] = choice.decide(scores)[0]
        possible[row] = True
        if posteriors:
            posterior[:, row] = weigh(scores, rule.priors)[:, 0]
    impossible = np.flatnonzero(~possible)
    posterior[:, impossible] = np.nan
    counted = possible if len(impossible) else slice(None)
    tally = tally_decisions(problem, rule, codes[counted], decisions[counted])
    return HeldOut(rule, decisions, posterior.T, impossible, tally)


def can_downdate(fit: Population, rule: str, options: dict[str, Any]) -> bool:
    """Whether leave-one-out needs no refit for each row."""
    if rule in ("lda", "qda", "fisher"):  # these refuse a singular fit, so no refit could do better
        return True
    assert fit.sizes is not None
    stays_regular = not fit.singular and (fit.sizes - 1).sum() > len(fit.used)
    # Shrinking towards the diagonal is no change of rank one.
    return rule in _DOWNDATES and stays_regular and not options.get("shrink")


def _worth_refitting(
    problem: Problem, rule: Rule, points: Floats, codes: Integers, rows: Integers
) -> Integers:
    """Of rows whose downdates failed, those that may be gross outliers or alone in varying some column."""
    sizes = problem.sizes
    assert sizes is not None
    dimensions = len(problem.population.used)
    if sizes.sum() - len(sizes) <= dimensions:
        return rows[:0]
    rows_needed = dimensions + 1 if rule.name == "qda" else 1
    affordable = max(int(_REFIT_WORK / (points.size * (points.shape[1] + 100))), 1)
    return rows[sizes[codes[rows]] > rows_needed][:affordable]


def _refitted(problem: Problem, rule: Rule, table: Rows, rows: Integers) -> Iterator[tuple[int, Floats]]:
    """The scores (g, 1) of each of `rows` without which the rule can still be fitted."""
    whole = Training(problem, table)
    columns = tuple(range(table.points.shape[1]))
    for row in rows.tolist():
        checkpoint()
        others = whole.without(np.array([row]))
        if len(others.present) < len(problem.means):
            continue
        try:
            refitted = others.fit(columns).rule(rule.name, **dict(rule.options))
        except InputError:
            continue
        yield row, refitted.log_densities(table.points[row : row + 1])
