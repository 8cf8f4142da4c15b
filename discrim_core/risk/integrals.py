"""Each decision's mass under a standard normal, by the most exact method that applies."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.base.cached import cached_property
from discrim_core.base.pausing import checkpoint
from discrim_core.kernels.landmarks import Search
from discrim_core.kernels.lines import Line, mean_masses, segments
from discrim_core.kernels.quadratic_form import tails
from discrim_core.kernels.quadrature import Integral, plane_masses, space_masses
from discrim_core.kernels.rounding import blur
from discrim_core.model.choice import Choice
from discrim_core.model.rule import line_scores

_FARTHEST_TAIL = 39.0  # standard deviations; the mass beyond is below the smallest float
CLOSED_FORM_TOLERANCE = 1e-10
# By (dimensions, general costs).
TOLERANCES = {(2, False): 1e-9, (2, True): 1e-6, (3, False): 1e-5, (3, True): 1e-4}
# A panel's error estimate can be lucky, so it has to be well inside the tolerance.
_SAFETY = {2: 25, 3: 9}
_ERROR_MARGIN = 3  # on the sum of the panels' estimates
_MOST_ATTEMPTS = 3
_HOPELESS = 30  # times the tolerance; such an error comes from want of room, and finer panels only add to it
_TERMS_A_TURN = 2000  # thresholds times dimensions, some 10 ms of work


class Method(IntEnum):
    """From most exact to least."""

    CLOSED_FORM = 0  # even tiny probabilities have their leading digits
    QUADRATURE = 1
    LATTICE = 2  # from here on, the tolerance is a confidence limit
    SAMPLED = 3  # quasi-Monte Carlo in more than three dimensions


class Masses(NamedTuple):
    """One true class's probability of each decision, and how well it is known."""

    values: Floats
    tolerance: float
    method: Method


@dataclass(frozen=True, eq=False)
class QuadraticForm:
    """The distribution of Σ (squares·z² + slopes·z) + constant, for standard normal z."""

    squares: Floats
    slopes: Floats
    constant: float

    @classmethod
    def of(cls, quadric: Floats) -> "QuadraticForm":
        """The distribution of [z, 1]′ quadric [z, 1]."""
        squares, axes = np.linalg.eigh(quadric[:-1, :-1])
        return cls(squares, 2 * quadric[-1, :-1] @ axes, float(quadric[-1, -1]))

    def __sub__(self, other: "QuadraticForm") -> "QuadraticForm":
        """The difference of two independent forms."""
        squares = np.append(self.squares, -other.squares)
        slopes = np.append(self.slopes, other.slopes)
        return QuadraticForm(squares, slopes, self.constant - other.constant)

    @property
    def mean(self) -> float:
        return float(self.squares.sum()) + self.constant

    @property
    def deviation(self) -> float:
        return float(np.sqrt((2 * self.squares**2 + self.slopes**2).sum()))

    def tails(self, thresholds: Floats) -> Floats:
        """P(below) and P(at or above) each of `thresholds` (n,), as (n, 2)."""
        constants = self.constant - thresholds
        step = _TERMS_A_TURN // (len(self.squares) + 1)
        if len(constants) <= step:
            return tails(self.squares, self.slopes, constants)
        parts = []
        for start in range(0, len(constants), step):
            checkpoint()
            parts.append(tails(self.squares, self.slopes, constants[start : start + step]))
        return np.vstack(parts)

    def between(self, thresholds: Floats) -> Floats:
        """The n + 1 probabilities that n increasing thresholds separate."""
        return masses_between(self.tails(thresholds))


def masses_between(at_thresholds: Floats) -> Floats:
    """From both tails (n, 2) at increasing thresholds to the n + 1 probabilities that those separate."""
    below, above = np.vstack([[0, 1], at_thresholds, [1, 0]]).T
    return np.abs(np.where(below[1:] < above[:-1], np.diff(below), np.diff(above)))


