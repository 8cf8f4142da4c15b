"""Edits to priors and costs: the true ones, or those that the rules are built for."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from discrim_core.app.state.edits.draft import Draft, edit
from discrim_core.app.state.edits.rounding import to_digits
from discrim_core.app.state.edits.typed import Number
from discrim_core.app.state.groups import Weights, stored_costs
from discrim_core.base.arrays import Floats
from discrim_core.base.errors import InputError

Whose = Literal["truth", "rule"]


class TypedPrior(BaseModel):
    """An earlier edit of a prior, as the tab remembers it."""

    index: int
    value: Number
    whose: Whose = "truth"


def weights_of(draft: Draft, whose: Whose) -> Weights:
    """As the edits so far have left them."""
    if whose == "rule" and draft.data["built_for"]:
        return Weights.parse(draft.data["built_for"])
    return Weights.parse({"priors": [group["prior"] for group in draft.groups], "costs": draft.data["costs"]})


def priors_of(draft: Draft, whose: Whose) -> Floats:
    """Summing to 1."""
    return draft.before.problem.reweighted(weights_of(draft, whose).priors).priors.copy()


def _built_for(draft: Draft) -> dict[str, Any]:
    """The rules' own priors and costs. They start as the true ones, and from then on no longer follow."""
    built_for = draft.data["built_for"] = weights_of(draft, "rule").model_dump()
    return built_for


def set_priors(draft: Draft, whose: Whose, priors: Floats) -> None:
    rounded = [to_digits(value, 12) for value in priors.tolist()]
    if whose == "rule":
        _built_for(draft).update(priors=rounded, tilts=None)
        return
    for group, value in zip(draft.groups, rounded, strict=True):
        group["prior"] = value


def set_costs(draft: Draft, whose: Whose, costs: Floats) -> None:
    holder = _built_for(draft) if whose == "rule" else draft.data
    holder["costs"] = stored_costs(costs)


def _still_as_typed(priors: Floats, typed: Sequence[TypedPrior]) -> list[int]:
    """The classes whose priors are what was typed for them, the latest first."""
    known = (entry for entry in reversed(typed) if 0 <= entry.index < len(priors))
    return [entry.index for entry in known if np.isclose(entry.value, priors[entry.index], rtol=1e-9, atol=0)]


def _giving_way(priors: Floats, index: int, claims: Sequence[Sequence[int]]) -> list[int]:
    """Each group of classes in `claims` is spared in turn, if it fits and leaves a class to take the rest."""
    kept = {index}
    for claim in claims:
        wider = kept.union(claim)
        if len(wider) < len(priors) and priors[list(wider)].sum() <= 1 + 1e-10:
            kept = wider
    return [other for other in range(len(priors)) if other not in kept]


@edit
def prior(
    draft: Draft,
    index: int,
    value: Number,
    whose: Whose = "truth",
    sliding: bool = False,
    earlier: Annotated[Sequence[TypedPrior], Field(max_length=100)] = (),
) -> None:
    """The others make room in proportion. Typing spares those typed `earlier`, and then those above."""
    draft.check_classes(index)
    if not 0 <= value <= 1:
        fault = "negative" if value < 0 else "above 1"
        raise InputError(f"A prior can't be {fault}: it is a probability from 0 to 1.")
    priors = priors_of(draft, whose)
    if np.isclose(value, priors[index], rtol=1e-10, atol=0):
        return
    typed = _still_as_typed(priors, [entry for entry in earlier if entry.whose == whose])
    claims: list[Sequence[int]] = [*([other] for other in typed), range(index)]
    priors[index] = value
    giving = _giving_way(priors, index, [] if sliding else claims)
    shares = priors[giving] if priors[giving].any() else np.ones(len(giving))
    # Rounded, or priors that use up the whole would leave the others 1e-16.
    rest = round(1 - np.delete(priors, giving).sum(), 15)
    priors[giving] = shares / shares.sum() * max(rest, 0)
    set_priors(draft, whose, priors)


@edit
def standard_priors(draft: Draft, kind: Literal["equal", "proportions"], whose: Whose = "truth") -> None:
    priors = np.array(draft.before.sizes) if kind == "proportions" else np.ones(len(draft.groups))
    set_priors(draft, whose, priors)


@edit
def cost(
    draft: Draft, row: int, column: int, value: Number, whose: Whose = "truth", sliding: bool = False
) -> None:
    draft.check_classes(row, column)
    costs = weights_of(draft, whose).cost_matrix
    costs[row, column] = value
    set_costs(draft, whose, costs)


@edit
def standard_costs(draft: Draft, whose: Whose = "truth") -> None:
    set_costs(draft, whose, 1 - np.eye(len(draft.groups)))


@edit
def allow_reject(draft: Draft, value: bool) -> None:
    mistakes = draft.before.true_weights.cost_matrix[~np.eye(len(draft.groups), dtype=bool)]
    # At a cost of 0, not deciding would take every point.
    cheapest = min(mistakes[mistakes > 0], default=1)
    draft.data["reject_cost"] = to_digits(0.2 * cheapest, 2) if value else None


@edit
def build_for_others(draft: Draft, value: bool) -> None:
    """Give the rules priors and costs of their own, or have them follow the true ones again."""
    draft.data["built_for"] = weights_of(draft, "rule").model_dump() if value else None


@edit
def choose_pair(draft: Draft, place: Literal[0, 1], value: int) -> None:
    pair = draft.data["classroom"]["pair"]
    if pair[1 - place] == value:
        pair[1 - place] = pair[place]
    pair[place] = value
