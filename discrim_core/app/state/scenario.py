"""The scenario. Links leave out default values, so changing a default here needs a new link version."""

import zlib
from collections.abc import Sized
from typing import Annotated, Any, Literal, Self

import numpy as np
import orjson
from pydantic import Field, model_validator

from discrim_core.app.state.analysis import Analysis, NewCases, RuleChoice, Testing
from discrim_core.app.state.framing import Framing
from discrim_core.app.state.frozen import Frozen, Name, Seed
from discrim_core.app.state.groups import Cost, Costs, Group, Weights, Wider, have_length
from discrim_core.app.state.sources import Attempt, Role, Source, TableFile
from discrim_core.app.state.teaching import Note, Progress
from discrim_core.app.state.view import Classroom, View, check_window
from discrim_core.base.arrays import Floats
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_CLUSTERS, MAX_ROWS, MAX_SIMULATED_POINTS
from discrim_core.model.population import check_size
from discrim_core.model.problem import Problem
from discrim_core.model.variables import Variables

# The fields that `fingerprint` is taken of.
_SUBSTANCE: dict[str, Any] = {
    **dict.fromkeys(("classes", "variables", "costs", "reject_cost", "built_for"), True),
    **dict.fromkeys(("rule", "seed", "from_sample"), True),
    "view": {"probe"},
    "classroom": {"pair", "angle", "true_prior", "fan_size", "compared"},
}


class LessonPlace(Progress):
    """Where the user is in a lesson, and the scenario that the lesson works on."""

    scenario: "Scenario"


