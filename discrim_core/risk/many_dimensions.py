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
from scipy.special import chdtri, ndtr, ndtri

from discrim_core.base.arrays import Floats, row_blocks
from discrim_core.base.pausing import checkpoint
from discrim_core.kernels.lines import Line, mean_masses
from discrim_core.model.rule import Rule
from discrim_core.risk.integrals import Masses, Method

_REPLICATES = 16
_STANDARD_ERRORS = 6.0  # Student's t with 15 degrees of freedom passes this once in 40,000
_FEWEST_LINES = 16  # in one replicate
_MOST_LINES = 8192
_WORK = 6e9  # rough multiplications for a whole confusion matrix


@lru_cache(maxsize=4)
def normal_points(count: int, dimensions: int) -> NDArray[Any]:
    """Independently scrambled Sobol points, the same on every call: (replicates, count, dimensions)."""
    from scipy.stats import qmc

    points = np.empty((_REPLICATES, count, dimensions), np.float32)
    for seed in range(_REPLICATES):
        checkpoint()
        uniform = qmc.Sobol(dimensions, rng=seed).random(count)
        points[seed] = ndtri(uniform + 2.0**-31)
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
        lines[:, :, 2] = np.einsum("ind,nd->ni", points @ quadrics[:, 1:, 1:], points)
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
    affordable = min(_WORK / (len(rule.classes) * _REPLICATES * work_a_line), 2**17 / dimensions)
    return int(np.clip(2 ** np.floor(np.log2(affordable)), _FEWEST_LINES, _MOST_LINES))


def sampled_masses(rule: Rule, frame: Floats, tolerance: float | None, df: float = math.inf) -> Masses:
    """Each decision's mass for a class that is standard normal, or t with `df`, in `frame` (d, r + 1).

    The lines are doubled until the confidence limit is within `tolerance`, or no more can be afforded.
    """
    contenders = rule.contenders(frame)
    checkpoint()
    quadrics = _turned_to_the_rivals(contenders)
    costs = rule.choice.costs
    count = len(quadrics)
    dimensions = frame.shape[1] - 1
    curved = rule.whiteners is not None
    most = _affordable_lines(rule, dimensions)
    heavy = df < math.inf
    points = normal_points(most, dimensions if heavy else dimensions - 1)
    line = Line.allocate(count)
    totals = np.zeros((_REPLICATES, len(rule.choice.decisions)))
    done = 0
    while True:
        goal = min(max(2 * done, 512), most)
        for total, fresh in zip(totals, points[:, done:goal], strict=True):
            for block in row_blocks(len(fresh), count * dimensions):
                if heavy:
                    lines = _student_lines(quadrics, fresh[block], curved, df)
                else:
                    lines = _lines(quadrics, fresh[block], curved)
                total += len(lines) * mean_masses(lines, costs, 8.0, line)
        done = goal
        standard_error = (totals / done).std(axis=0, ddof=1).max() / np.sqrt(_REPLICATES)
        # The second term stands for a region that no line happened to meet.
        limit = float(_STANDARD_ERRORS * standard_error + 3 / (done * _REPLICATES))
        if done == most or limit <= (tolerance or 1e-4):
            return Masses(totals.mean(axis=0) / done, limit + float(line.lost[1]), Method.SAMPLED)
