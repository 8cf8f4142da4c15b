"""The parameters that a class's overall mean and covariance leave out, for an export."""

import numpy as np

from discrim_core.app.state.groups import Group
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node
from discrim_core.app.ui.numbers import number
from discrim_core.app.ui.parts import matrix_table, note, section
from discrim_core.app.views.shared.moved import moved_points
from discrim_core.app.views.shared.shape_words import cluster_name


def _shape(group: Group, axes: tuple[str, ...]) -> list[Node]:
    tails = f"A Student t with ν = {number(group.df, 7)}" if group.df else "Gaussian"
    if not group.clusters:
        return [section(f"Shape of {group.name}", note(f"{tails}."))]
    sections = []
    for place, cluster in enumerate(group.all_clusters):
        name = cluster_name(group, place)
        numbers = np.array([cluster.mean, *cluster.covariance])
        rows = ["Mean", *(f"Covariance with {axis}" for axis in axes)]
        words = note(f"{tails}, with weight {number(cluster.weight, 7)}.")
        sections.append(section(name, words, matrix_table(rows, axes, numbers, f"Parameters of {name}")))
    return sections


def true_shapes(frame: Frame) -> Child:
    """Nothing, for Gaussian classes and a sample as it was drawn."""
    scenario = frame.scenario
    axes = scenario.axis_names
    sections = [] if scenario.gaussian else [_shape(group, axes) for group in scenario.classes]
    if moved := moved_points(scenario):
        names = [f"{point.name}, of {scenario.names[point.code]}" for point in moved]
        places = np.array([point.position for point in moved])
        sections.append([section("Moved points", matrix_table(names, axes, places, "Moved points"))])
    return sections
