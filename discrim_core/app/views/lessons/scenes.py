"""From a step's `set` and `then` to its scenario, and back."""

from typing import Any

from discrim_core.app.state.edits.draft import apply_edits
from discrim_core.app.state.files import Files
from discrim_core.app.state.migration import without_lesson_place
from discrim_core.app.state.presets import opening, preset
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.teaching import WITHHELD
from discrim_core.app.views.fisher import edits as _fisher  # noqa: F401 (they register a step's actions)
from discrim_core.app.views.lessons.form import Changes, Lesson
from discrim_core.app.views.tradeoffs import edits as _tradeoffs  # noqa: F401
from discrim_core.base.errors import InputError
from discrim_core.base.pausing import checkpoint
from discrim_core.base.wording import counted

# What a step's `do` may say, and the edit that it makes.
_ACTIONS = {"snap": "snap", "minimax_rule": "minimax", "minimax": "least_favourable_priors"}
_BY_CLASS = {
    "priors": "prior",
    "means": "mean",
    "covariances": "covariance",
    "sizes": "size",
    "tails": "df",
    "moved": "moved",
}

# The work that a visitor's lesson can ask for.
MAX_CLASSES = 12
MAX_CLUSTERS = 12  # in all, since the Bayes rule has a score for each
MAX_POINTS = 20_000
MAX_POINTS_FOR_RIVALS = 3000
MAX_REPEATS = 200
MAX_FAN = 200  # points a class

_DEEPEST = 12  # levels of tables and lists; a scenario has fewer
_FEWEST_HIDDEN = 3  # rows, which a mean and a covariance no longer give away
_NO_PART_OF_A_STEP: dict[str, Any] = {
    **dict.fromkeys(("wider", "analysis", "testing", "cases", "attempt", "preset", "note", "lesson"), True),
    "view": {"presenter", "concealed", "controls"},
}


def check_cost(scenario: Scenario) -> None:
    classroom = scenario.classroom
    points = 0 if scenario.source else sum(scenario.sizes)
    amounts = {
        "classes": (len(scenario.classes), MAX_CLASSES),
        "clusters": (scenario.cluster_count, MAX_CLUSTERS),
        "simulated points": (points, MAX_POINTS),
        "simulated points with a rival": (points if scenario.rule.rivals_shown else 0, MAX_POINTS_FOR_RIVALS),
        "repeated samples": (classroom.repeats, MAX_REPEATS),
        "points a class in Sampling's fits": (classroom.fan_size, MAX_FAN),
    }
    for name, (amount, most) in amounts.items():
        if amount > most:
            raise InputError(f"A lesson's step can have up to {most:,} {name}, and this has {amount:,}.")
    if any(file.digest != WITHHELD for file in scenario.uploads):
        raise InputError("A lesson's step can't use an uploaded file.")


def _with_lists_spread(groups: Any, changes: Changes) -> Any:
    """The classes, given the lists in `changes` that have one entry a class. Those are taken out of it."""
    for name, field in _BY_CLASS.items():
        if not (values := changes.pop(name, None)):
            continue
        if not isinstance(groups, list) or not all(isinstance(group, dict) for group in groups):
            raise InputError("“classes” must be a list of tables.")
        if not isinstance(values, list) or len(values) != len(groups):
            raise InputError(f"“{name}” must be a list with one entry for each of the {len(groups)} classes.")
        groups = [group | {field: value} for group, value in zip(groups, values, strict=True)]
    return groups


def _changed(scenario: Scenario, table: Changes) -> Scenario:
    changes = dict(without_lesson_place(table))
    changes.pop("do", None)
    if "preset" in changes:
        scenario = preset(str(changes.pop("preset"))[:40])
    afresh = changes.pop("afresh", False)
    groups = changes.get("classes") or [group.model_dump() for group in scenario.classes]
    classes = _with_lists_spread(groups, changes)
    changes |= {"classes": classes, "lesson": None, "attempt": None}
    return Scenario.parse(changes) if afresh else scenario.changed(changes)


def _applied(scenario: Scenario, table: Changes, trusted: bool) -> Scenario:
    if not table:
        return scenario
    checkpoint()
    scenario = _changed(scenario, table)
    if not trusted:
        check_cost(scenario)
    scenario.check()
    if "do" not in table:
        return scenario
    action = str(table["do"])
    if action not in _ACTIONS:
        raise InputError(f"A step can't do “{action[:40]}”. Choose one of {', '.join(_ACTIONS)}.")
    return apply_edits(scenario, [{"op": _ACTIONS[action]}], Files()).scenario


