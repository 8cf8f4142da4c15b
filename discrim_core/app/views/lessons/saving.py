"""The saved forms of a lesson: packed for a link or for the browser's storage, and as a TOML file."""

import re
import tomllib
from typing import Any

import orjson

from discrim_core.app.state import links
from discrim_core.app.state.teaching import MAX_PACKED
from discrim_core.app.views.lessons.form import Lesson
from discrim_core.app.views.lessons.scenes import can_be_written, every_scenario
from discrim_core.base.errors import InputError

MAX_FILE = 2**19  # bytes
_MAX_UNPACKED = 2**18  # which every frame of a drag reads

_TOO_LARGE = "That makes the lesson too large. Make it into two."
_UNHOLDABLE = "A step of this lesson sets something that no scenario can hold."
# Python's reader takes time that grows with the square of the parts of a dotted key.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){64}""")


def _check_bulk(contents: Any) -> None:
    try:
        size = len(orjson.dumps(contents))
    except TypeError:  # such as a number too large for JSON
        raise InputError(_UNHOLDABLE) from None
    if size > _MAX_UNPACKED:
        raise InputError(_TOO_LARGE)


def pack(lesson: Lesson) -> str:
    lesson.check_size()
    contents = lesson.model_dump(exclude_defaults=True)
    _check_bulk(contents)
    code = links.pack(contents)
    if len(code) > MAX_PACKED:
        raise InputError(_TOO_LARGE)
    return code


def unpack(code: str) -> Lesson:
    contents, _ = links.unpack(code)
    _check_bulk(contents)
    try:
        lesson = Lesson.parse(contents)
    except InputError as reason:
        raise InputError(f"This link doesn't hold a valid lesson. {reason}") from None
    lesson.check_size()
    if not all(can_be_written([step.set, step.then]) for step in lesson.steps):
        raise InputError(_UNHOLDABLE)
    return lesson


def from_file(name: str, data: bytes, trusted: bool = False) -> Lesson:
    """Only a server's own files are `trusted`, and so free of the limits."""
    try:
        if len(data) > MAX_FILE and not trusted:
            raise InputError(f"A lesson's file can have up to {MAX_FILE // 1024} kB.")
        lesson = Lesson.parse(_table(data))
        if not trusted:
            lesson.check_size()
        every_scenario(lesson, trusted)
    except InputError as reason:
        raise InputError(f"{name[:80]} can't be read. {reason}") from None
    return lesson


def _table(data: bytes) -> dict[str, Any]:
    try:
        text = data.decode("utf-8-sig")
        if _LONG_KEY.search(text):
            raise RecursionError
        table = tomllib.loads(text)
    except RecursionError:
        raise InputError("Its tables are nested too deeply.") from None
    except ValueError as error:
        raise InputError(f"A lesson's file is TOML text, and this isn't: {str(error)[:120]}.") from None
    if "steps" not in table:
        raise InputError("It has no [[steps]].")
    return table


def to_file(lesson: Lesson) -> str:
    import tomlkit  # only a download needs it

    def inline(value: Any) -> Any:
        """So that a class, like each other part of a scenario, takes one line."""
        if isinstance(value, dict):
            table = tomlkit.inline_table()
            table.update({key: inline(part) for key, part in value.items()})
            return table
        if isinstance(value, list):
            array = tomlkit.array()
            array.extend(map(inline, value))
            return array.multiline(any(isinstance(part, dict) for part in value))
        return value

    contents = lesson.model_dump(mode="json", exclude_defaults=True)
    for step in contents["steps"]:
        for name in ("set", "then"):
            if name in step:
                step[name] = {key: inline(part) for key, part in step[name].items()}
    # TOML 1.1's "\e" is beyond Python's reader.
    return re.sub(r"\\(.)", lambda found: r"\u001b" if found[1] == "e" else found[0], tomlkit.dumps(contents))
