"""The report's short answer: how good the rule is, by which estimate, and how sure that is."""

import math
from collections.abc import Iterator

from discrim_core.app.state.summary import Contest, Estimate, Summary
from discrim_core.app.ui.numbers import listed, number
from discrim_core.app.views.report.judging import (
    MOST_HONEST_FIRST,
    WORTH_A_WORD,
    beyond_chance,
    comparable,
    conflict,
    is_clearly_worse,
)
from discrim_core.app.views.report.wording import (
    LEVEL,
    Report,
    is_ahead,
    opening_with,
    p_equals,
    percent,
    rule_in_words,
)
from discrim_core.app.views.shared.positive import positive_place


def tries_of(summary: Summary) -> int:
    """How many different rules the best was picked from."""
    others = (summary.against_best[name] for name in summary.contenders)
    return 1 + sum(contest.wins + contest.losses > 0 for contest in others)


def _peers(summary: Summary, name: str) -> list[str]:
    """The rules that it is ranked among, best first."""
    ignores = summary.fits[name].ignores_cutoff
    return [other for other in summary.ranking if summary.fits[other].ignores_cutoff == ignores]


def _tied_with(summary: Summary, estimate: Estimate, name: str) -> list[str]:
    """The rules that cost the same as this one, which is among them."""
    cost = estimate.scores[name].cost
    return [other for other in _peers(summary, name) if math.isclose(estimate.scores[other].cost, cost)]


def _against_baseline(summary: Summary, estimate: Estimate, name: str) -> Contest:
    """Rules that tie share their weakest evidence, so that the verdict is the same for each."""
    contests = (summary.against_baseline[other] for other in _tied_with(summary, estimate, name))
    return max(contests, key=lambda contest: contest.p_value)


def _result(report: Report, estimate: Estimate, name: str) -> str:
    score = estimate.scores[name]
    if not report.with_costs:
        low, high = map(percent, score.error_interval)
        return f"an error of {percent(score.error)} (95% interval {low} to {high}) {report.how(estimate)}"
    low, high = (number(end, 3) for end in score.cost_interval)
    undecided = f", leaving {percent(score.undecided)} undecided," if score.undecided else ""
    return (
        f"an expected cost of {number(score.cost, 3)} (95% interval {low} to {high}) and an error of "
        f"{percent(score.error)}{undecided} {report.how(estimate)}"
    )


def _against_others(report: Report, estimate: Estimate, name: str) -> str:
    summary = report.summary
    best = summary.ranking[0]

    def rival(other: str, tested: str) -> str:
        evidence = p_equals(summary.against_best[tested].p_value)
        return f"{rule_in_words(other)} ({report.figure(estimate.scores[other])}, {evidence})"

    contests = summary.against_best
    peers = _peers(summary, name)
    if best not in peers:
        return f"It ignores {report.cutoff}. Of the rules that don't, the best is {rival(best, name)}."
    alike = [other for other in peers if contests[other].wins + contests[other].losses == 0]
    if name not in alike:
        if best in _tied_with(summary, estimate, name):
            return f"It ties with {rule_in_words(best)}, though they differ on some rows."
        outcome = "beaten by" if contests[name].p_value < LEVEL else "not shown to be worse than"
        caveat = f" That ranking may just favour the rule that {report.cutoff} moved least."
        return f"It is {outcome} the best, {rival(best, name)}.{caveat if report.scenario.built_for else ''}"
    equals = [other for other in alike if other != name and other in summary.contenders]
    words = []
    if equals:
        verb = "does" if len(equals) == 1 else "do"
        rules = listed(list(map(rule_in_words, equals)))
        words.append(opening_with(f"{rules} {verb} just as well on every row."))
    if following := next((other for other in peers if other not in alike), None):
        subject, beats, is_not = ("They", "beat", "are not") if equals else ("It", "beats", "is not")
        outcome = beats if contests[following].p_value < LEVEL else f"{is_not} shown to beat"
        words.append(f"{subject} {outcome} the next best, {rival(following, following)}.")
    return " ".join(words)


def _standing(report: Report, estimate: Estimate, name: str) -> Iterator[str]:
    """The headline, and then how the rule compares."""
    summary = report.summary
    rule = rule_in_words(name)
    result = _result(report, estimate, name)
    contest = _against_baseline(summary, estimate, name)
    evidence = p_equals(contest.p_value)
    if evidence != p_equals(summary.against_baseline[name].p_value):  # it is that of a rule that ties
        evidence = evidence.replace("=", "≤")
    tied = _tied_with(summary, estimate, name)
    is_best = summary.ranking[0] in tied
    figure = report.figure(estimate.baseline)
    if is_best and not any(
        is_ahead(_against_baseline(summary, estimate, other)) for other in summary.ranking
    ):
        if estimate.scores[name].cost < estimate.baseline.cost / 3:
            units = "groups" if estimate.groups else "rows"
            yield f"There are too few {units} to show that any rule beats {report.baseline} ({figure})."
        else:
            yield f"No rule is shown to beat {report.baseline} ({figure})."
        if contest.difference < 0:
            yield f"The best, {rule}, has {result}, but that lead could be chance ({evidence})."
        else:
            yield f"Even the best, {rule}, has {result}."
        return
    claim = "has"
    if is_best and len(summary.contenders) > 1:
        is_shared = len(set(tied) & set(summary.contenders)) > 1
        where = f" at {report.cutoff}" if len(_peers(summary, name)) < len(summary.ranking) else ""
        claim = f"is as good as any{where}, with" if is_shared else f"does best{where}, with"
    yield opening_with(f"{rule} {claim} {result}.")
    baseline = f"{report.baseline} ({figure}, {evidence})"
    tries = tries_of(summary)
    if is_ahead(contest, tries):
        yield f"It beats {baseline}."
    elif is_ahead(contest):
        yield f"It seems to beat {baseline}, but as one of {tries} rules tried it may be lucky."
    elif contest.difference > 0 and contest.p_value < LEVEL:
        yield f"By the true costs it does worse than {baseline}."
    else:
        yield f"It is not shown to beat {baseline}."
    yield _against_others(report, estimate, name)


