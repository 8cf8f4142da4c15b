"""Where the decision changes along a line, and the normal mass between the changes.

References
----------
Press, Teukolsky, Vetterling and Flannery, *Numerical Recipes*, for the roots of a quadratic without
cancellation, and for Newton's method safeguarded by bisection.
"""

import math
from typing import NamedTuple

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.kernels.compiler import inlined, inner, kernel, merged_inner
from discrim_core.kernels.contest import (
    CELL_COLUMNS,
    VALUE,
    XX,
    XY,
    YY,
    X,
    Y,
    count_decisions,
    is_settled,
    survey,
    winner,
)
from discrim_core.kernels.landmarks import CHILDREN, LEADER, RIVALS, SETTLED, UNRESOLVED

MAX_SEGMENTS = 256  # 30 scores make at most 59; only near-ties under general costs could make so many
_CANDIDATES, _BOX = range(2)  # what is pending at each depth of halving
_MAX_HALVINGS = 40
_MAX_SURVEYS = 3000  # past this, near-ties that bounds can't separate are settled by sign changes


class Line(NamedTuple):
    """Working memory for one line: scores go in, and segment j runs from edges[j] to edges[j + 1]."""

    scores: Floats
    edges: Floats
    decisions: Integers
    cell: Floats
    pending: Integers
    lost: Floats  # length given up for want of room: by this line, and the most by any

    @classmethod
    def allocate(cls, scores: int) -> "Line":
        return cls(
            scores=np.zeros((scores, 3)),
            edges=np.zeros(MAX_SEGMENTS + 1),
            decisions=np.zeros(MAX_SEGMENTS, np.int64),
            cell=np.zeros((scores, CELL_COLUMNS)),
            pending=np.zeros((_MAX_HALVINGS + 2, 2), np.int64),
            lost=np.zeros(2),
        )


@merged_inner
def aim(line: Line, quadrics: Floats, along: int, across: int, offset: float) -> None:
    """Take the line along one axis, at `offset` on another and 0 on any third."""
    one = quadrics.shape[1] - 1
    for i in range(len(quadrics)):
        line.scores[i, 0] = quadrics[i, along, along]
        line.scores[i, 1] = 2 * (quadrics[i, along, one] + quadrics[i, along, across] * offset)
        slope = quadrics[i, across, across] * offset + 2 * quadrics[i, across, one]
        line.scores[i, 2] = quadrics[i, one, one] + slope * offset


@merged_inner
def _expand(line: Line, centre: float, radius: float) -> None:
    """Fill the line's cell for the piece with this centre and half length."""
    scores = line.scores
    cell = line.cell
    for i in range(len(scores)):
        a = scores[i, 0]
        b = scores[i, 1]
        cell[i, VALUE] = (a * centre + b) * centre + scores[i, 2]
        cell[i, Y] = (2 * a * centre + b) * radius
        cell[i, YY] = a * radius * radius
        cell[i, X] = cell[i, XX] = cell[i, XY] = 0.0


@inner
def _drop_narrowest(line: Line) -> None:
    """Make room in a full line, by giving its narrowest segment to the one before."""
    edges = line.edges
    narrowest = 1
    for j in range(2, MAX_SEGMENTS - 1):
        if edges[j + 1] - edges[j] < edges[narrowest + 1] - edges[narrowest]:
            narrowest = j
    line.lost[0] += edges[narrowest + 1] - edges[narrowest]
    line.lost[1] = max(line.lost[1], line.lost[0])
    for j in range(narrowest, MAX_SEGMENTS - 1):
        edges[j] = edges[j + 1]
        line.decisions[j] = line.decisions[j + 1]


@merged_inner
def _switch(line: Line, count: int, position: float, decision: int) -> int:
    """Record that `decision` holds from `position` on, and return the new number of segments."""
    if count and position <= line.edges[count - 1]:
        count -= 1
        position = line.edges[count]
    if count and line.decisions[count - 1] == decision:
        return count
    if count == MAX_SEGMENTS:
        _drop_narrowest(line)
        count -= 1
    line.edges[count] = position
    line.decisions[count] = decision
    return count + 1


