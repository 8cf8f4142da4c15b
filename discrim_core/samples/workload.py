"""How much work a validation is, and fewer folds where it would be too much."""

from collections.abc import Iterable

from discrim_core.model.kinds import RIVALS
from discrim_core.model.problem import Problem
from discrim_core.rivals.held_out import can_hold_out
from discrim_core.samples.downdates import reduced_rank
from discrim_core.samples.folds import Folds, make_folds
from discrim_core.samples.held_out import can_downdate
from discrim_core.samples.recipes import Baseline, Learner, Recipe
from discrim_core.samples.rows import Rows
from discrim_core.samples.training import INNER_FOLDS
from discrim_core.samples.tuning import MOST_SCORED, MOST_SEARCHED, SHARES

_FEW_FOLDS = 10
_PATIENCE = 5.0  # seconds, as they are estimated here


def needs_no_refit(learner: Learner, problem: Problem, folds: Folds) -> bool:
    """Whether all the folds can be decided at once, from the fit to the whole table."""
    if isinstance(learner, Recipe) and folds.one_row_each and not learner.chooses:
        if learner.rule in RIVALS:
            count, dimensions = problem.means.shape
            return can_hold_out(learner.rule, folds.count, dimensions, count)
        return can_downdate(problem.population, learner.rule, dict(learner.options))
    return isinstance(learner, Baseline)


def affordable(problem: Problem, rows: Rows, learners: Iterable[Learner], folds: Folds) -> Folds:
    """`folds`, or ten that keep the same groups whole where so many would take more than some seconds.

    It goes by the sizes alone, so the answer is the same on every machine.
    """
    each = sum(
        _downdate_seconds(learner, problem)
        if needs_no_refit(learner, problem, folds)
        else _refit_seconds(learner, problem, len(rows.codes))
        for learner in learners
    )
    if folds.count <= _FEW_FOLDS or folds.count * each <= _PATIENCE:
        return folds
    return make_folds(rows.codes, _FEW_FOLDS, folds.seed, folds.groups)


def _downdate_seconds(learner: Learner, problem: Problem) -> float:
    """Roughly how long one row takes without a refit. Only an eigenproblem for each is worth counting."""
    if isinstance(learner, Recipe) and reduced_rank(problem.population, dict(learner.options).get("rank")):
        return 1e-6 + 1e-7 * min(problem.means.shape) ** 2
    return 0.0


def _refit_seconds(learner: Learner, problem: Problem, rows: int) -> float:
    """Roughly how long one fold takes. The coefficients are fitted to timings."""
    count, dimensions = problem.means.shape
    fit = 4e-4 + count * (2e-5 + 4e-8 * dimensions**2)
    if not isinstance(learner, Recipe):
        return fit
    if learner.stepwise:
        fit += min(dimensions, 40) * (6e-5 + 5e-9 * dimensions**2)
    if learner.rule == "logistic":
        coefficients = (count - 1) * (dimensions + 1)
        return fit + 4e-3 + rows * (3e-6 + 1.5e-9 * coefficients**2) + 5e-9 * coefficients**3
    if learner.rule == "neighbours":
        fit += 5e-4 + rows * (1e-6 + 5e-8 * dimensions)
        return fit + learner.tuned * (INNER_FOLDS * fit + 5e-5 * min(rows, INNER_FOLDS * MOST_SEARCHED))
    if not learner.tuned:
        return fit
    lines = len(SHARES) if learner.rule == "regularised" else 1
    scored = min(rows, INNER_FOLDS * MOST_SCORED)
    decomposing = INNER_FOLDS * (1e-5 + 1.5e-7 * dimensions**2)
    scoring = scored * (1e-7 + 4e-9 * dimensions)
    return (INNER_FOLDS + 3) * fit + 3e-7 * rows + count * lines * (decomposing + scoring)
