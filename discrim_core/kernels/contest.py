"""Which decision wins at a point, and which ones might win somewhere in a small box.

Both questions read a `cell`: one row a score, expanded about the box's centre in coordinates
that run from −1 to 1. Sets of decisions are bit masks.

References
----------
Moore (1966), *Interval Analysis*, for bounding a function over a box.
"""

import math

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.kernels.compiler import inner, kernel

# A cell's columns: the score's value at the centre, and its coefficients of x, y, x², xy and y².
VALUE, X, Y, XX, XY, YY = range(6)
# Then scratch about exp(score), relative to a reference class: its value at the centre, its bounds over
# the box, and the slope and central value of its chord.
_WEIGHT, _LOW, _HIGH, _CHORD, _LIFT = range(6, 11)
CELL_COLUMNS = 11
_NEGLIGIBLE = -90.0  # a log ratio that no cost matrix makes up for


@inner
def count_decisions(scores: int, costs: Floats) -> int:
    return costs.shape[1] if costs.size else scores


@inner
def _among(decisions: int, decision: int) -> bool:
    return (decisions >> decision) & 1 == 1


@inner
def _heaviest(cell: Floats, costs: Floats, first: int, second: int) -> int:
    """The likeliest class whose costs tell two decisions apart, or −1.

    Weights are taken relative to it, so the choice survives when every other class underflows.
    """
    heaviest = -1
    largest = -np.inf
    for i in range(len(cell)):
        if costs[i, first] != costs[i, second] and cell[i, VALUE] > largest:
            heaviest = i
            largest = cell[i, VALUE]
    return heaviest


@inner
def _exp(exponent: float) -> float:
    if exponent < _NEGLIGIBLE:
        return 0.0
    return math.exp(min(exponent, 600.0)) if exponent else 1.0


@inner
def winner(cell: Floats, costs: Floats, candidates: int) -> int:
    """The candidate with the least conditional risk at the centre. Ties go to the earlier one."""
    best = -1
    weighed_by = -1
    for rival in range(count_decisions(len(cell), costs)):
        if not _among(candidates, rival):
            continue
        if best < 0:
            best = rival
        elif not costs.size:
            if cell[rival, VALUE] > cell[best, VALUE]:
                best = rival
        else:
            reference = _heaviest(cell, costs, best, rival)
            if reference < 0:
                continue
            saving = 0.0
            for i in range(len(cell)):
                if reference != weighed_by:
                    cell[i, _WEIGHT] = _exp(cell[i, VALUE] - cell[reference, VALUE])
                saving += (costs[i, best] - costs[i, rival]) * cell[i, _WEIGHT]
            weighed_by = reference
            if saving > 0:
                best = rival
    return best


@inner
def _difference_range(cell: Floats, i: int, j: int) -> tuple[float, float]:
    """Bounds over the box on score i less score j."""
    centre = cell[i, VALUE] - cell[j, VALUE]
    reach = abs(cell[i, X] - cell[j, X]) + abs(cell[i, Y] - cell[j, Y]) + abs(cell[i, XY] - cell[j, XY])
    xx = cell[i, XX] - cell[j, XX]
    yy = cell[i, YY] - cell[j, YY]
    return centre - reach + min(xx, 0.0) + min(yy, 0.0), centre + reach + max(xx, 0.0) + max(yy, 0.0)


@inner
def _slope_range(cell: Floats, i: int, j: int) -> tuple[float, float]:
    """Bounds over the box on the slope in y of score i less score j."""
    centre = cell[i, Y] - cell[j, Y]
    reach = abs(cell[i, XY] - cell[j, XY]) + 2 * abs(cell[i, YY] - cell[j, YY])
    return centre - reach, centre + reach


