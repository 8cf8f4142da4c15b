"""The lessons in assets/lessons, and the lesson that a place is in."""

from functools import cache

from discrim_core.app.locations import ASSETS
from discrim_core.app.state.teaching import Progress
from discrim_core.app.views.lessons import saving
from discrim_core.app.views.lessons.form import Lesson
from discrim_core.base.errors import InputError


@cache
def lessons() -> dict[str, Lesson | InputError]:
    """By file name. A faulty file gives its fault, so that it can't take the others down."""
    found: dict[str, Lesson | InputError] = {}
    for path in sorted((ASSETS / "lessons").glob("*.toml")):
        try:
            found[path.stem] = saving.from_file(path.name, path.read_bytes(), trusted=True)
        except InputError as fault:
            found[path.stem] = fault
    return found


def as_file(progress: Progress | None) -> str:
    """The open lesson, in the form of the server's own."""
    if progress is None:
        raise InputError("No lesson is open.")
    return saving.to_file(lesson_of(progress))


def lesson_of(progress: Progress) -> Lesson:
    if progress.packed:
        return saving.unpack(progress.packed)
    found = lessons().get(progress.key, InputError(f"This server has no lesson “{progress.key}”."))
    if isinstance(found, InputError):
        raise InputError(str(found))
    return found
