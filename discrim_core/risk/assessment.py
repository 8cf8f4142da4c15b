"""A rule's confusion matrix under a truth: reduce each cluster to its fewest dimensions, then integrate."""

from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from discrim_core.base.arrays import Floats, Integers, matrix_batches, read_only
from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.model.bayes import BayesRule
from discrim_core.model.clusters import Clusters
from discrim_core.model.matching import costs_of_decisions, decision_columns, on_true_variables
from discrim_core.model.population import Population
from discrim_core.model.rule import Rule
from discrim_core.risk.heavy_tails import student_masses, weighted_sum
from discrim_core.risk.integrals import Integrator, Masses, Method
from discrim_core.risk.lattice import Census, census_milliseconds
from discrim_core.risk.many_dimensions import Sampler, refine
from discrim_core.risk.near_twins import rounding_error
from discrim_core.risk.outcome import Limits, Risk, totals_of
from discrim_core.risk.planning import dimensions_integrated, heavy_tolerance, milliseconds, usual_tolerance
from discrim_core.risk.pooled import pooled_until
from discrim_core.risk.sharing import WORTH_SHARING, shared_if_long

_POOLED_TOLERANCE = 1e-4


def check_tolerance(tolerance: Any) -> None:
    """Refuse a tolerance that can't be asked for. None asks for the usual one."""
    if tolerance is not None and not (isinstance(tolerance, Real) and 1e-13 <= float(tolerance) <= 0.01):
        raise InputError(f"The tolerance must be from 1e-13 to 0.01, not {tolerance}.")


def assess(
    truth: Population, priors: Floats, costs: Floats, rule: Rule | BayesRule, tolerance: float | None = None
) -> Risk:
    """`Problem.risk`, for true classes with `priors` (g,) and `costs` (g, m)."""
    decision_columns(truth, rule)  # it refuses what is no rule for these classes
    if not isinstance(rule, Rule):
        loosest = tolerance or _POOLED_TOLERANCE
        return pooled_until(truth, priors, costs, rule, lambda risk: risk.tolerance <= loosest)
    if dimensions_integrated(rule) in (2, 3):
        goal = tolerance or usual_tolerance(rule)
        counted = census_milliseconds(rule.choice, len(_parts(truth).means), rule.means.shape[1], goal)
        if counted < milliseconds(rule, goal, truth):
            counting = Counting(truth, priors, costs, rule)
            counting.refine_entries(goal)
            return counting.risk()
    rows = _integrate(truth, rule, tolerance)
    return _as_risk(truth, priors, costs_of_decisions(truth, costs, rule), rule, rows)


class Counting:
    """A risk from a count on a lattice, which can be made more exact step by step.

    The rule's `dimensions_integrated` must be 2 or 3. The parameters are those of `assess`, and the
    `batches` that the `Census` starts with.
    """

    def __init__(
        self, truth: Population, priors: Floats, costs: Floats, rule: Rule, batches: int = 1
    ) -> None:
        self._truth = truth
        self._priors = priors
        self._costs = costs_of_decisions(truth, costs, rule)
        self._rule = rule
        self._columns = _columns(truth, rule)
        df = truth.clusters.df
        dimensions = rule.means.shape[1]
        frames = np.zeros((len(df), dimensions, 4))
        for padded, frame in zip(frames, standard_frames(truth, rule), strict=True):
            padded[:, : frame.shape[1] - 1] = frame[:, :-1]
            padded[:, -1] = frame[:, -1]
        quadrics = np.ascontiguousarray(rule.contenders(frames))
        self._census = Census(quadrics, rule.choice, batches, df, dimensions)

    def refine_entries(self, tolerance: float) -> None:
        """Count on until every confusion entry is within `tolerance`."""
        self._census.refine_entries(tolerance)

    def refine_error(self, tolerance: float) -> None:
        """Count on until the error is within `tolerance`."""
        mistakes, _, _ = totals_of(self._costs)
        self._census.refine_sum(self._weights(mistakes), tolerance)

    def risk(self) -> Risk:
        """The risk as it is known so far."""
        census = self._census
        rows = [
            Masses(values, tolerance, Method.LATTICE)
            for values, tolerance in zip(census.masses, census.tolerances.tolist(), strict=True)
        ]
        limits = Limits(*(census.tolerance_of(self._weights(total)) for total in totals_of(self._costs)))
        return _as_risk(self._truth, self._priors, self._costs, self._rule, rows, limits)

    def _weights(self, costs: Floats) -> Floats:
        """What each of the census's masses adds to the expectation of `costs` (g, m)."""
        return self._truth.clusters.shares.T @ (self._priors[:, None] * costs[:, self._columns])


