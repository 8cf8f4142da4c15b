"""A Python script that reads the user's file, repeats the report's analysis and draws its figure."""

import numpy as np

from discrim_core.app.export.code import call, literal
from discrim_core.app.export.imports import imports_of, opening_of
from discrim_core.app.export.script import built_for, moved_rows, stated_problem
from discrim_core.app.export.table_code import chosen_table, held_contents, read_options
from discrim_core.app.state.dataset import Dataset
from discrim_core.app.state.sharing import has_no_file
from discrim_core.app.state.summary import Estimate
from discrim_core.app.study.full import FullStudy
from discrim_core.app.views.report.design import Design
from discrim_core.app.views.report.judging import CROSS_VALIDATED
from discrim_core.app.views.report.logistic import reference_class
from discrim_core.app.views.report.picture import sketch_of
from discrim_core.app.views.report.reported import on_columns
from discrim_core.app.views.report.wording import Report, label_of, opening_with
from discrim_core.base.errors import InputError
from discrim_core.model.choice import is_zero_one
from discrim_core.model.kinds import RIVALS, kind_of

_OPENING = opening_of("Discrim's report")
_LEARNING = """models = {title: learn(recipe, basis, rows, groups, seed) for title, recipe in recipes.items()}
for title, model in models.items():
    if model.options:
        print(f"{title} has {model.options}")"""
_SHOW = '''
def show(heading, counted, decisions, groups=None):
    """Print each rule's results on the rows `counted`. A decision of -1 is one that couldn't be made."""
    print(f"\\n{heading}")
    tried = np.any([decided >= 0 for decided in decisions.values()], axis=0)
    always = baseline_on(fit, counted.codes[tried])
    decisions = decisions | {"Baseline": np.where(tried, always, -1)}
    for title, decided in decisions.items():
        made = decided >= 0
        if not made.any():
            continue
        together = None if groups is None else groups[made]
        tally = Tally.of(counted.codes[made], decided[made], fit.priors, fit.costs, together)
        low, high = tally.error_interval
        print(
            f"  {title:<13} error {tally.outcome.error:.6f} ({tally.missed} of {tally.rows}), "
            f"95% interval {low:.4f} to {high:.4f}, expected cost {tally.outcome.expected_cost:.6f}"
        )
        if title == reported:
            print(pd.DataFrame(tally.counts[:, : len(classes)], classes, classes).to_string())
    return counted, decisions, groups


def cross_validated(heading, folds):
    """Whatever is selected or tuned is chosen again without each fold."""
    results = validate(fit, rows, recipes, folds, built_for=basis)
    return show(heading, rows, {title: found.decisions for title, found in results.items()}, folds.groups)


def decisions_of(models, counted):
    return {title: model.decide(counted.points) for title, model in models.items()}

'''
_SPLIT = """# The rules are learned again, without the rows that are held back.
kept, held = split_rows(rows.codes, {share!r}, seed={seed})
training, test = rows.take(kept), rows.take(held)
refit = fit_codes(training.points, training.codes, classes)
refit = refit.reweighted(basis.priors, basis.costs, basis.tilts)
relearned = {{title: learn(recipes[title], refit, training, {groups}, seed) for title in {titles}}}
{verdict}show({heading!r}, test, decisions_of(relearned, test))"""
_PAIRED = """print("\\nPaired tests, on the rows that the verdict rests on")
counted, decisions, together = verdict
for title in {ranking}:
    own = decisions[title]
    contests = {{"Baseline": compare_with_baseline(fit, counted.codes, own, together{crossed})}}
    if title != {best!r}:
        best = decisions[{best!r}]
        contests[{best!r}] = compare(fit, counted.codes, own, best, together{crossed})
    for rival, found in contests.items():
        print(f"  {{title}} less {{rival}}: {{found.difference:.4f}}, p = {{found.p_value:.4f}}")"""
_VARIABLES = """print("\\nEach variable")
each = variable_table(fit)
tests = {"F": each.f, "p": each.p_value, "tolerance": each.tolerance, "F to remove": each.f_to_remove}
print(pd.DataFrame(tests, names).to_string())"""
_STEPS = """print("\\nStepwise selection")
for step in models[reported].stepwise.steps:
    move = "enters" if step.entered else "leaves"
    print(f"  {names[step.column]} {move}: F {step.f:.4f}, Wilks' lambda {step.wilks:.6f}")"""
