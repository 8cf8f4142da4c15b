"""What leaves the tab when its user shares their work."""

from typing import TYPE_CHECKING

from discrim_core.app.state import links
from discrim_core.app.state.files import Files
from discrim_core.app.state.presets import opening
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.sources import Role

if TYPE_CHECKING:
    import pandas as pd

_MOST_CELLS_IN_A_LINK = 20_000


def shared_scenario(whole: Scenario, presenting: bool) -> Scenario:
    """What is on screen. A lesson's link doesn't give away the work that its sender set aside."""
    shown = whole.shown.changed({"attempt": None})
    if not presenting:  # a class wants the controls and the numbers
        shown = shown.changed({"view": {"presenter": False, "concealed": False}})
    if whole.lesson is None:
        return shown
    return opening().changed({"lesson": whole.lesson.changed({"scenario": shown})})


def _tables(scenario: Scenario, files: Files) -> "dict[Role, pd.DataFrame]":
    from discrim_core.app.state import carried  # it brings in pandas

    group = scenario.analysis.group
    return carried.tables_of(scenario, files, also=[group] if group else [])


def _written(tables: "dict[Role, pd.DataFrame]") -> links.Rows:
    if not tables:
        return {}
    from discrim_core.app.state import carried

    return {role: carried.as_csv(table) for role, table in tables.items()}


def link_code(scenario: Scenario, files: Files, with_rows: bool) -> str | None:
    """None if it is too large for a link."""
    tables = _tables(scenario, files) if with_rows else {}
    if sum(table.size for table in tables.values()) > _MOST_CELLS_IN_A_LINK:
        return None
    rows = _written(tables)
    code = links.encode(scenario, rows)
    return code if links.fits_a_link(code, rows) else None


def scenario_file(whole: Scenario, files: Files, with_rows: bool) -> bytes:
    scenario = whole.shown.changed({"attempt": None})
    return links.to_file(scenario, _written(_tables(scenario, files) if with_rows else {}))
