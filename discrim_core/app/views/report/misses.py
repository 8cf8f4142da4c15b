"""The rows that a rule gets wrong."""

from dataclasses import dataclass

import numpy as np

from discrim_core.app.views.report.design import Design
from discrim_core.base.arrays import Floats, Integers
from discrim_core.model.kinds import RIVALS
from discrim_core.rivals.fitting import built_for
from discrim_core.samples.recipes import Learned
from discrim_core.samples.stepwise import narrowed

_MOST_LISTED = 100  # more would slow every pointing at a dot, which draws the page again


@dataclass(frozen=True, eq=False)
class Misses:
    """The first rows that the rule gets wrong, on the fit or when left out."""

    total: int
    rows: Integers  # as numbered in the table
    truths: Integers
    apparent: Integers
    held_out: Integers  # −1 where the fit is impossible without the row
    posteriors: Floats  # of the true class


def misses_of(design: Design, name: str, learned: Learned, apparent: Integers, held_out: Integers) -> Misses:
    truth = design.truth
    rows = design.sample.rows

    def mistaken(decisions: Integers) -> np.ndarray:
        return np.asarray((decisions != rows.codes) & (decisions < len(truth.classes)))

    wrong = np.flatnonzero(mistaken(apparent) | mistaken(held_out))
    first = wrong[:_MOST_LISTED]
    truths = rows.codes[first]
    posteriors = truth.priors[truths]
    if learned.rule and len(first):
        believed = (
            built_for(learned.rule, truth)
            if name in RIVALS
            else narrowed(truth, learned.columns).rule(name, **learned.options)
        )
        posteriors = believed.posterior(rows.points[first][:, learned.columns])[np.arange(len(first)), truths]
    return Misses(
        len(wrong), design.sample.numbers[first], truths, apparent[first], held_out[first], posteriors
    )
