"""Edits that prepare a table: names, functions, filters, and rows left out."""

from typing import Any

from discrim_core.app.state.edits.draft import Draft, StaleControl, edit
from discrim_core.app.state.edits.loading import say_what_the_refit_did
from discrim_core.app.state.fitting import refitted
from discrim_core.app.state.sources import MOST_LEFT_OUT
from discrim_core.base.errors import InputError


def prepare(draft: Draft, **changes: Any) -> None:
    """Fit the table in use again, with these fields of its preparation changed."""
    source = draft.before.source
    if source is None:
        raise StaleControl
    scenario = refitted(draft.files, source.choice.changed({"preparation": changes}), draft.before)
    assert scenario.source is not None
    names = dict(zip(source.labels, draft.before.names, strict=True))
    if gone := [name for label, name in names.items() if label not in scenario.source.labels]:
        draft.notice += f" No row of “{gone[0]}” is left, so it is no longer a class."
    say_what_the_refit_did(draft, scenario)
    draft.restart(scenario)


def checked_rows(rows: set[int]) -> list[int]:
    if len(rows) > MOST_LEFT_OUT:
        raise InputError(f"At most {MOST_LEFT_OUT} rows can be left out one by one. Use a filter for more.")
    return sorted(rows)


@edit
def leave_out(draft: Draft, row: int) -> None:
    source = draft.before.source
    if source is None:
        raise StaleControl
    draft.notice = f"Row {row:,} is left out. Undo puts it back, as does the Data page."
    prepare(draft, left_out=checked_rows({*source.preparation.left_out, row}))
