"""Any linear scores as a rule, so that their regions and risk come from the same mechanism as LDA's."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from discrim_core.base.arrays import Floats, Integers, read_only
from discrim_core.model.rule import Rule

_NEGLIGIBLE = 1e-14  # of the steepest slope


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LinearRule(Rule):
    """A linear `Rule` whose scores have free intercepts, which no choice of means could always give.

    Attributes
    ----------
    intercepts : ndarray of shape (g,)
        Added to each class's log density.
    """

    intercepts: Floats

    @classmethod
    def scoring(cls, centre: Floats, scaling: Floats, slopes: Floats, levels: Floats, **fields: Any) -> Self:
        """The rule whose log densities are (x − centre) @ scaling @ slopes.T + levels.

        Parameters
        ----------
        centre : ndarray of shape (p,)
        scaling : ndarray of shape (p, q)
            It should give the classes a spread of about 1.
        slopes : ndarray of shape (g, q)
        levels : ndarray of shape (g,)
        **fields
            The other attributes of a `Classifier`.
        """
        slopes = slopes - slopes.mean(axis=0)
        _, steepness, axes = np.linalg.svd(slopes, full_matrices=False)
        rank = min(np.count_nonzero(steepness > _NEGLIGIBLE * steepness.max(initial=0)), len(slopes) - 1)
        # Sharing the steepness between the two keeps the means among the classes, where tracing is finest.
        roots = np.sqrt(steepness[:rank] / np.sqrt(len(slopes)))
        means = slopes @ axes[:rank].T / roots
        return cls(
            centre=read_only(centre),
            projection=read_only(scaling @ axes[:rank].T * roots),
            means=read_only(means),
            whiteners=None,
            intercepts=read_only(levels + 0.5 * (means**2).sum(axis=1)),
            **fields,
        )

    @property
    def learned(self) -> tuple[Any, ...]:
        return self.means, self.intercepts

    def _twins(self, tilts: Floats | None) -> Integers | None:
        return super()._twins(self.intercepts if tilts is None else self.intercepts + tilts)

    def score_blocks(self, points: Floats) -> Iterator[tuple[slice, Floats]]:
        for block, scores in super().score_blocks(points):
            yield block, scores + self.intercepts[:, None]

    def quadrics(self, frame: Floats) -> Floats:
        quadrics = super().quadrics(frame)
        quadrics[..., -1, -1] += self.intercepts
        return quadrics
