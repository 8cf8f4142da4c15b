"""What qualifies the verdict, and what to do about it. Each piece of advice has a button that does it."""

from collections.abc import Iterator
from dataclasses import dataclass

from discrim_core.app.state.analysis import RuleChoice
from discrim_core.app.state.dataset import Dataset
from discrim_core.app.state.sources import MOST_LEFT_OUT
from discrim_core.app.study.absent import Missing
from discrim_core.app.study.study import unweighted
from discrim_core.app.ui.actions import Action, assign, edit, show
from discrim_core.app.ui.numbers import listed, number
from discrim_core.app.views.report.reported import handed_over, on_columns
from discrim_core.app.views.report.wording import Report, opening_with, options_of, percent, rule_in_words
from discrim_core.base.wording import counted
from discrim_core.model.kinds import RIVALS
from discrim_core.rivals.logistic import Logistic
from discrim_core.samples.collinearity import near_collinear
from discrim_core.samples.downdates import reduced_rank
from discrim_core.samples.outliers import Outlier, gross_outliers

_MOST_NAMED = 4
_ROWS_FOR_A_VARIABLE = 3  # with fewer, a covariance matrix is mostly noise
_TUNE = {"Tune λ and γ": assign("analysis", "tune", value=True)}


@dataclass(frozen=True)
class Remark:
    text: str
    remedies: dict[str, Action] | None = None  # by their buttons' labels


def _named(report: Report, columns: tuple[int, ...] | list[int]) -> str:
    return listed([f"“{report.variables[column]}”" for column in columns], _MOST_NAMED)


def _repeats(report: Report) -> str:
    likeness = report.summary.likeness
    rows = f"{likeness.repeats:,} of the {sum(report.scenario.sizes):,} rows repeat an earlier row"
    if len(likeness.repeated_columns) == len(report.variables):
        return rows
    return f"{rows} on {_named(report, likeness.repeated_columns)}"


def _signs_of_groups(report: Report) -> list[str]:
    likeness = report.summary.likeness
    alike = likeness.column and f"rows with the same “{report.column_name(likeness.column)}” are alike"
    return [sign for sign in (alike, likeness.repeats and _repeats(report)) if sign]


def _set_by_hand(report: Report) -> bool:
    choice = report.scenario.rule
    usual = RuleChoice()
    if report.scenario.analysis.tune or report.subject is None:
        return False
    if report.subject == "neighbours":
        return choice.k != usual.k
    if report.subject == "fisher":
        return (
            reduced_rank(on_columns(report.study.truth, report.columns).population, choice.rank) is not None
        )
    return report.subject == "regularised" and (choice.blend, choice.shrink) != (usual.blend, usual.shrink)


def flatteries(report: Report) -> Iterator[Remark]:
    """Choices of the user's that may make the verdict's own figure too good."""
    scenario = report.scenario
    settings = scenario.analysis
    source = scenario.source
    if report.summary.trusted is None:
        return
    if report.subject and _set_by_hand(report):
        yield Remark(
            f"This is flattered if the choice of {options_of(report.summary.fits[report.subject])} "
            "came from looking at errors on these rows.",
            {"Tune in each fold": assign("analysis", "tune", value=True)},
        )
    if report.summary.trusted == "test":
        if (test := report.summary.estimate("test")) and test.flaw:
            yield Remark(
                f"The test file is imperfect: {test.flaw}. The verdict rests on it all the same, "
                "since that doesn't explain errors so much worse than on the training rows."
            )
        return
    if report.summary.trusted != "groups" and (signs := _signs_of_groups(report)):
        was_tried = settings.grouped and settings.group is None
        remedy = None if was_tried else {"Keep them together": edit("choose_groups", value=None)}
        yield Remark(f"This is flattered: {listed(signs)}, and they are left out apart.", remedy)
    if source and (lost := set(settings.screened) - set(source.chosen_columns)):
        candidates = len({*settings.screened, *source.chosen_columns})
        yield Remark(
            f"This is flattered if dropping the other {counted(len(lost), 'column')} was on the advice of "
            "stepwise selection, which had seen every row.",
            {f"Select among all {candidates} in each fold": edit("reselect")},
        )
    if source and (rows := source.preparation.left_out):
        yield Remark(
            f"This doesn't count the {counted(len(rows), 'row')} left out by hand. New cases may be as odd.",
            {"Count every row": edit("count_every_row")},
        )


