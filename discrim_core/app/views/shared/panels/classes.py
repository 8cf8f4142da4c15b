"""The classes' means and covariances."""

from itertools import combinations

import numpy as np

from discrim_core.app.ui.actions import edit, show
from discrim_core.app.ui.controls import button, entry, field, flag, segmented, slider
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import number
from discrim_core.app.ui.parts import class_name, fold, note, section, table
from discrim_core.app.views.shared.panels.shapes import other_shapes
from discrim_core.app.views.shared.shape_words import cluster_name
from discrim_core.base.limits import MAX_CLUSTERS
from discrim_core.model.gaussian import standardise

_TIES = {"spherical": "σ²I", "shared": "One shared Σ", "own": "Each its own"}


def _chips(frame: Frame, chosen: int) -> Node:
    scenario = frame.scenario
    chips = (
        button(
            class_name(name, index, frame.look),
            show(selected=index),
            "chip",
            aria_pressed=flag(index == chosen),
        )
        for index, name in enumerate(scenario.names)
    )
    count = len(scenario.classes)
    room = scenario.source is None and scenario.cluster_count < MAX_CLUSTERS
    adding = edit("add_class") | show(selected=count)
    return h("div.chips", chips, room and button("+ Add class", adding, "chip", key="add", data_once=True))


def _spreads(frame: Frame, index: int, place: int) -> Child:
    scenario = frame.scenario
    colour = frame.look.colour(index)
    cluster = scenario.classes[index].all_clusters[place]
    name = cluster_name(scenario.classes[index], place)
    axes = scenario.axis_names
    spherical = scenario.tie == "spherical"
    deviations, correlations = standardise(np.array(cluster.covariance))
    widest = np.ptp(scenario.framing.window, axis=1) / 3
    sliders = [
        slider(
            "σ" if spherical else f"σ {axes[axis]}",
            f"Standard deviation of {name} along {axes[axis]}",
            deviations[axis],
            (widest[axis] / 50, widest[axis]),
            edit("deviation", index=index, cluster=place, axis=axis),
            colour,
        )
        for axis in range(1 if spherical else len(axes))
    ]
    sliders += [
        slider(
            "ρ" if len(axes) == 2 else f"ρ{'₁₂₃'[row]}{'₁₂₃'[column]}",
            f"Correlation of {axes[row]} and {axes[column]} in {name}",
            correlations[row, column],
            (-0.99, 0.99),
            edit("correlation", index=index, cluster=place, row=row, column=column),
            colour,
        )
        for row, column in ([] if spherical else combinations(range(len(axes)), 2))
    ]
    return sliders


def _matrix(frame: Frame, index: int, place: int) -> Node:
    scenario = frame.scenario
    cluster = scenario.classes[index].all_clusters[place]
    name = cluster_name(scenario.classes[index], place)
    axes = scenario.axis_names

    def cell(row: int, column: int) -> Child:
        value = cluster.covariance[row][column]
        if column < row or (scenario.tie == "spherical" and column > 0):
            return h("span.mirror", number(value))
        label = f"Covariance of {name}, row {row + 1}, column {column + 1}"
        return entry(label, value, edit("covariance", index=index, cluster=place, row=row, column=column), 7)

    rows = ((axis, (cell(row, column) for column in range(len(axes)))) for row, axis in enumerate(axes))
    return table(["", *axes], rows, f"Covariance matrix of {name}", "entries")


def _means(frame: Frame, index: int, place: int) -> Child:
    scenario = frame.scenario
    group = scenario.classes[index]
    owner = f"Cluster {place + 1} of {group.name}" if group.clusters else group.name
    return [
        field(
            f"mean {index} {place} {axis}",
            slider(
                f"μ {name}",
                f"{owner}'s mean along {name}",
                group.all_clusters[place].mean[axis],
                ends,
                edit("mean", index=index, cluster=place, axis=axis),
                frame.look.colour(index),
            ),
        )
        for axis, (name, ends) in enumerate(
            zip(scenario.axis_names, scenario.framing.window.tolist(), strict=True)
        )
    ]


def _covariance(frame: Frame, index: int, place: int) -> Node:
    boxes = _matrix if frame.ui.as_matrix else _spreads
    return field(f"covariance {index} {place}", boxes(frame, index, place))


def _cluster(frame: Frame, index: int, place: int) -> Node:
    """One of a class's several. The newest starts open."""
    group = frame.scenario.classes[index]
    name = cluster_name(group, place)
    weight = slider(
        "Weight",
        f"Weight of {name}",
        group.all_clusters[place].weight,
        (0.01, 0.99),
        edit("cluster_weight", index=index, cluster=place),
        frame.look.colour(index),
    )
    removing = edit("remove_cluster", index=index, cluster=place)
    return fold(
        f"Cluster {place + 1}",
        field(f"weight {index} {place}", weight),
        _means(frame, index, place),
        _covariance(frame, index, place),
        button("Remove this cluster", removing, "link", aria_label=f"Remove {name}", data_once=True),
        opened=place == len(group.clusters),
    )


def _covariance_section(frame: Frame, index: int) -> Node:
    scenario = frame.scenario
    as_matrix = frame.ui.as_matrix
    form = button("As σ and ρ" if as_matrix else "As a matrix", show(as_matrix=not as_matrix), "link")
    ties = segmented(
        "Covariances", ((text, edit("tie", value=tie), tie == scenario.tie) for tie, text in _TIES.items())
    )
    tied = "every class" if scenario.cluster_count == len(scenario.classes) else "every class and cluster"
    reach = scenario.tie != "own" and note(f"A change applies to {tied}.")
    count = len(scenario.classes[index].all_clusters)
    if count == 1:
        title: Child = (term("covariance", "Covariance"), " ", h("i", "Σ"))
        return section(title, ties, _covariance(frame, index, 0), reach, aside=form, key="covariance")
    clusters = h("div", (_cluster(frame, index, place) for place in range(count)), key=f"clusters {index}")
    return section("Clusters", ties, reach, clusters, aside=form, key="clusters")


def classes_panel(frame: Frame) -> Child:
    scenario = frame.scenario
    index = min(frame.ui.selected, len(scenario.classes) - 1)
    group = scenario.classes[index]
    removable = scenario.source is None and len(scenario.classes) > 2
    removing = edit("remove_class", index=index)
    naming = field(
        f"name {index}",
        h(
            "div.row",
            entry("Class name", group.name, edit("rename", index=index)),
            removable and button("Remove", removing, aria_label=f"Remove class {group.name}", data_once=True),
        ),
    )
    return (
        h(
            "section",
            _chips(frame, index),
            naming,
            not group.clusters and _means(frame, index, 0),
            key="class",
        ),
        _covariance_section(frame, index),
        scenario.source is None and other_shapes(frame, index),
    )
