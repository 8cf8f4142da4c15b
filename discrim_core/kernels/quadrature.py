"""Each decision's standard normal mass in two and three dimensions.

A plane is an integral of lines, and space is an integral of planes. Both use adaptive
Gauss–Kronrod panels, cut in advance wherever the integrand is known not to be smooth.

References
----------
Piessens, de Doncker-Kapenga, Überhuber and Kahaner (1983), *QUADPACK*, for the adaptive 7–15 point pair.
"""

import math
from typing import NamedTuple

import numpy as np

from discrim_core.base.arrays import Floats
from discrim_core.base.pausing import checkpoint
from discrim_core.kernels.compiler import inlined, inner, kernel, lean_kernel, merged_inner
from discrim_core.kernels.landmarks import MAX_LANDMARKS, Search, find_landmarks
from discrim_core.kernels.lines import MAX_SEGMENTS, Line, add_masses, aim, split, split_in_square
from discrim_core.kernels.ties import add_cut, can_solve, solve_landmarks


def _gauss_kronrod() -> tuple[Floats, Floats, Floats]:
    """Nodes on [0, 1], the weights of the 15-point rule, and rows of weights that each estimate its error.

    The first estimate is the usual difference from the 7-point Gauss rule. The second, of odd degree,
    stands in when that one cancels by luck. The last two compare the ends of the panel with the
    polynomial through the nodes, and so see a step or kink that hides beyond the outermost node.
    """
    legendre = np.polynomial.legendre
    gauss_nodes, gauss_weights = legendre.leggauss(7)
    added = np.array([0.20778495500789847, 0.5860872354676911, 0.8648644233597691, 0.9914553711208126])
    nodes = np.concatenate([gauss_nodes, added, -added, [-1, 1]])
    to_coefficients = np.pad(np.linalg.inv(legendre.legvander(nodes[:15], 14)), ((0, 0), (0, 2)))
    weights = to_coefficients[0]
    overshoots = legendre.legvander(nodes[15:], 14) @ to_coefficients - np.eye(17)[15:]
    estimates = [weights - np.pad(gauss_weights / 2, (0, 10)), to_coefficients[13] / 20, *overshoots / 100]
    return (nodes + 1) / 2, weights, np.array(estimates)


_NODES, _WEIGHTS, _ERROR_WEIGHTS = _gauss_kronrod()
_NODE_COUNT = len(_NODES)
_MAX_PANELS = 4000  # of one integral; past this its panels are accepted and their errors reported
_WIDEST_PANEL = 4.0
_NARROWEST_PANEL = 0.1  # before any halving
_SPARE_PANELS = 256  # up to 190 from dividing the whole reach, and 41 from halving one panel
_DENT = 1e-6  # the most mass in a dent that could hide between nodes
# A slice whose landmarks are solved for is smooth between them, so its estimates are far too cautious.
_SMOOTH_SLICE_SLACK = 8.0
_PANELS_A_TURN = 20_000  # divided by the square of the number of scores, some 10 ms of work

# A panel is the part from _FROM to _TO, within [0, 1], of the interval from _START to _END.
_START, _END, _START_SLOPE, _END_SLOPE, _FROM, _TO = range(6)
# An integral's progress. _TOP is the height of its stack of panels, and 0 unless it is half done.
# _ERROR sums the panels' estimates. _UNMET is the error left for want of room, which no halving removes.
_TOP, _NODE, _PANELS_LEFT, _LEFT_THIS_TURN, _ERROR, _UNMET = range(6)


class Integral(NamedTuple):
    """Working memory for one adaptive integral: a stack of panels, and the masses at one panel's nodes."""

    panels: Floats
    samples: Floats
    cuts: Floats  # rows (position, unused, is a tangent), in order
    crossings: Floats
    progress: Floats

    @classmethod
    def allocate(cls, decisions: int, landmarks: int = MAX_LANDMARKS) -> "Integral":
        cuts = landmarks + MAX_SEGMENTS  # `_cut_at_steps` adds at most one for each segment of a line
        return cls(
            panels=np.empty((cuts + _SPARE_PANELS, 6)),
            samples=np.empty((_NODE_COUNT, decisions)),
            cuts=np.empty((cuts, 3)),
            crossings=np.empty(MAX_SEGMENTS),
            progress=np.zeros(6),
        )


