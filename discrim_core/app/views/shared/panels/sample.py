"""The simulated sample, or where the rows came from."""

from discrim_core.app.state.examples import examples
from discrim_core.app.state.sources import Source
from discrim_core.app.ui.actions import assign, assign_number
from discrim_core.app.ui.controls import button, choice, entry, field
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.parts import note, section
from discrim_core.app.views.shared.matrices import class_names
from discrim_core.app.views.shared.moved import moved_section
from discrim_core.base.wording import counted

_BASES = {False: "The true parameters", True: "The sample"}


def seed_field(frame: Frame) -> Node:
    seed = frame.scenario.seed
    box = entry("Seed", seed, assign_number("seed"), 12)
    another = button("New sample", assign("seed", value=(seed + 1) % 2**32))
    return field("seed", h("div.row", h("span.title", "Seed"), box, another))


def _origin(frame: Frame, source: Source) -> Node:
    example = None if source.digest else examples().get(source.name)
    counts = (
        h("div.row", name, h("span", counted(size, "row")))
        for name, size in zip(class_names(frame), frame.scenario.sizes, strict=True)
    )
    return section(
        example.title if example else source.name,
        counts,
        note(example.credit) if example else None,
        note(
            ("The tiles give the ", term("plug-in error"), " and the ", term("apparent error"), ". "),
            ("The Report page adds the ", term("leave-one-out error"), " and a ", term("test error"), "."),
        ),
    )


def sample_panel(frame: Frame) -> Child:
    scenario = frame.scenario
    if scenario.source is not None:
        return _origin(frame, scenario.source)
    sizes = []
    for index, (name, group) in enumerate(zip(class_names(frame), scenario.classes, strict=True)):
        box = entry(f"Sample size of {group.name}", group.size, assign_number("classes", index, "size"), 12)
        sizes.append(field(f"size {index}", h("div.row", name, box)))
    basis = section(
        "Build the rule from",
        choice("Build the rule from", _BASES, scenario.from_sample, "from_sample"),
        note(
            ("The ", term("true error"), " is integrated over the true classes. "),
            ("The ", term("apparent error"), " is counted on the sample."),
        ),
        key="basis",
    )
    drawing = section(("Sample sizes ", h("i", "n")), sizes, seed_field(frame), key="sizes")
    return basis, drawing, moved_section(frame)
