"""The experiment's charts and its verdict."""

import numpy as np

from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.absent import Pending
from discrim_core.app.ui.actions import show
from discrim_core.app.ui.controls import button, choice
from discrim_core.app.ui.frame import Frame, Layout
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import listed
from discrim_core.app.ui.parts import dash_sample, section
from discrim_core.app.views.sampling import charts, controls, verdicts
from discrim_core.app.views.sampling.run import Design, Repeat, Results, fitted_rules, one_repeat
from discrim_core.app.views.shared.about import about
from discrim_core.app.views.shared.class_key import class_key
from discrim_core.app.views.shared.page_parts import PageParts
from discrim_core.app.views.shared.panels.sample import seed_field
from discrim_core.app.views.shared.slicing import slice_of
from discrim_core.app.views.shared.stages import board, concealable, stage, teaching_page
from discrim_core.base.digits import within
from discrim_core.base.wording import counted
from discrim_core.model.choice import is_zero_one
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import RIVALS, kind_of
from discrim_core.plot.figure import Figure
from discrim_core.risk import Risk

_QUICK_TO_FIT = 5  # classes
_MOST_IN_LARGE_TYPE = 4  # rules in the key
_PLOTS = {
    "true": "True",
    "apparent": "Apparent",
    "leave-one-out": "Leave-one-out",
    "pooling": "Pooling",
    "boxes": "Boxes",
}


def _title(scenario: Scenario, name: str) -> str:
    title = kind_of(name).title
    return f"{title} (k = {scenario.rule.k})" if name == "neighbours" else title


def _series(frame: Frame, design: Design, results: Results | None) -> list[Node]:
    """The key's entries for the rules. Beside the boxes, they give each one's mean."""
    look = frame.look
    scenario = frame.scenario
    plot = scenario.classroom.sampling_plot
    if plot == "pooling":
        words = f"Regularised, with {scenario.classroom.fan_size} points a class"
        return [h("span", dash_sample("regularised", look.rule_colour("regularised")), words)]
    entries = []
    for name in design.names:
        mean = None
        if results and plot == "boxes":
            mean = concealable(frame, ": ", h("span", results.mean_text(name), data_testid=f"mean-{name}"))
        line = dash_sample("qda" if plot == "boxes" else name, look.rule_colour(name))
        entries.append(h("span", line, h("span", _title(scenario, name), mean)))
    return entries


def _floor_entry(frame: Frame, least: Risk) -> Node:
    value = h("span", within(least.expected_cost, least.cost_tolerance, 3), data_testid="floor")
    words = h("span", term("Bayes rule"), concealable(frame, ": ", value))
    return h("span", dash_sample("qda", frame.look.rule_colour("bayes")), words)


def _errors(frame: Frame, design: Design, results: Results | None, bayes: Classifier | None) -> Node:
    """The one plot of errors, under its key."""
    classroom = frame.scenario.classroom
    chosen = classroom.sampling_plot
    measure = "error" if is_zero_one(design.truth.costs) else "expected cost"
    least = bayes and frame.study.risk(bayes)
    floor = least.expected_cost if isinstance(least, Risk) else None

    def draw(figure: Figure) -> None:
        if results and chosen == "boxes":
            charts.draw_boxes(figure, results, floor, measure)
        elif results and chosen == "pooling":
            charts.draw_regularisation(figure, results, floor, measure)
        elif results:
            charts.draw_learning_curves(figure, results, floor, chosen, measure)

    labels = {
        "pooling": f"True {measure} against pooling",
        "boxes": f"Box plots of each rule's true {measure}, with {classroom.fan_size} points a class",
    }
    label = labels.get(chosen, f"{_PLOTS[chosen]} {measure} against sample size")
    entries = (_series(frame, design, results), isinstance(least, Risk) and _floor_entry(frame, least))
    is_long = len(design.rules) > _MOST_IN_LARGE_TYPE
    key = h("p.key.small" if is_long else "p.key", entries, data_plot="learning")
    return h("div.charts", key, frame.plot("learning", label, draw))


def _fan(frame: Frame, fitted: list[Classifier] | Pending, bayes: Classifier | None) -> Node:
    """Its heading is a key outside the figure, where long words can wrap."""
    scenario = frame.scenario
    rule = scenario.rule.name

    def draw(figure: Figure) -> None:
        if not isinstance(fitted, Pending):
            charts.draw_fan(figure, frame.study, fitted, bayes)

    count = "…" if isinstance(fitted, Pending) else len(fitted)
    fits = f"{_title(scenario, rule)} on {count} samples of {scenario.classroom.fan_size} a class"
    bayes_dashes = "bayes" if scenario.dimensions == 1 else "qda"
    key = h(
        "p.key",
        h("span", dash_sample("qda", charts.fan_colour(frame.look, rule)), fits),
        bayes is not None and h("span", dash_sample(bayes_dashes), "Bayes boundary"),
        data_plot="fan",
    )
    return h("div.charts", key, frame.plot("fan", "Fitted boundaries around the Bayes boundary", draw))


