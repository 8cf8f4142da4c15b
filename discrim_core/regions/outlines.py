"""Regions on a line and in a plane, at the resolution of whatever window is asked for."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from discrim_core.base.arrays import Floats, Integers, identity
from discrim_core.base.pausing import checkpoint
from discrim_core.kernels.lines import segments
from discrim_core.kernels.sweep import ABOVE, BELOW, CURVE, HEIGHT, LINE, OUTSIDE, SLANT, Detail, sweep
from discrim_core.model.classifier import Classifier
from discrim_core.model.rule import Rule, line_scores
from discrim_core.regions.probed_curves import probed_intervals, probed_stretches

FLATNESS = 3e-4  # of the window's half width: about a tenth of a pixel
_UNSLANT = np.array([[1, -SLANT], [0, 1]])


@dataclass(frozen=True, eq=False)
class Curve:
    """A stretch of boundary, with the decisions on its two sides. One may be OUTSIDE the window."""

    points: Floats  # (n, 2)
    right: int
    left: int
    strips: tuple[int, int]  # the gaps between the sweep's lines in which it starts and ends


@dataclass(frozen=True, eq=False)
class Outlines:
    """The edges of the regions in a window."""

    curves: list[Curve]
    half_size: Floats  # (2,), of the window

    @property
    def boundaries(self) -> list[Floats]:
        """Each boundary between two regions, once."""
        inside = [curve for curve in self.curves if OUTSIDE not in (curve.left, curve.right)]
        return [curve.points for curve in inside if len(curve.points) > 1]

    @property
    def decisions(self) -> list[int]:
        """The decisions that have a region in the window."""
        return sorted({side for curve in self.curves for side in (curve.left, curve.right)} - {OUTSIDE})

    def rings(self, decision: int) -> list[Floats]:
        """A region as closed rings: anticlockwise around it and clockwise around its holes."""
        pieces = [(curve.points, *curve.strips) for curve in self.curves if curve.left == decision]
        pieces += [
            (curve.points[::-1], *curve.strips[::-1]) for curve in self.curves if curve.right == decision
        ]
        # As many pieces start in a strip as end there. However those are joined, only that strip can err.
        starting = defaultdict(list)
        for index, (_, strip, _) in enumerate(pieces):
            starting[strip].append(index)
        tips = (
            np.reshape([(points[0], points[-1]) for points, _, _ in pieces], (-1, 2, 2)) / self.half_size
        ).tolist()
        rings = []
        for waiting in starting.values():
            checkpoint()
            while waiting:
                # Follow each piece with the one that starts nearest its end, until that is the first again.
                first = last = waiting[0]
                ring: list[Floats] = []
                while not ring or last != first:
                    points, _, strip = pieces[last]
                    ring.append(points)
                    gaps = [math.dist(tips[last][1], tips[index][0]) for index in starting[strip]]
                    last = starting[strip].pop(gaps.index(min(gaps)))
                rings.append(np.concatenate(ring))
        return [ring for ring in rings if len(ring) > 2]


def intervals(rule: Classifier, low: float, high: float) -> tuple[Floats, Integers]:
    """The regions of a one-variable rule between `low` and `high`.

    Returns
    -------
    edges : ndarray of shape (n + 1,)
    decisions : ndarray of shape (n,)
        Decision j holds from `edges[j]` to `edges[j + 1]`.
    """
    if not isinstance(rule, Rule):
        return probed_intervals(rule, low, high)
    middle = (low + high) / 2
    half = (high - low) / 2
    scores = line_scores(rule.contenders(rule.frame(np.array([middle]), np.array([[half]]))))
    edges, decisions = segments(scores, rule.choice.costs, -1, 1)
    return middle + half * edges, rule.choice.decisions[decisions]


def outlines(
    rule: Classifier,
    window: Floats,
    origin: Floats | None = None,
    axes: Floats | None = None,
    flatness: float = FLATNESS,
    fine: bool = True,
) -> Outlines:
    """Trace a rule's regions in a plane.

    Parameters
    ----------
    rule : Classifier
        One that is no `Rule` is probed on a grid, which may miss a region under 1/128 of the window.
    window : ndarray of shape (2, 2)
        One (low, high) row a coordinate.
    origin : ndarray of shape (p,), optional
    axes : ndarray of shape (p, 2), optional
        With more than two variables, the window lies in the plane x = origin + axes @ coordinates.
    flatness : float
        How far an outline may stray from the boundary, as a share of the window's half width.
    fine : bool
        If not, corners and tips are placed only to about a pixel, which is several times quicker.

    Returns
    -------
    Outlines
    """
    checkpoint()
    origin = np.zeros(2) if origin is None else origin
    axes = identity(2) if axes is None else axes
    middle = (window[:, 0] + window[:, 1]) / 2
    half = (window[:, 1] - window[:, 0]) / 2
    if not isinstance(rule, Rule):
        stretches = probed_stretches(rule, window, origin, axes, flatness, fine)
        return Outlines([Curve(*stretch) for stretch in stretches], half)
    to_window = half[:, None] * _UNSLANT
    frame = rule.frame(origin + axes @ middle, axes @ to_window)
    vertices = sweep(rule.contenders(frame), rule.choice.costs, _detail(rule, frame, flatness, fine))
    points = middle + vertices[:, : HEIGHT + 1] @ to_window.T
    _, starts = np.unique(vertices[:, CURVE], return_index=True)
    decisions = np.append(rule.choice.decisions, OUTSIDE)  # OUTSIDE is −1, so it indexes itself
    sides = decisions[vertices[starts, BELOW : ABOVE + 1].astype(int)].tolist()
    spans = pairwise([*starts.tolist(), len(points)])
    lines = vertices[:, LINE].astype(int).tolist()
    curves = [
        Curve(points[start:end], right=below, left=above, strips=(lines[start], lines[end - 1] + 1))
        for (start, end), (below, above) in zip(spans, sides, strict=True)
    ]
    return Outlines(curves, half)


def _detail(rule: Rule, frame: Floats, flatness: float, fine: bool) -> Detail:
    """Enough detail for the screen, and more if a class is small or thin in the window's `frame` (d, 3)."""
    whitened = frame[None, :, :2] if rule.whiteners is None else rule.whiteners @ frame[:, :2]
    precisions = (whitened.swapaxes(1, 2) @ whitened).reshape(-1, 4).tolist()
    # Roughly the least standard deviation of a class along any axis, and along its longest.
    thinnest = max(1, *(xx + yy for xx, _, _, yy in precisions)) ** -0.5
    smallest = max(1, *((xx * yy - xy**2) / (xx + yy + 1) for xx, xy, _, yy in precisions)) ** -0.5
    if fine:
        return Detail(
            flatness=max(min(flatness, smallest / 100), flatness / 30),
            closest=min(1e-8, thinnest / 1000),
            neglect=min(1e-6 if rule.choice.general else 1e-10, thinnest**1.5 / 10),
        )
    return Detail(
        flatness=max(min(3 * flatness, smallest / 30), flatness / 10),
        closest=min(1e-3, thinnest / 4, smallest / 100),
        neglect=min(3e-4, 3 * thinnest**1.5),
    )
