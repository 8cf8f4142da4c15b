"""Words for classes that may have heavy tails or several clusters."""

from discrim_core.app.state.groups import Group
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.ui.numbers import listed, number

_MOST_DESCRIBED = 3


def cluster_name(group: Group, place: int) -> str:
    return f"{group.name}, cluster {place + 1}" if group.clusters else group.name


def kind_of_classes(scenario: Scenario) -> str:
    """It follows a count, and is true of every class."""
    classes = scenario.classes
    if scenario.source:
        return "fitted classes"
    if scenario.gaussian:
        return "Gaussian classes"
    if all(group.df for group in classes):
        return "heavy-tailed classes"
    if all(group.clusters for group in classes):
        return "classes of several clusters"
    return "classes, not all Gaussian"


def _shape(group: Group) -> str:
    clusters = [f"{len(group.all_clusters)} clusters"] if group.clusters else []
    tails = [f"heavy tails, ν = {number(group.df, 7)}"] if group.df else []
    return " and ".join(clusters + tails)


def shapes_in_brief(scenario: Scenario) -> str:
    """In brackets, after a space, unless every class is Gaussian."""
    if scenario.gaussian:
        return ""
    named: dict[str, list[str]] = {}
    for group in scenario.classes:
        if not group.gaussian:
            named.setdefault(_shape(group), []).append(group.name)
    count = sum(map(len, named.values()))
    if len(named) == 1 and count == len(scenario.classes):
        return f" (each with {next(iter(named))})"
    if count > _MOST_DESCRIBED:
        return f" ({count} not Gaussian)"
    return f" ({'; '.join(f'{listed(names)}: {shape}' for shape, names in named.items())})"
