"""Masses in more than three dimensions: exact along one direction, quasi-Monte Carlo across the rest.

References
----------
Owen (1997), "Monte Carlo variance of scrambled net quadrature", *SIAM Journal on Numerical Analysis* 34,
for scrambled points, whose independent replicates give the error.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri, ndtr

from discrim_core.base.arrays import Floats, row_blocks
from discrim_core.base.pausing import checkpoint
from discrim_core.kernels.lines import Line, mean_masses
from discrim_core.model.rule import Rule
from discrim_core.risk.integrals import Masses, Method
from discrim_core.risk.replicates import REPLICATES, sampling_limit, sobol_normals
from discrim_core.risk.sharing import shared_if_long

_FEWEST_LINES = 16  # in one replicate
_FIRST_LINES = 512
_MOST_LINES = 8192
_USUAL_TOLERANCE = 1e-4
_NEARLY_AS_BAD = 0.7  # of the widest limit, which doubling the lines should narrow by at least so much
_REACH = 6.0  # standard deviations along a line, beyond which lies far less than any limit
_WORK = 6e9  # rough multiplications for a whole confusion matrix


@lru_cache(maxsize=4)
def normal_points(count: int, dimensions: int) -> NDArray[Any]:
    """Independently scrambled Sobol points, the same on every call: (replicates, count, dimensions)."""
    points = np.empty((REPLICATES, count, dimensions), np.float32)
    for replicate in range(REPLICATES):
        points[replicate] = sobol_normals(count, dimensions, replicate)
    return points


def _turned_to_the_rivals(quadrics: Floats) -> Floats:
    """Rotate so that the first axes, which are integrated best, point at the nearest rivals."""
    order = np.argsort(-quadrics[:, -1, -1], kind="stable")
    towards = quadrics[order[1:], :-1, -1] - quadrics[order[0], :-1, -1]
    rotation = np.eye(quadrics.shape[1])
    rotation[:-1, :-1] = np.linalg.qr(towards.T, mode="complete").Q
    checkpoint()
    return rotation.T @ quadrics @ rotation


def _lines(quadrics: Floats, offsets: Floats, curved: bool) -> Floats:
    """The scores along the first axis, through each offset on the others: (n, g, 3)."""
    points = np.column_stack([offsets, np.ones(len(offsets))])
    lines = np.empty((len(points), len(quadrics), 3))
    lines[:, :, 0] = quadrics[:, 0, 0]
    lines[:, :, 1] = 2 * points @ quadrics[:, 0, 1:].T
    if curved:
        columns = points.T.copy()  # NumPy is slow along short rows
        halves = quadrics[:, 1:, 1:].reshape(-1, len(columns)) @ columns
        lines[:, :, 2] = np.einsum("idn,dn->ni", halves.reshape(len(quadrics), *columns.shape), columns)
    else:
        lines[:, :, 2] = 2 * points @ quadrics[:, -1, 1:].T - quadrics[:, -1, -1]
    return lines


def _student_lines(quadrics: Floats, points: Floats, curved: bool, df: float) -> Floats:
    """As `_lines`, for a t. Each is a Gaussian's line, whose width the point's first coordinate picks."""
    widths = np.sqrt((df - 2) / chdtri(df, ndtr(points[:, :1].astype(float))))
    lines = _lines(quadrics, widths * points[:, 1:], curved)
    lines[:, :, 0] *= widths**2
    lines[:, :, 1] *= widths
    return lines


def _affordable_lines(rule: Rule, dimensions: int) -> int:
    """How many lines one replicate may have: a power of two, as Sobol points need."""
    scores = len(rule.choice.classes)
    scoring = dimensions if rule.whiteners is None else dimensions**2
    splitting = 600 + 60 * scores if rule.choice.general else 200
    work_a_line = scores * (scoring + splitting)
    affordable = min(_WORK / (len(rule.classes) * REPLICATES * work_a_line), 2**17 / dimensions)
    return int(np.clip(2 ** np.floor(np.log2(affordable)), _FEWEST_LINES, _MOST_LINES))


class Sampler:
    """Each decision's mass for a cluster that is standard normal, or t with `df`, in `frame` (d, r + 1).

    Attributes
    ----------
    masses : Masses
        From the lines so far, which `double` adds to.
    """

    def __init__(self, rule: Rule, frame: Floats, df: float) -> None:
        contenders = rule.contenders(frame)
        checkpoint()
        dimensions = frame.shape[1] - 1
        self._quadrics = _turned_to_the_rivals(contenders)
        self._rule = rule
        self._df = df
        self._most = _affordable_lines(rule, dimensions)
        self._points = normal_points(self._most, dimensions if df < math.inf else dimensions - 1)
        self._line = Line.allocate(len(contenders))
        self._totals = np.zeros((REPLICATES, len(rule.choice.decisions)))
        self._done = 0
        self.double()

    @property
    def exhausted(self) -> bool:
        """Whether no more lines can be afforded."""
        return self._done == self._most

    def double(self) -> None:
        """Take as many lines again."""
        goal = min(max(2 * self._done, _FIRST_LINES), self._most)
        for total, fresh in zip(self._totals, self._points[:, self._done : goal], strict=True):
            for block in row_blocks(len(fresh), len(self._quadrics) * fresh.shape[1]):
                lines = self._lines_through(fresh[block])
                total += len(lines) * mean_masses(lines, self._rule.choice.costs, _REACH, self._line)
        self._done = goal
        deviation = (self._totals / goal).std(axis=0, ddof=1).max()
        unseen = 3 / (goal * REPLICATES)  # a region that no line happened to meet
        limit = float(sampling_limit(deviation) + unseen + self._line.lost[1])
        self.masses = Masses(self._totals.mean(axis=0) / goal, limit, Method.SAMPLED)
        if self.exhausted:
            del self._quadrics  # every cluster's at once could take 300 MB

    def _lines_through(self, points: Floats) -> Floats:
        curved = self._rule.whiteners is not None
        if self._df < math.inf:
            return _student_lines(self._quadrics, points, curved, self._df)
        return _lines(self._quadrics, points, curved)


def refine(samplers: list[Sampler], tolerance: float | None, milliseconds: float) -> None:
    """Add lines until every confidence limit is within `tolerance`, or the widest can't be narrowed.

    A matrix is only as exact as its worst row, so a row that is well ahead of that gets no more lines.
    `milliseconds` is as for `shared_if_long`.
    """
    goal = tolerance or _USUAL_TOLERANCE
    while samplers:
        worst = max(samplers, key=lambda sampler: sampler.masses.tolerance)
        if worst.exhausted or worst.masses.tolerance <= goal:
            return
        bar = max(goal, _NEARLY_AS_BAD * worst.masses.tolerance)
        behind = [sampler for sampler in samplers if sampler.masses.tolerance > bar and not sampler.exhausted]
        list(shared_if_long(Sampler.double, behind, milliseconds))
