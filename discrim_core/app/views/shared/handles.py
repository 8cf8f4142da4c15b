"""Focusable handles, laid over a plot, that carry drags and arrow keys to an edit."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from discrim_core.app.ui.actions import Action, Edit, show
from discrim_core.app.ui.nodes import Node, h
from discrim_core.base.arrays import Floats
from discrim_core.model.problem import Problem
from discrim_core.plot.area import Area
from discrim_core.plot.camera import Lens
from discrim_core.plot.figure import Panel
from discrim_core.plot.line import weighted_density
from discrim_core.plot.picture import Picture
from discrim_core.plot.plane import ELLIPSE_RADIUS, ellipse
from discrim_core.plot.space import semi_axes
from discrim_core.plot.style import Look

_ALWAYS_GRIPPED = 5  # with more ellipses than this, only the selected class has grips


class Surface(NamedTuple):
    """A plot, as a drag moves a point over it."""

    area: Area
    per_pixel: Callable[[Floats], Floats]  # (2, p): how far a pixel across, and one down, take a point
    flat: bool  # whether that is the same for every point

    @classmethod
    def of_panel(cls, panel: Panel, axes: Floats) -> "Surface":
        """`axes` (p, 2) are the panel's own, in the variables."""
        steps = (axes * panel.area.scale * (1, -1)).T
        return cls(panel.area, lambda _: steps, True)

    @classmethod
    def of_scene(cls, lens: Lens) -> "Surface":
        left, top, width, height = lens.box
        return cls(Area(left, top, width, height, (0, 1), (0, 1)), lens.per_pixel, False)


def area_of(panel: Panel) -> dict[str, object]:
    """A panel's area, as an edit takes it."""
    return {name: getattr(panel.area, name) for name in Area.__dataclass_fields__}


def handle_at(area: Area, pixel: Floats, label: str, action: Action, kind: str, colour: str) -> Node:
    """One that is out of view waits at the edge."""
    x = min(max(float(pixel[0]), area.left), area.left + area.width)
    y = min(max(float(pixel[1]), area.top), area.top + area.height)
    return h(
        f"button.handle.{kind}" if area.holds(pixel) else f"button.handle.{kind}.beyond",
        type="button",
        key=label,
        aria_label=label,
        title=f"{label}: drag, or use the arrow keys",
        style=f"left:{x:.1f}px;top:{y:.1f}px;--track:{colour}",
        on=action,
    )


def _handle(panel: Panel, point: ArrayLike, label: str, action: Action, kind: str, colour: str) -> Node:
    return handle_at(panel.area, panel.area.to_pixels(point), label, action, kind, colour)


def knob(panel: Panel, point: ArrayLike, label: str, drag: Edit, kind: str = "knob") -> Node:
    """A handle that puts something where the pointer is."""
    return _handle(panel, point, label, {"drag": drag}, kind, panel.look.accent)


class _Cluster(NamedTuple):
    """What has an ellipse of its own: a class, or one of its several clusters."""

    name: str
    code: int  # its class's place in the scenario
    arguments: dict[str, int]  # what tells an edit which it is

    @property
    def whole(self) -> bool:
        return "cluster" not in self.arguments


def _clusters(problem: Problem, colours: Sequence[int]) -> list[_Cluster]:
    """In the order of `problem.clusters`."""
    counts = np.bincount(problem.clusters.owners).tolist()
    found = []
    for name, index, count in zip(problem.classes, colours, counts, strict=True):
        if count == 1:
            found.append(_Cluster(name, index, {"index": index}))
        else:
            found += [
                _Cluster(f"{name}, cluster {place + 1}", index, {"index": index, "cluster": place})
                for place in range(count)
            ]
    return found


def _centres(problem: Problem, colours: Sequence[int]) -> list[tuple[_Cluster, Floats, str]]:
    """Each mean that can be dragged, and its kind of handle. A class's overall one moves all its clusters."""
    clusters = _clusters(problem, colours)
    split = {cluster.code for cluster in clusters if not cluster.whole}
    overall = [
        (_Cluster(name, index, {"index": index}), mean, "overall")
        for name, index, mean in zip(problem.classes, colours, problem.means, strict=True)
        if index in split
    ]
    own = [(cluster, mean, "mean") for cluster, mean in zip(clusters, problem.clusters.means, strict=True)]
    return overall + own  # the later ones lie on top


def _dragging(cluster: _Cluster, op: str, **arguments: object) -> Action:
    drag = {"op": op, **cluster.arguments, **arguments}
    return show(selected=cluster.code) | {"drag": drag, "from_start": True}


def _grip(panel: Panel, point: ArrayLike, label: str, cluster: _Cluster) -> Node:
    action = _dragging(cluster, "stretch", area=area_of(panel))
    return _handle(panel, point, label, action, "grip", panel.look.colour(cluster.code))


