"""A Python script that prints the exact errors on screen."""

from typing import Any

from discrim_core.app.export.code import call, literal
from discrim_core.app.study.study import Study
from discrim_core.model.problem import Problem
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


def stated_problem(problem: Problem) -> str:
    arguments: dict[str, object] = {
        "means": problem.means.tolist(),
        "covariances": problem.covariances.tolist(),
        "priors": problem.priors.tolist(),
        "costs": problem.costs.tolist(),
        "classes": list(problem.classes),
    }
    if problem.sizes is not None:
        arguments["sizes"] = problem.sizes.astype(int).tolist()
    return f"problem = {call('Problem', (), arguments)}"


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
    text = f"{_OPENING}{_SAMPLING_IMPORTS if stated else ''}\n{stated_problem(truth)}\n"
    if stated:
        text += _SAMPLE.format(sizes=list(scenario.sizes), seed=scenario.seed)
    from_sample = stated and scenario.from_sample
    text += "basis = fit_simulated(problem, sizes, seed)\n" if from_sample else "basis = problem\n"
    # The page says why any other rule can't be built.
    built = [name for name in study.rule_names if isinstance(study.rule(name), Rule)]
    text += built_for(study) + _risks(truth, {name: scenario.rule.options(name, truth) for name in built})
    return text + _APPARENT if stated else text


def model_script(study: Study, model: Problem, rules: dict[str, dict[str, Any]]) -> str:
    """For a saved `model`, whose rows aren't at hand."""
    variables = literal(list(model.population.variables.names or ()))
    return (
        f"{_OPENING}\n# A saved model. Its rules take rows with these variables, in this order.\n"
        f"variables = {variables}\n{stated_problem(model)}\nbasis = problem\n"
        f"{built_for(study)}{_risks(model, rules)}"
    )