def _outliers(dataset: Dataset) -> list[Outlier]:
    return gross_outliers(dataset.rows)


def distortions(report: Report) -> Iterator[Remark]:
    """Values so wild that they may decide which rule is best."""
    dataset = report.study.dataset
    if not isinstance(dataset, Dataset) or not (found := report.study.effort.now(_outliers, dataset)):
        return
    numbers = [int(dataset.selection.rows[place]) for place, _ in found]
    named = [
        f"row {row:,} (“{report.variables[column]}” is {number(dataset.rows.points[place, column], 6)})"
        for row, (place, column) in zip(numbers[:_MOST_NAMED], found, strict=False)
    ]
    if len(found) > _MOST_NAMED:
        named.append(f"{len(found) - _MOST_NAMED:,} more")
    label = "Leave it out" if len(found) == 1 else f"Leave these {len(found)} rows out"
    yield Remark(
        f"Far outside {'its class' if len(found) == 1 else 'their classes'}: {listed(named)}. "
        "A slip or a code for “missing” distorts every rule, and so this verdict.",
        {label: edit("leave_out_outliers", rows=numbers)} if len(found) <= MOST_LEFT_OUT else None,
    )


def missing_test(report: Report) -> Iterator[Remark]:
    """A test that was asked for and couldn't be made, so that the verdict isn't the one intended."""
    test = report.study.test
    reason = test.reason if isinstance(test, Missing) else report.findings and report.findings.no_test
    if reason:
        yield Remark(f"The verdict does without the test that was asked for. {reason}")


def _unused_estimates(report: Report) -> Iterator[Remark]:
    summary = report.summary
    test = summary.estimate("test")
    if test and test.flaw and summary.trusted != "test":
        remedy = {"Do without it": edit("choose_kind", role="test", value="none")}
        yield Remark(f"The verdict doesn't rest on the test file, because {test.flaw}.", remedy)
    grouped = summary.estimate("groups")
    settings = report.scenario.analysis
    if settings.group and settings.grouped and grouped is None:
        yield Remark(
            f"Every row has the same “{report.column_name(settings.group)}”, so there are no groups."
        )
    if grouped and summary.trusted not in ("groups", "test"):
        reason = next((score.reason for score in grouped.scores.values() if score.reason), "")
        yield Remark(f"Whole groups can't be left out. {reason}")


def _groups(report: Report) -> Iterator[Remark]:
    scenario = report.scenario
    grouped = report.summary.estimate("groups")
    if grouped is None:
        return
    if report.summary.trusted in ("groups", "test") and (signs := _signs_of_groups(report)):
        if grouped.column in (None, report.summary.likeness.column):
            yield Remark(opening_with(f"{listed(signs)}, so they are left out together."))
        else:
            yield Remark(
                opening_with(f"{listed(signs)}."), {"Group by that": edit("choose_groups", value=None)}
            )
    if scenario.source and grouped.column in scenario.source.chosen_columns:
        name = report.column_name(grouped.column)
        remedy = {f"Leave “{name}” out": edit("drop_columns", columns=[grouped.column])}
        yield Remark(f"“{name}” names the groups, but is a variable too.", remedy)