class Scenario(Frozen):
    classes: tuple[Group, ...]
    variables: Annotated[tuple[Name, ...], Field(max_length=3)] = ()  # empty: x₁, x₂, x₃
    wider: Wider | None = None
    costs: Costs = None
    reject_cost: Cost | None = None
    built_for: Weights | None = None  # None: the rules are built for the true priors and costs
    tie: Literal["own", "shared", "spherical"] = "own"
    rule: RuleChoice = RuleChoice()
    seed: Seed = 1
    from_sample: bool = False
    source: Source | None = None
    analysis: Analysis = Analysis()
    testing: Testing = Testing()
    cases: NewCases = NewCases()
    attempt: Attempt | None = None
    preset: Name | None = None
    view: View = View()
    classroom: Classroom = Classroom()
    note: Note | None = None
    lesson: LessonPlace | None = None

    @property
    def dimensions(self) -> int:
        return len(self.classes[0].mean)

    @property
    def names(self) -> list[str]:
        return [group.name for group in self.classes]

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple(group.size for group in self.classes)

    @property
    def gaussian(self) -> bool:
        return all(group.gaussian for group in self.classes)

    @property
    def cluster_count(self) -> int:
        return sum(1 + len(group.clusters) for group in self.classes)

    @property
    def moved_count(self) -> int:
        """How many points of the sample are not where they were drawn."""
        return sum(min(len(group.moved), group.size) for group in self.classes)

    @property
    def palette(self) -> tuple[int, ...]:
        return tuple(
            index if group.colour is None else group.colour for index, group in enumerate(self.classes)
        )

    @property
    def picked(self) -> int | None:
        return self.names.index(self.view.picked) if self.view.picked in self.names else None

    @property
    def axis_names(self) -> tuple[str, ...]:
        return self.variables or plain_axis_names(self.dimensions)

    @property
    def shown(self) -> "Scenario":
        """What is on screen: the lesson's scenario while one is open, and otherwise the user's own."""
        return self.lesson.scenario if self.lesson else self

    @property
    def tables(self) -> dict[Role, TableFile]:
        """The tables in use."""
        files: dict[Role, TableFile | None] = {
            "table": self.source,
            "test": self.testing.file,
            "cases": self.cases.file,
        }
        return {role: file for role, file in files.items() if file is not None}

    @property
    def uploads(self) -> list[TableFile]:
        """Every file of the user's that it names."""
        files = list(self.tables.values())
        if self.analysis.model_file:
            files.append(self.analysis.model_file)
        if self.attempt:
            files.append(self.attempt.choice)
        if self.lesson:
            files += self.lesson.scenario.uploads
        return [file for file in files if file.digest is not None]

    @property
    def private(self) -> bool:
        """Whether anything in it came from an upload, and so must stay out of the address bar."""
        return bool(self.uploads or (self.lesson and self.lesson.private))

    @property
    def aside(self) -> bool:
        """Whether it has a part that lasts only while the user stays on its page. See `on_page`."""
        return bool(self.lesson or self.attempt)

    @property
    def editing(self) -> bool:
        """Whether a step of the user's own lesson is open in the editor."""
        return self.lesson is not None and self.lesson.mode == "editing"

    @cached_property
    def fingerprint(self) -> int:
        """It changes with whatever could make a sentence untrue, and not with the way of looking."""
        parts = self.model_dump(include=_SUBSTANCE, exclude_defaults=True)
        # A part is empty, and not absent, if only its other fields have left their defaults.
        return zlib.crc32(orjson.dumps({name: part for name, part in parts.items() if part != {}}))

    @property
    def true_weights(self) -> Weights:
        return Weights.model_construct(priors=tuple(group.prior for group in self.classes), costs=self.costs)

    @property
    def rule_weights(self) -> Weights:
        return self.built_for or self.true_weights

    def decision_costs(self, weights: Weights) -> Floats:
        """The cost matrix, with a last column for not deciding where that is allowed."""
        costs = weights.cost_matrix
        if self.reject_cost is None:
            return costs
        return np.column_stack([costs, np.full(len(costs), self.reject_cost)])

    @cached_property
    def problem(self) -> Problem:
        """The classes of the picture, with the true priors and costs."""
        weights = self.true_weights
        variables = Variables(self.dimensions, self.axis_names)
        if not self.gaussian:
            return Problem.mixture(
                {
                    group.name: [(one.weight, one.mean, one.covariance) for one in group.all_clusters]
                    for group in self.classes
                },
                weights.priors,
                self.decision_costs(weights),
                [group.df for group in self.classes],
                variables=variables,
            )
        return Problem(
            [group.mean for group in self.classes],
            [group.covariance for group in self.classes],
            weights.priors,
            self.decision_costs(weights),
            classes=self.names,
            sizes=self.sizes if self.source else None,
            variables=variables,
        )

    @property
    def pooled_within(self) -> Floats:
        """The pooled covariance, without the spread between a class's clusters."""
        clusters = self.problem.clusters
        if not clusters.split:
            return self.problem.population.pooled
        return np.average(clusters.covariances, axis=0, weights=clusters.weights)

    def for_the_rules(self, problem: Problem) -> Problem:
        """A problem with the true priors and costs, given those that the rules are built for instead."""
        if self.built_for is None:
            return problem
        weights = self.built_for
        return problem.reweighted(weights.priors, self.decision_costs(weights), weights.tilts)

    def check(self) -> None:
        """Refuses classes, priors and costs that no rule could be built from."""
        self.for_the_rules(self.problem)
        if self.lesson:
            self.lesson.scenario.check()

    @cached_property
    def framing(self) -> Framing:
        return Framing(self.view, self.problem, self.classes, self.source, self.axis_names, self.preset)

    def on_page(self, page: str) -> "Scenario":
        """A lesson, or an attempt at a file, lasts only as long as the user stays on its page."""
        if self.lesson and page != "lessons":
            return self.changed({"lesson": None}).on_page(page)
        if self.attempt and page != ("data" if self.attempt.role == "table" else "report"):
            return self.changed({"attempt": None})
        return self

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        count = len(self.classes)
        check_size(count, 1)
        if len(set(self.names)) < count:
            raise InputError("Two classes have the same name. Give each its own.")
        limit = MAX_ROWS if self.source else MAX_SIMULATED_POINTS
        if sum(self.sizes) > limit:
            raise InputError(
                f"That makes a sample of {sum(self.sizes):,} points, and the limit is {limit:,} in all."
            )
        if not (have_length(self.dimensions, self._per_variable()) and have_length(count, self._per_class())):
            raise InputError("The scenario's parts disagree about the number of classes or variables.")
        first, second = self.classroom.pair
        if first == second or max(first, second, self.view.solid or 0) >= count:
            raise InputError("Choose two different classes of this scenario.")
        if self.lesson and self.lesson.scenario.lesson:
            raise InputError("A lesson can't hold another lesson.")
        check_window(self.view.window or ())
        self._check_shapes()
        return self

    def _check_shapes(self) -> None:
        if self.cluster_count > MAX_CLUSTERS:
            raise InputError(
                f"That makes {self.cluster_count:,} clusters in all, and the limit is {MAX_CLUSTERS}."
            )
        fitted = (*self.classes, *(self.source.original or ())) if self.source else ()
        if any(group.moved or not group.gaussian for group in fitted):
            raise InputError(
                "These classes come from a table. Only stated classes can have heavy tails, further clusters "
                "or moved points."
            )

    def _per_variable(self) -> list[Sized | None]:
        parts: list[Sized | None] = [self.variables or None, self.view.window, self.view.probe]
        fitted = self.source.original if self.source else None
        for group in (*self.classes, *(fitted or ())):
            parts += group.per_variable
        return parts

    def _per_class(self) -> list[Sized | None]:
        parts: list[Sized | None] = [self.costs, *(self.costs or ())]
        if self.built_for:
            weights = self.built_for
            parts += [weights.priors, weights.tilts, weights.costs, *(weights.costs or ())]
        if self.source:
            parts += [self.source.labels, self.source.original]
        return parts


def plain_axis_names(dimensions: int) -> tuple[str, ...]:
    return ("x",) if dimensions == 1 else ("x₁", "x₂", "x₃")[:dimensions]
