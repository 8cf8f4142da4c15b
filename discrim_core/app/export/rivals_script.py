"""The end of a script that prints the errors on screen: those of the rivals, and the floor."""

from discrim_core.app.study.absent import Missing
from discrim_core.app.study.study import Study

_RIVALS = """
# The rivals are fitted to the sample. They take only priors and costs from `basis`.
for name, options in {rivals!r}.items():
    rule = fit_rival(name, basis, points, codes, **options)
    risk = problem.risk(rule)
    print(f"{{name}}: error {{risk.error:.10g}}, expected cost {{risk.expected_cost:.10g}}, ", end="")
    print(f"within {{risk.tolerance:.0e}}")
    print(risk.confusion)
    counted = Tally.of(codes, rule.decide(points), problem.priors, problem.costs)
    print(f"  apparent error {{counted.outcome.error:.10g}} ({{counted.missed}} of {{counted.rows}})")
"""
_WITHOUT_ROWS = """
print("The rivals need the table's rows. The Report page's script reads them from your file.")
"""
_FLOOR = """
floor = problem.risk(problem.rule("bayes"))
print(f"bayes: error {floor.error:.10g}, expected cost {floor.expected_cost:.10g}")
"""
RIVALS_IMPORT = "from discrim_core.rivals.fitting import fit_rival\n"


def rivals_in(study: Study) -> dict[str, dict[str, object]]:
    """The options of each rival that the script can fit."""
    choice = study.scenario.rule
    built = (name for name in choice.rivals_shown if not isinstance(study.rule(name), Missing))
    return {} if study.scenario.source else {name: choice.options(name, study.truth) for name in built}


def rivals_and_floor(study: Study) -> str:
    if study.scenario.source:
        return _WITHOUT_ROWS if study.scenario.rule.rivals_shown else ""
    rivals = rivals_in(study)
    return (_RIVALS.format(rivals=rivals) if rivals else "") + (_FLOOR if study.floor else "")
