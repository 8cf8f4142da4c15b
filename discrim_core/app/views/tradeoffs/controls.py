"""The controls of a pair's rule: which class is positive, the cut-off, and the costs."""

from discrim_core.app.study.absent import Missing
from discrim_core.app.ui.actions import assign, assign_number, edit
from discrim_core.app.ui.controls import button, choice, entry, field, segmented, select, slider
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.parts import fold, note, section, warning
from discrim_core.app.views.shared.panels.rivals import k_slider, rival_boxes
from discrim_core.app.views.shared.positive import positive_place
from discrim_core.app.views.shared.stages import concealable
from discrim_core.app.views.tradeoffs import edits  # noqa: F401 (it registers the edits named here)
from discrim_core.app.views.tradeoffs.diagnostic import Diagnostic
from discrim_core.app.views.tradeoffs.results import value
from discrim_core.app.views.tradeoffs.threshold import Pair, scored_by
from discrim_core.model.kinds import kind_of

_SCALES = {"posterior": "Posterior", "log": "ln k"}
_CUTOFF_STEP = 0.005
_MOST_BUTTONS = 4


def rule_picker(frame: Frame) -> Node:
    names = dict.fromkeys(map(scored_by, frame.study.rule_names))
    titles = {name: kind_of(name).title for name in names}
    chosen = scored_by(frame.study.rule_name)
    if len(titles) > _MOST_BUTTONS:
        return select("Rule", titles.items(), chosen, edit("choose_rule"))
    return segmented(
        "Rule", ((text, edit("choose_rule", value=name), name == chosen) for name, text in titles.items())
    )


def k_of_chosen(frame: Frame) -> Child:
    return frame.study.rule_name == "neighbours" and k_slider(frame)


def rivals_fold(frame: Frame) -> Child:
    return not frame.exporting and fold("Rivals", rival_boxes(frame))


def stand_in(pair: Pair) -> Child:
    """Says so when the chosen rule can't be built for this pair."""
    chosen = pair.study.rule(pair.study.rule_name)
    if not isinstance(chosen, Missing):
        return None
    return warning(f"{kind_of(pair.rule.name).title} is shown. {chosen.reason}")


def positive_picker(frame: Frame) -> Node:
    scenario = frame.scenario
    pair = scenario.classroom.pair
    options = [(index, scenario.names[index]) for index in pair]
    menu = select("Positive class", options, pair[positive_place(scenario)], assign("classroom", "positive"))
    return field("positive", h("div.row", not frame.exporting and h("span", "Positive class"), menu))


def pair_note(frame: Frame) -> Child:
    """Why another pair of classes has another cut-off."""
    if len(frame.scenario.classes) == 2:
        return None
    words = "Each pair has its own cut-off, from the priors and costs that the rule is built for."
    if frame.scenario.built_for:
        words += " Moving one shifts both classes' cut-offs against the others."
    return note(words)


def threshold_slider(pair: Pair) -> Node:
    scores = pair.curves.scores
    sliding = slider(term("ln k"), "Threshold", pair.threshold, (scores[0], scores[-1]), edit("threshold"))
    return field("threshold", sliding)


def cutoff_controls(frame: Frame, test: Diagnostic) -> Node:
    if test.by_posterior:
        ends = (_CUTOFF_STEP, 1 - _CUTOFF_STEP)
        title = term("posterior", "Posterior")
        control = field(
            "cutoff", slider(title, "Posterior cut-off", test.cutoff, ends, edit("cutoff"), step=_CUTOFF_STEP)
        )
    else:
        control = threshold_slider(test.pair)
    chosen = test.study.scenario.classroom.cutoff_as
    scales = test.has_posterior and choice("Cut-off as", _SCALES, chosen, "classroom", "cutoff_as")
    return section(term("cut-off", "Cut-off"), control, pair_note(frame), aside=scales, key="cutoff")


def cost_controls(frame: Frame, opened: bool = False) -> Node:
    scenario = frame.scenario
    names = scenario.names
    costs = scenario.true_weights.cost_matrix
    first, second = scenario.classroom.pair

    def mistake(place: int, truth: int, decision: int) -> Node:
        label = f"Cost of deciding {names[decision]} when the truth is {names[truth]}"
        action = edit("cost", row=truth, column=decision)
        # Above the slider, and not as its title, the words can take as many lines as they need.
        sliding = h("div.stacked", slider(None, label, costs[truth, decision], (0.1, 20), action))
        return field(f"pair cost {place}", note(label), sliding)

    return fold(
        "Costs of the two mistakes", mistake(0, first, second), mistake(1, second, first), opened=opened
    )


def _holding(frame: Frame, pair: Pair, held: int) -> Node:
    names = pair.study.truth.classes
    error = value(("first-error", "second-error")[held], pair.written(pair.errors[held]))
    action = edit("neyman_pearson", held=held)
    return h(
        "div.row",
        h("span.note", f"P(decide {names[1 - held]} | {names[held]}) ", concealable(frame, "= ", error)),
        button("Hold", action, "chip", aria_label=f"Hold {names[held]}'s error at α", style="flex:none"),
    )


def criteria(frame: Frame, pair: Pair, opened: bool = False) -> Node:
    """The ways of choosing a cut-off that need no priors."""
    level = entry("Error level α", frame.scenario.classroom.level, assign_number("classroom", "level"))
    minimax = h(
        "div.row.invitation",
        term("minimax", "The least cost at worst"),
        button("Minimax", edit("minimax"), "chip"),
    )
    neyman_pearson = field(
        "level",
        h("div.row", term("Neyman–Pearson", "Hold one error at α"), level),
        (_holding(frame, pair, held) for held in range(2)),
    )
    return fold("Minimax and Neyman–Pearson", field("minimax", minimax), neyman_pearson, opened=opened)
