"""A Python script that prints the exact errors on screen."""

import math
from typing import Any

from discrim_core.app.export.code import call, literal
from discrim_core.app.export.rivals_script import RIVALS_IMPORT, rivals_and_floor, rivals_in
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.study import Study
from discrim_core.model.problem import Problem
from discrim_core.model.registry import RULES
from discrim_core.model.rule import Rule

_OPENING = '''"""Exported from Discrim. Rows of every matrix are true classes."""

from discrim_core import Problem
'''
_SAMPLING_IMPORTS = """from discrim_core.samples.simulate import fit_simulated, simulate
from discrim_core.samples.tally import Tally
"""
_SAMPLE = """sizes = {sizes}
seed = {seed}
points, codes = simulate(problem, sizes, seed)
"""
_PLUG_IN = """
print("Plug-in errors, which take the fitted Gaussians as the truth and so flatter the rules.")"""
_RISKS = """
for name, options in {rules!r}.items():
    rule = basis.rule(name, **options)
    risk = problem.risk(rule)
    print(f"{{name}}: error {{risk.error:.10g}}, expected cost {{risk.expected_cost:.10g}}, ", end="")
    print(f"within {{risk.tolerance:.0e}}")
    print(risk.confusion)
"""
_APPARENT = """    counted = Tally.of(codes, rule.decide(points), problem.priors, problem.costs)
    print(f"  apparent error {counted.outcome.error:.10g} ({counted.missed} of {counted.rows})")
"""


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
    if study.scenario.built_for is None:
        return ""
    assumed = study.assumed
    weights: dict[str, object] = {"priors": assumed.priors.tolist(), "costs": assumed.costs.tolist()}
    if assumed.tilts is not None:
        weights["tilts"] = assumed.tilts.tolist()
    comment = "# The rules are built for other priors or costs than the true ones."
    return f"{comment}\nbasis = {call('basis.reweighted', (), weights)}\n"


def _risks(truth: Problem, rules: dict[str, dict[str, Any]]) -> str:
    return ("" if truth.sizes is None else _PLUG_IN) + _RISKS.format(rules=rules)


def script(study: Study) -> str:
    scenario = study.scenario
    truth = study.truth
    stated = truth.sizes is None
    opening = _OPENING + (RIVALS_IMPORT if rivals_in(study) else "")
    text = f"{opening}{_SAMPLING_IMPORTS if stated else ''}\n{stated_problem(truth)}\n"
    if stated:
        text += _SAMPLE.format(sizes=list(scenario.sizes), seed=scenario.seed) + moved_rows(scenario)
    text += _basis(scenario)
    # The page says why any other rule can't be built.
    built = [name for name in study.rule_names if name in RULES and isinstance(study.rule(name), Rule)]
    text += built_for(study) + _risks(truth, {name: scenario.rule.options(name, truth) for name in built})
    return (text + _APPARENT if stated else text) + rivals_and_floor(study)


def model_script(study: Study, model: Problem, rules: dict[str, dict[str, Any]]) -> str:
    """For a saved `model`, whose rows aren't at hand."""
    variables = literal(list(model.population.variables.names or ()))
    return (
        f"{_OPENING}\n# A saved model. Its rules take rows with these variables, in this order.\n"
        f"variables = {variables}\n{stated_problem(model)}\nbasis = problem\n"
        f"{built_for(study)}{_risks(model, rules)}"
    )
