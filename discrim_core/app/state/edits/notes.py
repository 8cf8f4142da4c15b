"""The title and note that a link can carry."""

from typing import Literal

from discrim_core.app.state.edits.draft import Draft, edit
from discrim_core.app.state.teaching import Note


@edit
def write_note(draft: Draft, part: Literal["title", "text"], value: str) -> None:
    """Writing either part says that both are about the scenario as it now is."""
    note = (draft.before.note or Note()).changed({part: value, "written_for": draft.before.fingerprint})
    draft.data["note"] = note if (note.title + note.text).strip() else None
