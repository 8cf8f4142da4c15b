"""What a picture says in words, read from the page's own nodes so that it can't differ from the screen."""

from dataclasses import dataclass

from discrim_core.app.export.tree import elements, of_class, words_of
from discrim_core.app.ui.nodes import Node


@dataclass(frozen=True)
class Result:
    """One of the page's headline numbers."""

    name: str
    value: str
    details: str = ""


def headline_numbers(body: Node) -> list[Result]:
    stats = [item for group in of_class(body, "stats") for item in elements(group)]
    return [*map(_tile, of_class(body, "tile")), *map(_stat, stats)]


def _tile(tile: Node) -> Result:
    heading, headline, *details = elements(tile)
    name = ": ".join(filter(None, map(words_of, heading.children)))
    costs = of_class(headline, "cost")
    value = [*of_class(headline, "error"), *of_class(headline, "unit")] or [headline]
    phrases = map(words_of, [*costs, *(part for detail in details for part in detail.children)])
    return Result(name, " ".join(map(words_of, value)), " · ".join(filter(None, phrases)))


def _stat(item: Node) -> Result:
    name, value, *rest = map(words_of, elements(item))
    return Result(name, value, " · ".join(rest))


def verdicts(body: Node) -> str:
    return _sentences(body, "verdict")


def is_firm(body: Node) -> bool:
    """Whether the page gives its verdict in bold."""
    return any(part.tag == "strong" for verdict in of_class(body, "verdict") for part in elements(verdict))


def small_print(body: Node) -> str:
    """What the numbers are about, and what the page remarks on them."""
    return _sentences(body, "badge", "subject", "caption")


def _sentences(body: Node, *classes: str) -> str:
    found = (words_of(node) for name in classes for node in of_class(body, name))
    return " ".join(filter(None, found))