@inner
def _closer_lead(cell: Floats, costs: Floats, leader: int, rival: int, reference: int) -> float:
    """A lower bound on the lead that lets terms cancel: exp lies above its tangent and below its chord."""
    value = x = y = xx = xy = yy = 0.0
    for i in range(len(cell)):
        extra = costs[i, rival] - costs[i, leader]
        if not extra or not cell[i, _HIGH]:
            continue
        if cell[i, _CHORD] < 0:
            low, high = _difference_range(cell, i, reference)
            centre = cell[i, VALUE] - cell[reference, VALUE]
            cell[i, _CHORD] = (cell[i, _HIGH] - cell[i, _LOW]) / (high - low) if high - low > 1e-6 else 0.0
            cell[i, _LIFT] = cell[i, _HIGH] - cell[i, _CHORD] * (high - centre)
            cell[i, _WEIGHT] = _exp(centre) if centre - low < 1.5 else 0.0
        slope = extra * cell[i, _CHORD if extra < 0 else _WEIGHT]
        value += extra * (cell[i, _LIFT] if extra < 0 else max(cell[i, _WEIGHT], cell[i, _LOW]))
        x += slope * (cell[i, X] - cell[reference, X])
        y += slope * (cell[i, Y] - cell[reference, Y])
        xx += slope * (cell[i, XX] - cell[reference, XX])
        xy += slope * (cell[i, XY] - cell[reference, XY])
        yy += slope * (cell[i, YY] - cell[reference, YY])
    return value - abs(x) - abs(y) - abs(xy) + min(xx, 0.0) + min(yy, 0.0)


@inner
def survey(cell: Floats, costs: Floats, candidates: int) -> tuple[int, int, bool]:
    """Bound the contest over the whole box by interval arithmetic.

    Returns the winner at the centre, the rivals that it can't be shown to beat everywhere, and
    whether its lead over each of those is monotone in y.
    """
    leader = winner(cell, costs, candidates)
    rivals = 0
    monotone = True
    bounded_by = -1
    for rival in range(count_decisions(len(cell), costs)):
        if rival == leader or not _among(candidates, rival):
            continue
        if not costs.size:
            least_lead = _difference_range(cell, leader, rival)[0]
        else:
            reference = _heaviest(cell, costs, leader, rival)
            if reference < 0:
                continue
            least_lead = 0.0
            for i in range(len(cell)):
                if reference != bounded_by:
                    low, high = _difference_range(cell, i, reference)
                    cell[i, _LOW] = _exp(low)
                    cell[i, _HIGH] = _exp(high)
                    cell[i, _CHORD] = -1.0
                extra = costs[i, rival] - costs[i, leader]
                least_lead += extra * (cell[i, _LOW] if extra > 0 else cell[i, _HIGH])
            bounded_by = reference
            if least_lead < 0:
                least_lead = _closer_lead(cell, costs, leader, rival, reference)
        if least_lead > 0 or (least_lead == 0 and leader < rival):
            continue
        rivals |= 1 << rival
        if not monotone:
            continue
        if not costs.size:
            least, most = _slope_range(cell, leader, rival)
        else:
            least = most = 0.0
            for i in range(len(cell)):
                extra = costs[i, rival] - costs[i, leader]
                low, high = _slope_range(cell, i, bounded_by)
                low *= extra
                high *= extra
                if extra < 0:
                    low, high = high, low
                least += low * (cell[i, _LOW] if low > 0 else cell[i, _HIGH])
                most += high * (cell[i, _HIGH] if high > 0 else cell[i, _LOW])
        monotone = least > 0 or most < 0
    return leader, rivals, monotone


@inner
def is_settled(rivals: int, monotone: bool) -> bool:
    """Whether a box has one decision, or two that any vertical line passes between at most once."""
    at_most_one_rival = rivals & (rivals - 1) == 0
    return rivals == 0 or (monotone and at_most_one_rival)


@kernel
def decide(scores: Floats, costs: Floats) -> Integers:
    """The decision (n,) for each column of `scores` (scores, n), which are log weights."""
    decisions = np.zeros(scores.shape[1], np.int64)
    if not costs.size:  # a class at a time, so that the compiler can take several points at once
        largest = scores[0].copy()
        for i in range(1, len(scores)):
            for point in range(scores.shape[1]):
                score = scores[i, point]
                is_larger = score > largest[point]
                decisions[point] = i if is_larger else decisions[point]
                largest[point] = score if is_larger else largest[point]
        return decisions
    cell = np.zeros((len(scores), CELL_COLUMNS))
    everyone = (1 << costs.shape[1]) - 1
    for point in range(scores.shape[1]):
        for i in range(len(scores)):
            cell[i, VALUE] = scores[i, point]
        decisions[point] = winner(cell, costs, everyone)
    return decisions