@inner
def _open_panels(panels: Floats, cuts: Floats, count: int, reach: float, widest: float) -> int:
    """Cover ±reach with panels that end at the cuts and are at most so wide, and return how many."""
    # About the width at which a plain normal curve passes; a longer reach means more accuracy was asked for.
    widest = min(widest, max(10.6 - 1.3 * reach, 1.0))
    top = 0
    start = -reach
    start_slope = 1.0
    for cut in range(count + 1):
        end = cuts[cut, 0] if cut < count else reach
        if not start < end <= reach:
            continue
        end_slope = 1 - cuts[cut, 2] if cut < count else 1.0
        parts = math.ceil((end - start) / widest)
        for part in range(parts):
            panels[top, _START] = start + (end - start) * part / parts
            panels[top, _END] = start + (end - start) * (part + 1) / parts
            panels[top, _START_SLOPE] = start_slope if part == 0 else 1.0
            panels[top, _END_SLOPE] = end_slope if part == parts - 1 else 1.0
            panels[top, _FROM] = 0.0
            panels[top, _TO] = 1.0
            top += 1
        start = end
        start_slope = end_slope
    return top


@merged_inner
def _clear_sample(integral: Integral, node: int) -> None:
    for decision in range(integral.samples.shape[1]):
        integral.samples[node, decision] = 0.0


@merged_inner
def _locate_node(integral: Integral, top: int, node: int) -> tuple[float, float]:
    """The position of a node of the top panel, and its density times the Jacobian.

    The panel is mapped by a cubic that is flat at a tangent, which cancels the square root there.
    """
    panels = integral.panels
    row = top - 1
    share = panels[row, _TO] - panels[row, _FROM]
    width = panels[row, _END] - panels[row, _START]
    u = panels[row, _FROM] + share * _NODES[node]
    first = panels[row, _START_SLOPE]
    last = panels[row, _END_SLOPE]
    square = 3 - 2 * first - last
    cube = first + last - 2
    position = panels[row, _START] + width * u * (first + u * (square + u * cube))
    stretch = share * width * (first + u * (2 * square + 3 * u * cube))
    return position, stretch * math.exp(-0.5 * position * position) / math.sqrt(2 * math.pi)


@inner
def _close_panel(integral: Integral, top: int, accept: float, weight: float, masses: Floats) -> int:
    """Add the top panel to `masses`, or halve it. Returns the stack's new height."""
    panels = integral.panels
    samples = integral.samples
    progress = integral.progress
    row = top - 1
    progress[_PANELS_LEFT] -= 1
    error = 0.0
    for decision in range(len(masses)):
        for estimate in range(len(_ERROR_WEIGHTS)):
            difference = 0.0
            for node in range(_NODE_COUNT):
                difference += _ERROR_WEIGHTS[estimate, node] * samples[node, decision]
            error = max(error, abs(difference))
    if error > accept and progress[_PANELS_LEFT] > 0 and panels[row, _TO] - panels[row, _FROM] > 1e-12:
        for column in range(6):
            panels[top, column] = panels[row, column]
        panels[top, _FROM] = panels[row, _TO] = 0.5 * (panels[row, _FROM] + panels[row, _TO])
        return top + 1
    for decision in range(len(masses)):
        for node in range(_NODE_COUNT):
            masses[decision] += weight * _WEIGHTS[node] * samples[node, decision]
    progress[_ERROR if error <= accept else _UNMET] += error
    return top - 1


