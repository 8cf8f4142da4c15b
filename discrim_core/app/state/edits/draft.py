"""A scenario in the middle of being edited, and the registry of edits."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import ConfigDict, ValidationError, validate_call

from discrim_core.app.state.edits.rounding import to_digits
from discrim_core.app.state.edits.typed import parse_number
from discrim_core.app.state.files import Files
from discrim_core.app.state.frozen import explain
from discrim_core.app.state.groups import settle_colours
from discrim_core.app.state.scenario import Scenario
from discrim_core.base.arrays import Floats
from discrim_core.base.errors import InputError
from discrim_core.model.gaussian import check_covariance


class StaleControl(InputError):
    """The control was drawn for a scenario that has changed since."""

    def __init__(self) -> None:
        super().__init__("That control no longer matches the scenario. Try again.")


class Edited(NamedTuple):
    scenario: Scenario
    notice: str  # what the edit did that its user couldn't foresee


class Draft:
    """`data` is the scenario on screen, and is validated only at the end, so that related fields can be
    typed in any order. In a lesson that is the lesson's scenario, and the user's `own` is set aside.
    """

    def __init__(self, whole: Scenario, files: Files, written: str = "") -> None:
        self.files = files
        self.written = written  # the lesson that the user is writing, packed
        self.notice = ""
        self.own = whole
        self.place = whole.lesson.model_dump(exclude={"scenario"}) if whole.lesson else None
        self.restart(whole.shown)

    def restart(self, scenario: Scenario) -> None:
        """An author's note stays for as long as the same example or table is on show."""
        self.before = scenario
        self.data: dict[str, Any] = scenario.model_dump(mode="json")
        if scenario.note is None and _subject(scenario) == _subject(self.own):
            self.data["note"] = self.own.note
        self.groups: list[dict[str, Any]] = self.data["classes"]
        self._reshaped: list[tuple[dict[str, Any], str]] = []  # each cluster, and what to call it
        for group, colour in zip(self.groups, scenario.palette, strict=True):
            group["colour"] = colour

    def check_classes(self, *indices: int) -> None:
        if not all(0 <= index < len(self.groups) for index in indices):
            raise StaleControl

    def check_axes(self, *axes: int) -> None:
        if not all(0 <= axis < self.before.dimensions for axis in axes):
            raise StaleControl

    def check_stated(self) -> None:
        if self.before.source:
            raise InputError(
                "These classes come from a table. Change its rows or class column to change them."
            )

    def group(self, index: int) -> dict[str, Any]:
        self.check_classes(index)
        return self.groups[index]

    def clusters(self, index: int) -> list[dict[str, Any]]:
        """Whatever in a class has a mean and a covariance. The first is the class itself."""
        group = self.group(index)
        return [group, *group["clusters"]]

    def cluster(self, index: int, cluster: int) -> dict[str, Any]:
        clusters = self.clusters(index)
        if not 0 <= cluster < len(clusters):
            raise StaleControl
        return clusters[cluster]

    def every_cluster(self) -> list[dict[str, Any]]:
        return [cluster for index in range(len(self.groups)) for cluster in self.clusters(index)]

    def covariance(self, index: int, cluster: int = 0) -> Floats:
        return np.array(self.cluster(index, cluster)["covariance"])

    def set_mean(self, index: int, mean: Sequence[float], cluster: int = 0) -> None:
        self.alter_classes()
        self.cluster(index, cluster)["mean"] = list(mean)

    def set_covariance(self, index: int, covariance: Floats, cluster: int = 0) -> None:
        """Also for every class and cluster that is tied to this one."""
        self.alter_classes()
        changed = self.cluster(index, cluster)
        which = f"cluster {cluster + 1} of " if len(self.clusters(index)) > 1 else ""
        self._reshaped.append((changed, f"{which}class “{self.groups[index]['name']}”"))
        for tied in [changed] if self.data["tie"] == "own" else self.every_cluster():
            tied["covariance"] = ((covariance + covariance.T) / 2).tolist()

    def finish(self) -> Scenario:
        for cluster, name in self._reshaped:
            check_covariance(np.array(cluster["covariance"]), name)
        settle_colours(self.groups)
        shown = Scenario.parse(self.data if self.place is None else self.data | {"note": None})
        shown.check()
        if self.place is None:
            return shown
        # Presenting is a mode of the tab, so it outlasts the lesson.
        presenting = shown.view.model_dump(include={"presenter", "concealed"})
        return self.own.changed({"view": presenting, "lesson": self.place | {"scenario": shown}})

    def alter_classes(self) -> None:
        """Hold the axes and the camera still, and remember a fit so that it can be brought back."""
        view = self.data["view"]
        if view["window"] is None:
            view["window"] = [[to_digits(end, 13) for end in ends] for ends in self.before.framing.window]
        source = self.data["source"]
        if view["camera"] is None and self.before.dimensions == 3 and source is None:
            view["camera"] = asdict(self.before.framing.camera)
        if source and source["original"] is None:
            source["original"] = [group.model_dump() for group in self.before.classes]


def _subject(scenario: Scenario) -> tuple[str | None, str | None]:
    return scenario.preset, scenario.source.name if scenario.source else None


_EDITS: dict[str, Callable[..., None]] = {}


def edit(function: Callable[..., None]) -> Callable[..., None]:
    """Register an edit under its name. Its arguments come from a browser, so they are validated."""
    assert function.__name__ not in _EDITS
    config = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False, defer_build=True)
    _EDITS[function.__name__] = validate_call(config=config)(function)
    return function


def apply_edits(
    scenario: Scenario, edits: Sequence[dict[str, Any]], files: Files, written: str = ""
) -> Edited:
    """Each edit is its arguments, and its name under "op"."""
    draft = Draft(scenario, files, written)
    for arguments in map(dict, edits):
        function = _EDITS.get(str(arguments.pop("op", "")))
        if function is None:
            raise StaleControl
        try:
            with np.errstate(all="ignore"):  # whatever overflows is refused at the end
                function(draft, **arguments)
        except ValidationError as error:
            raise InputError(explain(error)) from None
    return Edited(draft.finish(), draft.notice)


@edit
def assign(draft: Draft, path: list[str | int], value: Any, numeric: bool = False) -> None:
    """Set any field that needs no other to change with it."""
    if numeric:
        value = parse_number(value)
    holder: Any = draft.data
    try:
        for part in path[:-1]:
            holder = holder[part]
        holder[path[-1]] = value
    except (LookupError, TypeError):  # the path leads to a part that has gone
        raise StaleControl from None


@edit
def include(draft: Draft, field: Literal["layers", "controls"], item: str, value: bool) -> None:
    """Put an item into one of the view's lists, or take it out."""
    others = [other for other in draft.data["view"][field] if other != item]
    draft.data["view"][field] = [*others, item] if value else others
