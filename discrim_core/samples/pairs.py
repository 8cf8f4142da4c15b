"""Which variables, and which pairs of them, show the classes best."""

from itertools import combinations

import numpy as np

from discrim_core.base.arrays import Floats, Integers, row_blocks
from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.model.fitting import fit_codes
from discrim_core.samples.held_out import hold_out


def separation(points: Floats, codes: Integers) -> Floats:
    """Each variable's share of variance that lies between the classes, (p,), for points (n, p)."""
    sizes = np.maximum(np.bincount(codes), 1)
    # About the first row a constant column is exactly 0, which its rounded mean wouldn't make it.
    offsets = np.zeros(points.shape[1])
    for block in row_blocks(*points.shape):
        offsets += (points[block] - points[0]).sum(axis=0)
    class_sums = np.zeros((points.shape[1], len(sizes)))
    total = np.zeros(points.shape[1])
    for block in row_blocks(*points.shape):
        centred = points[block] - points[0] - offsets / len(points)
        own = codes[block].astype(np.intp)
        class_sums += [np.bincount(own, column, len(sizes)) for column in centred.T]
        total += (centred**2).sum(axis=0)
    return (class_sums**2 / sizes).sum(axis=1) / np.where(total > 0, total, 1)


def rank_pairs(
    points: Floats, codes: Integers, priors: Floats, most: int = 14
) -> list[tuple[int, int, float]]:
    """Rank pairs of variables by LDA's leave-one-out error.

    Parameters
    ----------
    points : ndarray of shape (n, p)
    codes : ndarray of shape (n,)
    priors : ndarray of shape (g,)
    most : int
        Only this many variables, the best by `separation`, are paired.

    Returns
    -------
    list of (column, column, error)
        Least error first.
    """
    best = np.argsort(-separation(points, codes))[:most]
    ranked = []
    for pair in combinations(sorted(best.tolist()), 2):
        checkpoint()
        two_columns = points[:, pair]
        try:
            problem = fit_codes(two_columns, codes, range(len(priors)), priors)
            rule = problem.rule("lda")
        except InputError:
            continue
        tally = hold_out(problem, rule, two_columns, codes).tally
        if tally.rows:  # with no row to count, an error of 0 would rank first
            ranked.append((*pair, tally.outcome.error))
    return sorted(ranked, key=lambda entry: entry[2])
