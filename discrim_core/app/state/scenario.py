"""The scenario. Links leave out default values, so changing a default here needs a new link version."""

import zlib
from collections.abc import Sized
from typing import Annotated, Any, Literal, Self

import numpy as np
import orjson
from pydantic import Field, model_validator

from discrim_core.app.state.analysis import Analysis, NewCases, RuleChoice, RuleName, Testing
from discrim_core.app.state.frozen import Coordinate, Frozen, Name, Seed
from discrim_core.app.state.groups import ClassIndex, Cost, Costs, Group, Point, Share, Weights
from discrim_core.app.state.sources import Attempt, Role, Source, TableFile
from discrim_core.app.state.teaching import Note, Progress
from discrim_core.base.arrays import Floats
from discrim_core.base.cached import cached_property
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_CLASSES, MAX_ROWS, MAX_SIMULATED_POINTS
from discrim_core.model.clusters import MAX_CLUSTERS
from discrim_core.model.population import check_size
from discrim_core.model.problem import Problem
from discrim_core.model.variables import Variables
from discrim_core.plot.camera import Camera
from discrim_core.plot.picture import Style, default_window
from discrim_core.plot.sight import Axes, Sight
from discrim_core.plot.viewpoint import best_camera

MAIN_RULES = ("lda", "qda", "fisher")

_SUBSTANCE: dict[str, Any] = {
    **dict.fromkeys(("classes", "variables", "costs", "reject_cost", "built_for"), True),
    **dict.fromkeys(("rule", "seed", "from_sample"), True),
    "view": {"probe"},
    "classroom": {"pair", "angle", "true_prior", "fan_size", "compared"},
}


Window = Annotated[tuple[tuple[float, float], ...], Field(max_length=3)]
Layer = Literal["points", "ellipses", "mistakes", "posterior", "density", "shading", "axes", "slice"]
Control = Literal["priors", "costs", "classes", "sample", "rule", "point"]


class Wider(Frozen):
    """The picture as it was with more variables, so that they can be brought back."""

    variables: Annotated[tuple[Name, ...], Field(max_length=3)] = ()
    classes: Annotated[tuple[Group, ...], Field(max_length=MAX_CLASSES)] = ()  # only if they are stated

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        parts: list[Sized | None] = [self.variables or None]
        for group in self.classes:
            parts += group.per_variable
        if self.classes and not _all_of(len(self.classes[0].mean), parts):
            raise InputError("The scenario's parts disagree about the number of variables.")
        return self


class View(Frozen):
    compare: Literal["one", "overlay", "side"] = "one"
    layers: Annotated[tuple[Layer, ...], Field(max_length=8)] = ("points", "ellipses", "shading")
    picked: Name | None = None  # a class that stands out
    window: Window | None = None  # None fits the classes
    probe: Point | None = None
    slice_axis: Literal[0, 1, 2, "fisher"] = 2
    slice_at: Coordinate | None = None  # None cuts through the centre
    axes: Axes = "variables"  # only for a table
    style: Style = "walls"
    gap: Share = 0.5
    solid: ClassIndex | None = None
    camera: Camera | None = None  # None finds a view that shows the classes apart
    presenter: bool = False
    concealed: bool = False
    controls: Annotated[tuple[Control, ...], Field(max_length=6)] = ("priors",)

    def layers_for(self, dimensions: int) -> tuple[Layer, ...]:
        """In 3-D the eye can't tell which side a point is on, so the mistakes start out ringed."""
        if dimensions == 3 and "mistakes" not in self.layers:
            return (*self.layers, "mistakes")
        return self.layers


class Classroom(Frozen):
    """The settings of the teaching pages."""

    pair: tuple[ClassIndex, ClassIndex] = (0, 1)
    angle: Annotated[float, Field(ge=0, le=180)] = 0.0
    fisher_tab: Literal["pair", "all"] = "pair"
    tradeoff_tab: Literal["threshold", "priors", "reject"] = "threshold"
    positive: ClassIndex | None = None  # of the pair, as a diagnostic test sees it; None guesses
    cutoff_as: Literal["posterior", "log"] = "posterior"
    true_prior: Share = 0.5  # the first class's prior that "No priors" supposes
    level: Annotated[float, Field(gt=0, lt=1)] = 0.05
    repeats: Annotated[int, Field(ge=5, le=1000)] = 60
    fan_size: Annotated[int, Field(ge=2, le=1000)] = 10
    sampling_plot: Literal["true", "apparent", "leave-one-out", "pooling", "boxes"] = "true"
    compared: Annotated[tuple[RuleName, ...], Field(max_length=12)] = (
        MAIN_RULES  # on Sampling, with the rivals
    )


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
    def window(self) -> Floats:
        """The part of the space to show, as (p, 2)."""
        if self.view.window is not None:
            return np.array(self.view.window)
        window = default_window(self.problem)
        if moved := [point.to for group in self.classes for point in group.moved_in_sample.values()]:
            margin = 0.05 * np.ptp(np.vstack([window.T, moved]), axis=0)
            ends = np.vstack([window.T, moved - margin, moved + margin])
            return np.column_stack([ends.min(axis=0), ends.max(axis=0)])
        return window

    @cached_property
    def _fit(self) -> Problem:
        """The classes as they were before any "what if"."""
        fitted = self.source.original if self.source else None
        if fitted is None:
            return self.problem
        return Problem(
            [group.mean for group in fitted], [group.covariance for group in fitted], sizes=self.sizes
        )

    @cached_property
    def sight(self) -> Sight:
        """The axes of the main picture. They follow the fit, so they hold still while a class is dragged."""
        return Sight.of(self.view.axes if self.source else "variables", self._fit, self.axis_names)

    @cached_property
    def sight_window(self) -> Floats:
        """`window`, on those axes."""
        return self.window if self.sight.matrix is None else default_window(self.sight.problem(self._fit))

    @property
    def equal_scales(self) -> bool:
        """Data get their own scales, unless they are whitened."""
        return self.source is None or (self.view.axes == "whitened" and self.sight.matrix is not None)

    @property
    def pulled_apart(self) -> bool:
        """Whether the picture is of solids alone, which have left the classes and points behind."""
        return self.dimensions == 3 and self.view.style == "solids" and self.view.solid is None

    @cached_property
    def camera(self) -> Camera:
        return self.view.camera or best_camera(
            self.sight.problem(self._fit), self.sight_window, self.equal_scales
        )

    @property
    def picture_name(self) -> str:
        """Zoom and camera last for as long as this does."""
        subject = (self.preset, self.source and self.source.name, self.sight.names)
        return f"{zlib.crc32(repr(subject).encode()):x}"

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
        if not (_all_of(self.dimensions, self._per_variable()) and _all_of(count, self._per_class())):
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


def _all_of(length: int, parts: list[Sized | None]) -> bool:
    return all(part is None or len(part) == length for part in parts)


def plain_axis_names(dimensions: int) -> tuple[str, ...]:
    return ("x",) if dimensions == 1 else ("x₁", "x₂", "x₃")[:dimensions]


def stored_costs(costs: Floats) -> list[list[float]] | None:
    """A cost matrix as a scenario holds it."""
    return None if np.array_equal(costs, 1 - np.eye(len(costs))) else costs.tolist()


def check_window(window: Window) -> None:
    if not all(1e-12 * (abs(low) + abs(high)) + 1e-140 < high - low < 1e100 for low, high in window):
        raise InputError("The view can't zoom that far.")
