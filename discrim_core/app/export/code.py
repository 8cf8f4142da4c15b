"""Writing Python that reads well. Users' text enters it only through `repr`."""

from collections.abc import Iterable, Mapping

_WIDTH = 100
_INDENT = "    "


def _packed(items: list[str], indent: str) -> str:
    """As many to a line as fit."""
    lines = [""]
    for item in items:
        if lines[-1] and len(indent + lines[-1] + item) >= _WIDTH:
            lines.append("")
        lines[-1] += f"{item}, "
    return "".join(f"{indent}{line.rstrip()}\n" for line in lines)


def literal(value: object, indent: str = "") -> str:
    """A value's `repr`, with a long list over several lines."""
    text = repr(value)
    if not isinstance(value, list) or len(indent + text) < _WIDTH - 20:
        return text
    inner = indent + _INDENT
    if all(isinstance(item, str | int | float) for item in value):
        return f"[\n{_packed(list(map(repr, value)), inner)}{indent}]"
    return "[\n" + "".join(f"{inner}{literal(item, inner)},\n" for item in value) + f"{indent}]"


def call(function: str, positional: Iterable[str] = (), keywords: Mapping[str, object] | None = None) -> str:
    """`positional` are expressions, and `keywords` are values."""
    named = (f"{name}={literal(value, _INDENT)}" for name, value in (keywords or {}).items())
    arguments = [*positional, *named]
    line = f"{function}({', '.join(arguments)})"
    if len(line) < _WIDTH - 12 and "\n" not in line:
        return line
    return f"{function}(\n" + "".join(f"{_INDENT}{argument},\n" for argument in arguments) + ")"
