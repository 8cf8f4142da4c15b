"""A rule's confusion matrix under a truth: reduce each cluster to its fewest dimensions, then integrate."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from discrim_core.base.arrays import EPSILON, Floats, Integers, matrix_batches, read_only
from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.model.bayes import BayesRule
from discrim_core.model.choice import Choice
from discrim_core.model.clusters import Clusters
from discrim_core.model.matching import costs_of_decisions, decision_columns, on_true_variables
from discrim_core.model.population import Population
from discrim_core.model.rule import Rule
from discrim_core.risk.heavy_tails import gaussians_needed, student_masses, weighted_sum
from discrim_core.risk.integrals import TOLERANCES, Integrator, Masses, Method
from discrim_core.risk.lattice import Census, census_milliseconds
from discrim_core.risk.many_dimensions import Sampler, refine
from discrim_core.risk.outcome import Limits, Risk, totals_of
from discrim_core.risk.pooled import Pool, quick_points
from discrim_core.risk.sharing import WORTH_SHARING, shared_if_long

_CROWD = 12  # scores; with more, the usual tolerance can take a minute
_CROWDED_TOLERANCES = {2: 1e-4, 3: 5e-4}  # by dimensions
_NEEDLE = 20.0  # how many times narrower than a pooled deviation a class must be to count as one
# By (dimensions, general costs): a quadratic rule's time by quadrature, over a power of its scores.
_MILLISECONDS = {(2, False): 0.05, (2, True): 0.08, (3, False): 0.25, (3, True): 2.4}
_NEGLIGIBLE = 1e-10  # below any usual tolerance
_HEAVY_TOLERANCES = {1: 1e-9, 2: 1e-7}  # by dimensions: a t's usual one is no finer, as each digit adds terms
_TO_START_AN_INTEGRAL = 0.03  # milliseconds
_POOLED_TOLERANCE = 1e-4
# In one replicate: points times variables, and that times the clusters on both sides.
_MOST_POOLED_NUMBERS = 2**19
_MOST_POOLED_WORK = 4e6


def assess(
    truth: Population, priors: Floats, costs: Floats, rule: Rule | BayesRule, tolerance: float | None = None
) -> Risk:
    """`Problem.risk`, for true classes with `priors` (g,) and `costs` (g, m)."""
    if tolerance is not None and not 1e-13 <= tolerance <= 0.01:
        raise InputError(f"The tolerance must be from 1e-13 to 0.01, not {tolerance}.")
    decision_columns(truth, rule)  # it refuses what is no rule for these classes
    if not isinstance(rule, Rule):
        loosest = tolerance or _POOLED_TOLERANCE
        return pooled_until(truth, priors, costs, rule, lambda risk: risk.tolerance <= loosest)
    if dimensions_integrated(rule) in (2, 3):
        goal = tolerance or _usual_tolerance(rule)
        counted = census_milliseconds(rule.choice, len(_parts(truth).means), rule.means.shape[1], goal)
        if counted < milliseconds(rule, goal, truth):
            counting = Counting(truth, priors, costs, rule)
            counting.refine_entries(goal)
            return counting.risk()
    rows = _integrate(truth, rule, tolerance)
    return _as_risk(truth, priors, costs_of_decisions(truth, costs, rule), rule, rows)


def pooled_risk(truth: Population, priors: Floats, costs: Floats, rule: BayesRule, points: int) -> Risk:
    """`assess` for a Bayes rule without Gaussian scores, from a `Pool` with so many `points`."""
    costs = costs_of_decisions(truth, costs, rule)
    columns = decision_columns(truth, rule)
    rule = on_true_variables(truth, rule)
    pool = Pool(truth.clusters.projected(rule.projection, rule.centre), rule, points)
    confusion = np.zeros(costs.shape)
    confusion[:, columns] = pool.masses.mean(axis=1)
    return Risk(
        confusion=read_only(confusion),
        priors=priors,
        costs=read_only(costs),
        tolerance=pool.tolerance,
        method=Method.LATTICE if truth.variables.count <= 3 else Method.SAMPLED,
        class_names=truth.class_names,
        limits=Limits(
            *(pool.tolerance_of(priors[:, None] * total[:, columns]) for total in totals_of(costs))
        ),
    )


def pooled_until(
    truth: Population, priors: Floats, costs: Floats, rule: BayesRule, enough: Callable[[Risk], bool]
) -> Risk:
    """`pooled_risk` with ever more points, until that is `enough` or no more can be afforded."""
    count, dimensions = truth.clusters.means.shape
    most = min(_MOST_POOLED_WORK / (count * len(rule.clusters.means)), _MOST_POOLED_NUMBERS) / dimensions
    points = quick_points(truth.clusters)
    while not enough(risk := pooled_risk(truth, priors, costs, rule, points)) and 4 * points <= most:
        points *= 4
    return risk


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
    rounding = _rounding(rule)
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


def dimensions_integrated(rule: Rule) -> int:
    """The dimensions over which the rule's regions are integrated. Two scores need only their log odds."""
    dimensions = rule.means.shape[1]
    return int(dimensions if len(rule.choice.classes) > 2 else min(dimensions, 1))


