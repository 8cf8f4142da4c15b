"""The Sampling page's settings."""

from discrim_core.app.ui.actions import assign_number, edit
from discrim_core.app.ui.controls import checkbox, entry, field, slider
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Node, h
from discrim_core.app.ui.parts import fold, note, section
from discrim_core.app.views.sampling import edits  # noqa: F401 (it registers the edit named here)
from discrim_core.app.views.sampling.run import COMPARABLE, compared
from discrim_core.app.views.shared.panels.rivals import k_slider
from discrim_core.app.views.shared.panels.rule import blend_slider, rule_menu, shrink_slider
from discrim_core.model.kinds import kind_of

_SIZE_ENDS = (2, 200)


def size_slider(frame: Frame) -> Node:
    size = frame.scenario.classroom.fan_size
    resizing = assign_number("classroom", "fan_size")
    return field("fan size", slider("Points", "Points a class", size, _SIZE_ENDS, resizing, step=1))


def repeats_field(frame: Frame) -> Node:
    box = entry("Number of samples", frame.scenario.classroom.repeats, assign_number("classroom", "repeats"))
    return field("repeats", h("div.row", h("span.title", "Samples"), box))


def rules_fold(frame: Frame) -> Node:
    names = compared(frame.scenario)
    boxes = (
        checkbox(kind_of(name).title, name in names, edit("compare_rule", name=name)) for name in COMPARABLE
    )
    return fold(
        "Rules to compare",
        field("compared", h("div.columns", boxes, style="grid-template-columns:repeat(3,auto)")),
        opened=frame.scenario.classroom.sampling_plot == "boxes",
    )


def fitting_section(frame: Frame, has_no_fit: bool) -> Node:
    """Each option shows only while something on screen depends on it."""
    scenario = frame.scenario
    plot = scenario.classroom.sampling_plot
    names = [scenario.rule.name] if plot == "pooling" else compared(scenario)
    title = {
        "boxes": "The boxes and the fitted boundaries",
        "pooling": ("The fitted boundaries, and ", term("pooled covariance", "pooling")),
    }
    return section(
        title.get(plot, "The fitted boundaries"),
        size_slider(frame),
        "neighbours" in names and k_slider(frame),
        rule_menu(frame, "Rule in the fan"),
        has_no_fit and note("That rule can't be fitted to so few points."),
        "regularised" in names and blend_slider(frame),
        ("regularised" in names or plot == "pooling") and shrink_slider(frame),
        key="fan",
    )