def centre_handles(
    panel: Panel,
    problem: Problem,
    colours: Sequence[int],
    axes: Sequence[int] = (0, 1),
    place: Callable[[int, Floats], Floats] | None = None,
    suffix: str = "",
) -> list[Node]:
    """`axes` are those that the panel shows. `place` says where a class's point is drawn, if elsewhere."""
    return [
        _handle(
            panel,
            place(cluster.code, mean) if place else mean,
            f"Mean of {cluster.name}{suffix}",
            _dragging(cluster, "move", area=area_of(panel), axes=axes),
            kind,
            panel.look.colour(cluster.code),
        )
        for cluster, mean, kind in _centres(problem, colours)
    ]


def line_handles(panel: Panel, picture: Picture) -> list[Node]:
    """In one dimension they sit on the densities: at each mean, and one standard deviation out."""
    truth = picture.problem

    def on_the_curve(index: int, x: Floats) -> Floats:
        return np.append(x, weighted_density(truth, picture.colours.index(index), x))

    sides = truth.clusters.means + np.sqrt(truth.clusters.covariances[:, 0])
    grips = [
        _grip(panel, on_the_curve(cluster.code, side), f"Spread of {cluster.name}", cluster)
        for cluster, side in zip(_clusters(truth, picture.colours), sides, strict=True)
    ]
    return grips + centre_handles(panel, truth, picture.colours, [0], on_the_curve)


def _outward(axis: Floats, offset: Floats, lengths: Floats) -> Floats:
    """Of a semi-axis's two directions, the one away from the other classes. `lengths` are those of a unit."""
    drawn = axis * lengths
    return axis if drawn @ (offset * lengths) + 1e-9 * drawn.sum() >= 0 else -axis


def axis_handles(panel: Panel, picture: Picture, selected: int) -> list[Node]:
    """The ends of each ellipse's axes, which the keyboard can reach too."""
    truth = picture.problem
    scale = panel.area.scale
    variances, directions = np.linalg.eigh(truth.clusters.covariances / np.outer(scale, scale))
    tips = ELLIPSE_RADIUS * directions * np.sqrt(np.maximum(variances, 0))[:, None] * scale[:, None]
    grips = []
    for cluster, mean, ends in zip(
        _clusters(truth, picture.colours), truth.clusters.means, tips, strict=True
    ):
        if len(tips) > _ALWAYS_GRIPPED and cluster.code != selected:
            continue
        for tip, which in zip(ends.T[::-1], ("Long", "Short"), strict=True):
            arm = _outward(tip, mean - truth.population.centre, 1 / scale)
            grips.append(_grip(panel, mean + arm, f"{which} axis of {cluster.name}", cluster))
    return grips


def rims(panel: Panel, picture: Picture, moving: bool) -> Node:
    """The whole of each ellipse, for a pointer to grip. None is needed in mid-gesture."""
    clusters = picture.problem.clusters
    area = panel.area

    def rim(mean: Floats, factor: Floats, cluster: _Cluster) -> Node:
        pixels = np.clip(area.to_pixels(ellipse(mean, factor)[::3]), -1e5, 1e5).round().astype(int)
        points = " ".join(map(str, pixels.ravel().tolist()))
        action = _dragging(cluster, "stretch", area=area_of(panel))
        return h("polyline.rim", points=points, key=cluster.name, on=action)

    return h(
        "svg.rims",
        not moving
        and map(rim, clusters.means, clusters.factors, _clusters(picture.problem, picture.colours)),
        key="rims",
        stale=moving,
        viewBox=f"{area.left:.1f} {area.top:.1f} {area.width:.1f} {area.height:.1f}",
        style=f"left:{area.left:.1f}px;top:{area.top:.1f}px;width:{area.width:.1f}px;height:{area.height:.1f}px",
        aria_hidden="true",
    )


def scene_handles(lens: Lens, picture: Picture, look: Look, selected: int) -> list[Node]:
    """Each mean, and the ends of the three axes of the selected class or its clusters."""
    area = Surface.of_scene(lens).area
    problem = picture.problem
    means = []
    for cluster, mean, kind in _centres(problem, picture.colours):
        action = _dragging(cluster, "move_in_space", per_pixel=lens.per_pixel(mean).tolist())
        label = f"Mean of {cluster.name}"
        means.append(handle_at(area, lens.to_pixels(mean), label, action, kind, look.colour(cluster.code)))
    grips = []
    shapes = (_clusters(problem, picture.colours), problem.clusters.means, problem.clusters.covariances)
    for cluster, mean, covariance in zip(*shapes, strict=True):
        if cluster.code != selected or "ellipses" not in picture.layers:
            continue
        for axis, which in zip(semi_axes(covariance, lens.scale), ("Long", "Middle", "Short"), strict=True):
            arm = _outward(axis, mean - problem.population.centre, lens.scale)
            action = _dragging(
                cluster,
                "stretch_in_space",
                arm=arm.tolist(),
                scale=lens.scale.tolist(),
                per_pixel=lens.per_pixel(mean + arm).tolist(),
            )
            label = f"{which} axis of {cluster.name}"
            grips.append(
                handle_at(area, lens.to_pixels(mean + arm), label, action, "grip", look.colour(selected))
            )
    return grips + means
