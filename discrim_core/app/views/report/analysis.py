"""The report's long work, done a part at a time so that it shows progress and can be stopped."""

import zlib
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from discrim_core.app.state.summary import Kind, Summary
from discrim_core.app.study.absent import Missing, Pending
from discrim_core.app.study.effort import Effort, Pace
from discrim_core.app.study.full import FullStudy
from discrim_core.app.study.keys import key_of
from discrim_core.app.study.trial import Split, Test
from discrim_core.app.views.report.design import Design, Layout, lay_out
from discrim_core.app.views.report.judging import CROSS_VALIDATED, Round, summarise
from discrim_core.app.views.report.misses import Misses, misses_of
from discrim_core.app.views.report.trials import Tested, learn_all, run_test
from discrim_core.base.cached import cached_property
from discrim_core.samples.recipes import Learned
from discrim_core.samples.validation import Chosen, Piece, Validated, Validation

Value = TypeVar("Value")

# Within these the report is worked out at once, and so follows a slider.
_LIGHT_CELLS = 20  # classes times variables
_LIGHT_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Findings:
    """The summary, and what else takes the rows to find. It keeps no rows."""

    summary: Summary
    learned: dict[str, Learned]
    misses: dict[str, Misses]
    choices: dict[str, tuple[Chosen, ...]]  # of each fold of the most honest validation
    grouped_repeats: bool  # whether rows that repeat are in one group
    no_test: str = ""  # why a test that was asked for couldn't be made


@dataclass(frozen=True)
class Progress(Pending):
    share: float = 0


class Work:
    """The input of each stage, with the results of the stages before it.

    Those results follow from the design and the test, so these two are its whole key in the cache.
    """

    def __init__(self, design: Design, layout: Layout, test: Test | None = None) -> None:
        self.design = design
        self.layout = layout
        self.test = test
        self.parts: list[dict[str, Piece]] = []
        self.learned: dict[str, Learned | Missing] = {}
        self.tested: Tested | Missing | None = None

    @cached_property
    def plans(self) -> dict[Kind, Validation]:
        design = self.design
        return {
            kind: Validation(design.truth, design.sample.rows, design.recipes, folds, design.basis)
            for kind, folds in self.layout.folds.items()
        }

    @cached_property
    def tasks(self) -> list[tuple[Kind, int]]:
        return [(kind, index) for kind, plan in self.plans.items() for index in range(plan.parts)]


@key_of.register
def _work(work: Work) -> Hashable:
    return key_of((work.design, work.test))


def _validate_part(work: Work, index: int) -> dict[str, Piece]:
    kind, part = work.tasks[index]
    return work.plans[kind].part(part)


def _learn(work: Work, _: int) -> dict[str, Learned | Missing]:
    design = work.design
    groups = work.layout.groups
    return learn_all(design, design.basis, design.sample.rows, groups.of_row if groups else None)


def _test(work: Work, _: int) -> Tested | Missing:
    assert work.test is not None
    return run_test(work.design, work.layout, work.learned, work.test)


def _test_round(test: Test, tested: Tested, rules: list[str]) -> Round:
    decisions = {}
    reasons = {}
    for name in rules:
        found = tested.decisions[name]
        if isinstance(found, Missing):
            reasons[name] = found.reason
            found = np.full(len(tested.codes), -1, np.int8)
        decisions[name] = found
    about: dict[str, Any] = {"flaw": tested.flaw, "percent": test.percent if isinstance(test, Split) else 0}
    kind: Kind = "split" if isinstance(test, Split) else "test"
    return Round(kind, tested.codes, decisions, tested.groups, reasons, about)


def _validated_round(work: Work, kind: Kind, validated: dict[str, Validated]) -> Round:
    folds = work.layout.folds[kind]
    about: dict[str, Any] = {"folds": folds.count}
    if kind == "groups" and (groups := work.layout.groups):
        about |= {"groups": groups.count, "column": groups.column}
    decisions = {name: found.decisions for name, found in validated.items()}
    reasons = {name: found.reason for name, found in validated.items()}
    return Round(kind, work.design.sample.rows.codes, decisions, folds.groups, reasons, about)