def _caption(frame: Frame, design: Design, results: Results | None) -> Child:
    scenario = frame.scenario
    plot = scenario.classroom.sampling_plot
    error = (
        term(f"{plot if plot in ('apparent', 'leave-one-out') else 'true'} error"),
        not is_zero_one(design.truth.costs) and (", weighed as an ", term("expected cost"), ","),
    )
    samples = counted(len(results.repeats) if results else 0, "sample")
    at_one_size = f" over {samples} of {scenario.classroom.fan_size} points a class. "
    if plot == "boxes":
        words = ("Each rule's ", error, f"{at_one_size}A box holds the middle half, and ◆ is the mean.")
    elif plot == "pooling":
        words = ("The curve is the mean ", error, f"{at_one_size}The band holds the middle 80%.")
    else:
        over = f" over {samples} of equal class sizes. Bands hold the middle 80%."
        words = ("The curves are the mean ", error, over)
    is_cut_short = plot == "leave-one-out" and results and np.isnan(results.costs[0, -1, :, -1]).any()
    lacks_a_blend = plot == "pooling" and results and np.isnan(results.regularised[0]).any()
    moved = len(design.planted)
    return (
        scenario.source and "These classes are taken as the truth. ",
        words,
        bool(is_cut_short) and " A curve stops where it would take too long, or its rule can't be fitted.",
        bool(lacks_a_blend) and " Where there is no dot, the rule can't be fitted to so few points.",
        moved > 0 and f" Every sample has the {'moved point' if moved == 1 else f'{moved} moved points'}.",
        scenario.dimensions == 3 and f" The boundaries are sliced at {slice_of(frame.study).description}.",
    )


def _stage(frame: Frame, design: Design, results: Results | None, fitted: list[Classifier] | Pending) -> Node:
    bayes = frame.study.bayes
    plots = h("div.charts.across", _errors(frame, design, results, bayes), _fan(frame, fitted, bayes))
    words = about(frame.study, _caption(frame, design, results), rules="fitted to repeated samples")
    plot = frame.scenario.classroom.sampling_plot
    switch = choice("Errors plotted", _PLOTS, plot, "classroom", "sampling_plot")
    return stage(h("div.actions", switch), board(frame, plots), class_key(frame), words)


def _question(design: Design) -> Child:
    if design.shrink is not None:
        return "How much pooling does best, on average?"
    if not verdicts.is_a_duel(design):
        return "Which rule does best, on average?"
    qda = term("quadratic discriminant analysis", "QDA")
    return "When does ", qda, " beat ", term("linear discriminant analysis", "LDA"), "?"


def _verdict(frame: Frame, results: Results | None) -> Child:
    scenario = frame.scenario
    found = verdicts.verdict(results) if results else verdicts.TOO_FEW
    words = found.words
    source = scenario.source
    if source and len(source.variables) > scenario.dimensions and found != verdicts.TOO_FEW:
        words = verdicts.qualified(f"On {listed(list(scenario.axis_names))} alone", words)
    shown = h("strong", words) if found.is_firm else words
    return concealable(frame, h("p.verdict", shown, data_testid="crossover"))


def _progress(completed: int, repeats: int, design: Design, stopped: bool) -> Child:
    count = h("span", f"{completed} of {repeats} samples", data_testid="sampling-progress")
    switch = button("Continue", show(stopped="")) if stopped else button("Stop", show(stopped=design.name))
    return (
        h("div.row", count, completed < repeats and switch),
        h("progress", max=repeats, value=str(completed), aria_label="Samples done"),
    )


def _repeats(frame: Frame, design: Design, stopped: bool) -> list[Repeat]:
    """A download shows the run as far as it has come, and takes it no further."""
    effort = frame.study.effort
    wanted = frame.scenario.classroom.repeats
    so_far = effort.series(one_repeat, design, wanted, paused=True)
    if stopped or (so_far and frame.exporting):
        return so_far
    done = effort.series(one_repeat, design, wanted)
    if not so_far:  # the first curves don't wait for the fan
        effort.hurry()
    return done


def parts(frame: Frame) -> PageParts:
    scenario = frame.scenario
    study = frame.study
    design = Design.of(study)
    stopped = frame.ui.stopped == design.name
    done = _repeats(frame, design, stopped)
    results = Results(design, done) if done else None
    is_slow = len(scenario.classes) > _QUICK_TO_FIT or scenario.rule.name in RIVALS
    fitted = study.effort.later(fitted_rules, Design.of_the_fan(study), slow=is_slow)
    running = section(
        _question(design),
        _verdict(frame, results),
        _progress(len(done), scenario.classroom.repeats, design, stopped),
        controls.repeats_field(frame),
        seed_field(frame),
        key="run",
    )
    fitting = controls.fitting_section(frame, has_no_fit=fitted == [])
    shown = _stage(frame, design, results, fitted)
    comparing = bool(design.rules) and controls.rules_fold(frame)
    return PageParts(shown, None, (running, fitting, comparing))


def view(frame: Frame) -> Layout:
    return teaching_page(frame, *parts(frame))