_CLASSICAL = """used = narrowed(fit, models[reported].columns)
print("\\nPlug-in, if the fitted Gaussians were the truth")
for title, model in models.items():
    risk = used.risk(model.rule)
    print(f"  {title:<13} error {risk.error:.6f}, expected cost {risk.expected_cost:.6f}, ", end="")
    print(f"within {max(risk.error_tolerance, risk.cost_tolerance):.0e}")

canonical = Canonical(used)
print("\\nFisher's discriminants: eigenvalues", canonical.eigenvalues, "and raw coefficients")
print(pd.DataFrame(canonical.raw, [names[column] for column in models[reported].columns]).to_string())"""
_LOGISTIC = """logistic = models[{title!r}]
print("\\nLogistic regression: each class's log odds against", classes[{reference}])
odds = log_odds(logistic.rule, fit.population.weights, reference={reference})
terms = [*(names[column] for column in logistic.columns), "Constant"]
print(pd.DataFrame(odds, terms, classes).drop(columns=classes[{reference}]).to_string())"""
_FIGURE = """picture = fit_codes(points, rows.codes, classes, priors, costs, Variables(len(axes), axes))
rule = {rule}
figure = picture.plot(rule, points, np.array(classes)[rows.codes])
if __name__ == "__main__":
    figure.write_html({name!r})
    print("\\nThe figure is in", {name!r})"""


def _rows(study: FullStudy) -> str:
    scenario = study.scenario
    if scenario.source is None:
        return (
            "# The stated classes, and the sample that is simulated from them.\n"
            f"{stated_problem(scenario.problem)}\n"
            f"rows = Rows(*simulate(problem, sizes={list(scenario.sizes)}, seed={scenario.seed}))\n"
            f"{moved_rows(scenario, 'rows.points')}"
            f"names = {scenario.axis_names!r}"
        )
    return f"{chosen_table(study)}\nrows = Rows(chosen.X, chosen.codes)\nnames = chosen.variables"


def _fit(study: FullStudy) -> str:
    truth = study.truth
    own_priors = not np.allclose(truth.priors, truth.population.weights, rtol=1e-12, atol=0)
    lines = [
        f"classes = {literal(study.scenario.names)}",
        f"priors = {literal(truth.priors.tolist())}"
        if own_priors
        else "priors = None  # the sample proportions",
        "costs = None  # every mistake costs 1"
        if is_zero_one(truth.costs)
        else f"costs = {literal(truth.costs.tolist())}",
        "fit = fit_codes(rows.points, rows.codes, classes, priors, costs, Variables(len(names), names))",
        "basis = fit  # what the rules are built from",
        built_for(study),
    ]
    return "\n".join(filter(None, lines))


def _groups(report: Report) -> str:
    grouped = report.summary.estimate("groups")
    if grouped is None or report.findings is None:
        return "groups = None"
    parts = [f"table[{grouped.column!r}].iloc[chosen.rows - 1]"] if grouped.column else []
    if report.findings.grouped_repeats:
        parts.append("find_repeats(rows).groups")
    groups = call("joined", parts) if len(parts) > 1 else parts[0]
    return f"groups = {groups}  # these are left out whole"


def _rules(report: Report) -> str:
    design = Design.of(report.study)
    lines = [f"stepwise = {design.thresholds!r}"] if design.thresholds else []
    lines.append("recipes = {")
    for name in report.summary.fits:
        recipe = design.recipes[name]
        arguments = [repr(name), *(["stepwise=stepwise"] if recipe.stepwise else [])]
        options = dict(recipe.options) | ({"tuned": True} if recipe.tuned else {})
        lines.append(f"    {kind_of(name).title!r}: {call('Recipe.of', arguments, options)},")
    subject = report.subject and kind_of(report.subject).title
    lines += ["}", f"reported = {subject!r}", f"seed = {design.settings.seed}", _groups(report), _LEARNING]
    return "\n".join(lines)


