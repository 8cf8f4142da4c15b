"""Which encoding a text file is in."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice

from discrim_core.tables.options import ENCODINGS

# Mac Roman is offered but not guessed: it is rare, and any bytes are valid in it.
_GUESSABLE = [*(name for name in ENCODINGS if name != "mac_roman"), "utf_8_sig", "ascii"]
_NAMES = {codecs.lookup(name).name: name for name in ENCODINGS} | {"big5hkscs": "big5"}
# Alone, a symbol such as ² or µ looks like a letter of any alphabet. After plain English it looks Western.
_CONTEXT = b"name of the class and values in the table "
_PIECE_BYTES = 2**15
_PIECES = 4
_WORDS = 200
_WORD = re.compile(rb"[ @-\xff]{1,200}")
_WORD_END = re.compile(rb"[\0-/]|\Z")


def accented_words(data: bytes) -> list[bytes]:
    """The first few different words or phrases in a file that aren't plain ASCII."""
    if data.isascii():
        return []
    pieces = islice((piece for piece in _pieces(data) if not piece.isascii()), _PIECES)
    words = dict.fromkeys(word.strip() for piece in pieces for word in _WORD.findall(piece))
    return [word for word in words if not word.isascii()][:_WORDS]


def guess_encoding(data: bytes, words: list[bytes]) -> str:
    """The likeliest of `ENCODINGS`, given a file and its `accented_words`."""
    import chardet

    # The detector is made for prose, so it is shown the words without the numbers. UTF-16 has no such bytes.
    head = data[:1024]
    sample = head if b"\0" in head else _CONTEXT + b" ".join(words) + b" "
    found = chardet.detect(sample, include_encodings=_GUESSABLE, compat_names=False)["encoding"]
    # ASCII, and UTF-8 with a mark, are UTF-8.
    return _NAMES.get(codecs.lookup(found or "ascii").name, "utf_8")


def _pieces(data: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(data):
        end = next(_WORD_END.finditer(data, min(start + _PIECE_BYTES, len(data)))).end()
        yield data[start:end]
        start = end
