"""The crossings of an edge: an exact root at every change of decision, however thin the region."""

from discrim_core.base.arrays import Floats, Integers
from discrim_core.kernels.compiler import inner
from discrim_core.kernels.cut_tables import MAX_DETOURS, POINTS, add_point
from discrim_core.kernels.field import TIED, bend, gradient, lead, likeliest, tie_along, value, winner
from discrim_core.kernels.vectors import Record, Records, Vector, along, dot, minus, place


@inner
def find_stops(field: Record, start: Vector, end: Vector, stops: Floats) -> int:
    """Where on an edge to ask for the decision: wherever a score peaks against the leaders at its ends."""
    direction = minus(end, start)
    stops[0] = 1.0
    stops[1] = 0.5
    count = 2 if field.decisions else 1
    leaders = (likeliest(field, start), likeliest(field, end))
    for side in range(1 if leaders[0] == leaders[1] else 2):
        leader = leaders[side]
        other = leaders[1 - side]
        leader_bend = dot(bend(field, leader, direction), direction)
        leader_slope = dot(gradient(field, leader, start), direction)
        for i in range(field.count):
            curvature = dot(bend(field, i, direction), direction) - leader_bend
            slope = dot(gradient(field, i, start), direction) - leader_slope
            if 0 < slope < -2 * curvature:
                share = -slope / (2 * curvature)
                peak = along(start, direction, share)
                if value(field, i, peak) + field.margin >= max(
                    value(field, leader, peak), value(field, other, peak)
                ):
                    stops[count] = share
                    count += 1
    return count


@inner
def cut_edge(field: Record, points: Records, used: Integers, edge: Record, stops: Floats) -> None:
    """Add a point at each change of decision along an edge."""
    start = place(points[edge.newer])
    end = place(points[edge.older])
    direction = minus(end, start)
    count = find_stops(field, start, end, stops)
    current = points[edge.newer].after
    edge.first = used[POINTS]
    edge.among = 1 << current
    detours = 0
    low = 0.0
    while low < 1:
        stop = 1.0
        for k in range(count):
            if low < stops[k] < stop:
                stop = stops[k]
        goal = points[edge.older].after if stop == 1 else winner(field, along(start, direction, stop))
        following = goal
        high = stop
        while current != goal:
            high = tie_along(field, start, direction, low, high, current, following)
            tie = along(start, direction, high)
            best = winner(field, tie)
            is_third = best != current and best != following and detours < MAX_DETOURS
            if is_third and lead(field, tie, best, current)[0] > TIED:
                detours += 1
                following = best
                continue
            add_point(points, used, tie, current, following)
            edge.among |= 1 << following
            current = following
            following = goal
            low = high
            high = stop
        low = stop
    edge.count = used[POINTS] - edge.first