def _classes(report: Report) -> Iterator[Remark]:
    summary = report.summary
    trusted = summary.estimate(summary.trusted)
    if trusted is None or report.subject not in summary.ranking:
        return
    score = trusted.scores[report.subject]
    names = report.scenario.names
    if score.untested and trusted.kind != "test":
        untested = listed([f"“{names[index]}”" for index in score.untested], _MOST_NAMED)
        yield Remark(f"The verdict says nothing of {untested}, which can't be both learned and left out.")
    rates = {index: score.missed_of(index) / sum(row) for index, row in enumerate(score.counts) if any(row)}
    worst = max(rates, key=rates.__getitem__)
    if rates[worst] < max(0.5, 2.5 * score.error):
        return
    is_fixed = report.scenario.built_for is not None  # so other priors or costs wouldn't move it
    if report.gives_rates(score):
        return
    priors = report.study.basis.priors
    remedies = {} if is_fixed else {"Set the costs": show(weighing=True)}
    if priors[worst] < 0.9 / len(priors) and not is_fixed:
        remedies = {"Use equal priors": edit("standard_priors", kind="equal")} | remedies
    yield Remark(
        f"{opening_with(rule_in_words(report.subject))} misses most of “{names[worst]}”: "
        f"{score.missed_of(worst):,} of {sum(score.counts[worst]):,} ({percent(rates[worst])}).",
        remedies,
    )


def _dropping(report: Report, variables: list[int]) -> dict[str, Action]:
    source = report.scenario.source
    if source is None or not variables:
        return {}
    names = {report.variables[index] for index in variables}
    recipe = source.recipe
    columns = [column for column in recipe.columns if names >= set(recipe.variables_of(column))]
    label = f"Leave {_named(report, variables)} out" if len(variables) <= 2 else f"Leave {len(variables)} out"
    return {label: edit("drop_columns", columns=columns)} if columns else {}


def _variables(report: Report) -> Iterator[Remark]:
    problem = on_columns(report.study.truth, report.columns)
    tuning = {} if report.scenario.analysis.tune else _TUNE
    found = report.study.effort.now(near_collinear, unweighted(problem))
    collinear = [report.columns[each.column] for each in found]
    rows = sum(report.scenario.sizes)
    singular = problem.population.singular
    if singular:
        if fit := report.summary.fits.get("regularised"):  # so it needn't be advised
            cause = singular.partition(" Choose fewer variables")[0]
            singular = f"{cause} The regularised rule here has {options_of(fit)}."
        yield Remark(singular, tuning | _dropping(report, collinear))
    elif len(found) > _MOST_NAMED:
        words = f"The variables are nearly collinear: {len(found)} follow almost exactly from others."
        yield Remark(words, tuning | _dropping(report, collinear))
    elif found:
        first = found[0]
        partners = _named(report, [report.columns[partner] for partner in first.partners])
        others = f", and {_named(report, collinear[1:])} from others" if collinear[1:] else ""
        yield Remark(
            f"{_named(report, collinear[:1])} follows almost exactly from {partners} (tolerance "
            f"{number(first.tolerance, 2)}){others}. "
            "Nearly collinear variables make the coefficients unstable.",
            _dropping(report, collinear) | tuning,
        )
    elif (
        tuning and rows < _ROWS_FOR_A_VARIABLE * len(report.columns) and not report.scenario.analysis.stepwise
    ):
        yield Remark(f"{rows:,} rows are few for {len(report.columns)} variables.", tuning)


def _rivals(report: Report) -> Iterator[Remark]:
    rivals = [rule_in_words(name) for name in RIVALS if name in report.summary.fits]
    if report.findings is None:
        if rivals and (stand_in := handed_over(report.study, report.summary)):
            yield Remark(
                f"This file has the errors of {listed(rivals)}, but not the rows that a rival needs to "
                f"classify. The picture and new cases are by {rule_in_words(stand_in)}."
            )
        return
    learned = report.findings.learned.get("logistic")
    if learned and isinstance(learned.rule, Logistic) and learned.rule.separated:
        yield Remark(
            "Some classes don't overlap in these rows, so logistic regression takes the widest gap between "
            "them. Its posteriors are far too sure."
        )


def remarks(report: Report) -> list[Remark]:
    return [
        *_unused_estimates(report),
        *_groups(report),
        *_classes(report),
        *_rivals(report),
        *_variables(report),
    ]
