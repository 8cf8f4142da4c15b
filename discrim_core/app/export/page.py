"""The page on screen, drawn again by its own view at the size of a download."""

from dataclasses import dataclass, replace

from discrim_core.app.export.still import still
from discrim_core.app.export.tree import of_class
from discrim_core.app.ui.frame import Frame, Layout
from discrim_core.app.ui.nodes import Node, h
from discrim_core.app.views import view_of
from discrim_core.plot.style import Look


@dataclass(frozen=True)
class Page:
    frame: Frame  # it holds the figures
    layout: Layout
    body: Node  # what the screen shows, without its controls

    @property
    def look(self) -> Look:
        """That of its figures. Only Explore picks out a class."""
        frame = self.frame
        return replace(frame.look, picked=frame.scenario.picked if frame.request.page == "explore" else None)


def redrawn(frame: Frame, size: tuple[int, int], scale: float = 1, only: str | None = None) -> Page:
    """On white, and as if nothing were pointed at. Every figure has `size`, in pixels."""
    ui = frame.ui.model_copy(update={"dot": None, "lit": None})
    frame = replace(
        frame,
        request=frame.request.model_copy(update={"ui": ui}),
        look=replace(frame.look, dark=False, scale=scale),
        exporting=size,
        only=only,
        figures={},
        plots={},
    )
    layout = view_of(frame.request.page)(frame)
    shown = layout.screen.children if of_class(layout.screen, "side") else layout.content
    return Page(frame, layout, still(h("div", shown)))
