"""One answer in the making: the study, the tab's state, and the figures drawn so far."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.study import Study
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.request import Interface, Request
from discrim_core.base.pausing import checkpoint
from discrim_core.plot.figure import Figure
from discrim_core.plot.style import Look

_SMALLEST_PLOT = 60  # pixels


@dataclass
class Frame:
    study: Study
    request: Request
    look: Look
    whole: Scenario  # in a lesson, this holds both the user's own work and the scenario on screen
    steady: Scenario  # as it was when the gesture began; axes that follow the classes follow this
    exporting: tuple[int, int] | None = None  # the size of every figure, where no browser has measured them
    only: str | None = None  # the one plot worth drawing, where a picture of it is wanted
    figures: dict[str, dict[str, Any]] = field(default_factory=dict)
    plots: dict[str, str] = field(default_factory=dict)  # each plot's description, by name

    @property
    def scenario(self) -> Scenario:
        """The one on screen."""
        return self.study.scenario

    @property
    def ui(self) -> Interface:
        return self.request.ui

    def plot(
        self, name: str, label: str, draw: Callable[[Figure], Child], kind: str = "", picture: str = ""
    ) -> Node:
        """A figure, with the handles that `draw` returns laid over it. It is drawn once its size is known.

        If `draw` draws nothing, the last figure stays, dimmed. Zoom lasts as long as `picture` is the same.
        """
        self.plots[name] = label
        size = self.exporting or self.request.sizes.get(name)
        handles: Child = None
        if size and min(size) >= _SMALLEST_PLOT and self.only in (None, name):
            checkpoint()
            figure = Figure(size[0], size[1], self.look, tracer=self.study.outlines)
            handles = draw(figure)
            if figure.traces or figure.panels:
                self.figures[name] = figure.spec() | {"picture": picture}
            else:
                kind += ".awaited"
        canvas = h("div.canvas", plot=name, role="img", aria_label=label)
        return h(f"div.plot.{kind}", canvas, not self.exporting and h("div.handles", handles), key=name)

    def discard_plots(self) -> None:
        """For a stage that was refused part way, so that no figure is sent or offered without a place."""
        self.figures.clear()
        self.plots.clear()


@dataclass(frozen=True)
class Layout:
    """What a page's `view` gives."""

    screen: Node
    title: str
    content: Child  # what is exported of a page that has no side panel; any other is exported whole
    appendix: Callable[[], Child] | None = None  # what an export adds in place of the controls
