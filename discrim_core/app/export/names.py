"""File names that say what a download is."""

import re
import unicodedata

from discrim_core.app.ui.frame import Frame

_LONGEST_PART = 64  # bytes; a file system allows 255 for the whole name


def _slug(text: str) -> str:
    """Only letters and digits are kept, so that a user's text can't name a folder or another file type."""
    plain = unicodedata.normalize("NFKC", text).lower().replace("'", "")
    slug = "-".join(re.findall(r"[^\W_]+", plain))
    if len(slug.encode()) <= _LONGEST_PART:
        return slug
    cut = slug.encode()[: _LONGEST_PART + 1].decode(errors="ignore")
    return cut.rpartition("-")[0] or cut


def _subject(frame: Frame) -> str:
    scenario = frame.scenario
    if lesson := frame.whole.lesson:
        wanted = frame.request.download
        step = "" if wanted and wanted.kind == "lesson" else f" step {lesson.step + 1}"
        return f"lesson {lesson.key}{step}"
    if scenario.source:
        return scenario.source.name.rpartition(".")[0] or scenario.source.name
    if len(scenario.classes) == 2:
        return " and ".join(scenario.names)
    return f"{len(scenario.classes)} classes"


def file_name(frame: Frame, *what: str, extension: str) -> str:
    """Such as "discrim-iris-report.html"."""
    parts = filter(None, map(_slug, ("discrim", _subject(frame), *what)))
    return f"{'-'.join(parts)}.{extension}"
