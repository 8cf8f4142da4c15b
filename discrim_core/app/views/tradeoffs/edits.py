"""Ways of choosing a threshold. Each changes only what the rules are built for."""

from typing import Literal

import numpy as np

from discrim_core.app.state.edits.draft import Draft, edit
from discrim_core.app.state.edits.typed import Number
from discrim_core.app.state.edits.weights import Whose, priors_of, set_costs, set_priors, weights_of
from discrim_core.app.study.study import Study
from discrim_core.app.views.shared.positive import positive_place
from discrim_core.app.views.tradeoffs.threshold import Pair
from discrim_core.base.errors import InputError
from discrim_core.plot.area import Area, Pixel
from discrim_core.risk.tradeoffs import priors_at, thresholds_at

_FARTHEST_THRESHOLD = 600.0  # beyond it a prior would underflow, so a tilt makes up the rest
_LEAST_DRAGGED_CUTOFF = 0.001  # the chart's own ends would need an infinite ln k


def _set_threshold(draft: Draft, value: float, whose: Whose) -> None:
    """Move the chosen pair's priors, which keep their sum, to where their true costs give this ln k."""
    pair = list(draft.before.classroom.pair)
    block = np.ix_(pair, pair)
    true_costs = weights_of(draft, "truth").cost_matrix[block]
    reachable = float(np.clip(value, -_FARTHEST_THRESHOLD, _FARTHEST_THRESHOLD))
    within = priors_at(reachable, true_costs)
    priors = priors_of(draft, whose)
    priors[pair] = within * (priors[pair].sum() or 1)
    costs = weights_of(draft, whose).cost_matrix
    costs[block] = true_costs
    set_priors(draft, whose, priors)
    set_costs(draft, whose, costs)
    if whose == "rule" and value != reachable:
        rarer = pair[0] if value > 0 else pair[1]
        tilts = np.zeros(len(priors))
        tilts[rarer] = -abs(value - reachable)
        draft.data["built_for"]["tilts"] = tilts.tolist()


@edit
def threshold(draft: Draft, value: Number, sliding: bool = False) -> None:
    _set_threshold(draft, value, "rule")


@edit
def drag_threshold(draft: Draft, area: Area, end: Pixel) -> None:
    _set_threshold(draft, area.tidy(area.to_point(end))[0], "rule")


@edit
def cutoff(draft: Draft, value: Number, sliding: bool = False) -> None:
    """Decide the positive class wherever its posterior, under the true priors, passes this."""
    if not 0 < value < 1:
        raise InputError("A cut-off is a probability above 0 and below 1, such as 0.2.")
    scenario = draft.before
    priors = scenario.problem.priors[list(scenario.classroom.pair)]
    if not priors.all():
        raise InputError("A class with prior 0 has no posterior to cut. Set the cut-off as ln k.")
    _set_threshold(draft, float(thresholds_at(value, priors, positive_place(scenario))), "rule")


@edit
def drag_cutoff(draft: Draft, area: Area, end: Pixel) -> None:
    value = area.tidy(area.to_point(end))[0]
    cutoff(draft, float(np.clip(value, _LEAST_DRAGGED_CUTOFF, 1 - _LEAST_DRAGGED_CUTOFF)))


def _minimax_threshold(draft: Draft) -> float:
    pair = Pair(Study(draft.before, draft.files))
    return pair.score.minimax(pair.study.truth.costs)


@edit
def minimax(draft: Draft) -> None:
    _set_threshold(draft, _minimax_threshold(draft), "rule")


@edit
def least_favourable_priors(draft: Draft) -> None:
    """Make the true priors those under which the minimax rule is the Bayes rule."""
    _set_threshold(draft, _minimax_threshold(draft), "truth")
    draft.data["built_for"] = None


@edit
def neyman_pearson(draft: Draft, held: Literal[0, 1]) -> None:
    score = Pair(Study(draft.before, draft.files)).score
    _set_threshold(draft, score.neyman_pearson(draft.before.classroom.level, held), "rule")
