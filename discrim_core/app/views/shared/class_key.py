"""The classes' marks and names, for a picture that may have no room to name them all."""

from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, h
from discrim_core.app.views.shared.matrices import class_names
from discrim_core.plot.plane import ALWAYS_NAMED


def class_key(frame: Frame) -> Child:
    """A download has a legend instead."""
    if frame.exporting or len(frame.scenario.classes) <= ALWAYS_NAMED:
        return None
    return h("div.key.small", class_names(frame), role="group", aria_label="Classes", key="classes")
