"""From a rule's name to the rule, for given classes, priors and costs."""

from typing import Any

from discrim_core.base.arrays import Floats, read_only
from discrim_core.base.errors import InputError
from discrim_core.model.bayes import bayes_rule
from discrim_core.model.classifier import Classifier
from discrim_core.model.kinds import RIVALS
from discrim_core.model.population import Population
from discrim_core.model.registry import RULES, assume
from discrim_core.model.rule import Rule
from discrim_core.model.weights import equal_priors, zero_one_costs


def build_rule(
    population: Population,
    name: str,
    priors: Floats,
    costs: Floats,
    tilts: Floats | None,
    options: dict[str, Any],
) -> Classifier:
    """`Problem.rule`, for checked `priors` (g,) and `costs` (g, m). See `Classifier` for `tilts`."""
    _check_name(name)
    is_bayes = name == "bayes"
    if is_bayes and (given := [option for option, value in options.items() if value is not None]):
        raise InputError(f"The rule “bayes” has no option “{given[0]}”. Leave it out.")
    if is_bayes and not population.gaussian:
        return bayes_rule(population, priors, costs, tilts)
    assumed = assume(population, "qda" if is_bayes else name, **options)
    if not assumed.weighted:
        tilts = None
        priors = equal_priors(len(priors))
        costs = zero_one_costs(len(priors))
    return Rule(
        name=name,
        classes=population.classes,
        variables=population.variables,
        centre=population.centre,
        projection=read_only(assumed.projection),
        means=read_only(population.centred_means @ assumed.projection),
        whiteners=None if assumed.whiteners is None else read_only(assumed.whiteners),
        priors=priors,
        costs=costs,
        labelled=population.class_names is not None,
        rank=options.get("rank"),
        tilts=tilts,
        options=tuple(options.items()),
        covariances=None if assumed.covariances is None else read_only(assumed.covariances),
    )


def _check_name(name: Any) -> None:
    if isinstance(name, str) and name in RIVALS:
        raise InputError(
            f"The rule “{name}” learns from rows, which a problem doesn't keep. Give a fitted scikit-learn "
            f'classifier to risk or plot instead, or use cross_validate(X, y, "{name}").'
        )
    if not isinstance(name, str) or name not in (*RULES, "bayes"):
        raise InputError(f"There is no rule “{name}”. Choose one of {', '.join(RULES)}, bayes.")
