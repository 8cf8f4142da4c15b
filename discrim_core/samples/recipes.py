"""Everything that is done to get from rows to a rule, so that validation can do it again in each fold."""

from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import RIVALS
from discrim_core.model.problem import Problem
from discrim_core.model.registry import checked_options
from discrim_core.rivals.fitting import fit_rival, rival_options
from discrim_core.samples.rows import Rows
from discrim_core.samples.stepwise import Stepwise, Thresholds
from discrim_core.samples.training import Training
from discrim_core.samples.tuning import Curve, default_axes, tune


class Decider(Protocol):
    """What a `Learner` makes: a way to decide, and the columns and options that it settled on."""

    @property
    def columns(self) -> tuple[int, ...]: ...

    @property
    def options(self) -> dict[str, Any]: ...

    def decide(self, points: Floats) -> Integers:
        """Each row's column of the cost matrix (n,), for points (n, p) with all the table's variables."""


class Learner(Protocol):
    """Anything that can be fitted to some rows, and then decide others."""

    @property
    def chooses(self) -> bool:
        """Whether its columns or options depend on the rows."""

    def learn(self, training: Training) -> Decider:
        """Fit to the training rows alone, or raise `InputError`."""


@dataclass(frozen=True, eq=False)
class Learned:
    """A recipe's result on some rows.

    Attributes
    ----------
    columns : tuple of int
        The variables that it uses.
    rule : Classifier or None
        On those columns. With none, every row gets the same decision.
    decisions : ndarray of int
        The column of the cost matrix for each of the rule's decisions, or the one decision.
    options : dict
        The rule's options, with any that were tuned.
    stepwise : Stepwise or None
    curve : Curve or None
    """

    columns: tuple[int, ...]
    rule: Classifier | None
    decisions: Integers
    options: dict[str, Any] = field(default_factory=dict)
    stepwise: Stepwise | None = None
    curve: Curve | None = None

    def decide(self, points: Floats) -> Integers:
        """Each row's column of the cost matrix (n,), for points (n, p) with all the table's variables."""
        if self.rule is None:
            return np.full(len(points), self.decisions[0])
        if len(self.columns) < points.shape[1]:
            points = points[:, self.columns]
        return self.decisions[self.rule.decide(points)]


@dataclass(frozen=True)
class Recipe:
    """A named rule, and what is chosen for it from the rows. `Recipe.of` makes one."""

    rule: str
    options: tuple[tuple[str, Any], ...] = ()
    tuned: bool = False
    stepwise: Thresholds | None = None

    @classmethod
    def of(
        cls, rule: str, tuned: bool = False, stepwise: Thresholds | None = None, **options: Any
    ) -> "Recipe":
        """Describe a rule.

        Parameters
        ----------
        rule : str
            A rule's name, or a rival's: "logistic" or "neighbours".
        tuned : bool
            Whether to choose λ and γ, Fisher's rank or k by cross-validation. Other rules ignore it.
        stepwise : Thresholds, optional
            Select the variables first.
        **options
            As for `Problem.rule`, or `k` for "neighbours".

        Returns
        -------
        Recipe
        """
        checked = rival_options if isinstance(rule, str) and rule in RIVALS else checked_options
        given = tuple(sorted(checked(rule, options).items()))
        return cls(rule, given, tuned and rule in ("regularised", "fisher", "neighbours"), stepwise)

    @property
    def chooses(self) -> bool:
        """Whether its columns or options depend on the rows."""
        return self.tuned or self.stepwise is not None

    def learn(self, training: Training) -> Learned:
        """Select, tune and fit, on the training rows alone."""
        model = training.model
        stepwise = training.stepwise(self.stepwise) if self.stepwise else None
        columns = stepwise.columns if stepwise else tuple(range(model.means.shape[1]))
        if not columns:
            return Learned((), None, np.array([baseline_decision(model)]), stepwise=stepwise)
        fit = training.fit(columns)
        options = dict(self.options)
        curve = None
        if self.tuned:
            if self.rule == "fisher":
                fit.rule("fisher")  # its own refusal says more than the tuning's
            axes = default_axes(self.rule, fit)
            weighted = options.get("weighted", False)
            choose = self._columns if self.stepwise else None
            curve = tune(training, axes, training.inner_folds(), choose, weighted)
            options |= curve.best
        if options.get("rank") and fit.means.shape != model.means.shape:
            options["rank"] = min(options["rank"], len(fit.means) - 1, len(columns))
        rule: Classifier
        if self.rule in RIVALS:
            rule = fit_rival(self.rule, fit, *training.coded(columns), **options)
        else:
            rule = fit.rule(self.rule, **options)
        return Learned(columns, rule, training.decisions, options, stepwise, curve)

    def _columns(self, training: Training) -> tuple[int, ...]:
        """The columns for an inner fold. Without any there would be nothing to tune, so one is forced."""
        assert self.stepwise is not None
        chosen = training.stepwise(self.stepwise).columns
        return chosen or tuple(step.column for step in training.stepwise(Thresholds(0, 0)).steps[:1])


@dataclass(frozen=True)
class Baseline:
    """Always decide one class, whatever the row. The priors are fixed, so it is the same in every fold."""

    chooses: bool = False

    def learn(self, training: Training) -> Learned:
        return Learned((), None, np.array([baseline_decision(training.model)]))


BASELINE = Baseline()


def baseline_decisions(problem: Problem) -> list[int]:
    """The classes that cost least to decide every time. There are several only if they tie."""
    costs = problem.priors @ problem.costs[:, : len(problem.priors)]
    return np.flatnonzero(np.isclose(costs, costs.min(), rtol=1e-12, atol=0)).tolist()


def baseline_decision(problem: Problem) -> int:
    """The first of `baseline_decisions`."""
    return baseline_decisions(problem)[0]


def learn(
    recipe: Recipe | Baseline, model: Problem, rows: Rows, groups: Any = None, seed: int = 0
) -> Learned:
    """Follow a recipe on all the rows.

    Parameters
    ----------
    recipe : Recipe
    model : Problem
        Fitted to these rows, with the priors and costs that the rule is to be built for.
    rows : Rows
    groups : array-like of shape (n,), optional
        Kept whole in the folds that tune the rule.
    seed : int

    Returns
    -------
    Learned
    """
    return recipe.learn(Training.of(model, rows, groups, seed))
