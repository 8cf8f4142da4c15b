"""The full model and the report's summary, as a scenario file holds them in place of the rows.

They never enter the scenario, which only names the file. So no link or other file can hold them unasked.
"""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from discrim_core.app.state import links
from discrim_core.app.state.analysis import Analysis, RuleChoice, Testing
from discrim_core.app.state.frozen import Frozen
from discrim_core.app.state.groups import Cost, Weights
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.sources import Source
from discrim_core.app.state.summary import Summary
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_CLASSES

Matrix = tuple[tuple[float, ...], ...]

# These say nothing of which rows and columns were fitted.
_BESIDE_THE_FIT = {"name", "projected", "original"}


class Conditions(Frozen):
    """All the settings that a summary depends on."""

    weights: Weights
    reject_cost: Cost | None
    built_for: Weights | None
    rule: RuleChoice
    analysis: Analysis
    testing: Testing

    @classmethod
    def of(cls, scenario: Scenario) -> "Conditions":
        priors = [float(f"{prior:.10g}") for prior in scenario.problem.priors]
        return cls(
            weights=Weights.parse({"priors": priors, "costs": scenario.costs}),
            reject_cost=scenario.reject_cost,
            built_for=scenario.built_for,
            rule=scenario.rule.of_every_rule,
            analysis=scenario.analysis.changed({"rule": None, "model_file": None}),
            testing=scenario.testing,
        )


class SavedModel(Frozen):
    source: Source
    means: Annotated[Matrix, Field(max_length=MAX_CLASSES)]
    covariances: Annotated[tuple[Matrix, ...], Field(max_length=MAX_CLASSES)]
    conditions: Conditions
    summary: Summary

    def is_of(self, source: Source) -> bool:
        """Whether it was fitted to the rows and columns that `source` chooses."""
        return self.source.model_dump(exclude=_BESIDE_THE_FIT) == source.model_dump(exclude=_BESIDE_THE_FIT)

    def written(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        classes = len(self.source.labels)
        variables = len(self.source.variables)
        by_class = [self.means, self.covariances, self.conditions.weights.priors]
        by_variable = [*self.means, *self.covariances, *(row for rows in self.covariances for row in rows)]
        if not (
            all(len(part) == classes for part in by_class)
            and all(len(part) == variables for part in by_variable)
            and self.summary.agrees_with(classes, variables)
        ):
            raise InputError("Its parts disagree about the classes, variables or rules.")
        return self


def model_in(data: bytes) -> SavedModel:
    """The model that a scenario file holds."""
    try:
        return SavedModel.parse(links.from_file(data).model or {})
    except InputError as reason:
        raise InputError(f"The model in that scenario file has been damaged. {reason}") from None
