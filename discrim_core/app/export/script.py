"""A Python script that prints the exact errors on screen."""

import math
from typing import Any

from discrim_core.app.export.code import call, literal
from discrim_core.app.export.imports import imports_of, opening_of
from discrim_core.app.export.table_code import chosen_table
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.absent import Missing
from discrim_core.app.study.sample import Tabled
from discrim_core.app.study.study import Study
from discrim_core.model.kinds import RIVALS
from discrim_core.model.problem import Problem

_OPENING = opening_of("Discrim")
_SAMPLE = """sizes = {sizes}
seed = {seed}
points, codes = simulate(problem, sizes, seed)
"""
_RIVALS = """# The rivals are fitted to the rows. They take only priors and costs from `basis`.
rivals = {rivals!r}
rules |= {{name: fit_rival(name, basis, points, codes, **options) for name, options in rivals.items()}}"""
_FLOOR = 'rules["bayes"] = problem.rule("bayes")  # the best for the true classes'
_PLUG_IN = 'print("Plug-in errors, which take the fitted Gaussians as the truth and so flatter the rules.")'
_RISKS = """for name, rule in rules.items():
    risk = problem.risk(rule)
    print(f"{name}: error {risk.error:.10g}, expected cost {risk.expected_cost:.10g}, ", end="")
    print(f"within {risk.tolerance:.0e}")
    print(risk.confusion)"""
_APPARENT = """
    counted = Tally.of(codes, rule.decide(points), problem.priors, problem.costs)
    print(f"  apparent error {counted.outcome.error:.10g} ({counted.missed} of {counted.rows})")"""

_Options = dict[str, dict[str, Any]]  # of each rule, by its name


def _clusters(problem: Problem) -> str:
    clusters = problem.clusters
    triples = list(
        zip(clusters.weights.tolist(), clusters.means.tolist(), clusters.covariances.tolist(), strict=True)
    )
    lines = ["# Each class's clusters, as (weight, mean, covariance).", "clusters = {"]
    for label, own in zip(problem.classes, clusters.members, strict=True):
        lines += [f"    {label!r}: [", *(f"        {triples[index]!r}," for index in own), "    ],"]
    return "\n".join([*lines, "}"])


def stated_problem(problem: Problem) -> str:
    """Lines that define `problem`."""
    shared: dict[str, object] = {"priors": problem.priors.tolist(), "costs": problem.costs.tolist()}
    if problem.clusters.heavy:
        shared["df"] = [None if math.isinf(df) else df for df in problem.df.tolist()]
    if problem.clusters.split:
        return f"{_clusters(problem)}\nproblem = {call('Problem.mixture', ['clusters'], shared)}"
    arguments = {
        "means": problem.means.tolist(),
        "covariances": problem.covariances.tolist(),
        **shared,
        "classes": list(problem.classes),
    }
    if problem.sizes is not None:
        arguments["sizes"] = problem.sizes.astype(int).tolist()
    return f"problem = {call('Problem', (), arguments)}"


def moved_rows(scenario: Scenario, points: str = "points") -> str:
    """Lines that change the array named `points` as the user did."""
    return "".join(
        f"{points}[{sum(scenario.sizes[:code]) + place}] = {list(point.to)!r}  # a moved point\n"
        for code, group in enumerate(scenario.classes)
        for place, point in group.moved_in_sample.items()
    )


def _basis(scenario: Scenario) -> str:
    if scenario.source or not scenario.from_sample:
        return "basis = problem\n"
    if scenario.moved_count:
        return "basis = Problem.fit(points, codes, problem.priors, problem.costs)\n"
    return "basis = fit_simulated(problem, sizes, seed)\n"


def built_for(study: Study) -> str:
    """Lines that give `basis` the priors and costs that the rules are built for, if they have their own."""
    if study.scenario.built_for is None:
        return ""
    assumed = study.assumed
    weights: dict[str, object] = {"priors": assumed.priors.tolist(), "costs": assumed.costs.tolist()}
    if assumed.tilts is not None:
        weights["tilts"] = assumed.tilts.tolist()
    comment = "# The rules are built for other priors or costs than the true ones."
    return f"{comment}\nbasis = {call('basis.reweighted', (), weights)}\n"


def _table_rows(study: Study, sample: Tabled) -> str:
    """Lines that define `points` and `codes`: the table's rows, on the picture's axes."""
    if sample.projected:
        directions, offset = sample.dataset.projection(sample.shown, projected=True)
        points = (
            f"discriminants = {literal(directions.tolist())}\n"
            f"points = chosen.X @ discriminants + {offset.tolist()}"
        )
    else:
        names = sample.dataset.selection.variables
        points = f"points = chosen.X[:, {[names.index(name) for name in sample.shown]}]"
    return f"{chosen_table(study)}\n{points}\ncodes = chosen.codes\n"


def _rows(study: Study, has_rivals: bool) -> str:
    """A table is read only for the rivals, so that any other script runs without the file."""
    scenario = study.scenario
    if scenario.source is None:
        return _SAMPLE.format(sizes=list(scenario.sizes), seed=scenario.seed) + moved_rows(scenario)
    return _table_rows(study, study.sample) if has_rivals and isinstance(study.sample, Tabled) else ""


def _rules(settings: _Options) -> str:
    return (
        f"settings = {settings!r}\n"
        "rules = {name: basis.rule(name, **options) for name, options in settings.items()}"
    )


def _whole(*paragraphs: str) -> str:
    body = "\n\n".join(paragraph.rstrip() for paragraph in paragraphs if paragraph)
    return f"{_OPENING}\n\n{imports_of(body)}\n\n{body}\n"


def script(study: Study) -> str:
    """For every rule that has a tile with numbers in it."""
    scenario = study.scenario
    built = {
        name: scenario.rule.options(name, study.truth)
        for name in study.rule_names
        if not isinstance(study.rule(name), Missing)
    }
    rivals = {name: options for name, options in built.items() if name in RIVALS}
    rows = _rows(study, bool(rivals))
    return _whole(
        stated_problem(study.truth),
        rows,
        _basis(scenario) + built_for(study),
        _rules({name: options for name, options in built.items() if name not in RIVALS}),
        _RIVALS.format(rivals=rivals) if rivals else "",
        _FLOOR if study.floor else "",
        _PLUG_IN if scenario.source else "",
        _RISKS + (_APPARENT if rows else ""),
    )


def model_script(study: Study, model: Problem, settings: _Options) -> str:
    """For a saved `model`, whose rows aren't at hand."""
    variables = literal(list(model.population.variables.names or ()))
    return _whole(
        f"# A saved model. Its rules take rows with these variables, in this order.\nvariables = {variables}",
        stated_problem(model),
        f"basis = problem\n{built_for(study)}",
        _rules(settings),
        _PLUG_IN,
        _RISKS,
    )
