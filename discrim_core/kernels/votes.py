"""The decision at each of very many points, counted.

Every loop runs over a block of points with no branch, so that it compiles to vector instructions.
Scores are in double precision, since those of a thin class cancel many digits. Weights and risks are in
single precision, and a point whose two best risks are too close for that is decided again, exactly.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discrim_core.base.arrays import Floats, Integers
from discrim_core.kernels.compiler import lean_kernel, vector_inner
from discrim_core.kernels.contest import CELL_COLUMNS, VALUE, winner

Singles = NDArray[np.float32]

BLOCK = 256  # points, whose scores and weights stay in the fastest cache
_CACHE_LINE = 64  # bytes
_LOG2_E = 1 / math.log(2)
_LEAST_POWER = np.float32(-80)  # a weight is never below 2 to this power
# Risks are too close to call within this share of their size, or within what the least weights add up to.
_CLOSE_SHARE = np.float32(2e-5)
_CLOSE_GAP = np.float32(1e-22)
_CLOSE_CALLS_A_TURN = 5000  # some 10 ms of work
# The coefficients of 2ˣ on [−½, ½], from the constant up. They are good to 2e-7.
_POWER_SERIES = tuple(
    np.polynomial.Chebyshev.interpolate(np.exp2, 5, (-0.5, 0.5))
    .convert(kind=np.polynomial.Polynomial)
    .coef.astype(np.float32)
)


def aligned(shape: tuple[int, ...], kind: type[np.generic]) -> NDArray[Any]:
    """An empty array that starts on a cache line, so that no vector load straddles two."""
    size = math.prod(shape) * np.dtype(kind).itemsize
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(kind).reshape(shape)


class Ballot(NamedTuple):
    """One rule's costs, and working memory for a block of points."""

    costs: Floats
    regrets: Singles  # (decisions, scores): costs less their row's least, scaled to at most 1
    scores: Floats
    largest: Floats
    weights: Singles
    risks: Singles  # rows: the decision in hand, the least so far, and the next least
    decisions: NDArray[np.int32]
    cell: Floats

    @classmethod
    def allocate(cls, scores: int, costs: Floats) -> "Ballot":
        padded = 4 * math.ceil(scores / 4)  # risks are summed four classes at a time
        regrets = np.zeros((costs.shape[1], padded), np.float32)
        if costs.size:
            extra = costs - costs.min(axis=1, keepdims=True)
            regrets[:, :scores] = extra.T / extra.max()
        weights = aligned((padded, BLOCK), np.float32)
        weights[scores:] = 0
        return cls(
            costs=costs,
            regrets=regrets,
            scores=aligned((scores, BLOCK), np.float64),
            largest=aligned((BLOCK,), np.float64),
            weights=weights,
            risks=aligned((3, BLOCK), np.float32),
            decisions=aligned((BLOCK,), np.int32),
            cell=np.zeros((scores, CELL_COLUMNS)),
        )


@vector_inner
def _score(
    quadrics: Floats, points: Floats, scores: Floats, largest: Floats, decisions: NDArray[Any]
) -> None:
    """Fill in every score at `points` (3, BLOCK), the largest one, and whose that is."""
    for n in range(BLOCK):
        largest[n] = -np.inf
        decisions[n] = 0
    for i in range(len(quadrics)):
        xx = quadrics[i, 0, 0]
        yy = quadrics[i, 1, 1]
        zz = quadrics[i, 2, 2]
        xy = 2 * quadrics[i, 0, 1]
        xz = 2 * quadrics[i, 0, 2]
        yz = 2 * quadrics[i, 1, 2]
        along_x = 2 * quadrics[i, 0, 3]
        along_y = 2 * quadrics[i, 1, 3]
        along_z = 2 * quadrics[i, 2, 3]
        constant = quadrics[i, 3, 3]
        is_linear = abs(xx) + abs(yy) + abs(zz) + abs(xy) + abs(xz) + abs(yz) == 0
        for n in range(BLOCK):
            x = points[0, n]
            y = points[1, n]
            z = points[2, n]
            if is_linear:
                score = constant + z * along_z + y * along_y + x * along_x
            else:
                score = constant + z * (along_z + zz * z)
                score += y * (along_y + yy * y + yz * z)
                score += x * (along_x + xx * x + xy * y + xz * z)
            scores[i, n] = score
            so_far = largest[n]
            leader = decisions[n]
            decisions[n] = i if score > so_far else leader
            largest[n] = score if score > so_far else so_far


