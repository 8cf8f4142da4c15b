"""Opening a file, and changing how it is read."""

from contextlib import suppress
from typing import Any

import numpy as np

from discrim_core.app.state import links
from discrim_core.app.state.edits.choosing import current_choice, following, use_choice
from discrim_core.app.state.edits.draft import Draft, StaleControl, edit
from discrim_core.app.state.files import with_carried_rows
from discrim_core.app.state.fitting import fitted
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.sources import ReadChoices, Source, TableChoice, TableFile
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_NAME
from discrim_core.tables import guess_columns
from discrim_core.tables.values import find_label


def _open_scenario(draft: Draft, file: TableFile, data: bytes) -> None:
    assert file.digest is not None
    saved = links.from_file(data)
    draft.restart(with_carried_rows(saved, file.digest).changed({"lesson": None, "attempt": None}))
    held = ", with its rows" if saved.rows else ", with its model" if saved.model else ""
    draft.notice = f"Opened the scenario in {file.name}{held}."


def _same_fit(before: Scenario, refit: Scenario) -> bool:
    assert before.source is not None and refit.source is not None
    places = [find_label(label, before.source.labels) for label in refit.source.labels]
    return places == list(range(len(before.classes))) and all(
        old.size == new.size
        and np.allclose(old.mean, new.mean, rtol=1e-9, atol=1e-12 * np.sqrt(np.trace(old.covariance)))
        and np.allclose(old.covariance, new.covariance, rtol=1e-9, atol=1e-12 * np.trace(old.covariance))
        for old, new in zip(before.source.original or before.classes, refit.classes, strict=True)
    )


def _rebound(draft: Draft, source: Source, choice: TableChoice) -> Scenario | None:
    """The scenario as it is but naming this file, if the file holds the rows that it was fitted to."""
    before = draft.before
    try:
        table = draft.files.table(choice)
        if choice.class_column not in table.columns:  # as in a link made in Python, which doesn't know it
            choice = choice.changed({"class_column": guess_columns(table.reading.frame)[0]})
        refit = fitted(draft.files, choice, before, before.axis_names, source.projected)
    except InputError:
        return None
    if not _same_fit(before, refit):
        return None
    assert refit.source is not None
    rebound = before.changed({"source": refit.source.model_dump(exclude={"original"}), "attempt": None})
    return following(rebound, source, choice)


def _open_corrected(draft: Draft, choice: TableChoice) -> None:
    """It is read as its namesake was, from the same sheet if that is still there."""
    if sheet := choice.read_as.sheet:
        any_sheet = choice.changed({"read_as": {"sheet": None}})
        try:
            draft.files.table(choice)
        except InputError:
            with suppress(InputError):
                instead = draft.files.table(any_sheet).read_as.sheet
                draft.notice += f" Its sheet “{sheet}” can't be read, so “{instead}” is used."
                choice = any_sheet
    use_choice(draft, choice, newly_read=True)


@edit
def open_file(draft: Draft, name: str, digest: str, known: bool = False) -> None:
    """`known` is whether the tab had this file already."""
    before = draft.before
    file = TableFile(name=name[-MAX_NAME:] or "file", digest=digest)
    if not known and any(table.digest == digest for table in before.tables.values()):
        draft.data["attempt"] = None  # its rows were all that was missing
        if not (before.source and before.source.digest == digest and before.source.part is None):
            return
    if links.is_file(data := draft.files.contents(file)):
        _open_scenario(draft, file, data)
        return
    if name.lower().endswith(".toml"):
        raise InputError("That looks like a lesson. Open it on the Lessons page.")
    source = before.source
    if source and source.digest:
        as_before = source.choice.changed(file.model_dump(exclude={"read_as"}))
        awaited = source.digest == digest or not draft.files.has(source)
        if awaited and (rebound := _rebound(draft, source, as_before)):
            draft.restart(rebound)
            return
        if file.name == source.name:
            _open_corrected(draft, as_before)
            return
    use_choice(draft, TableChoice(**file.model_dump()), newly_read=True)


@edit
def read_table_as(draft: Draft, option: str, value: Any) -> None:
    if option not in ReadChoices.model_fields:
        raise StaleControl
    choice = current_choice(draft)
    source = draft.before.source
    if source and (source.digest, source.read_as.sheet) == (choice.digest, choice.read_as.sheet):
        choice = source.choice.changed({"read_as": choice.read_as})  # a wrong setting between loses no step
    use_choice(draft, choice.changed({"read_as": {option: value}}), newly_read=True)


@edit
def keep_mark(draft: Draft, mark: str, value: bool) -> None:
    """Treat a mark such as NA as a label, or as missing again."""
    others = [other for other in current_choice(draft).read_as.keep_marks if other != mark]
    read_table_as(draft, "keep_marks", [*others, mark] if value else others)
