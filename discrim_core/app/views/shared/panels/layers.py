"""What the plot shows."""

from discrim_core.app.state.analysis import MAIN_RULES
from discrim_core.app.ui.actions import assign, edit
from discrim_core.app.ui.controls import checkbox, choice, field, segmented, select
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, h
from discrim_core.app.ui.parts import note, section
from discrim_core.app.views.shared.slicing import is_sliced
from discrim_core.model.kinds import RIVALS, kind_of

# Each layer's name, and the numbers of dimensions that have it.
_LAYERS = {
    "points": ("Sample points", (1, 2, 3)),
    "mistakes": ("Ring the misclassified points", (1, 2, 3)),
    "ellipses": ("Class ellipses (2 standard deviations)", (2, 3)),
    "density": ("Density contours", (2, 3)),
    "posterior": ("Posterior contours", (1, 2, 3)),
    "shading": ("Shade the misclassified mass", (2, 3)),
    "axes": ("Fisher's axes", (3,)),
}
_FLAT_LAYERS = ("density", "posterior", "shading")  # in 3-D these are drawn on the slice
_AXES = {"variables": "Variables", "principal": "Principal", "whitened": "Whitened"}
_COMPARISONS = {"one": "One rule", "overlay": "Overlaid", "side": "Side by side"}


def _axes(frame: Frame) -> Child:
    scenario = frame.scenario
    if scenario.source is None or scenario.dimensions == 1 or scenario.problem.left_out:
        return None
    options = (
        (text, edit("look_along", value=axes), axes == scenario.view.axes) for axes, text in _AXES.items()
    )
    return section(
        "Axes", segmented("Axes", options), note("Principal and whitened axes spread out a thin cloud.")
    )


def comparison(frame: Frame) -> Child:
    """How the rules are compared, and which of them."""
    scenario = frame.scenario
    view = scenario.view
    boxes = (
        checkbox(
            kind_of(name).title,
            name in frame.study.compared,
            edit("show_rival" if name in RIVALS else "show_main_rule", name=name),
        )
        for name in (*MAIN_RULES, *RIVALS)
    )
    unsliced = scenario.dimensions == 3 and not is_sliced(scenario)
    return section(
        "Compare the rules",
        choice("Compare the rules", _COMPARISONS, view.compare, "view", "compare"),
        field("compared", h("div.columns", boxes, role="group", aria_label="Rules on show")),
        view.compare == "overlay" and unsliced and note("In 3-D they are overlaid on the slice."),
    )


def view_panel(frame: Frame) -> Child:
    scenario = frame.scenario
    view = scenario.view
    has_a_plane = scenario.dimensions < 3 or is_sliced(scenario)
    layers = (
        checkbox(text, layer in view.layers, edit("include", field="layers", item=layer))
        for layer, (text, dimensions) in _LAYERS.items()
        if scenario.dimensions in dimensions
        and (has_a_plane or not (layer in _FLAT_LAYERS or scenario.framing.pulled_apart))
    )
    solids = [
        (None, "All regions"),
        *((index, f"Only {name}'s region, as a solid") for index, name in enumerate(scenario.names)),
    ]
    return (
        comparison(frame),
        _axes(frame),
        section(
            "Layers",
            scenario.dimensions == 3 and select("Regions shown", solids, view.solid, assign("view", "solid")),
            layers,
        ),
    )
