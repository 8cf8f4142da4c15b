"""A diagnostic test's numbers on the page: its four rates, its counts and its caption."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.absent import Missing
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import number, significant
from discrim_core.app.ui.parts import awaited, class_name, note, readings, section, table, text_of
from discrim_core.app.views.shared.about import about, hint
from discrim_core.app.views.shared.matrices import corner
from discrim_core.app.views.shared.rival_words import rival_remarks
from discrim_core.app.views.tradeoffs.diagnostic import Diagnostic
from discrim_core.app.views.tradeoffs.threshold import Pair
from discrim_core.model.choice import is_zero_one
from discrim_core.risk.tradeoffs import Diagnosis
from discrim_core.samples.tally import Tally

# Each rate's entry in the glossary, which also names its field, and whether it depends on the prevalence.
_RATES = {
    "sensitivity": False,
    "specificity": False,
    "positive predictive value": True,
    "negative predictive value": True,
}
_LONGEST_HEADING = 10  # letters of a class's name that fit over a column of counts


def value(name: str, shown: str) -> Node:
    """A number that tests and scripts can find by `name`."""
    return h("span", shown, data_testid=name)


def is_reduced(scenario: Scenario) -> bool:
    """Whether the page shows a refit or a projection, on fewer axes than the chosen variables."""
    return scenario.source is not None and len(scenario.source.variables) > scenario.dimensions


def pair_caption(frame: Frame, pair: Pair, words: str, invitation: str) -> Node:
    """On screen, the notice of a rule built for other priors takes all the room."""
    crowded = frame.scenario.built_for is not None and not frame.exporting
    remarks = [h("span.remark", remark) for remark in rival_remarks(pair.study)]
    if frame.scenario.reject_cost is not None:
        words += "“Don't decide” is set aside here. "
    return about(pair.study, not crowded and (words, remarks), not remarks and hint(frame, invitation))


def _rate(frame: Frame, test: Diagnostic, name: str) -> Node:
    """For a table, what its rows give comes first."""
    scenario = frame.scenario
    read: Callable[[Diagnosis], float] = attrgetter(name.replace(" ", "_"))
    test_id = name.replace(" ", "-")

    def line(tag: str, text: str, source: str, test_id: str) -> Node:
        shown = h("span", "?" if scenario.view.concealed else text, data_testid=test_id)
        return h(tag, shown, " ", h("small", source))

    modelled = test.pair.written(read(test.modelled), test.magnification(name) if _RATES[name] else 1)
    if scenario.source is None:
        lines = [line("dd", modelled, "true", test_id)]
    elif isinstance(test.counted, Missing):
        lines = [line("dd", modelled, "by the model", test_id)]
    else:
        counted = text_of(test.counted, lambda diagnosis: significant(read(diagnosis)))
        source = "weighted rows" if _RATES[name] and test.reweighted else "on the rows"
        lines = [
            line("dd", counted, source, f"counted-{test_id}"),
            line("dd.second", modelled, "by the model", test_id),
        ]
    return h("div", h("dt", term(name, name.capitalize())), lines)


def rates(frame: Frame, test: Diagnostic) -> Node:
    return h("dl.stats.rates", (_rate(frame, test, name) for name in _RATES), key="stats")


def _headings(frame: Frame, test: Diagnostic, names: Sequence[str]) -> list[Node]:
    return [
        class_name(name, index, frame.look) for name, index in zip(names, test.study.colours, strict=True)
    ]


def _tallied(frame: Frame, test: Diagnostic, tally: Tally) -> Child:
    names = test.study.truth.classes
    signs = ["Positive" if place == test.positive else "Negative" for place in range(2)]
    decisions = _headings(frame, test, signs if max(map(len, names)) > _LONGEST_HEADING else names)
    cells = ([f"{count:,}" for count in row] for row in tally.counts.tolist())
    rows = zip(_headings(frame, test, names), cells, strict=True)
    words = f"{tally.missed:,} of {tally.rows:,} misclassified: {100 * tally.missed / tally.rows:.3g}%."
    if test.reweighted:
        words += f" Weighted by the priors, {100 * tally.outcome.error:.3g}%."
    return (
        table([corner(), *decisions], rows, "Counts at the cut-off", "two-by-two"),
        note(h("span", words, data_testid="counted-error")),
    )


def counts(frame: Frame, test: Diagnostic) -> Child:
    if frame.scenario.view.concealed:
        return None
    truth = test.study.truth
    from_table = frame.scenario.source is not None
    error = "plug-in error" if from_table else "true error"
    prevalence = h("span", number(test.prevalence, 4), data_testid="prevalence")
    numbers: list[tuple[Child, Child]] = [
        (term("prevalence", "Prevalence"), prevalence),
        (term(error, error.capitalize()), value("pair-error", test.pair.written(test.modelled.error))),
    ]
    if not is_zero_one(truth.costs):
        title = "Plug-in expected cost" if from_table else "Expected cost"
        cost = value("pair-cost", test.pair.written_cost(test.pair.cost_under(truth.priors[0])))
        numbers.append((term("expected cost", title), cost))
    heading = "Counts on the rows" if from_table else "Counts on the simulated sample"
    return section(
        "The picture's counts on the rows" if is_reduced(frame.scenario) else heading,
        awaited(test.tally, lambda tally: _tallied(frame, test, tally), "div"),
        readings(*numbers),
        key="counts",
    )