@vector_inner
def _weigh(scores: Floats, largest: Floats, weights: Singles) -> None:
    """exp(score − largest), as a whole power of two, written into a float's exponent, times a polynomial."""
    c0, c1, c2, c3, c4, c5 = _POWER_SERIES
    for i in range(len(scores)):
        for n in range(BLOCK):
            power = np.float32(_LOG2_E * (scores[i, n] - largest[n]))
            power = power if power > _LEAST_POWER else _LEAST_POWER
            exponent = np.int32(power + np.float32(127.5))
            x = power - np.float32(np.int32(exponent - 127))
            whole = np.int32(exponent << 23).view(np.float32)
            weights[i, n] = whole * (c0 + x * (c1 + x * (c2 + x * (c3 + x * (c4 + x * c5)))))


@vector_inner
def _compare_risks(regrets: Singles, weights: Singles, risks: Singles, decisions: NDArray[Any]) -> int:
    """Fill in each point's decision, or −1 if it is too close to call. Returns how many are."""
    for n in range(BLOCK):
        risks[0, n] = 0
        risks[1, n] = risks[2, n] = np.inf
    for decision in range(len(regrets)):
        for group in range(len(weights) // 4):
            four = weights[4 * group :]
            a = regrets[decision, 4 * group]
            b = regrets[decision, 4 * group + 1]
            c = regrets[decision, 4 * group + 2]
            d = regrets[decision, 4 * group + 3]
            for n in range(BLOCK):
                risks[0, n] = risks[0, n] + a * four[0, n] + b * four[1, n] + c * four[2, n] + d * four[3, n]
        for n in range(BLOCK):
            risk = risks[0, n]
            least = risks[1, n]
            next_least = risks[2, n]
            leader = decisions[n]
            beaten = least if risk < least else risk
            decisions[n] = decision if risk < least else leader
            risks[0, n] = 0
            risks[1, n] = risk if risk < least else least
            risks[2, n] = beaten if beaten < next_least else next_least
    close_calls = 0
    for n in range(BLOCK):
        close = risks[2, n] - risks[1, n] <= _CLOSE_SHARE * risks[2, n] + _CLOSE_GAP
        leader = decisions[n]
        decisions[n] = -1 if close else leader
        close_calls += close
    return close_calls


@vector_inner
def _tally(decisions: NDArray[Any], counts: Integers) -> None:
    """A pass for each decision is all vector instructions, and quicker than one pass of scattered sums."""
    for decision in range(len(counts)):
        votes = np.int32(0)
        for n in range(BLOCK):
            votes = np.int32(votes + (decisions[n] == np.int32(decision)))
        counts[decision] += votes


@lean_kernel
def count_votes(quadrics: Floats, points: Floats, ballot: Ballot, counts: Integers, first: int) -> int:
    """Add each point's decision to `counts`, for true class `first` and some or all of those after it.

    Parameters
    ----------
    quadrics : ndarray of shape (classes, scores, 4, 4)
        The scores in each true class's frame.
    points : ndarray of shape (replicates, blocks, 3, BLOCK)
    ballot : Ballot
    counts : ndarray of shape (classes, replicates, decisions)
    first : int

    Returns
    -------
    int
        The first class that is still to be counted.
    """
    costs, regrets, scores, largest, weights, risks, decisions, cell = ballot
    everyone = (1 << counts.shape[2]) - 1
    close_calls = 0
    for row in range(first, len(quadrics)):
        for replicate in range(len(points)):
            for block in range(points.shape[1]):
                _score(quadrics[row], points[replicate, block], scores, largest, decisions)
                if costs.size:
                    _weigh(scores, largest, weights)
                    close = _compare_risks(regrets, weights, risks, decisions)
                    close_calls += close
                    for n in range(BLOCK if close else 0):
                        if decisions[n] < 0:
                            for i in range(len(scores)):
                                cell[i, VALUE] = scores[i, n]
                            decisions[n] = winner(cell, costs, everyone)
                _tally(decisions, counts[row, replicate])
        if close_calls > _CLOSE_CALLS_A_TURN:
            return row + 1
    return len(quadrics)
