"""What a teaching page is made of. A lesson's step borrows the parts, and lays them out in its own way."""

from typing import NamedTuple

from discrim_core.app.ui.nodes import Child, Node


class PageParts(NamedTuple):
    stage: Node
    topics: Child = None  # the choice between the page's topics
    controls: Child = None