def _test_file(report: Report, heading: str, verdict: str) -> str:
    study = report.study
    file = study.scenario.testing.file
    assert file is not None and isinstance(study.dataset, Dataset)
    contents = (
        repr(held_contents(study, "test")) if has_no_file(file) else f"Path({file.name!r}).read_bytes()"
    )
    lines = [
        f"reading = {call('read_bytes', [contents, call('ReadOptions', (), read_options(study, file))])}",
        "matched = match_cases(reading, chosen, chosen.recipe.class_column, list(table))",
        "test = Rows(matched.X, matched.codes)",
    ]
    arguments = [repr(heading), "test", "decisions_of(models, test)"]
    grouped = report.summary.estimate("groups")
    if grouped and grouped.column in study.files.table(file).columns:
        lines.append(f"subjects = reading.frame[{grouped.column!r}].iloc[matched.rows - 1]")
        arguments.append("group_codes(subjects, len(subjects))")
    return "\n".join([*lines, verdict + call("show", arguments)])


def _estimate(report: Report, estimate: Estimate) -> str:
    trusted = estimate.kind == report.summary.trusted
    heading = opening_with(label_of(estimate)) + (", which the verdict rests on" if trusted else "")
    verdict = "verdict = " if trusted else ""
    match estimate.kind:
        case "apparent":
            return f"show({heading!r}, rows, decisions_of(models, rows))"
        case "test":
            return _test_file(report, heading, verdict)
        case "split":
            return _SPLIT.format(
                share=estimate.percent / 100,
                seed=report.scenario.testing.seed,
                groups="np.asarray(groups)[kept]" if report.summary.estimate("groups") else "None",
                titles=[kind_of(name).title for name, score in estimate.scores.items() if score.rows],
                verdict=verdict,
                heading=heading,
            )
    count = estimate.folds if estimate.kind == "folds" or estimate.folds < estimate.groups else None
    folds = f"make_folds(rows.codes, {count}, seed{', groups' if estimate.groups else ''})"
    return verdict + call("cross_validated", [repr(heading), folds])


def _tables(report: Report) -> list[str]:
    summary = report.summary
    titles = [kind_of(name).title for name in summary.ranking]
    crossed = ", cross_validated=True" if summary.trusted in CROSS_VALIDATED else ""
    parts = [_PAIRED.format(ranking=titles, best=titles[0], crossed=crossed)] if titles else []
    parts.append(_VARIABLES)
    if report.subject and report.scenario.analysis.stepwise:
        parts.append(_STEPS)
    has_a_rule = report.subject and summary.fits[report.subject].columns
    if has_a_rule and not on_columns(report.study.truth, report.columns).population.singular:
        parts.append(_CLASSICAL)
    if "logistic" in summary.fits and summary.fits["logistic"].columns:
        parts.append(_LOGISTIC.format(title=kind_of("logistic").title, reference=reference_class(report)))
    return parts


def _figure(report: Report, name: str) -> str:
    try:
        sketch = sketch_of(report)
    except InputError:  # the page says why
        return ""
    if sketch.rule is None:
        return ""
    axes = sketch.problem.population.variables.names or ()
    if sketch.columns:
        points = f"rows.points[:, {list(sketch.columns)}]"
    else:
        points = f"(rows.points @ canonical.raw + canonical.constants)[:, :{len(axes)}]"
    weighted = "picture.reweighted(basis.priors, basis.costs, basis.tilts)"
    if sketch.rule.name in RIVALS:
        rule = call("fit_rival", [repr(sketch.rule.name), weighted, "points", "rows.codes"], sketch.options)
    else:
        rule = call(f"{weighted}.rule", [repr(sketch.rule.name)], sketch.options)
    lead = (
        f"# The regions, with the rule refitted on the picture's axes.\naxes = {axes!r}\npoints = {points}\n"
    )
    return lead + _FIGURE.format(rule=rule, name=name)


def report_script(report: Report, figure_name: str) -> str:
    parts = [
        _rows(report.study),
        _fit(report.study),
        _rules(report),
        _SHOW.rstrip("\n") + "\n",
        "\n".join(_estimate(report, estimate) for estimate in report.summary.estimates),
        *_tables(report),
        _figure(report, figure_name),
    ]
    body = "\n\n".join(filter(None, parts))
    return f"{_OPENING}\n\n{imports_of(body)}\n\n{body}\n"
