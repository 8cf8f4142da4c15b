"""Technical terms, each of which opens a one-line definition."""

import tomllib
from functools import cache

from discrim_core.app.locations import ASSETS
from discrim_core.app.ui.nodes import Attribute, Node, h


@cache
def glossary() -> dict[str, str]:
    return tomllib.loads((ASSETS / "glossary.toml").read_text(encoding="utf-8"))


def _id(name: str) -> str:
    return "term-" + name.replace(" ", "-")


def term(name: str, text: str = "") -> Node:
    """An entry of the glossary, written as `text` where that isn't its name."""
    assert name in glossary(), name
    return h("button.term", text or name, type="button", popovertarget=_id(name))


def _targets(page: Node) -> set[Attribute]:
    nodes = [page]
    for node in nodes:
        nodes += [child for child in node.children if type(child) is Node]
    return {node.attributes.get("popovertarget") for node in nodes if node.tag == "button"}


def definitions(page: Node | None) -> Node:
    """What the terms of a page open. Without a page, the browser keeps those that it has."""
    used = _targets(page) if page else set()
    entries = (
        h(
            "p.definition",
            h("strong", name[0].upper() + name[1:]),
            ": ",
            text,
            id=_id(name),
            popover="auto",
            key=name,
        )
        for name, text in glossary().items()
        if _id(name) in used
    )
    return h("div.glossary", entries, stale=page is None, key="glossary")
