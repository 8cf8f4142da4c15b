"""The ready-made scenarios in assets/presets.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from discrim_core.app.locations import ASSETS
from discrim_core.app.state.migration import without_lesson_place
from discrim_core.app.state.scenario import Scenario
from discrim_core.base.errors import InputError

_ABOUT = ("title", "group", "point")


@dataclass(frozen=True)
class Preset:
    title: str
    group: str
    point: str
    scenario: Scenario
    any_rule: bool = False  # the point names the rules that it means, so it holds whichever is drawn


def _read(key: str, entry: dict[str, Any]) -> Preset:
    try:
        if missing := [field for field in _ABOUT if field not in entry]:
            raise InputError(f"It has no {missing[0]}.")
        about = {field: entry.pop(field) for field in _ABOUT}
        any_rule = entry.pop("any_rule", False)
        if not isinstance(any_rule, bool):
            raise InputError("Its any_rule must be true or false.")
        scenario = Scenario.parse(without_lesson_place(entry) | {"preset": key})
        return Preset(**about, scenario=scenario, any_rule=any_rule)
    except InputError as reason:
        raise InputError(f"The preset “{key}” in presets.toml can't be read. {reason}") from None


@cache
def presets() -> dict[str, Preset]:
    entries = tomllib.loads((ASSETS / "presets.toml").read_text(encoding="utf-8"))
    return {key: _read(key, entry) for key, entry in entries.items()}


def preset(key: str) -> Scenario:
    if key not in presets():
        raise InputError(f"There is no preset “{key}”.")
    return presets()[key].scenario


def opening() -> Scenario:
    return next(iter(presets().values())).scenario


def keeping_presentation(scenario: Scenario, earlier: Scenario) -> Scenario:
    """Loading something new doesn't drop an instructor out of presenter mode."""
    view = earlier.view
    controls = scenario.view.controls
    if view.presenter:
        controls = tuple(dict.fromkeys(controls + view.controls))
    return scenario.changed(
        {"view": {"presenter": view.presenter, "concealed": view.concealed, "controls": controls}}
    )


def fresh_start(earlier: Scenario) -> Scenario:
    return keeping_presentation(opening(), earlier)