class Integrator:
    """Integrates one rule's regions for class after class, with the same working memory."""

    def __init__(self, choice: Choice, tolerance: float | None) -> None:
        self.costs = choice.costs
        self.tolerance = tolerance
        self.scores = len(choice.classes)
        self.decisions = len(choice.decisions)

    def can_take(self, frame: Floats) -> bool:
        """Whether a class in this frame can be integrated, rather than sampled."""
        dimensions = frame.shape[1] - 1
        return dimensions <= 3 or self.scores <= 2

    def masses(self, quadrics: Floats, goal: float | None = None) -> Masses:
        """Each decision's mass, for scores (s, r + 1, r + 1) in a frame that `can_take` accepts.

        A `goal` takes the place of the integrator's own tolerance.
        """
        dimensions = quadrics.shape[1] - 1
        tolerance = CLOSED_FORM_TOLERANCE
        method = Method.CLOSED_FORM
        if dimensions > 1 and self.scores == 2:
            values = self._by_log_odds(quadrics)
        else:
            if dimensions > 1 and self.scores > 2:
                values, tolerance = self._by_quadrature(quadrics, goal or self.tolerance)
                method = Method.QUADRATURE
            else:
                values = self._on_a_line(quadrics)
            tolerance += float(self._line.lost[1])
        return Masses(values, max(tolerance, blur(quadrics, self.costs)), method)

    def _by_quadrature(self, quadrics: Floats, goal: float | None) -> tuple[Floats, float]:
        """The masses and their tolerance. Panels are made finer until their errors fit within it."""
        dimensions = quadrics.shape[1] - 1
        tolerance = goal or TOLERANCES[dimensions, bool(self.costs.size)]
        memory = (self._line, self._search, self._plane)
        # More scores make more panels, whose errors add up.
        accept = tolerance / (_SAFETY[dimensions] * max(self.scores / 4, 1) ** 0.6)
        for _ in range(_MOST_ATTEMPTS):
            if dimensions == 2:
                masses, error = plane_masses(quadrics, self.costs, accept, *memory)
            else:
                touching = _touching_slices(quadrics)
                masses, error = space_masses(quadrics, self.costs, accept, touching, *memory)
            excess = _ERROR_MARGIN * error / tolerance
            if not 1 < excess < _HOPELESS:
                break
            accept /= min(2 * excess, 10)
        return masses / masses.sum(), tolerance * max(excess, 1)

    @cached_property
    def _line(self) -> Line:
        return Line.allocate(self.scores)

    @cached_property
    def _search(self) -> Search:
        return Search.allocate()

    @cached_property
    def _plane(self) -> Integral:
        return Integral.allocate(self.decisions)

    def _on_a_line(self, quadrics: Floats) -> Floats:
        if quadrics.shape[1] == 2:
            scores = line_scores(quadrics)
        else:  # a point, or a single score: only the constants matter
            scores = np.outer(quadrics[:, -1, -1], [0.0, 0, 1])
        return mean_masses(scores[None], self.costs, _FARTHEST_TAIL, self._line)

    @cached_property
    def _log_odds_segments(self) -> tuple[Floats, Integers]:
        return segments(np.array([[0.0, 1, 0], [0, 0, 0]]), self.costs, -1500, 1500)

    def _by_log_odds(self, quadrics: Floats) -> Floats:
        """With two classes every decision is an interval of their log odds, whatever the costs."""
        log_odds = QuadraticForm.of(quadrics[0] - quadrics[1])
        if not self.costs.size:
            (tails_at_zero,) = log_odds.tails(np.zeros(1))
            return tails_at_zero[::-1]  # the first class wins above
        edges, decisions = self._log_odds_segments
        return np.bincount(decisions, log_odds.between(edges[1:-1]), self.decisions).astype(float)


def _touching_slices(quadrics: Floats) -> Floats:
    """Where a slice square to the first axis grazes a tie of two leading scores, or halves an island."""
    first, second = np.triu_indices(len(quadrics), 1)
    ties = quadrics[first] - quadrics[second]
    blocks = ties[:, 1:3, 1:3]
    curved = np.abs(np.linalg.det(blocks)) > 1e-12 * (blocks**2).sum(axis=(1, 2))
    ties = ties[curved]
    first = first[curved]
    second = second[curved]
    # Within each slice the tie's score is stationary at one point; `path` maps [x, 1] to it.
    path = np.zeros((len(ties), 4, 2))
    path[:, 0, 0] = path[:, 3, 1] = 1
    path[:, 1:3] = -np.linalg.solve(ties[:, 1:3, 1:3], ties[:, 1:3, ::3])
    a, b, c = line_scores(path.swapaxes(1, 2) @ ties @ path).T
    with np.errstate(all="ignore"):
        half_width = np.sqrt(np.maximum(b * b - 4 * a * c, 0)) / (2 * a)
        positions = (-b / (2 * a))[:, None] + half_width[:, None] * [-1, 1]
        points = path[:, None, :, 0] * positions[:, :, None] + path[:, None, :, 1]
        scores = np.einsum("pna,iab,pnb->pni", points, quadrics, points)
        pairs = np.arange(len(ties))
        leading = np.minimum(scores[pairs, :, first], scores[pairs, :, second]) > scores.max(axis=2) - 3
        return np.unique(positions[leading & ((points**2).sum(axis=2) < 30)])
