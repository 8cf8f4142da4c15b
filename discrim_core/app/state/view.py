"""The parts of a scenario that say how it is looked at."""

from typing import Annotated, Literal

from pydantic import Field

from discrim_core.app.state.analysis import MAIN_RULES, RuleName
from discrim_core.app.state.frozen import Coordinate, Frozen, Name
from discrim_core.app.state.groups import ClassIndex, Point, Share
from discrim_core.base.errors import InputError
from discrim_core.plot.camera import Camera
from discrim_core.plot.picture import Style
from discrim_core.plot.sight import Axes

Window = Annotated[tuple[tuple[float, float], ...], Field(max_length=3)]
Layer = Literal["points", "ellipses", "mistakes", "posterior", "density", "shading", "axes", "slice"]
MainRule = Literal["lda", "qda", "fisher"]
Control = Literal["priors", "costs", "classes", "sample", "rule", "point"]


class View(Frozen):
    compare: Literal["one", "overlay", "side"] = "one"
    without: Annotated[tuple[MainRule, ...], Field(max_length=3)] = ()  # no tile, boundary or panel
    layers: Annotated[tuple[Layer, ...], Field(max_length=8)] = ("points", "ellipses", "shading")
    picked: Name | None = None  # a class that stands out
    window: Window | None = None  # None fits the classes
    probe: Point | None = None
    slice_axis: Literal[0, 1, 2, "fisher"] = 2
    slice_at: Coordinate | None = None  # None cuts through the centre
    axes: Axes = "variables"  # only for a table
    style: Style = "walls"
    gap: Share = 0.5
    solid: ClassIndex | None = None
    camera: Camera | None = None  # None finds a view that shows the classes apart
    presenter: bool = False
    concealed: bool = False
    controls: Annotated[tuple[Control, ...], Field(max_length=6)] = ("priors",)

    def layers_for(self, dimensions: int) -> tuple[Layer, ...]:
        """In 3-D the eye can't tell which side a point is on, so the mistakes start out ringed."""
        if dimensions == 3 and "mistakes" not in self.layers:
            return (*self.layers, "mistakes")
        return self.layers


class Classroom(Frozen):
    """The settings of the teaching pages."""

    pair: tuple[ClassIndex, ClassIndex] = (0, 1)
    angle: Annotated[float, Field(ge=0, le=180)] = 0.0
    fisher_tab: Literal["pair", "all"] = "pair"
    tradeoff_tab: Literal["threshold", "priors", "reject"] = "threshold"
    positive: ClassIndex | None = None  # of the pair, as a diagnostic test sees it; None guesses
    cutoff_as: Literal["posterior", "log"] = "posterior"
    true_prior: Share = 0.5  # the first class's prior that "No priors" supposes
    level: Annotated[float, Field(gt=0, lt=1)] = 0.05
    repeats: Annotated[int, Field(ge=5, le=1000)] = 60
    fan_size: Annotated[int, Field(ge=2, le=1000)] = 10
    sampling_plot: Literal["true", "apparent", "leave-one-out", "pooling", "boxes"] = "true"
    # The rules that Sampling compares, besides the rivals on show.
    compared: Annotated[tuple[RuleName, ...], Field(max_length=12)] = MAIN_RULES


def check_window(window: Window) -> None:
    if not all(1e-12 * (abs(low) + abs(high)) + 1e-140 < high - low < 1e100 for low, high in window):
        raise InputError("The view can't zoom that far.")
