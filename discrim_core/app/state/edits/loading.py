"""Edits that replace the classes: presets, examples, and other pictures of a table."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from discrim_core.app.state.edits.draft import Draft, StaleControl, edit
from discrim_core.app.state.edits.resizing import resize_stated
from discrim_core.app.state.fitting import example_scenario, fitted
from discrim_core.app.state.presets import fresh_start, keeping_presentation, preset, presets
from discrim_core.app.state.scenario import Scenario
from discrim_core.base.errors import InputError

WHAT_IF_ENDED = " The classes are the fitted ones again. Undo brings back your “what if”."


def say_what_the_refit_did(draft: Draft, refit: Scenario) -> None:
    """Beyond the fit itself. Call it before the draft restarts from `refit`."""
    before = draft.before
    if before.source and before.source.original:
        draft.notice += WHAT_IF_ENDED
    old, new = before.problem.priors, refit.problem.priors
    if refit.built_for and not (len(old) == len(new) and np.allclose(old, new, rtol=1e-9, atol=0)):
        draft.notice += (
            " The priors follow the new rows, while the rules stay built for those that they had,"
            " so the cut-off is now another posterior."
        )


@edit
def load(draft: Draft, value: str) -> None:
    """A preset, or else a shipped example."""
    if value in presets():
        draft.restart(keeping_presentation(preset(value), draft.before))
    else:
        draft.restart(example_scenario(value, draft.before))


@edit
def revert(draft: Draft) -> None:
    """End a "what if"."""
    source = draft.data["source"]
    if not (source and source["original"]):
        return
    for group, fit in zip(draft.groups, source["original"], strict=True):
        group |= {"mean": fit["mean"], "covariance": fit["covariance"]}
    source["original"] = None
    draft.data["tie"] = "own"


@edit
def reset(draft: Draft) -> None:
    """Back to the preset, or to the plain fit of the table."""
    before = draft.before
    if before.source is None:
        if before.preset in presets():
            load(draft, before.preset)
        else:
            draft.restart(fresh_start(before))
        return
    revert(draft)
    for group, label in zip(draft.groups, before.source.labels, strict=True):
        group |= {"name": label, "prior": group["size"]}
    draft.data |= {"costs": None, "reject_cost": None, "built_for": None, "rule": {"name": before.rule.name}}
    draft.data["analysis"] = {"model_file": before.analysis.model_file}
    draft.data["view"] |= {"window": None, "probe": None, "camera": None}


def _next_variables(scenario: Scenario, first: Sequence[str] = ()) -> list[str]:
    """A table's variables in the order that a growing picture takes them: those it has had come first."""
    assert scenario.source is not None
    chosen = scenario.source.variables
    dropped = scenario.wider.variables[scenario.dimensions :] if scenario.wider else ()
    names = [*first, *scenario.axis_names[len(first) :], *dropped, *chosen]
    return [name for name in dict.fromkeys(names) if name in chosen]


@edit
def picture(draft: Draft, shown: list[str], projected: bool = False) -> None:
    source = draft.before.source
    if source is None or not shown:
        raise StaleControl
    if source.original:
        draft.notice = WHAT_IF_ENDED
    before = draft.before
    draft.restart(fitted(draft.files, source.choice, before, shown, projected))
    if projected:
        return
    in_use = max(before.dimensions, len(before.wider.variables) if before.wider else 0)
    if len(shown) < in_use:
        draft.data["wider"] = {"variables": _next_variables(before, shown)[:in_use]}


@edit
def picture_axis(draft: Draft, axis: int, value: str) -> None:
    draft.check_axes(axis)
    shown = list(draft.before.axis_names)
    if value in shown:
        shown[shown.index(value)] = shown[axis]
    shown[axis] = value
    picture(draft, shown)


@edit
def best_variables(draft: Draft, count: Literal[1, 2, 3]) -> None:
    """From the discriminants, go to the variables of the best pairs."""
    source = draft.before.source
    if source is None:
        raise StaleControl
    if not source.projected:
        return
    pairs = draft.files.dataset(source).ranked_pairs
    best = [source.variables[column] for first, second, _ in pairs for column in (first, second)]
    picture(draft, list(dict.fromkeys([*best, *source.variables]))[:count])


@edit
def dimensions(draft: Draft, value: Literal[1, 2, 3]) -> None:
    source = draft.before.source
    if source is None:
        resize_stated(draft, value)
        return
    if value > len(source.variables):
        raise InputError(f"{value}-D needs {value} variables. Choose more on the Data page.")
    if source.projected and value >= len(draft.before.classes):  # there are too few discriminants
        best_variables(draft, value)
    else:
        picture(draft, _next_variables(draft.before)[:value], source.projected)


@edit
def present(draft: Draft, value: bool) -> None:
    draft.data["view"] |= {"presenter": value, "concealed": False}