@merged_inner
def _first_positive(a: float, b: float, c: float, start: float) -> float:
    """The first t ≥ start just after which at² + bt + c is positive."""
    if a == 0:
        if b == 0:
            return start if c > 0 else np.inf
        root = -c / b
        if b > 0:
            return max(root, start)
        return start if start < root else np.inf
    discriminant = b * b - 4 * a * c
    if discriminant <= 0:
        return start if a > 0 else np.inf
    q = -0.5 * (b + math.copysign(math.sqrt(discriminant), b))
    lower = min(q / a, c / q)
    upper = max(q / a, c / q)
    if a > 0:
        return start if start < lower else max(upper, start)
    return max(lower, start) if start < upper else np.inf


@merged_inner
def _split_by_largest(line: Line, start: float, end: float) -> int:
    """Follow the largest score from each root at which another overtakes it to the next."""
    scores = line.scores
    leader = 0
    largest = -np.inf
    for i in range(len(scores)):
        value = (scores[i, 0] * start + scores[i, 1]) * start + scores[i, 2]
        if value > largest:
            leader = i
            largest = value
    line.edges[0] = start
    line.decisions[0] = leader
    count = 1
    position = start
    nudge = 1e-16
    while True:
        successor = -1
        soonest = end
        for i in range(len(scores)):
            if i != leader:
                a = scores[i, 0] - scores[leader, 0]
                b = scores[i, 1] - scores[leader, 1]
                overtakes = _first_positive(a, b, scores[i, 2] - scores[leader, 2], position)
                if overtakes < soonest:
                    successor = i
                    soonest = overtakes
        if successor < 0:
            return count
        if soonest == position:
            # Rounding can make three scores beat each other in a circle where they meet.
            nudge *= 2
            soonest += nudge
        leader = successor
        position = soonest
        count = _switch(line, count, position, leader)


@inner
def _crossing(line: Line, costs: Floats, before: int, after: int, low: float, high: float) -> float:
    """Where two decisions' risks are equal: bracketed Newton on a log ratio, which is near quadratic."""
    cell = line.cell
    position = 0.5 * (low + high)
    for _ in range(60):
        _expand(line, position, 1.0)
        largest = -np.inf
        for i in range(len(cell)):
            if costs[i, before] != costs[i, after]:
                largest = max(largest, cell[i, VALUE])
        loss = gain = loss_slope = gain_slope = 0.0
        for i in range(len(cell)):
            extra = costs[i, after] - costs[i, before]
            if extra:
                term = abs(extra) * math.exp(cell[i, VALUE] - largest)
                if extra > 0:
                    loss = loss + term
                    loss_slope = loss_slope + term * cell[i, Y]
                else:
                    gain = gain + term
                    gain_slope = gain_slope + term * cell[i, Y]
        if loss > gain:
            low = position
        else:
            high = position
        step = math.log(loss / gain) / (loss_slope / loss - gain_slope / gain)
        if abs(step) < 1e-7:  # the next step would be about its square
            return position - step
        position -= step
        if not low < position < high:
            position = 0.5 * (low + high)
    return position


