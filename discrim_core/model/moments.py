"""Class means and covariances from rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from discrim_core.base.arrays import EPSILON, Floats, Integers, centred_columns, row_blocks


class Moments(NamedTuple):
    """Each class's size (g,), mean (g, p) and covariance (g, p, p), which divides by nᵢ − 1."""

    sizes: Integers
    means: Floats
    covariances: Floats

    def on_columns(self, columns: list[int]) -> "Moments":
        """The moments of some of the variables."""
        return Moments(self.sizes, self.means[:, columns], self.covariances[:, columns][:, :, columns])


@dataclass(frozen=True, eq=False)
class Sums:
    """Each class's sums and sums of products, about a point inside it so that they keep their digits.

    Attributes
    ----------
    sizes : ndarray of shape (g,)
    origins, totals : ndarray of shape (g, p)
    products : ndarray of shape (g, p, p)
    """

    sizes: Integers
    origins: Floats
    totals: Floats
    products: Floats

    def less(self, part: "Sums") -> "Sums":
        """Without some of the rows, whose sums are about the same origins."""
        return Sums(
            self.sizes - part.sizes, self.origins, self.totals - part.totals, self.products - part.products
        )

    def moments(self) -> Moments:
        """The covariance of a single row, or of none, is 0."""
        sizes = np.maximum(self.sizes, 1)
        means = self.origins + self.totals / sizes[:, None]
        scatters = self.products - self.totals[:, :, None] * self.totals[:, None] / sizes[:, None, None]
        covariances = scatters / np.maximum(sizes - 1, 1)[:, None, None]
        # A spread in the last bits, as between 0.3 and 0.1 + 0.2, is no spread.
        varies = np.diagonal(covariances, axis1=1, axis2=2) > (2 * EPSILON * means) ** 2
        return Moments(self.sizes, means, np.where(varies[:, :, None] & varies[:, None], covariances, 0.0))


def class_sums(
    X: Floats, codes: Integers, classes: int, places: Integers | None = None, origins: Floats | None = None
) -> Sums:
    """Add up the rows of each class.

    Parameters
    ----------
    X : ndarray of shape (n, p)
    codes : ndarray of shape (n,)
        From 0 to `classes` − 1.
    classes : int
    places : ndarray of int, optional
        The rows to add. By default all.
    origins : ndarray of shape (g, p), optional
        By default the medians of a few rows, which are exact for a constant column.

    Returns
    -------
    Sums
    """
    variables = X.shape[1]
    sizes = np.zeros(classes, np.int64)
    centres = np.zeros((classes, variables)) if origins is None else origins
    totals = np.zeros((classes, variables))
    products = np.zeros((classes, variables, variables))
    own = codes if places is None else codes[places]
    for i in range(classes):
        rows = np.flatnonzero(own == i) if places is None else places[own == i]
        sizes[i] = len(rows)
        if origins is None and len(rows):
            few = np.sort(X[rows[:: 1 + len(rows) // 32]], axis=0)
            centres[i] = few[len(few) // 2]
        for block in row_blocks(len(rows), variables):
            centred = centred_columns(take_rows(X, rows[block]), centres[i])
            totals[i] += centred @ np.ones(centred.shape[1])
            # A matrix product is slow to make a very small result from very long rows.
            products[i] += np.vecdot(centred[:, None], centred) if variables <= 6 else centred @ centred.T
    return Sums(sizes, centres, totals, products)


def take_rows(X: Floats, rows: Integers) -> Floats:
    """`X[rows]`, by the quickest way for X's layout."""
    if X.flags.c_contiguous:
        return X.take(rows, axis=0)
    return X.T.take(rows, axis=1).T if X.flags.f_contiguous else X[rows]


def class_moments(X: Floats, codes: Integers, classes: int) -> Moments:
    """The moments of rows X (n, p), whose `codes` (n,) run from 0 to `classes` − 1."""
    return class_sums(X, codes, classes).moments()
