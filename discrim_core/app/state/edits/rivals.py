"""Bringing the rivals on, and taking them off."""

from typing import Literal

from discrim_core.app.state.edits.draft import Draft, edit
from discrim_core.model.kinds import RIVALS


@edit
def show_rival(draft: Draft, name: Literal["logistic", "neighbours"], value: bool) -> None:
    choice = draft.data["rule"]
    shown = {*choice["rivals"], choice["name"]}
    choice["rivals"] = [rival for rival in RIVALS if (value if rival == name else rival in shown)]
    if not value and choice["name"] == name:
        choice["name"] = "lda"
    if not value and draft.data["analysis"]["rule"] == name:
        draft.data["analysis"]["rule"] = None


@edit
def choose_rule(draft: Draft, value: str) -> None:
    """A rival that has been chosen keeps its tile, so that it can be compared with the next choice."""
    choice = draft.data["rule"]
    wanted = {*choice["rivals"], choice["name"], value}
    choice |= {"name": value, "rivals": [rival for rival in RIVALS if rival in wanted]}
