"""What leaves the tab when its user shares their work."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from discrim_core.app.state import links
from discrim_core.app.state.files import Files
from discrim_core.app.state.presets import opening
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.sources import Role, TableFile

if TYPE_CHECKING:
    import pandas as pd

    from discrim_core.app.state.saved_model import SavedModel

Tables = dict[Role, "pd.DataFrame"]

_PASTED = "pasted table"  # the name that the browser gives to pasted cells
_MOST_CELLS_IN_A_LINK = 20_000


def has_no_file(file: TableFile) -> bool:
    """Whether a script has to hold this table, since its user has no file of it."""
    return file.digest is None or file.part is not None or file.name == _PASTED


def _on_screen(whole: Scenario) -> Scenario:
    """Without the files that only this tab has a use for."""
    return whole.shown.changed({"attempt": None, "analysis": {"model_file": None}})


def shared_scenario(whole: Scenario, presenting: bool) -> Scenario:
    """What is on screen. A lesson's link doesn't give away the work that its sender set aside."""
    shown = _on_screen(whole)
    if not presenting:  # a class wants the controls and the numbers
        shown = shown.changed({"view": {"presenter": False, "concealed": False}})
    if whole.lesson is None:
        return shown
    return opening().changed({"lesson": whole.lesson.changed({"scenario": shown})})


def carried_tables(scenario: Scenario, files: Files, also: Sequence[str]) -> Tables:
    """What goes with "Include the rows". `also` names columns besides those that are fitted."""
    from discrim_core.app.state import carried  # it brings in pandas

    return carried.tables_of(scenario, files, also)


def _written(tables: Tables) -> links.Rows:
    if not tables:
        return {}
    from discrim_core.app.state import carried

    return {role: carried.as_csv(table) for role, table in tables.items()}


def link_code(scenario: Scenario, tables: Tables) -> str | None:
    """None if it is too large for a link."""
    if sum(table.size for table in tables.values()) > _MOST_CELLS_IN_A_LINK:
        return None
    rows = _written(tables)
    code = links.encode(scenario, rows)
    return code if links.fits_a_link(code, rows) else None


def scenario_file(whole: Scenario, tables: Tables, model: "SavedModel | None") -> bytes:
    return links.to_file(_on_screen(whole), _written(tables), model.written() if model else None)
