"""Bringing rules on, and taking them off."""

from typing import Literal

from discrim_core.app.state.analysis import MAIN_RULES
from discrim_core.app.state.edits.draft import Draft, edit
from discrim_core.app.state.view import MainRule
from discrim_core.base.errors import InputError
from discrim_core.model.kinds import RIVALS


def _main_rules_shown(draft: Draft) -> list[str]:
    return [name for name in MAIN_RULES if name not in draft.data["view"]["without"]]


def _choose_another(draft: Draft) -> None:
    """The chosen rule has been taken off."""
    others = [*_main_rules_shown(draft), *draft.data["rule"]["rivals"]]
    if not others:
        raise InputError("One rule has to stay on show. Tick another first.")
    draft.data["rule"]["name"] = others[0]


@edit
def show_main_rule(draft: Draft, name: MainRule, value: bool) -> None:
    shown = _main_rules_shown(draft)
    draft.data["view"]["without"] = [
        rule for rule in MAIN_RULES if not (value if rule == name else rule in shown)
    ]
    if not value and draft.data["rule"]["name"] == name:
        _choose_another(draft)


@edit
def show_rival(draft: Draft, name: Literal["logistic", "neighbours"], value: bool) -> None:
    choice = draft.data["rule"]
    shown = {*choice["rivals"], choice["name"]}
    choice["rivals"] = [rival for rival in RIVALS if (value if rival == name else rival in shown)]
    if not value and choice["name"] == name:
        _choose_another(draft)
    if not value and draft.data["analysis"]["rule"] == name:
        draft.data["analysis"]["rule"] = None


@edit
def choose_rule(draft: Draft, value: str) -> None:
    """A rule that has been chosen keeps its tile, so that it can be compared with the next choice."""
    choice = draft.data["rule"]
    wanted = {*choice["rivals"], choice["name"], value}
    choice |= {"name": value, "rivals": [rival for rival in RIVALS if rival in wanted]}
    view = draft.data["view"]
    view["without"] = [name for name in view["without"] if name != value]
