"""The parts of a scenario that say which rule is wanted, what it is tested on and what it classifies."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from discrim_core.app.state.frozen import Coordinate, Frozen, Name, Seed
from discrim_core.app.state.groups import Share
from discrim_core.app.state.sources import TableFile
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_CLASSES, MAX_VARIABLES
from discrim_core.model.kinds import RIVALS, kind_of
from discrim_core.model.problem import Problem
from discrim_core.model.registry import RULES
from discrim_core.model.rule import Rule
from discrim_core.rivals.neighbours import DEFAULT_K

MAIN_RULES = ("lda", "qda", "fisher")
MOST_NEIGHBOURS = 200


def _known_rule(name: str) -> str:
    if name not in RULES and name not in RIVALS:
        raise InputError(f"There is no rule “{name[:40]}”. Choose one of {', '.join([*RULES, *RIVALS])}.")
    return name


RuleName = Annotated[str, AfterValidator(_known_rule)]


class RuleChoice(Frozen):
    """The rule on show, and the options of all the rules."""

    name: RuleName = "qda"
    rank: Annotated[int, Field(ge=1, lt=MAX_CLASSES)] | None = None
    weighted: bool = False
    blend: Share = 0.5
    shrink: Share = 0.0
    k: Annotated[int, Field(ge=1, le=MOST_NEIGHBOURS)] = DEFAULT_K
    rivals: Annotated[tuple[Literal["logistic", "neighbours"], ...], Field(max_length=2)] = ()

    @property
    def rivals_shown(self) -> list[str]:
        """Those that stand beside the main rules. The chosen rule always does."""
        return [name for name in RIVALS if name in self.rivals or name == self.name]

    @property
    def of_every_rule(self) -> "RuleChoice":
        """Without what has no bearing on a comparison of all the rules on show."""
        shown = self.rivals_shown
        return self.changed(
            {"name": "lda", "rivals": shown, "k": self.k if "neighbours" in shown else DEFAULT_K}
        )

    def ignores_weights(self, name: str) -> bool:
        """Whether that rule takes no notice of priors and costs."""
        return name == "fisher" and not self.weighted

    def options(self, name: str, problem: Problem) -> dict[str, Any]:
        """The keywords of `problem.rule(name)`. An option that has no field here keeps its default."""
        options = {option: getattr(self, option) for option in kind_of(name).options if hasattr(self, option)}
        if options.get("shrink") == 0:
            del options["shrink"]  # the rule then picks a γ above 0, if it can't do without
        if options.get("rank"):
            count, dimensions = problem.means.shape
            options["rank"] = min(options["rank"], count - 1, dimensions)
        return options

    def build(self, name: str, problem: Problem) -> Rule:
        return problem.rule(name, **self.options(name, problem))


FLevel = Annotated[float, Field(ge=0, le=1e6)]


class Analysis(Frozen):
    """The settings of the report. None holds anything that was learned from the rows."""

    validation: Literal["leave-one-out", "folds"] = "leave-one-out"
    folds: Annotated[int, Field(ge=2, le=50)] = 10
    seed: Seed = 1  # of the folds
    grouped: bool = True  # whether rows that belong together are left out together
    group: Name | None = None  # the column that names each row's group; None looks for one
    tune: bool = False  # λ, γ and Fisher's rank
    stepwise: bool = False
    f_to_enter: FLevel = 3.84
    f_to_remove: FLevel = 2.71
    # The file's columns that stepwise selection has seen. Errors on fewer of them may be flattered.
    screened: Annotated[tuple[Name, ...], Field(max_length=MAX_VARIABLES)] = ()
    rule: RuleName | None = None  # to hand over; None takes the best
    model_file: TableFile | None = None  # a scenario file that holds the model in place of the rows

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.f_to_remove > self.f_to_enter:
            raise InputError(
                "F to remove can't be above F to enter, or a variable would come and go for ever."
            )
        return self


class Testing(Frozen):
    """The rows that the rules are tested on."""

    kind: Literal["none", "split", "file"] = "none"
    percent: Annotated[int, Field(ge=5, le=90)] = 30  # of each class, held back by a split
    seed: Seed = 1
    file: TableFile | None = None


class NewCases(Frozen):
    """The cases to classify."""

    kind: Literal["typed", "file", "table", "unlabelled"] = "typed"
    typed: Annotated[tuple[tuple[Name, Coordinate | Name], ...], Field(max_length=MAX_VARIABLES)] = ()
    file: TableFile | None = None