def milliseconds(rule: Rule, tolerance: float | None = None, truth: Population | None = None) -> float:
    """Roughly how long one core takes over the rule's risk by quadrature. The rest is as in `assess`."""
    time = _gaussian_milliseconds(rule, tolerance)
    if truth is None or truth.gaussian:
        return time
    goal = tolerance or _heavy_tolerance(rule)
    integrals = sum(gaussians_needed(df, rule.means.shape[1], goal) for df in truth.clusters.df.tolist())
    return integrals * (time / len(rule.means) + _TO_START_AN_INTEGRAL)


def _gaussian_milliseconds(rule: Rule, tolerance: float | None) -> float:
    """For as many true Gaussians as the rule has means."""
    dimensions = min(dimensions_integrated(rule), 3)
    if dimensions < 2:
        return 0.0
    scores = len(rule.choice.classes)
    general = rule.choice.general
    time = _MILLISECONDS[dimensions, general] * scores ** (3 if general or dimensions == 3 else 2)
    if rule.whiteners is None:
        time /= 3
    if general and _has_needles(rule):
        time *= 5
    if tolerance is not None:
        time *= (TOLERANCES[dimensions, general] / tolerance) ** (0.25 if dimensions == 3 else 0.1)
    return time


def _has_needles(rule: Rule) -> bool:
    return rule.whiteners is not None and bool(np.abs(rule.whiteners).max() > _NEEDLE)


def _usual_tolerance(rule: Rule) -> float:
    dimensions = rule.means.shape[1]
    crowded = len(rule.choice.classes) > _CROWD
    if crowded and dimensions == 3:
        return _CROWDED_TOLERANCES[3]
    if crowded and rule.choice.general and _has_needles(rule):
        return _CROWDED_TOLERANCES[2]
    return TOLERANCES[dimensions, rule.choice.general]


def _heavy_tolerance(rule: Rule) -> float:
    """The usual tolerance under a class with heavy tails."""
    dimensions = min(dimensions_integrated(rule), 3)
    if dimensions < 2:
        return _HEAVY_TOLERANCES[1]
    return max(TOLERANCES[dimensions, rule.choice.general], _HEAVY_TOLERANCES[2])


@lru_cache(maxsize=8)
def _oblique(dimensions: int) -> Floats:
    """A fixed rotation, so that tidy problems don't line up with the directions of integration."""
    rotation, _ = np.linalg.qr(np.random.RandomState(11).standard_normal((dimensions, dimensions)))
    return rotation


def _rounding(rule: Rule) -> float:
    """What rounding can do to a mass when two classes are so alike that their scores nearly cancel."""
    shapes = rule.means if rule.whiteners is None else np.hstack([rule.means, *rule.whiteners.swapaxes(0, 1)])
    if shapes.size > 1000:
        shapes = np.hstack([rule.means, rule.log_scales[:, None]])
    shapes = shapes[rule.choice.classes]
    sizes = np.abs(shapes).sum(axis=1) + 1
    gaps = np.abs(shapes[:, None] - shapes).sum(axis=2) / sizes
    rounding = 4 * EPSILON / gaps[gaps > 0].min(initial=1)
    if rounding > _NEGLIGIBLE:
        for i, j in np.argwhere(np.triu(gaps > 0) & (gaps < 4 * EPSILON / _NEGLIGIBLE)):
            checkpoint()
            gaps[i, j] = gaps[j, i] = max(gaps[i, j], _imbalance(rule.choice, i, j))
        rounding = 4 * EPSILON / gaps[gaps > 0].min(initial=1)
    return float(rounding)


def _imbalance(choice: Choice, i: int, j: int) -> float:
    """How far apart the weights and costs of two alike scores keep every pair of decisions, from 0 to 1."""
    offsets = choice.offsets[[i, j]]
    weights = np.exp(offsets - offsets.max())
    if not choice.general:
        return float(np.ptp(weights))
    costs = weights[:, None] * choice.costs[[i, j]]
    first, second = costs[:, :, None] - costs[:, None]
    opposed = first * second < 0
    return float((np.abs(first + second)[opposed] / np.abs(first - second)[opposed]).min(initial=1))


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
            goal = tolerance or _heavy_tolerance(rule)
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
