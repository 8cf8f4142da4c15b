"""Priors and costs: the true ones, or those that the rules are built for."""

from discrim_core.app.state.edits.weights import Whose
from discrim_core.app.ui.actions import assign_number, edit, show
from discrim_core.app.ui.controls import button, checkbox, entry, field, slider
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.parts import section, table
from discrim_core.app.views.shared.matrices import class_names, column_names, corner, scroll_hint
from discrim_core.model.registry import UNDECIDED

_LONGEST_TITLE = 17  # letters; a longer name wraps
_IN_SIGHT = 6  # columns of costs
_WHOLE_MATRIX = 12  # with more classes than this, the matrix shows one true class at a time


def _named(words: str, whose: Whose) -> str:
    return words.capitalize() if whose == "truth" else f"The rules' {words}"


def priors_panel(frame: Frame, whose: Whose = "truth") -> Node:
    scenario = frame.scenario
    priors = (frame.study.truth if whose == "truth" else frame.study.assumed).priors.tolist()
    sliders = (
        field(
            f"{whose} prior {index}",
            slider(
                title,
                f"{_named('prior', whose)} of {name}",
                prior,
                (0, 1),
                edit("prior", index=index, whose=whose),
                frame.look.colour(index),
                step=0.005,
            ),
        )
        for index, (title, name, prior) in enumerate(
            zip(class_names(frame), scenario.names, priors, strict=True)
        )
    )
    as_in_the_data = edit("standard_priors", kind="proportions", whose=whose)
    shortcuts = h(
        "span.shortcuts",
        button("Equal", edit("standard_priors", kind="equal", whose=whose), "link"),
        scenario.source and button("As in the data", as_in_the_data, "link"),
    )
    title = (term("prior", _named("priors", whose)), " ", h("i", "q"))
    longest = min(max(map(len, scenario.names)), _LONGEST_TITLE)
    aligned = h("div.field", sliders, style=f"--title:{1.6 + 0.54 * longest:.1f}em")
    return section(title, aligned, aside=shortcuts, key=f"{whose} priors")


def reject_controls(frame: Frame) -> Child:
    cost = frame.scenario.reject_cost
    allowing = checkbox("Allow “don't decide”", cost is not None, edit("allow_reject"))
    if cost is None:
        return allowing
    largest = float(frame.scenario.true_weights.cost_matrix.max())
    ends = (0, largest if largest > 0 else 1)
    pricing = slider("Its cost", f"Cost of “{UNDECIDED}”", cost, ends, assign_number("reject_cost"))
    return allowing, field("reject", pricing)


def costs_panel(frame: Frame, whose: Whose = "truth") -> Node:
    scenario = frame.scenario
    names = scenario.names
    headings = class_names(frame)
    weights, steady = (
        each.true_weights if whose == "truth" else each.rule_weights for each in (scenario, frame.steady)
    )
    costs = weights.cost_matrix.tolist()
    row, column = frame.ui.cell if max(frame.ui.cell) < len(names) else (0, 1)

    def cell(truth: int, decision: int) -> Node:
        action = edit("cost", row=truth, column=decision, whose=whose)
        action["focus"] = {"cell": (truth, decision)}
        label = f"{_named('cost', whose)} of deciding {names[decision]} when the truth is {names[truth]}"
        return entry(label, costs[truth][decision], action, 4, data_chosen=(truth, decision) == (row, column))

    everyone = range(len(names))
    truths = everyone if len(names) <= _WHOLE_MATRIX else [row]
    rows = ((headings[truth], (cell(truth, decision) for decision in everyone)) for truth in truths)
    matrix = table(
        [corner(), *column_names(frame, narrow=True)], rows, _named("cost matrix", whose), "entries"
    )
    scrolling = len(names) > _IN_SIGHT and scroll_hint(len(names))
    chips = (button(headings[index], show(cell=(index, column)), "chip") for index in everyone)
    chosen = slider(
        f"Decide {names[column]} when it is {names[row]}",
        _named("chosen cost", whose),
        costs[row][column],
        (0, max(10, 2 * float(steady.cost_matrix.max()))),
        edit("cost", row=row, column=column, whose=whose),
    )
    return section(
        (term("cost", _named("costs", whose)), " ", h("i", "c"), "(decide | true)"),
        len(truths) == 1 and h("div.chips", chips, role="group", aria_label="True class"),
        field(f"{whose} costs", matrix, scrolling, h("div.stacked", chosen)),
        whose == "truth" and reject_controls(frame),
        aside=button("All 1", edit("standard_costs", whose=whose), "link") if weights.costs else None,
        key=f"{whose} costs",
    )