def _parts(truth: Population) -> Population | Clusters:
    """What is integrated one at a time. Each has `means` and `factors`."""
    return truth if truth.gaussian else truth.clusters


def _columns(truth: Population, rule: Rule) -> Integers:
    """The column of the confusion matrix that each of the kernels' decisions stands for."""
    return np.array(decision_columns(truth, rule))[rule.choice.decisions]


def _as_risk(
    truth: Population,
    priors: Floats,
    costs: Floats,
    rule: Rule,
    rows: list[Masses],
    limits: Limits | None = None,
) -> Risk:
    """`costs` has a column for each of the rule's decisions, and there is a row for each cluster."""
    if len(rows) > len(costs):
        clusters = truth.clusters
        rows = [weighted_sum(rows[own.start : own.stop], clusters.weights[own]) for own in clusters.members]
    confusion = np.zeros(costs.shape)
    confusion[:, _columns(truth, rule)] = [row.values for row in rows]
    tolerance = max(row.tolerance for row in rows)
    rounding = rounding_error(rule)
    return Risk(
        confusion=read_only(confusion),
        priors=priors,
        costs=read_only(costs),
        tolerance=min(max(tolerance, rounding), 1.0),
        method=max(row.method for row in rows),
        class_names=truth.class_names,
        limits=limits if rounding < tolerance / 100 else None,
    )


def standard_frames(truth: Population, rule: Rule) -> list[Floats]:
    """For each true cluster, a frame in which its covariance is I, with no axis that the rule can't see.

    Each is (d, r + 1), as from `Rule.frame`, where r may differ from cluster to cluster.
    """
    parts = _parts(truth)
    frames = on_true_variables(truth, rule).frame(parts.means, parts.factors)
    if not frames.shape[1]:
        return list(frames[:, :, -1:])
    reduced = []
    for batch in matrix_batches(frames):
        axes, spreads, _ = np.linalg.svd(batch[:, :, :-1], full_matrices=False)
        ranks = (spreads > 1e-15 * spreads[:, :1]).sum(axis=1).tolist()
        for frame, scaled, rank in zip(batch, axes * spreads[:, None], ranks, strict=True):
            seen = scaled[:, :rank] @ _oblique(rank) if 1 < rank <= 3 else scaled[:, :rank]
            reduced.append(np.concatenate([seen, frame[:, -1:]], axis=1))
    return reduced


@lru_cache(maxsize=8)
def _oblique(dimensions: int) -> Floats:
    """A fixed rotation, so that tidy problems don't line up with the directions of integration."""
    rotation, _ = np.linalg.qr(np.random.RandomState(11).standard_normal((dimensions, dimensions)))
    return rotation


def _in_turn(
    rule: Rule, clusters: list[tuple[Floats, float]], tolerance: float | None
) -> list[Masses | Sampler]:
    """The masses of `clusters`, each given by its frame and its ν. A sampled one has only been begun."""
    integrator = Integrator(rule.choice, tolerance)
    rows: list[Masses | Sampler] = []
    for frame, df in clusters:
        checkpoint()
        if not integrator.can_take(frame):
            rows.append(Sampler(rule, frame, df))
        elif df < np.inf:
            goal = tolerance or heavy_tolerance(rule)
            rows.append(student_masses(integrator, rule.contenders(frame), df, goal))
        else:
            rows.append(integrator.masses(rule.contenders(frame)))
    return rows


def _integrate(truth: Population, rule: Rule, tolerance: float | None) -> list[Masses]:
    """Short work shares one integrator's memory among the clusters. Long work shares the cores."""
    time = milliseconds(rule, tolerance, truth)
    frames = standard_frames(truth, rule)
    df = [np.inf] * len(frames) if truth.gaussian else truth.clusters.df.tolist()
    clusters = list(zip(frames, df, strict=True))
    groups = [[cluster] for cluster in clusters] if time > WORTH_SHARING else [clusters]
    parts = shared_if_long(lambda group: _in_turn(rule, group, tolerance), groups, time)
    rows = [row for part in parts for row in part]
    refine([row for row in rows if isinstance(row, Sampler)], tolerance, time)
    return [row.masses if isinstance(row, Sampler) else row for row in rows]
