"""Whether one rule really beats another, from their decisions on the same rows."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from scipy.special import bdtr, stdtr

from discrim_core.base.arrays import Floats, Integers
from discrim_core.base.pausing import checkpoint
from discrim_core.model.problem import Problem
from discrim_core.samples.folds import group_codes
from discrim_core.samples.recipes import baseline_decisions
from discrim_core.samples.tally import count_cells

Method = Literal["mcnemar", "rows", "groups"]

# Each cross-validated row helps to train the rule that decides every other, so any two rows' fates are
# correlated. Where the classes are alike, that can double the variance of their sum.
_SHARED_TRAINING = 2.0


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

    method: Method
    difference: float
    p_value: float
    first_better: int
    second_better: int
    rows: int


@dataclass(frozen=True, eq=False)
class _Pairs:
    """The distinct cases of a class, two decisions and perhaps a group, and how many rows each has."""

    codes: Integers
    first: Integers
    second: Integers
    counts: Integers
    groups: Integers | None  # from 0; None if no two rows share one


def compare(
    truth: Problem,
    codes: Integers,
    first: Integers,
    second: Integers,
    groups: Any = None,
    *,
    cross_validated: bool = False,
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
    cross_validated : bool
        Whether the decisions are from `validate`, rather than on rows that no rule was fitted to. They are
        then not independent, so the bootstrap is used, with twice its variance.

    Returns
    -------
    Comparison
    """
    return _tested(truth, _paired(truth, codes, first, second, groups), cross_validated)


def baseline_on(truth: Problem, codes: Integers) -> int:
    """Of the classes that tie as the baseline, one that costs least on rows of the classes `codes` (n,)."""
    present = count_cells(codes, len(truth.priors)) > 0
    costs = (truth.priors * present) @ truth.costs
    return min(baseline_decisions(truth), key=lambda decision: float(f"{costs[decision]:.10g}"))


def compare_with_baseline(
    truth: Problem, codes: Integers, decisions: Integers, groups: Any = None, *, cross_validated: bool = False
) -> Comparison:
    """`compare` a rule's decisions (n,) with always deciding the class that costs least.

    Of classes that tie for that, it takes the hardest to beat, so their names and order play no part.
    """
    pairs = _paired(truth, codes, decisions, np.zeros_like(decisions), groups)
    found = [
        _tested(truth, replace(pairs, second=np.full(len(pairs.codes), decision)), cross_validated)
        for decision in baseline_decisions(truth)
    ]
    return max(found, key=lambda each: (float(f"{each.difference:.10g}"), each.p_value, each.second_better))


def _paired(truth: Problem, codes: Integers, first: Integers, second: Integers, groups: Any) -> _Pairs:
    classes, options = truth.costs.shape
    both = (first >= 0) & (second >= 0)
    cells = ((codes.astype(np.int32) * options + first) * options + second)[both]
    if groups is not None:
        groups = group_codes(group_codes(groups, len(codes))[both], len(cells))
    checkpoint()
    if groups is None or groups.max(initial=-1) + 1 == len(cells):
        counts = count_cells(cells, classes * options**2)
        cells = np.flatnonzero(counts)
        counts = counts[cells]
        groups = None
    else:
        cases, counts = np.unique(groups * (classes * options**2) + cells, return_counts=True)
        groups, cells = np.divmod(cases, classes * options**2)
    own, firsts, seconds = np.unravel_index(cells, (classes, options, options))
    return _Pairs(own, firsts, seconds, counts, groups)


def _tested(truth: Problem, pairs: _Pairs, cross_validated: bool) -> Comparison:
    checkpoint()
    sizes = np.bincount(pairs.codes, pairs.counts, len(truth.priors)).astype(float)
    priors = np.where(sizes > 0, truth.priors, 0.0)
    shares = priors / (priors.sum() or 1) / np.maximum(sizes, 1)
    gaps = truth.costs[pairs.codes, pairs.first] - truth.costs[pairs.codes, pairs.second]
    terms = gaps * shares[pairs.codes]  # what one row of each case adds to the difference
    difference = float(terms @ pairs.counts)
    if abs(difference) <= 1e-12 * (np.abs(terms) @ pairs.counts):
        difference = 0.0
    wins = int(pairs.counts[terms < 0].sum())
    losses = int(pairs.counts[terms > 0].sum())
    weights = np.abs(terms[terms != 0])
    method: Method
    if pairs.groups is not None:
        method = "groups"
        totals = np.bincount(pairs.groups, terms * pairs.counts)
        differing = int(np.count_nonzero(np.abs(totals) > 1e-9 * weights.min(initial=1)))  # beyond rounding
    else:
        is_plain = not cross_validated and np.allclose(weights, weights[:1], rtol=1e-9, atol=0)
        method = "mcnemar" if is_plain else "rows"
        differing = wins + losses
    p_value = 1.0
    if difference and method == "mcnemar":
        p_value = 2 * float(bdtr(min(wins, losses), differing, 0.5))
    elif difference:
        variance, freedom = (_over_groups if method == "groups" else _over_rows)(pairs, terms, sizes)
        if cross_validated:
            variance *= _SHARED_TRAINING
        p_value = max(_by_student(difference, variance, freedom), 2.0 ** (1 - differing))
    return Comparison(method, difference, min(p_value, 1.0), wins, losses, int(sizes.sum()))


def _by_student(difference: float, variance: float, freedom: float) -> float:
    if freedom < 1:
        return 1.0
    return 2 * float(stdtr(freedom, -abs(difference) / np.sqrt(variance))) if variance else 0.0


def _class_means(pairs: _Pairs, terms: Floats, sizes: Floats) -> Floats:
    return np.bincount(pairs.codes, terms * pairs.counts, len(sizes)) / np.maximum(sizes, 1)


def _over_rows(pairs: _Pairs, terms: Floats, sizes: Floats) -> tuple[float, float]:
    """The variance of the difference when each class is resampled, and its degrees of freedom."""
    means = _class_means(pairs, terms, sizes)
    scatters = np.bincount(pairs.codes, pairs.counts * (terms - means[pairs.codes]) ** 2, len(sizes))
    freedoms = np.maximum(sizes - 1, 1)
    # A class whose rows all agree may still hide others, so it varies as if one row had differed.
    all_agree = scatters <= (1e-12 * means) ** 2 * sizes
    variances = np.where(all_agree, means**2, scatters * sizes / freedoms)
    variance = float(variances.sum())
    # Welch and Satterthwaite's degrees of freedom, since a small class with a large prior can dominate.
    return variance, 1 / float(((variances / variance) ** 2 / freedoms).sum())


def _over_groups(pairs: _Pairs, terms: Floats, sizes: Floats) -> tuple[float, float]:
    """As `_over_rows`, resampling whole groups.

    The priors are fixed, so a group counts by how far its rows are from their classes' means.
    """
    assert pairs.groups is not None
    means = _class_means(pairs, terms, sizes)
    effects = np.bincount(pairs.groups, pairs.counts * (terms - means[pairs.codes]))
    count = len(effects)
    # Groups that lie within classes lose a degree of freedom to each class's mean.
    class_of = np.zeros(count, pairs.codes.dtype)
    class_of[pairs.groups] = pairs.codes
    nested = (class_of[pairs.groups] == pairs.codes).all()
    freedom = count - (int(np.count_nonzero(sizes)) if nested else 1)
    return float(effects.var()) * count * count / max(freedom, 1), freedom
