"""The risk of any classifier under any truth, by randomised quasi-Monte Carlo.

Each of 16 independently scrambled Sobol sequences is placed in every cluster of every class, and classified.
The spread between the sequences gives the tolerances, which are confidence limits.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from discrim_core.base.arrays import Floats, Integers, read_only
from discrim_core.base.pausing import checkpoint
from discrim_core.model.classifier import Classifier
from discrim_core.model.matching import costs_of_decisions, decision_columns, on_true_variables
from discrim_core.model.problem import Problem
from discrim_core.risk.integrals import Method
from discrim_core.risk.outcome import Limits, Risk, totals_of
from discrim_core.risk.replicates import REPLICATES, UNSEEN, sampling_limit, sobol_normals

# Points, over all the classes and sequences.
ROUGH = 2**13  # for a drag, or one of many risks
USUAL = 2**18
_MOST = 2**23  # when a tolerance is asked for

_USUAL_TOLERANCE = 4.9e-4  # three places
_FEWEST = 16  # points of one sequence in one cluster
_FIRST = 128
_NUMBERS_A_BATCH = 2**18

Decide = Callable[[Floats], Integers]


def sampled_risk(
    truth: Problem, classifier: Classifier, tolerance: float | None = None, points: int | None = None
) -> Risk:
    """`Problem.risk` for a classifier that can only be asked for decisions. It is the same on every call.

    Parameters
    ----------
    truth : Problem
    classifier : Classifier
    tolerance : float, optional
        The points are doubled until every confusion entry is within this, or they run out.
    points : int, optional
        About the most to classify: by default `USUAL`, or 32 times that if a tolerance is given.

    Returns
    -------
    Risk
        Its tolerances say what was reached.
    """
    decision_columns(truth.population, classifier)  # it refuses what is no classifier for these classes
    aligned = on_true_variables(truth.population, classifier)
    (risk,) = sampled_risks(truth, classifier, lambda rows: aligned.decide(rows)[None], tolerance, points)
    return risk


def sampled_risks(
    truth: Problem, classifier: Classifier, decide: Decide, tolerance: float | None, points: int | None
) -> list[Risk]:
    """`sampled_risk` for s variants of a classifier at once. `decide` maps (n, p) points to (s, n)."""
    columns = np.array(decision_columns(truth.population, classifier))
    costs = costs_of_decisions(truth.population, truth.costs, classifier)
    most = points_each(truth, points or (_MOST if tolerance else USUAL))
    counts = np.zeros(1)
    done = 0
    for standard in _batches(truth.means.shape[1], most):
        counts = counts + _counted(truth, decide, standard, columns, costs.shape[1])
        done += standard.shape[1]
        if done.bit_count() > 1:  # Sobol points are even only in powers of two
            continue
        confusions = truth.clusters.shares @ counts / done
        risks = [_as_risk(truth, costs, each, REPLICATES * done) for each in confusions]
        if max(risk.tolerance for risk in risks) <= (tolerance or _USUAL_TOLERANCE):
            break
    return risks


def points_each(truth: Problem, points: int) -> int:
    """The power of two that one sequence gives each cluster, if there are to be up to `points` in all."""
    return max(_FEWEST, 2 ** (max(points // (REPLICATES * len(truth.clusters.owners)), 1).bit_length() - 1))


def placed(truth: Problem, count: int) -> Iterator[Floats]:
    """For each true cluster, the first `count` points of every sequence, (REPLICATES · count, p)."""
    dimensions = truth.means.shape[1]
    standard = np.concatenate(list(_batches(dimensions, count)), axis=1).reshape(-1, dimensions)
    return (truth.clusters.place(index, standard) for index in range(len(truth.clusters.owners)))


def _counted(truth: Problem, decide: Decide, standard: Floats, columns: Integers, width: int) -> Integers:
    """How many points get each of the truth's `width` decisions: (variants, REPLICATES, clusters, width)."""
    flat = standard.reshape(-1, standard.shape[2])
    counts = []
    for index in range(len(truth.clusters.owners)):
        checkpoint()
        decisions = columns[decide(truth.clusters.place(index, flat))].reshape(-1, standard.shape[1])
        cells = decisions + width * np.arange(len(decisions))[:, None]
        counts.append(np.bincount(cells.ravel(), minlength=width * len(cells)).reshape(-1, REPLICATES, width))
    return np.stack(counts, axis=2)


def _as_risk(truth: Problem, costs: Floats, confusions: Floats, points: int) -> Risk:
    """From each sequence's confusion matrix (REPLICATES, g, m), with so many `points` in each cluster."""

    def limit(values: Floats, span: float) -> float:
        deviation = values.std(axis=0, ddof=1).max()
        return float(min(sampling_limit(deviation) + span * UNSEEN / points, span))

    def limit_of_mean(amounts: Floats) -> float:
        means = (confusions * amounts).sum(axis=2) @ truth.priors
        return limit(means, float(truth.priors @ np.ptp(amounts, axis=1)))

    return Risk(
        confusion=read_only(confusions.mean(axis=0)),
        priors=truth.priors,
        costs=read_only(costs),
        tolerance=limit(confusions, 1),
        method=Method.SAMPLED,
        class_names=truth.population.class_names,
        limits=Limits(*map(limit_of_mean, totals_of(costs))),
    )


def _batches(dimensions: int, most: int) -> Iterator[Floats]:
    """The first `most` standard normal points of each sequence, as (REPLICATES, n, dimensions) in turn."""
    largest = max(_FIRST, 2 ** ((_NUMBERS_A_BATCH // (REPLICATES * dimensions)).bit_length() - 1))
    done = 0
    while done < most:
        count = min(max(done, _FIRST), largest, most)
        yield (_remembered if dimensions <= 3 and done < 2048 else _normal_points)(dimensions, done, count)
        done += count


def _normal_points(dimensions: int, start: int, count: int) -> Floats:
    sequences = [sobol_normals(count, dimensions, replicate, start) for replicate in range(REPLICATES)]
    return read_only(np.array(sequences))


_remembered = lru_cache(maxsize=32)(_normal_points)