@inner
def _widest_panel(conics: Floats, costs: Floats, accept: float) -> float:
    """With general costs a thin class can dent a boundary and leave no landmark, so nodes must meet it."""
    if not costs.size or accept > _DENT:
        return _WIDEST_PANEL
    curvature = 0.0
    for i in range(len(conics)):
        curvature = max(curvature, -conics[i, 0, 0] - conics[i, 1, 1])
    deviation = 1 / math.sqrt(2 * curvature)
    return min(max(25 * deviation, _NARROWEST_PANEL), _WIDEST_PANEL)  # nodes are up to a tenth of it apart


@inner
def _cut_at_steps(
    quadrics: Floats, costs: Floats, reach: float, line: Line, integral: Integral, count: int
) -> int:
    """Cut where a boundary runs almost square to the outer axis, since nodes could straddle a thin strip."""
    aim(line, quadrics, 0, 1, 0.0)
    crossings = split(line, costs, -reach, reach) - 1
    for j in range(crossings):
        integral.crossings[j] = line.edges[j + 1]
    aim(line, quadrics, 0, 1, 0.01)
    segments = split(line, costs, -reach, reach) if crossings else 0
    for j in range(crossings):
        for shifted in range(1, segments):
            if abs(line.edges[shifted] - integral.crossings[j]) < 0.001:
                count = add_cut(integral.cuts, count, integral.crossings[j], 1.0)
                break
    return count


@inlined
def _cut_at_landmarks(
    conics: Floats, costs: Floats, reach: float, accept: float, line: Line, search: Search, integral: Integral
) -> int:
    """Fill a plane's first cuts, and return how many there are."""
    integral.progress[_UNMET] = 0.0
    if not costs.size and can_solve(conics, accept):
        count = solve_landmarks(conics, reach, integral.cuts[:MAX_LANDMARKS])
        if count <= MAX_LANDMARKS:
            return count
    count = find_landmarks(conics, costs, reach, accept, 0.5, line.cell, search)
    for row in range(count):
        for column in range(3):
            integral.cuts[row, column] = search.found[row, column]
    integral.progress[_UNMET] = search.overlooked[0]
    return count


@inner
def _reach(accept: float) -> float:
    """The distance from the mean beyond which the mass is too small to matter."""
    return math.sqrt(-2 * math.log(min(accept, 1e-3)))


@lean_kernel
def _advance_plane(
    conics: Floats,
    costs: Floats,
    accept: float,
    slack: float,
    weight: float,
    masses: Floats,
    line: Line,
    search: Search,
    integral: Integral,
) -> bool:
    """Go on adding `weight` times each decision's mass to `masses`. Returns whether that is finished.

    A panel passes if its estimated error is within `slack` times `accept`.
    """
    reach = _reach(accept)
    progress = integral.progress
    top = int(progress[_TOP])
    if not top:
        count = _cut_at_landmarks(conics, costs, reach, accept, line, search, integral)
        count = _cut_at_steps(conics, costs, reach, line, integral, count)
        top = _open_panels(integral.panels, integral.cuts, count, reach, _widest_panel(conics, costs, accept))
        progress[_PANELS_LEFT] = _MAX_PANELS
        progress[_ERROR] = 0.0
    while top and progress[_LEFT_THIS_TURN] > 0:
        for node in range(_NODE_COUNT):
            _clear_sample(integral, node)
            x, density = _locate_node(integral, top, node)
            if not density:  # at a tangent
                continue
            aim(line, conics, 1, 0, x)
            segments = split_in_square(line, costs, reach, search.boxes, x)
            add_masses(line, segments, density, integral.samples[node])
        top = _close_panel(integral, top, slack * accept, weight, masses)
        progress[_LEFT_THIS_TURN] -= 1
    progress[_TOP] = top
    return top == 0


