"""Choosing rows at random: a subsample to draw, and a test split."""

import numpy as np

from discrim_core.base.arrays import Integers
from discrim_core.base.pausing import checkpoint


def share_out(sizes: Integers, most: int) -> Integers:
    """Class sizes (g,) scaled down to about `most` in all, with enough of a rare class left to see it."""
    if sizes.sum() <= most:
        return sizes
    return np.minimum(sizes, np.maximum(sizes * most // sizes.sum(), most // (4 * len(sizes))))


def draw_rows(codes: Integers, counts: Integers, seed: int) -> Integers:
    """The indices of `counts[i]` random rows of each class i, in table order, given `codes` (n,)."""
    random = np.random.default_rng(seed)
    chosen = [
        random.choice(np.flatnonzero(codes == i), count, replace=False) for i, count in enumerate(counts)
    ]
    return np.sort(np.concatenate(chosen))


def split_rows(codes: Integers, test_share: float, seed: int) -> tuple[Integers, Integers]:
    """Set aside a share of each class for testing. Every class keeps a training row.

    Parameters
    ----------
    codes : ndarray of shape (n,)
        Each row's class, from 0.
    test_share : float from 0 to 1
    seed : int
        It gives the same split in every release.

    Returns
    -------
    training, test : ndarray of int
        Row indices, in table order.
    """
    sizes = np.bincount(codes)
    counts = np.minimum(np.round(sizes * test_share).astype(int), sizes - 1)
    in_test = np.zeros(len(codes), bool)
    for index, count in enumerate(counts.tolist()):
        checkpoint()
        # Links reproduce the split, and only RandomState keeps its stream in every version of NumPy.
        shuffled = np.random.RandomState([seed, index, 2]).permutation(np.flatnonzero(codes == index))
        in_test[shuffled[:count]] = True
    return np.flatnonzero(~in_test), np.flatnonzero(in_test)
