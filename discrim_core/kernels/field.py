"""A rule at one point of space: who wins, by how much, and how much a misplaced boundary would show.

References
----------
Press, Teukolsky, Vetterling and Flannery, *Numerical Recipes*, for Newton's method safeguarded by bisection.
"""

import math

import numpy as np

from discrim_core.base.limits import MAX_CLASSES, MAX_DECISIONS
from discrim_core.kernels.compiler import inner, summing_inner, vector_inner
from discrim_core.kernels.vectors import Matrix, Record, Vector, along, dot, minus, move, scaled, solve

LANES = 4  # scores are padded to a multiple of this, so that their loops are all vector instructions
MAX_SCORES = LANES * (MAX_CLASSES // LANES + 1)
WINDOW_SCALE = 6.0  # far from every class, half the window counts as this many standard deviations
TIED = 1e-5  # a smaller lead may be rounding
_NEGLIGIBLE = -40.0  # the log of a term's share of a sum
_FAINT = 1e-7  # a smaller sum of weights has lost digits

# Quadratics x′Ax + 2b′x + c, one to a column.
_XX, _XY, _XZ, _YY, _YZ, _ZZ, _X, _Y, _Z, _ONE = range(10)
FIELD = np.dtype(
    [
        ("count", np.int64),  # of scores
        ("padded", np.int64),
        ("decisions", np.int64),  # how many, or 0 if the largest score wins
        ("margin", float),  # a score that trails another by more hardly ever changes the decision
        ("scores", float, (10, MAX_SCORES)),
        ("distances", float, (10, MAX_SCORES)),  # squared Mahalanobis distances from the classes
        ("costs", float, (MAX_DECISIONS, MAX_SCORES)),  # none is negative
        # The last point visited, and what was found there.
        *[(name, float) for name in ("x", "y", "z")],
        ("values", float, MAX_SCORES),
        ("slopes", float, (3, MAX_SCORES)),
        ("weights", float, MAX_SCORES),
        ("risks", float, MAX_DECISIONS),
    ]
)


@inner
def value(field: Record, i: int, point: Vector) -> float:
    """Score i at a point."""
    q = field.scores
    x, y, z = point
    with_x = q[_XX, i] * x + 2 * (q[_XY, i] * y + q[_XZ, i] * z + q[_X, i])
    with_y = q[_YY, i] * y + 2 * (q[_YZ, i] * z + q[_Y, i])
    return with_x * x + with_y * y + (q[_ZZ, i] * z + 2 * q[_Z, i]) * z + q[_ONE, i]


@inner
def bend(field: Record, i: int, direction: Vector) -> Vector:
    """Score i's A times `direction`."""
    q = field.scores
    x, y, z = direction
    return (
        q[_XX, i] * x + q[_XY, i] * y + q[_XZ, i] * z,
        q[_XY, i] * x + q[_YY, i] * y + q[_YZ, i] * z,
        q[_XZ, i] * x + q[_YZ, i] * y + q[_ZZ, i] * z,
    )


@inner
def gradient(field: Record, i: int, point: Vector) -> Vector:
    q = field.scores
    x, y, z = bend(field, i, point)
    return 2 * (x + q[_X, i]), 2 * (y + q[_Y, i]), 2 * (z + q[_Z, i])


@vector_inner
def likeliest(field: Record, point: Vector) -> int:
    """Fill `field.values` and `field.slopes`, and return the index of the largest value."""
    values = field.values
    slopes = field.slopes
    q = field.scores
    x, y, z = point
    field.x = np.nan  # the weights are now another point's
    for i in range(field.padded):
        with_x = q[_XX, i] * x + q[_XY, i] * y + q[_XZ, i] * z + q[_X, i]
        with_y = q[_XY, i] * x + q[_YY, i] * y + q[_YZ, i] * z + q[_Y, i]
        with_z = q[_XZ, i] * x + q[_YZ, i] * y + q[_ZZ, i] * z + q[_Z, i]
        values[i] = (with_x + q[_X, i]) * x + (with_y + q[_Y, i]) * y + (with_z + q[_Z, i]) * z + q[_ONE, i]
        slopes[0, i] = 2 * with_x
        slopes[1, i] = 2 * with_y
        slopes[2, i] = 2 * with_z
    best = 0
    largest = values[0]
    for i in range(1, field.count):
        best = i if values[i] > largest else best  # a branch here would often be mispredicted
        largest = max(largest, values[i])
    return best


@vector_inner
def _visit(field: Record, point: Vector) -> None:
    """Fill `field.weights` with exp(score − largest score), unless they are this point's already."""
    if field.x == point[0] and field.y == point[1] and field.z == point[2]:
        return
    values = field.values
    weights = field.weights
    largest = values[likeliest(field, point)]
    move(field, point)
    for i in range(field.padded):
        # Taylor's series for a 256th of the exponent, squared eight times. Unlike exp, it vectorises.
        small = max(values[i] - largest, _NEGLIGIBLE) * (1 / 256)
        tail = 1 / 24 + small * (1 / 120 + small * (1 / 720))
        weight = 1 + small * (1 + small * (1 / 2 + small * (1 / 6 + small * tail)))
        for _ in range(8):
            weight *= weight
        weights[i] = weight


@summing_inner
def _savings(field: Record, first: int, second: int) -> tuple[float, Vector]:
    """Σ weight × the cost that `first` saves over `second`, where it saves any, and the gradient of that."""
    costs = field.costs
    weights = field.weights
    slopes = field.slopes
    total = x = y = z = 0.0
    for i in range(field.padded):
        term = max(costs[second, i] - costs[first, i], 0.0) * weights[i]
        total += term
        x += term * slopes[0, i]
        y += term * slopes[1, i]
        z += term * slopes[2, i]
    return total, (x, y, z)


@inner
def _faint_savings(field: Record, first: int, second: int) -> tuple[float, float, Vector]:
    """`_savings` relative to their own largest score, which comes first, so that they can't underflow."""
    costs = field.costs
    values = field.values
    slopes = field.slopes
    largest = -np.inf
    for i in range(field.count):
        largest = max(largest, values[i] if costs[second, i] > costs[first, i] else -np.inf)
    total = 0.0
    slope = (0.0, 0.0, 0.0)
    for i in range(field.count):
        if values[i] - largest > _NEGLIGIBLE / 2 - field.margin and costs[second, i] > costs[first, i]:
            term = (costs[second, i] - costs[first, i]) * math.exp(values[i] - largest)
            total += term
            slope = along(slope, (slopes[0, i], slopes[1, i], slopes[2, i]), term)
    return largest, total, slope


@inner
def lead(field: Record, point: Vector, first: int, second: int) -> tuple[float, Vector]:
    """The log ratio by which `first` beats `second`, which is near quadratic, and its gradient."""
    if not field.decisions:
        slope = minus(gradient(field, first, point), gradient(field, second, point))
        return value(field, first, point) - value(field, second, point), slope
    _visit(field, point)
    gain, gain_slope = _savings(field, first, second)
    loss, loss_slope = _savings(field, second, first)
    gain_scale = loss_scale = 0.0
    if min(gain, loss) < _FAINT:
        gain_scale, gain, gain_slope = _faint_savings(field, first, second)
        loss_scale, loss, loss_slope = _faint_savings(field, second, first)
    slope = along(scaled(gain_slope, 1 / gain), loss_slope, -1 / loss)
    return gain_scale - loss_scale + math.log(gain / loss), slope


@summing_inner
def _least_risk(field: Record) -> float:
    """Fill `field.risks` from the weights, and return the least."""
    costs = field.costs
    weights = field.weights
    least = np.inf
    for decision in range(field.decisions):
        risk = 0.0
        for i in range(field.padded):
            risk += costs[decision, i] * weights[i]
        field.risks[decision] = risk
        least = min(least, risk)
    return least


@inner
def winner(field: Record, point: Vector) -> int:
    """The decision at a point. Ties go to the earlier one."""
    if not field.decisions:
        return likeliest(field, point)
    _visit(field, point)
    close = _least_risk(field) * (1 + 1e-9) + 1e-15
    best = -1
    for decision in range(field.decisions):
        # Where the likely classes can't tell two decisions apart, the unlikely ones do.
        if field.risks[decision] <= close and (best < 0 or lead(field, point, decision, best)[0] > 0):
            best = decision
    return max(best, 0)


@inner
def tie_along(
    field: Record, start: Vector, direction: Vector, low: float, high: float, first: int, second: int
) -> float:
    """Where two decisions tie on a line, given that `first` leads at `low` and `second` at `high`."""
    share = (low + high) / 2
    for _ in range(60):
        ahead, slope = lead(field, along(start, direction, share), first, second)
        if ahead > 0:
            low = share
        else:
            high = share
        share -= ahead / dot(slope, direction)
        if not low <= share <= high:
            share = (low + high) / 2
        elif abs(ahead) < 1e-4:  # after that step, the lead is about its square
            break
        if high - low < 1e-13:
            break
    return share


@summing_inner
def metric(field: Record, point: Vector) -> Matrix:
    """Measures lengths in the standard deviations of the classes nearby, and elsewhere by the window."""
    q = field.distances
    x, y, z = point
    xx = yy = zz = WINDOW_SCALE**2
    xy = xz = yz = 0.0
    for i in range(field.padded):
        with_x = q[_XX, i] * x + 2 * (q[_XY, i] * y + q[_XZ, i] * z + q[_X, i])
        with_y = q[_YY, i] * y + 2 * (q[_YZ, i] * z + q[_Y, i])
        distance = with_x * x + with_y * y + (q[_ZZ, i] * z + 2 * q[_Z, i]) * z + q[_ONE, i]
        weight = 30 / (30 + distance)  # whose eighth power falls like a wide Gaussian, with longer tails
        weight *= weight
        weight *= weight
        weight *= weight
        xx += weight * q[_XX, i]
        xy += weight * q[_XY, i]
        xz += weight * q[_XZ, i]
        yy += weight * q[_YY, i]
        yz += weight * q[_YZ, i]
        zz += weight * q[_ZZ, i]
    return (xx, xy, xz), (xy, yy, yz), (xz, yz, zz)


@inner
def steepness(measure: Matrix, slope: Vector) -> float:
    """The most that a function with this gradient changes over a unit of length in a `metric`."""
    return math.sqrt(dot(slope, solve(measure, slope))) + 1e-150