def _held(scenario: Scenario) -> Scenario:
    """The axes hold still when a question is answered, so that what changes is plain to see."""
    window = [[float(f"{end:.13g}") for end in ends] for ends in scenario.framing.window]
    return scenario.changed({"view": {"window": window}})


def scenario_at(course: Lesson, step: int, revealed: bool, trusted: bool = False) -> Scenario:
    """Every step starts from the lesson, so it shows the same whatever was dragged before."""
    steps = course.steps[: step + 1]
    starts = [place for place, each in enumerate(steps) if each.set.get("afresh") and each.set.get("classes")]
    scenario = opening()
    for earlier in steps[max(starts, default=0) : -1]:
        scenario = _applied(_applied(scenario, earlier.set, trusted), earlier.then, trusted)
    scenario = _applied(scenario, steps[-1].set, trusted)
    return _applied(_held(scenario), steps[-1].then, trusted) if revealed else scenario


def every_scenario(course: Lesson, trusted: bool = False) -> list[tuple[Scenario, Scenario]]:
    """Each step's, before its answer and after it. Refuses a step that can't be shown, and says which."""
    found = []
    scenario = opening()
    for number, step in enumerate(course.steps, 1):
        try:
            before = _applied(scenario, step.set, trusted)
            found.append((before, _applied(_held(before), step.then, trusted) if step.then else before))
            scenario = _applied(before, step.then, trusted)
        except InputError as reason:
            raise InputError(f"Step {number}: {reason}") from None
    return found


def names_an_upload(course: Lesson) -> bool:
    sources = (table.get("source") for step in course.steps for table in (step.set, step.then))
    return any(isinstance(source, dict) and source.get("digest") for source in sources)


def without_rows(scenario: Scenario) -> Scenario:
    """An upload's fitted classes stand alone, with no trace of the file but the names of its columns."""
    source = scenario.source
    if source is None or source.digest == WITHHELD:
        return scenario
    if source.digest is None:  # every server has its rows; a filter with no value yet can't be written down
        preparation = source.preparation.changed({"filters": source.preparation.conditions})
        return scenario.changed({"source": {"preparation": preparation}})
    if (fewest := min(scenario.sizes)) < _FEWEST_HIDDEN:
        raise InputError(
            f"A class has only {counted(fewest, 'row')}, which could be read off its mean and covariance. "
            "A lesson holds no rows, so this view can't be a step."
        )
    data = scenario.model_dump()
    columns = source.model_dump(include={"class_column", "variables", "projected", "original"})
    data["source"] = columns | {"name": "a table", "digest": WITHHELD, "labels": scenario.names}
    return Scenario.parse(data)


def _parts(scenario: Scenario, **options: bool) -> Changes:
    return scenario.model_dump(mode="json", exclude=_NO_PART_OF_A_STEP, **options)  # type: ignore[arg-type]


def as_set(scenario: Scenario) -> Changes:
    """It depends on no other step and on no preset, so steps can be moved, and a link opens anywhere."""
    table = {"afresh": True} | {
        name: value for name, value in _parts(scenario, exclude_defaults=True).items() if value != {}
    }
    check_cost(_changed(scenario, table))
    return table


def as_then(before: Scenario, after: Scenario) -> Changes:
    """Only what differs, where that can be said, so that it follows later changes to `before`."""
    whole = as_set(after)
    old, new = _parts(_held(before)), _parts(after)
    changes: Changes = {}
    for name, value in new.items():
        if name in ("rule", "view", "classroom"):
            if differing := {key: part for key, part in value.items() if part != old[name][key]}:
                changes[name] = differing
        elif value != old[name]:
            changes[name] = value
    if changes.pop("classes", None) and before.names == after.names:
        for name, field in _BY_CLASS.items():
            values = [group[field] for group in new["classes"]]
            if values != [group[field] for group in old["classes"]]:
                changes[name] = values
    try:
        is_enough = can_be_written(changes) and _parts(_changed(_held(before), changes)) == new
    except InputError:
        is_enough = False
    return changes if is_enough else whole


def can_be_written(value: Any, depth: int = 0) -> bool:
    """Whether a lesson's file could hold it. TOML has no way to say None."""
    if value is None or depth > _DEEPEST:
        return False
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return all(can_be_written(part, depth + 1) for part in parts)