@inner
def _split_by_risk(line: Line, costs: Floats, start: float, end: float, boxes: Integers, share: float) -> int:
    """Halve the line until each piece is settled, taking the verdicts from the quadtree where it has them.

    `share` is how far across the quadtree's square the line lies. The piece in hand is number `index`
    of the 2^depth of its length.
    """
    pending = line.pending
    pending[0, _CANDIDATES] = (1 << costs.shape[1]) - 1
    pending[0, _BOX] = 0 if len(boxes) else UNRESOLVED
    _expand(line, start, 0.0)
    line.edges[0] = start
    line.decisions[0] = winner(line.cell, costs, pending[0, _CANDIDATES])
    count = 1
    depth = 0
    index = 0
    surveys = 0
    radius = (end - start) / 2
    while index < 1 << depth:
        centre = start + (2 * index + 1) * radius
        children = UNRESOLVED
        if pending[depth, _BOX] >= 0:
            box_row = index & 1
            box_column = int(share * (1 << depth)) & 1
            box = pending[depth, _BOX] + 2 * box_row + box_column
            children = boxes[box, CHILDREN]
            leader = boxes[box, LEADER]
            rivals = boxes[box, RIVALS]
            settled = children == SETTLED
        else:
            _expand(line, centre, radius)
            leader, rivals, monotone = survey(line.cell, costs, pending[depth, _CANDIDATES])
            surveys += 1
            settled = is_settled(rivals, monotone) or (surveys > _MAX_SURVEYS and depth > 8)
        candidates = rivals | 1 << leader
        if not settled and depth < _MAX_HALVINGS:
            depth = depth + 1
            index = 2 * index
            radius = radius / 2
            pending[depth, _CANDIDATES] = candidates
            pending[depth, _BOX] = children
            continue
        position = centre - radius
        previous = line.decisions[count - 1]
        if rivals:
            _expand(line, centre + radius, 0.0)
            leader = winner(line.cell, costs, candidates)
            if leader != previous:
                position = _crossing(line, costs, previous, leader, centre - radius, centre + radius)
        if leader != previous:
            count = _switch(line, count, position, leader)
        index += 1
        while depth and index % 2 == 0:
            depth = depth - 1
            index = index // 2
            radius = radius * 2
    return count


@inlined
def _split(line: Line, costs: Floats, start: float, end: float, boxes: Integers, share: float) -> int:
    line.lost[0] = 0.0
    if costs.size:
        count = _split_by_risk(line, costs, start, end, boxes, share)
    else:
        count = _split_by_largest(line, start, end)
    line.edges[count] = end
    return count


@inlined
def split(line: Line, costs: Floats, start: float, end: float) -> int:
    """Cut [start, end] into segments of one decision each, and return how many there are."""
    return _split(line, costs, start, end, line.pending[:0], 0.0)


@inlined
def split_in_square(line: Line, costs: Floats, reach: float, boxes: Integers, x: float) -> int:
    """`split` for the vertical line at `x`, in a square whose quadtree is already built."""
    return _split(line, costs, -reach, reach, boxes, min(0.5 + 0.5 * x / reach, 1 - 1e-15))


@merged_inner
def add_masses(line: Line, count: int, weight: float, masses: Floats) -> None:
    """Add each segment's standard normal mass to its decision's. The end segments run on for ever."""
    low = -np.inf
    low_tail = 0.0
    for j in range(count):
        high = line.edges[j + 1] if j + 1 < count else np.inf
        high_tail = 0.5 * math.erfc(abs(high) * math.sqrt(0.5)) if j + 1 < count else 0.0
        # Differences of tails keep the digits of a tiny mass.
        mass = 1 - low_tail - high_tail if low < 0 < high else abs(low_tail - high_tail)
        masses[line.decisions[j]] += weight * mass
        low = high
        low_tail = high_tail


@kernel
def mean_masses(lines: Floats, costs: Floats, reach: float, line: Line) -> Floats:
    """Each decision's standard normal mass, averaged over `lines` (n, scores, 3).

    Changes of decision are sought within ±`reach`.
    """
    masses = np.zeros(count_decisions(lines.shape[1], costs))
    for n in range(len(lines)):
        for i in range(lines.shape[1]):
            for power in range(3):
                line.scores[i, power] = lines[n, i, power]
        add_masses(line, split(line, costs, -reach, reach), 1 / len(lines), masses)
    return masses


@kernel
def _split_line(line: Line, costs: Floats, start: float, end: float) -> int:
    return split(line, costs, start, end)


def segments(scores: Floats, costs: Floats, start: float, end: float) -> tuple[Floats, Integers]:
    """The n + 1 edges and n decisions from `start` to `end` of a line with `scores` (scores, 3)."""
    line = Line.allocate(len(scores))
    line.scores[:] = scores
    count = _split_line(line, costs, float(start), float(end))
    return line.edges[: count + 1], line.decisions[:count]
