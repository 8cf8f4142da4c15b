"""A Python script that prints the numbers on screen. Users' text enters it only through `repr`."""

from discrim_core.rule import Rule
from discrim_core.study.study import Study

_REPORT = """
for name, options in {rules!r}.items():
    rule = {basis}.rule(name, **options)
    risk = problem.risk(rule)
    print((f"{{name}}: error {{risk.error:.10g}}, expected cost {{risk.expected_cost:.10g}}, "
    f"within {{risk.tolerance:.0e}}"))
    print(risk.confusion)
"""
_APPARENT = """    counted = Tally.of(codes, rule.decide(points), problem.priors, problem.costs)
    print(f"  apparent error {counted.outcome.error:.10g} ({counted.missed} of {counted.rows})")
"""


def script(study: Study) -> str:
    scenario, truth = study.scenario, study.truth
    stated = scenario.source is None
    arguments = {
        "means": truth.means.tolist(),
        "covariances": truth.covariances.tolist(),
        "priors": truth.priors.tolist(),
        "costs": truth.costs.tolist(),
        "classes": truth.classes,
    } | ({} if stated else {"sizes": list(scenario.sizes)})
    lines = [
        '"""Exported from Discrim. Rows of every matrix are true classes."""',
        "",
        "from discrim_core import Problem",
    ]
    if stated:
        lines += [
            "from discrim_core.samples.simulate import fit_simulated, simulate",
            "from discrim_core.samples.tally import Tally",
        ]
    lines += ["", "problem = Problem(", *(f"    {name}={value!a}," for name, value in arguments.items()), ")"]
    if stated:
        lines += [
            f"sizes, seed = {list(scenario.sizes)}, {scenario.seed}",
            "points, codes = simulate(problem, sizes, seed)",
        ]
    basis = "fit_simulated(problem, sizes, seed)" if stated and scenario.from_sample else "problem"
    rules = {
        name: scenario.rule.options(name, truth)
        for name in study.rule_names
        if isinstance(study.rule(name), Rule)
    }
    return "\n".join(lines) + "\n" + _REPORT.format(rules=rules, basis=basis) + (_APPARENT if stated else "")
