"""Values so far from the rest of their class that they are likely to be slips or codes, such as −999."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.base.pausing import checkpoint
from discrim_core.samples.rows import Rows

_FAR = 8  # robust standard deviations
_GAP = 2  # times as far as any other row, which a long tail is not
_FEWEST_IN_A_CLASS = 4
_MOST_FOR_A_MEDIAN = 2000  # rows of a class
_NORMAL_MEDIAN = 0.6745  # of |z|
_NORMAL_FOUR_FIFTHS = 1.2816


class Outlier(NamedTuple):
    place: int  # among the rows
    column: int


def gross_outliers(rows: Rows) -> list[Outlier]:
    """The rows with a value that stands wholly apart, in order, each with the first such column.

    Such a value is over 8 robust standard deviations from its class's median, and over twice as far as
    any value that is not named. Medians are used, so that several outliers don't hide each other.
    """
    members = [np.flatnonzero(rows.codes == code) for code in range(int(rows.codes.max()) + 1)]
    samples = [places[:: 1 + len(places) // _MOST_FOR_A_MEDIAN] for places in members]
    found: dict[int, int] = {}
    for column, values in enumerate(rows.points.T):
        checkpoint()
        for place in _apart(_distances(values, rows.codes, samples)).tolist():
            found.setdefault(place, column)
    return [Outlier(*entry) for entry in sorted(found.items())]


def _distances(values: Floats, codes: Integers, samples: Sequence[Integers]) -> Floats:
    """From each value's class, in the larger of that class's spread and the pooled one."""
    medians = np.array([np.median(values[places]) for places in samples])
    deviations = [np.abs(values[places] - median) for places, median in zip(samples, medians, strict=True)]
    pooled = np.quantile(np.concatenate(deviations), 0.8) / _NORMAL_FOUR_FIFTHS
    if not pooled:  # nearly constant, as a rare category's indicator is
        return np.zeros(len(values))
    spreads = np.array(
        [np.median(own) / _NORMAL_MEDIAN if len(own) >= _FEWEST_IN_A_CLASS else np.inf for own in deviations]
    )
    return np.asarray(np.abs(values - medians[codes]) / np.maximum(spreads, pooled)[codes])


def _apart(distances: Floats) -> Integers:
    """The places of the far distances that lie beyond a gap."""
    is_far = distances > _FAR
    if not is_far.any():
        return np.flatnonzero(is_far)
    rising = np.append(distances[~is_far].max(initial=0), np.sort(distances[is_far]))
    beyond_gaps = rising[1:][rising[1:] > _GAP * rising[:-1]]
    return np.flatnonzero(distances >= beyond_gaps.min(initial=np.inf))