def _at_the_cutoff(report: Report, estimate: Estimate, name: str) -> Iterator[str]:
    """What whoever moved the cut-off was trading, and the rule that takes no notice of it."""
    scenario = report.scenario
    score = estimate.scores[name]
    if report.gives_rates(score):
        positive = scenario.classroom.pair[positive_place(scenario)]
        rates = (score.counts[index][index] / sum(score.counts[index]) for index in (positive, 1 - positive))
        sensitivity, specificity = map(percent, rates)
        yield opening_with(
            f"{rule_in_words(name)} has a sensitivity of {sensitivity} for “{scenario.names[positive]}”, "
            f"and a specificity of {specificity}."
        )
    for other in report.summary.ranking:
        if other != name and report.summary.fits[other].ignores_cutoff:
            figure = report.figure(estimate.scores[other])
            yield opening_with(
                f"{rule_in_words(other)} ({figure}) ignores {report.cutoff}, so it isn't ranked."
            )


def is_overfitted(report: Report) -> bool:
    """Whether the rule does far better on its own rows than the verdict expects of it."""
    apparent = report.summary.estimate("apparent")
    trusted = report.summary.estimate(report.summary.trusted)
    if not (apparent and trusted and (name := report.subject)):
        return False
    return (
        apparent.scores[name].cost
        < trusted.scores[name].cost_interval[0] - WORTH_A_WORD * trusted.baseline.cost
    )


def _false_favourite(summary: Summary, other: Estimate, trusted: Estimate) -> str | None:
    """A rule that `other` puts first, and that does worse by the verdict's estimate beyond any doubt."""
    rules = [name for name in _peers(summary, summary.ranking[0]) if name in comparable(other)]
    if other.kind == "apparent" or not rules:
        return None
    name = min(rules, key=lambda name: other.scores[name].cost)
    seeming = other.scores[name]
    found = trusted.scores[name]
    is_sure = conflict(seeming, found, trusted.baseline.cost) and beyond_chance(seeming, found)
    return name if is_sure and seeming.cost < found.cost else None


def disagreement(report: Report) -> str:
    """With the most honest other estimate that differs: on the reported rule, or on which rule is best."""
    summary = report.summary
    trusted = summary.estimate(summary.trusted)
    subject = report.subject
    if trusted is None or subject not in summary.ranking or not summary.fits[subject].columns:
        return ""
    measure = "" if report.with_costs else "an error of "

    def words(other: Estimate, name: str, claim: str) -> str:
        return (
            f"The estimates disagree: {rule_in_words(name)} {claim} {measure}"
            f"{report.figure(other.scores[name])} {report.how(other)}, "
            f"but {report.figure(trusted.scores[name])} {report.how(trusted)}. "
            f"{_lesson(report, other, trusted, name)}"
        )

    others = (summary.estimate(kind) for kind in (*MOST_HONEST_FIRST, "apparent") if kind != trusted.kind)
    for other in filter(None, others):
        if conflict(other.scores[subject], trusted.scores[subject], trusted.baseline.cost):
            return words(other, subject, "has")
        if subject == summary.ranking[0] and (favourite := _false_favourite(summary, other, trusted)):
            return words(other, favourite, "would seem best instead, with")
    return ""


def _lesson(report: Report, other: Estimate, trusted: Estimate, name: str) -> str:
    is_sure = beyond_chance(other.scores[name], trusted.scores[name])
    is_lower = other.scores[name].cost < trusted.scores[name].cost
    if other.kind == "apparent" and is_lower and (is_sure or trusted.kind != "test"):
        return "It fits chance features of these rows."
    if other.kind == "test" and is_clearly_worse(report.study.truth, other, trusted, name):
        return "The test file's flaw doesn't explain that, so new cases may fare as badly."
    if other.kind == "split" or other.flaw:
        return "The second is the surer guide."
    if trusted.kind == "test":
        if is_sure:
            return "Chance seldom does that, so the test rows probably differ from the training rows."
        return "Their intervals overlap, so that may be chance."
    if other.kind == "apparent":
        return "The second is the surer guide."
    if not is_lower:
        return "The second is the one for new groups."
    return "The first is flattered, as each row that is left out has its like among the rest."


def sentences(report: Report) -> list[str]:
    """The first is the headline."""
    summary = report.summary
    name = report.subject
    trusted = summary.estimate(summary.trusted)
    if name is None:
        return ["No rule can be built from these rows."]
    if not summary.fits[name].columns:
        return [f"No variable passes the F to enter, so there is no rule but {report.baseline}."]
    if trusted is None:
        return ["No rule can be assessed on so few rows.", "The apparent errors below are flattered."]
    if name not in summary.ranking:
        score = trusted.scores[name]
        headline = f"{rule_in_words(name)} can't be assessed, as it can't be fitted without some of the rows."
        return [opening_with(headline), score.reason]
    return list(filter(None, [*_standing(report, trusted, name), *_at_the_cutoff(report, trusted, name)]))
