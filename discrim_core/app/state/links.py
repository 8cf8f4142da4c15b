"""The saved forms of a scenario: the code in a link, and the scenario file. See docs/sharing.md."""

import base64
import binascii
import codecs
import zlib
from typing import Any

import orjson
from pydantic import Field

from discrim_core.app.state.frozen import Frozen
from discrim_core.app.state.migration import from_version_1
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.sources import Role
from discrim_core.base.errors import InputError

VERSION = 2

MAX_LINK = 7000  # characters; common proxies refuse a request line of 8 kB
MAX_CODE = 100_000
_MAX_UNPACKED = 2**20
_MIGRATIONS = {1: from_version_1}  # each leads to the next version

Rows = dict[Role, str]  # each table as CSV


class Saved(Frozen):
    scenario: Scenario
    rows: Rows = Field(default_factory=dict)
    model: dict[str, Any] | None = None  # only ever in a file; see saved_model.py


def _damaged(kind: str) -> InputError:
    return InputError(f"This {kind} is incomplete or has been changed. Ask for it again, and copy all of it.")


def _contents(scenario: Scenario, rows: Rows | None) -> dict[str, Any]:
    contents: dict[str, Any] = {"scenario": scenario.model_dump(exclude_defaults=True)}
    if rows:
        contents["rows"] = rows
    return contents


def _check_version(version: Any, kind: str) -> None:
    if type(version) is not int or version < 1:
        raise _damaged(kind)
    if version > VERSION:
        raise InputError(f"This {kind} was made by a newer version of Discrim. Update Discrim to open it.")


def _restore(contents: Any, version: int, kind: str) -> Saved:
    if not isinstance(contents, dict):
        raise InputError(f"This {kind} doesn't hold a scenario.")
    for earlier in range(version, VERSION):
        contents = _MIGRATIONS[earlier](contents)
    try:
        return Saved.parse({key: contents[key] for key in Saved.model_fields if key in contents})
    except InputError as error:
        raise InputError(f"This {kind} doesn't hold a valid scenario. {error}") from None


def encode(scenario: Scenario, rows: Rows | None = None) -> str:
    return pack(_contents(scenario, rows))


def pack(contents: dict[str, Any]) -> str:
    """Any JSON, as a code that can be part of an address."""
    packed = zlib.compress(orjson.dumps(contents))
    return f"{VERSION}.{base64.urlsafe_b64encode(packed).rstrip(b'=').decode()}"


def fits_a_link(code: str, rows: Rows | None = None) -> bool:
    return len(code) <= MAX_LINK and sum(map(len, (rows or {}).values())) < _MAX_UNPACKED // 4


def address_of(page: str, code: str, private: bool, embedded: bool = False) -> str:
    """A private code goes in the fragment, which never reaches a server's or a proxy's log."""
    query = ["embed=true"] if embedded else []
    if not private:
        query.append(f"s={code}")
    address = f"{page}?{'&'.join(query)}" if query else page
    return f"{address}#s={code}" if private else address


def decode(code: str) -> Saved:
    return _restore(*unpack(code), "link")


def unpack(code: str) -> tuple[Any, int]:
    """What `pack` was given, and the version that packed it."""
    if len(code) > MAX_CODE:
        raise InputError(
            f"This link is too long: the limit is {MAX_CODE:,} characters. Ask for a scenario file."
        )
    prefix, _, body = code.partition(".")
    version = int(prefix) if prefix.isdecimal() and len(prefix) < 6 else 0
    _check_version(version, "link")
    unpacker = zlib.decompressobj()
    try:
        text = unpacker.decompress(base64.urlsafe_b64decode(body + "=="), _MAX_UNPACKED)
    except (binascii.Error, zlib.error, ValueError):
        raise _damaged("link") from None
    if len(text) == _MAX_UNPACKED:
        raise InputError("This link unpacks to more than the limit of 1 MB. Ask for a scenario file.")
    if not unpacker.eof:  # only a stream that ends has had its checksum checked
        raise _damaged("link")
    return _parsed(text, "link"), version


def _parsed(text: bytes, kind: str) -> Any:
    try:
        return orjson.loads(text)
    except ValueError:
        raise _damaged(kind) from None


def to_file(scenario: Scenario, rows: Rows | None = None, model: dict[str, Any] | None = None) -> bytes:
    contents = {"discrim": VERSION, **_contents(scenario, rows)}
    if model is not None:
        contents["model"] = model
    return orjson.dumps(contents, option=orjson.OPT_INDENT_2)


def is_file(data: bytes) -> bool:
    start = data[:200].removeprefix(codecs.BOM_UTF8).lstrip()
    return start.startswith(b"{") and b'"discrim"' in start


def from_file(data: bytes) -> Saved:
    contents = _parsed(data.removeprefix(codecs.BOM_UTF8), "scenario file")
    version = contents.get("discrim")
    _check_version(version, "scenario file")
    return _restore(contents, version, "scenario file")