def _gathered(work: Work, kind: Kind, rules: Iterable[str]) -> dict[str, Validated]:
    parts = [part for (its_kind, _), part in zip(work.tasks, work.parts, strict=True) if its_kind == kind]
    validated = work.plans[kind].gather(parts)
    return {name: validated[name] for name in rules}


def _conclude(work: Work, _: int) -> Findings:
    design = work.design
    rows = design.sample.rows
    groups = work.layout.groups
    built = {name: found for name, found in work.learned.items() if isinstance(found, Learned)}
    apparent = {name: found.decide(rows.points) for name, found in built.items()}
    validated = {kind: _gathered(work, kind, built) for kind in work.plans}
    rounds = [Round("apparent", rows.codes, apparent)]
    rounds += [_validated_round(work, kind, found) for kind, found in validated.items()]
    if work.test and isinstance(work.tested, Tested):
        rounds.append(_test_round(work.test, work.tested, list(built)))
    most_honest = next(validated[kind] for kind in CROSS_VALIDATED if kind in validated)
    return Findings(
        summary=summarise(design, work.layout, work.learned, rounds),
        learned=built,
        misses={
            name: misses_of(design, name, built[name], apparent[name], found.decisions)
            for name, found in most_honest.items()
        },
        choices={name: found.choices for name, found in most_honest.items()},
        grouped_repeats=bool(groups and groups.with_repeats),
        no_test=work.tested.reason if isinstance(work.tested, Missing) else "",
    )


def in_parts(
    effort: Effort, function: Callable[[Any, int], Value], job: Any, count: int, stopped: bool
) -> list[Value]:
    """`Effort.series`, but whole for a download."""
    found = effort.series(function, job, count, stopped)
    while effort.pace is Pace.FINAL and not stopped and len(found) < count:
        found = effort.series(function, job, count)
    return found


def _is_light(design: Design) -> bool:
    settings = design.settings
    sizes = design.truth.sizes
    assert sizes is not None
    small = design.truth.means.size <= _LIGHT_CELLS and sizes.sum() <= _LIGHT_ROWS
    chooses = settings.tune or settings.stepwise
    refitted = chooses or settings.validation == "folds" or design.choice.rivals or design.choice.shrink
    return bool(small and not refitted)


def name_of_work(study: FullStudy) -> str:
    """Stopping holds for as long as this stays the same."""
    inputs = study.scenario.model_dump_json(exclude={"view", "classroom", "cases"})
    return f"report {zlib.crc32(inputs.encode()):x}"


def analyse(study: FullStudy) -> Findings | Progress:
    """As far as this pass has time for. If the study is stopped, only as far as has been done already."""
    effort = study.effort
    design = Design.of(study)
    light = _is_light(design)
    layout = effort.later(lay_out, design, slow=not light)
    if isinstance(layout, Pending):
        return Progress()
    light = light and layout.groups is None and study.scenario.testing.file is None

    def run(function: Callable[[Work, int], Value], work: Work, count: int = 1) -> list[Value]:
        if light:
            return [effort.now(function, work, index) for index in range(count)]
        return in_parts(effort, function, work, count, study.stopped)

    training = Work(design, layout)  # without the test, so that another test repeats none of its stages
    whole = Work(design, layout, None if isinstance(study.test, Missing) else study.test)
    whole.parts = run(_validate_part, training, len(training.tasks))
    progress = Progress(len(whole.parts) / (len(training.tasks) + 1))
    if len(whole.parts) < len(training.tasks) or not (learned := run(_learn, training)):
        return progress
    whole.learned = learned[0]
    if whole.test:
        if not (tested := run(_test, whole)):
            return progress
        whole.tested = tested[0]
    return next(iter(run(_conclude, whole)), progress)
