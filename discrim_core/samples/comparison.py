"""Whether one rule really beats another, from their decisions on the same rows."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.special import bdtr, stdtr

from discrim_core.base.arrays import Floats, Integers
from discrim_core.base.pausing import checkpoint
from discrim_core.model.problem import Problem
from discrim_core.samples.folds import group_codes
from discrim_core.samples.recipes import baseline_decisions


@dataclass(frozen=True)
class Comparison:
    """A two-sided paired test of equal expected cost, which with the usual costs is equal error.

    Attributes
    ----------
    method : {"mcnemar", "rows", "groups"}
        McNemar's exact test, or a bootstrap over rows or groups.
    difference : float
        The first rule's expected cost less the second's.
    p_value : float
    first_better, second_better : int
        The rows on which each rule's decision costs less than the other's.
    rows : int
        The rows that both rules decided.
    """

    method: Literal["mcnemar", "rows", "groups"]
    difference: float
    p_value: float
    first_better: int
    second_better: int
    rows: int


def compare(
    truth: Problem, codes: Integers, first: Integers, second: Integers, groups: Any = None
) -> Comparison:
    """Test whether two rules differ.

    McNemar's test holds where rows are independent and every disagreement weighs the same. Otherwise a
    bootstrap gives the difference's standard error, which is referred to Student's t. That of a sum has a
    closed form, so nothing is drawn. The p-value is never less than a sign test could give on so few
    rows or groups.

    Parameters
    ----------
    truth : Problem
        Its priors and costs weight the rows.
    codes : ndarray of shape (n,)
    first, second : ndarray of shape (n,)
        Decisions. A row is left out if either is −1.
    groups : array-like of shape (n,), optional

    Returns
    -------
    Comparison
    """
    both = (first >= 0) & (second >= 0)
    if groups is not None:
        groups = group_codes(group_codes(groups, len(codes))[both], int(both.sum()))
    codes = codes[both]
    gaps = truth.costs[codes, first[both]] - truth.costs[codes, second[both]]
    sizes = np.bincount(codes, minlength=len(truth.priors))
    priors = np.where(sizes > 0, truth.priors, 0.0)
    priors /= priors.sum() or 1
    shares = priors / np.maximum(sizes, 1)
    terms = gaps * shares[codes]
    difference = float(terms.sum())
    counts = int(np.count_nonzero(terms < 0)), int(np.count_nonzero(terms > 0))
    weights = np.abs(terms[terms != 0])
    if abs(difference) <= 1e-12 * weights.sum():
        difference = 0.0
    grouped = groups is not None and groups.max(initial=-1) + 1 < len(codes)
    if not grouped and np.allclose(weights, weights[:1], rtol=1e-9, atol=0):
        p_value = min(1.0, 2 * float(bdtr(min(counts), sum(counts), 0.5))) if weights.size else 1.0
        return Comparison("mcnemar", difference, p_value, *counts, len(codes))
    if grouped:
        variance, freedom = _over_groups(codes, terms, groups, sizes)
        differing = int(np.count_nonzero(np.bincount(groups, terms)))
    else:
        variance, freedom = _over_rows(codes, terms)
        differing = len(weights)
    p_value = 1.0
    if freedom >= 1 and difference:
        by_t = 2 * float(stdtr(freedom, -abs(difference) / np.sqrt(variance))) if variance else 0.0
        p_value = min(1.0, max(by_t, 2.0 ** (1 - differing)))
    return Comparison("groups" if grouped else "rows", difference, p_value, *counts, len(codes))


def baseline_on(truth: Problem, codes: Integers) -> int:
    """Of the classes that tie as the baseline, one that costs least on rows of the classes `codes` (n,)."""
    present = np.bincount(codes, minlength=len(truth.priors)) > 0
    costs = (truth.priors * present) @ truth.costs
    return min(baseline_decisions(truth), key=lambda decision: float(f"{costs[decision]:.10g}"))


def compare_with_baseline(
    truth: Problem, codes: Integers, decisions: Integers, groups: Any = None
) -> Comparison:
    """`compare` a rule's decisions (n,) with always deciding the class that costs least.

    Of classes that tie for that, it takes the hardest to beat, so their names and order play no part.
    """
    found = []
    for decision in baseline_decisions(truth):
        checkpoint()
        found.append(compare(truth, codes, decisions, np.full(len(codes), decision, np.int8), groups))
    return max(found, key=lambda each: (float(f"{each.difference:.10g}"), each.p_value, each.second_better))


def _over_rows(codes: Integers, terms: Floats) -> tuple[float, float]:
    """The variance of the sum of `terms` when each class is resampled, and its degrees of freedom."""
    variances = []
    freedoms = []
    for index in np.unique(codes):
        checkpoint()
        own = terms[codes == index]
        freedoms.append(max(len(own) - 1, 1))
        # A class whose rows all agree may still hide others, so it varies as if one row had differed.
        variances.append(len(own) * own.var(ddof=1) if np.ptp(own) else own[0] ** 2)
    variance = float(np.sum(variances))
    # Welch and Satterthwaite's degrees of freedom, since a small class with a large prior can dominate.
    return variance, 1 / float((np.square(np.divide(variances, variance)) / freedoms).sum())


def _over_groups(codes: Integers, terms: Floats, groups: Integers, sizes: Integers) -> tuple[float, float]:
    """As `_over_rows`, resampling whole groups.

    The priors are fixed, so a group counts by how far its rows are from their classes' means.
    """
    means = np.bincount(codes, terms, len(sizes)) / np.maximum(sizes, 1)
    effects = np.bincount(groups, terms - means[codes])
    count = len(effects)
    # Groups that lie within classes lose a degree of freedom to each class's mean.
    class_of = np.zeros(count, codes.dtype)
    class_of[groups] = codes
    nested = (class_of[groups] == codes).all()
    freedom = count - (int(np.count_nonzero(sizes)) if nested else 1)
    return float(effects.var()) * count * count / max(freedom, 1), freedom
