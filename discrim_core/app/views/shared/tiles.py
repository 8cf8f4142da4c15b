"""The errors of all the rules, always in view. A tile also chooses its rule."""

from collections.abc import Callable

from discrim_core.app.study.absent import Missing
from discrim_core.app.study.keys import decide_alike
from discrim_core.app.ui.actions import edit, show
from discrim_core.app.ui.controls import button, flag
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import cost_of, error_of, significant, undecided_of
from discrim_core.app.ui.parts import awaited, dash_sample, text_of
from discrim_core.app.views.shared.rival_words import is_unequal
from discrim_core.model.choice import is_zero_one
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import BAYES, RIVALS, kind_of
from discrim_core.risk import Risk
from discrim_core.rivals.neighbours import Neighbours
from discrim_core.samples.tally import Tally

_LONG_COUNT = 10_000
_MOST_IN_FULL = 4  # tiles


def _counted(tally: Tally) -> Child:
    """The weighted error, and the raw count, with a word on each where they disagree."""
    error = significant(tally.outcome.error)
    counts = f"{tally.missed:,}/{tally.rows:,}"
    if not tally.rows or error == significant(tally.missed / tally.rows):
        return error, h("span.counts", f" ({counts})")
    return error, h("span.counts", " by priors", tally.rows < _LONG_COUNT and f" (raw {counts})")


def _same_as_lda(frame: Frame, rule: Classifier) -> bool:
    return rule.name != "lda" and decide_alike(rule, frame.study.rule("lda"))


def _figures(frame: Frame, rule: Classifier) -> Child:
    scenario = frame.scenario
    hidden = scenario.view.concealed
    risk = frame.study.risk(rule)

    def shown(write: Callable[[Risk], str]) -> Child:
        value, sign, margin = ("?" if hidden else text_of(risk, write)).partition(" ± ")
        return value, sign and h("small", sign, margin)

    def detail(name: str, value: Child) -> Node:
        return h(
            f"span.{name.lower()}",
            h("span.name", f"{name} "),
            h("span", value, data_testid=f"{name.lower()}-{rule.name}"),
        )

    headline = h(
        "span.headline",
        h("span.error", shown(error_of), data_testid=f"error-{rule.name}"),
        h(
            "span.beside",
            h("span.unit", "plug-in error" if scenario.source else "true error"),
            not is_zero_one(frame.study.truth.costs) and detail("Cost", shown(cost_of)),
        ),
    )
    details = h(
        "span.details",
        scenario.reject_cost is not None and detail("Undecided", shown(lambda risk: undecided_of(risk, 3))),
        detail("Apparent", "?" if hidden else awaited(frame.study.apparent(rule), _counted)),
    )
    return headline, details


def _meaning(frame: Frame, name: str, brief: bool) -> Child:
    """A brief one says only what a comparison turns on."""
    rule = frame.study.rule(name)
    k = isinstance(rule, Neighbours) and h("span.k", f"k = {rule.k}")
    if is_unequal(frame.study):
        return k and (k, ", "), "from the sample" if name in RIVALS else "from the truth"
    if isinstance(rule, Missing) or frame.scenario.view.concealed or not _same_as_lda(frame, rule):
        return k or ("" if brief else kind_of(name).meaning)
    return "Same as LDA here" if brief else "Here, the same rule as LDA"


def _heading(name: str, meaning: Child, colour: str | None = None) -> Node:
    return h("span.rule", kind_of(name).title, dash_sample(name, colour), h("span.meaning", meaning))


def _floor_tile(frame: Frame, floor: Classifier) -> Node:
    """It is what the rules are measured against, and no rule to choose. It leads to its numbers instead."""
    measure = "error" if is_zero_one(frame.study.truth.costs) else "cost"
    heading = _heading(floor.name, f"The floor for {measure}", frame.look.accent)
    content = heading, _figures(frame, floor)
    view = frame.scenario.view
    if frame.request.page != "explore" or frame.exporting or (view.presenter and "rule" not in view.controls):
        return h("div.tile.floor", content, key=floor.name, title=BAYES.meaning)
    title = f"{BAYES.meaning}. Click for its confusion matrix."
    return button(content, show(tab="rule") | {"seek": "floor"}, "tile.floor", key=floor.name, title=title)


def _tile(frame: Frame, name: str, brief: bool) -> Node:
    rule = frame.study.rule(name)
    if isinstance(rule, Missing):
        body: Child = h("span.reason", rule.reason, data_testid=f"error-{name}", title=rule.reason)
    else:
        body = _figures(frame, rule)
    colour = frame.look.rule_colour(name) if frame.study.overlays_in_colour else None
    return button(
        (_heading(name, _meaning(frame, name, brief), colour), body),
        edit("choose_rule", value=name),
        "tile.sampled" if name == "neighbours" else "tile",
        key=name,
        aria_pressed=flag(name == frame.scenario.rule.name),
    )


def tiles(frame: Frame) -> Node:
    """Their height depends on nothing that a gesture changes, so that the plot holds still."""
    scenario = frame.scenario
    names = frame.study.compared
    floor = frame.study.floor
    count = len(names) + (floor is not None)
    four = count == _MOST_IN_FULL
    many = count > _MOST_IN_FULL
    tall = four or scenario.reject_cost is not None or sum(scenario.sizes) >= 10 * _LONG_COUNT
    kinds = {"tall": tall and not many, "four": four, "many": many, "stated": scenario.source is None}
    return h(
        ".".join(["div.tiles", *(kind for kind, holds in kinds.items() if holds)]),
        (_tile(frame, name, brief=many) for name in names),
        floor is not None and _floor_tile(frame, floor),
        role="group",
        aria_label="Rules and their errors",
        key="tiles",
    )
