"""The experiment's charts, its verdict and its settings."""

from discrim_core.app.study.absent import Pending
from discrim_core.app.ui.actions import assign_number, show
from discrim_core.app.ui.controls import button, choice, entry, field, slider
from discrim_core.app.ui.frame import Frame, Layout
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import listed, number
from discrim_core.app.ui.parts import dash_sample, note, section
from discrim_core.app.views.sampling import charts
from discrim_core.app.views.sampling.run import Design, Repeat, Results, bayes_rule, fitted_rules, one_repeat
from discrim_core.app.views.shared.about import about
from discrim_core.app.views.shared.class_key import class_key
from discrim_core.app.views.shared.panels.rule import rule_menu, shrink_slider
from discrim_core.app.views.shared.panels.sample import seed_field
from discrim_core.app.views.shared.slicing import slice_of
from discrim_core.app.views.shared.stages import board, concealable, stage, teaching_page
from discrim_core.base.wording import counted
from discrim_core.model.choice import is_zero_one
from discrim_core.model.registry import RULES
from discrim_core.model.rule import Rule
from discrim_core.plot.figure import Figure
from discrim_core.samples import experiment

_QUICK_TO_FIT = 5  # classes
_FEWEST_FOR_A_VERDICT = 5  # samples
_PLOTS = {"true": "True", "apparent": "Apparent", "leave-one-out": "Leave-one-out", "pooling": "Pooling"}


def _errors_key(frame: Frame, floor: float | None) -> Node:
    look = frame.look
    classroom = frame.scenario.classroom
    if classroom.sampling_plot == "pooling":
        words = f"Regularised, with {classroom.fan_size} points a class"
        entries = [h("span", dash_sample("regularised", look.accent), words)]
    else:
        entries = [
            h("span", dash_sample(name, look.rule_colour(name)), RULES[name].title)
            for name in experiment.RULES
        ]
    if floor is not None:
        least = concealable(frame, f": {number(floor, 2)}")
        entries.append(h("span", dash_sample("qda"), h("span", term("Bayes error", "Bayes rule"), least)))
    return h("p.key", entries, data_plot="learning")


def _errors(frame: Frame, results: Results | None, bayes: Rule | None) -> Node:
    """The one plot of errors, under its key."""
    truth = frame.study.truth
    chosen = frame.scenario.classroom.sampling_plot
    measure = "error" if is_zero_one(truth.costs) else "expected cost"
    slow = len(truth.classes) > _QUICK_TO_FIT
    least = frame.study.effort.later(experiment.true_cost, truth, bayes, slow=slow) if bayes else None
    floor = None if isinstance(least, Pending) else least

    def draw(figure: Figure) -> None:
        if results and chosen == "pooling":
            charts.draw_regularisation(figure, results, floor, measure)
        elif results:
            charts.draw_learning_curves(figure, results, floor, chosen, measure)

    label = f"{_PLOTS[chosen]} {measure} against sample size"
    if chosen == "pooling":
        label = f"True {measure} against pooling"
    return h("div.charts", _errors_key(frame, floor), frame.plot("learning", label, draw))


def _fan(frame: Frame, fitted: list[Rule] | Pending, bayes: Rule | None) -> Node:
    """Its heading is a key outside the figure, where long words can wrap."""
    scenario = frame.scenario
    rule = scenario.rule.name

    def draw(figure: Figure) -> None:
        if not isinstance(fitted, Pending):
            charts.draw_fan(figure, frame.study, fitted, bayes)

    count = "…" if isinstance(fitted, Pending) else len(fitted)
    fits = f"{count} {RULES[rule].title} fits, to {scenario.classroom.fan_size} points a class"
    key = h(
        "p.key",
        h("span", dash_sample("qda", charts.fan_colour(frame.look, rule)), fits),
        bayes is not None and h("span", dash_sample("qda"), "Bayes boundary"),
        data_plot="fan",
    )
    return h("div.charts", key, frame.plot("fan", "Fitted boundaries around the Bayes boundary", draw))


def _stage(frame: Frame, results: Results | None, completed: int, fitted: list[Rule] | Pending) -> Node:
    study = frame.study
    scenario = frame.scenario
    bayes = bayes_rule(study.truth)
    plots = h("div.charts.across", _errors(frame, results, bayes), _fan(frame, fitted, bayes))
    estimate = scenario.classroom.sampling_plot
    words = about(
        study,
        scenario.source and "These classes are taken as the truth. ",
        "The curves are the mean ",
        term("true error" if estimate == "pooling" else f"{estimate} error"),
        not is_zero_one(study.truth.costs) and (", weighed as an ", term("expected cost"), ","),
        f" over {counted(completed, 'sample')} of equal class sizes; bands hold the middle 80%.",
        scenario.dimensions == 3 and f" The boundaries are sliced at {slice_of(study).description}.",
        rules="fitted to repeated samples",
    )
    switch = choice("Errors plotted", _PLOTS, estimate, "classroom", "sampling_plot")
    return stage(h("div.actions", switch), board(frame, plots), class_key(frame), words)


def _verdict(frame: Frame, results: Results | None, completed: int) -> Child:
    scenario = frame.scenario
    words = "Too few samples to say yet."
    if results and completed >= _FEWEST_FOR_A_VERDICT:
        words = results.crossover()
        source = scenario.source
        if source and len(source.variables) > scenario.dimensions:
            words = f"On {listed(list(scenario.axis_names))} alone, {words}"
    return concealable(frame, h("p.verdict", h("strong", words), data_testid="crossover"))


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
    if frame.exporting and (so_far := effort.series(one_repeat, design, wanted, paused=True)):
        return so_far
    return effort.series(one_repeat, design, wanted, paused=stopped)


def view(frame: Frame) -> Layout:
    scenario = frame.scenario
    classroom = scenario.classroom
    effort = frame.study.effort
    design = Design.of(frame.study)
    stopped = frame.ui.stopped == design.name
    done = _repeats(frame, design, stopped)
    results = Results.of(design, done) if done else None
    fitted = effort.later(fitted_rules, design, scenario.rule, slow=len(scenario.classes) > _QUICK_TO_FIT)
    repeats = entry("Number of samples", classroom.repeats, assign_number("classroom", "repeats"))
    running = section(
        (
            "When does ",
            term("quadratic discriminant analysis", "QDA"),
            " beat ",
            term("linear discriminant analysis", "LDA"),
            "?",
        ),
        _verdict(frame, results, len(done)),
        _progress(len(done), classroom.repeats, design, stopped),
        field("repeats", h("div.row", h("span.title", "Samples"), repeats)),
        seed_field(frame),
        key="run",
    )
    resizing = assign_number("classroom", "fan_size")
    fitting = section(
        ("The fitted boundaries, and ", term("pooled covariance", "pooling")),
        field("fan size", slider("Points", "Points a class", classroom.fan_size, (2, 100), resizing, step=1)),
        rule_menu(frame, "Rule in the fan"),
        shrink_slider(frame),
        fitted == [] and note("That rule can't be fitted to so few points."),
        key="fan",
    )
    return teaching_page(frame, _stage(frame, results, len(done), fitted), None, running, fitting)
