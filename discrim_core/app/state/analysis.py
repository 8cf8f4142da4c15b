"""The parts of a scenario that say which rule is wanted, what it is tested on and what it classifies."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from discrim_core.app.state.frozen import Coordinate, Frozen, Name, Seed
from discrim_core.app.state.groups import Share
from discrim_core.app.state.sources import TableFile
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_CLASSES, MAX_VARIABLES
from discrim_core.model.problem import Problem
from discrim_core.model.registry import RULES
from discrim_core.model.rule import Rule


def _known_rule(name: str) -> str:
    if name not in RULES:
        raise InputError(f"There is no rule “{name[:40]}”. Choose one of {', '.join(RULES)}.")
    return name


class RuleChoice(Frozen):
    """The rule on show, and the options of all the rules."""

    name: Annotated[str, AfterValidator(_known_rule)] = "qda"
    rank: Annotated[int, Field(ge=1, lt=MAX_CLASSES)] | None = None
    weighted: bool = False
    blend: Share = 0.5
    shrink: Share = 0.0

    def options(self, name: str, problem: Problem) -> dict[str, Any]:
        """The keywords of `problem.rule(name)`. An option that has no field here keeps its default."""
        options = {option: getattr(self, option) for option in RULES[name].options if hasattr(self, option)}
        if options.get("rank"):
            count, dimensions = problem.means.shape
            options["rank"] = min(options["rank"], count - 1, dimensions)
        return options

    def build(self, name: str, problem: Problem) -> Rule:
        return problem.rule(name, **self.options(name, problem))


class Analysis(Frozen):
    """The settings of the report."""


class Testing(Frozen):
    """The rows that the rules are tested on."""

    kind: Literal["none", "split", "file"] = "none"
    percent: Annotated[int, Field(ge=5, le=90)] = 30  # of each class, held back by a split
    seed: Seed = 1
    file: TableFile | None = None


class NewCases(Frozen):
    """The cases to classify."""

    kind: Literal["typed", "file", "table"] = "typed"
    typed: Annotated[tuple[tuple[Name, Coordinate], ...], Field(max_length=MAX_VARIABLES)] = ()
    file: TableFile | None = None
