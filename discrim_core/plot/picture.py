"""What there is to draw, in any number of dimensions."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.model.classifier import Classifier
from discrim_core.model.problem import Problem
from discrim_core.plot.camera import Camera
from discrim_core.samples.rows import Rows

Style = Literal["walls", "solids", "ellipsoids"]

MARGIN = 0.2  # of the window, drawn beyond each side so that a pan doesn't start on a blank
UNLABELLED = -1  # the code of a row whose class isn't known


@dataclass(frozen=True, eq=False)
class Picture:
    """g classes in p ≤ 3 variables, with a rule's regions.

    Attributes
    ----------
    problem : Problem
        The true classes.
    rule : Classifier or None
        Whose regions are drawn. Its classes and variables are in the problem's order.
    window : ndarray of shape (p, 2)
        One (low, high) row a variable.
    axis_names : tuple of str
        One a variable.
    colours : sequence of int
        Each class's index to the `Look`, which gives its colour and marker.
    layers : collection of str
        Any of "points", "mistakes", "ellipses", "posterior", "density", "shading" and "axes".
        One that means nothing in p dimensions is ignored.
    rows : Rows, optional
        The points to draw. A row's code may be `UNLABELLED`.
    overlaid : sequence of Classifier
        Further rules, of which only the boundaries are drawn.
    beliefs : Classifier, optional
        The rule whose posteriors the "posterior" layer draws. None leaves that layer out.
    probe : ndarray of shape (p,), optional
        A point to single out.
    moved : Rows, optional
        Points that were put where they are, each of which gets a diamond around it.
    overall_means : bool
        Whether a class of several clusters gets a cross at its overall mean.
    lit : (int, int), optional
        A true class and a decision. Their mass is shaded and their rows are ringed, in place of all mistakes.
    solid : int, optional
        In 3-D, the one decision whose region is drawn, as a body.
    style : {"walls", "solids", "ellipsoids"}
        In 3-D, how the regions are shown.
    gap : float
        From 0 to 1: how far the solids are pulled apart.
    camera : Camera, optional
        In 3-D, the viewpoint. By default, one that shows the classes apart.
    margin : float
        The share of the window that is drawn beyond each side, for panning.
    moving : bool
        Whether it is one frame of a drag, which needs less detail.
    equal_scales : bool
        Whether a unit is as long on every axis. That suits stated classes, but not data.
    """

    problem: Problem
    rule: Classifier | None
    window: Floats
    axis_names: tuple[str, ...]
    colours: Sequence[int]
    layers: Collection[str]
    rows: Rows | None = None
    overlaid: Sequence[Classifier] = ()
    beliefs: Classifier | None = None
    probe: Floats | None = None
    moved: Rows | None = None
    overall_means: bool = False
    lit: tuple[int, int] | None = None
    solid: int | None = None
    style: Style = "walls"
    gap: float = 0.5
    camera: Camera | None = None
    margin: float = MARGIN
    moving: bool = False
    equal_scales: bool = True

    @property
    def shown_rows(self) -> Rows | None:
        """The rows, if their layer is on."""
        return self.rows if "points" in self.layers else None

    def counts(self, truths: Integers, decisions: Integers) -> np.ndarray:
        """Which pairs of a true class and a decision are marked: those of the lit cell, or else mistakes."""
        if self.lit:
            return np.asarray((truths == self.lit[0]) & (decisions == self.lit[1]))
        return np.asarray((truths != UNLABELLED) & (decisions != truths) & (decisions < len(self.colours)))

    def mistakes(self) -> Integers | None:
        """Which of the shown rows are ringed; None if no ringing is asked for."""
        rows = self.shown_rows
        if rows is None or self.rule is None or not (self.lit or "mistakes" in self.layers):
            return None
        return np.flatnonzero(self.counts(rows.codes, self.rule.decide(rows.points)))


def default_window(problem: Problem) -> Floats:
    """(p, 2), with round ends: about three standard deviations around every cluster."""
    dimensions = problem.means.shape[1]
    clusters = problem.clusters
    deviations = np.sqrt(np.diagonal(clusters.covariances, axis1=1, axis2=2))
    reach = (3.6 if dimensions == 1 else 3.0) * deviations
    low = (clusters.means - reach).min(axis=0)
    high = (clusters.means + reach).max(axis=0)
    middle = (low + high) / 2
    half = (high - low) / 2
    half = np.maximum(np.where(half > 0, half, 1), 1e-9 * np.abs(middle))
    if dimensions == 3 and problem.sizes is None:
        half = np.maximum(half, 0.6 * half.max())  # at equal scales, a thin box is hard to look into
    step = 10 ** np.floor(np.log10(half) - 1.3)
    steps = np.column_stack([np.floor((middle - half) / step), np.ceil((middle + half) / step)])
    return steps * step[:, None]