@inner
def _take_slice(quadrics: Floats, x: float, conics: Floats) -> None:
    """Fill `conics` with the scores in the plane where the first coordinate is `x`."""
    for i in range(len(quadrics)):
        for row in range(3):
            for column in range(3):
                conics[i, row, column] = quadrics[i, row + 1, column + 1]
            conics[i, row, 2] += x * quadrics[i, 0, row + 1]
        conics[i, 2, 2] += x * (quadrics[i, 0, 3] + x * quadrics[i, 0, 0])


@kernel
def _advance_space(
    quadrics: Floats,
    costs: Floats,
    accept: float,
    touching: Floats,
    masses: Floats,
    line: Line,
    search: Search,
    across: Integral,
    integral: Integral,
) -> bool:
    """As `_advance_plane`, over slices square to the first axis. Each is integrated in `across`."""
    reach = _reach(accept)
    progress = integral.progress
    top = int(progress[_TOP])
    if not top:
        count = len(touching)
        for row in range(count):
            integral.cuts[row, 0] = touching[row]
            integral.cuts[row, 2] = 0.0
        count = _cut_at_steps(quadrics, costs, reach, line, integral, count)
        top = _open_panels(integral.panels, integral.cuts, count, reach, _WIDEST_PANEL)
        progress[_PANELS_LEFT] = _MAX_PANELS // 2
        progress[_ERROR] = 0.0
    conics = np.zeros((len(quadrics), 3, 3))
    slack = 1.0 if costs.size else _SMOOTH_SLICE_SLACK
    while top:
        for node in range(int(progress[_NODE]), _NODE_COUNT):
            if not across.progress[_TOP]:  # or else this slice is half done
                _clear_sample(integral, node)
            x, density = _locate_node(integral, top, node)
            _take_slice(quadrics, x, conics)
            allowed = accept * math.exp(0.5 * x * x)
            if not _advance_plane(
                conics, costs, allowed, slack, density, integral.samples[node], line, search, across
            ):
                progress[_TOP] = top
                progress[_NODE] = node
                return False
            progress[_UNMET] += _WEIGHTS[node] * density * across.progress[_UNMET]
        progress[_NODE] = 0
        top = _close_panel(integral, top, accept, 1.0, masses)
    progress[_TOP] = 0
    return True


def _start_turn(plane: Integral, scores: int) -> None:
    checkpoint()
    plane.progress[_LEFT_THIS_TURN] = _PANELS_A_TURN / scores**2


def _error_of(integral: Integral) -> float:
    return float(integral.progress[_ERROR] + integral.progress[_UNMET])


def plane_masses(
    conics: Floats, costs: Floats, accept: float, line: Line, search: Search, plane: Integral
) -> tuple[Floats, float]:
    """Each decision's mass under the standard normal in two dimensions.

    Parameters
    ----------
    conics : ndarray of shape (scores, 3, 3)
    costs : ndarray of shape (scores, decisions), or empty
    accept : float
        The largest estimated error at which a panel is accepted.
    line, search, plane
        Working memory.

    Returns
    -------
    masses : ndarray of shape (decisions,)
    error : float
        The sum of the panels' estimated errors, and of whatever there was no room to look into.
    """
    masses = np.zeros(plane.samples.shape[1])
    finished = False
    while not finished:
        _start_turn(plane, len(conics))
        finished = _advance_plane(conics, costs, accept, 1.0, 1.0, masses, line, search, plane)
    return masses, _error_of(plane)


def space_masses(
    quadrics: Floats,
    costs: Floats,
    accept: float,
    touching: Floats,
    line: Line,
    search: Search,
    plane: Integral,
) -> tuple[Floats, float]:
    """`plane_masses` in three dimensions, for `quadrics` of shape (scores, 4, 4).

    `touching` holds, in order, the positions on the first axis at which a slice grazes a boundary.
    """
    masses = np.zeros(plane.samples.shape[1])
    space = Integral.allocate(len(masses), len(touching))
    finished = False
    while not finished:
        _start_turn(plane, len(quadrics))
        finished = _advance_space(quadrics, costs, accept, touching, masses, line, search, plane, space)
    return masses, _error_of(space)
