"""Cut a mesh of triangles or tetrahedra along a field's boundaries, refining it where the cut strays most."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.base.pausing import checkpoint
from discrim_core.kernels import thinning
from discrim_core.kernels.bisection import mark, split
from discrim_core.kernels.cut_tables import (
    ARC,
    ARCS,
    EDGE,
    EDGES,
    FACE,
    FACES,
    NONE,
    POINT,
    POINTS,
    ROOM,
    SIMPLEX,
    SIMPLICES,
    WITNESS,
    Tables,
)
from discrim_core.kernels.cuts import SCRATCH, examine
from discrim_core.kernels.patches import (
    LABEL_BASE,
    LOOP,
    MAX_ENDS,
    ROOM_FOR_STROKES,
    fill_loops,
    outline_boundaries,
    outline_regions,
)
from discrim_core.kernels.seams import END
from discrim_core.kernels.vectors import Records
from discrim_core.regions.meshes import Mesh

_ROWS_A_SIMPLEX = {POINTS: 5, EDGES: 3, FACES: 5, ARCS: 8, SIMPLICES: 1}  # a guess, which saves copying
_MOST_ROUNDS = 60
_SHARE_A_ROUND = 0.04  # of the simplices; with fewer the worst are served first, but there are more rounds
_NEW_FOR_A_SPLIT = 6  # simplices, about
_WORST_ERROR = 3.0  # a larger one spoils no more
_COLLAPSES_A_TURN = 10_000
# With this many times too many triangles a browser stalls, which is worse than errors up to this size.
_GROSS_EXCESS = 3
_GROSS_ERROR = 0.2


class Effort(NamedTuple):
    """How far to go. Errors are in standard deviations of the classes nearby."""

    tolerance: float  # an error that is not worth mending
    straightest: float  # among the witnesses, an arc with a larger error is bent
    simplices: int  # about how many to cut as a rule,
    doubt: float  # and more while `Cutting.doubt` is above this,
    work: int  # but never for more `Cutting.work` than this
    triangles: int  # about the most to draw,
    loosest: float  # unless that takes a larger error than this


class Patches(NamedTuple):
    """Triangles that share their vertices, each labelled with what lies behind it and in front."""

    vertices: Floats  # (n, 3)
    triangles: Integers  # (t, 3)
    labels: Integers  # (t,), as in `kernels.patches`

    def meshes(self, middle: Floats, half: Floats) -> dict[tuple[int, int], Mesh]:
        """A mesh for each (first, second) label, with a vertex v moved to `middle` + `half` · v."""
        labels, patches = np.unique(self.labels, return_inverse=True)
        order = np.argsort(patches.astype(np.int32), kind="stable")
        count = len(self.vertices)
        keys, triangles = np.unique(
            (patches[:, None] * count + self.triangles)[order].ravel(), return_inverse=True
        )
        vertices = middle + half * self.vertices[keys % max(count, 1)]
        triangles = triangles.reshape(-1, 3)
        firsts = np.searchsorted(keys, count * np.arange(len(labels) + 1)).tolist()
        starts = np.searchsorted(patches[order], np.arange(len(labels) + 1)).tolist()
        return {
            divmod(label, LABEL_BASE): Mesh(
                vertices[firsts[k] : firsts[k + 1]], triangles[starts[k] : starts[k + 1]] - firsts[k]
            )
            for k, label in enumerate(labels.tolist())
        }


class Cutting:
    """A mesh that is being cut.

    Parameters
    ----------
    field : ndarray of one FIELD
    nodes : ndarray of shape (n, 3)
    simplices : ndarray of shape (m, 3) or (m, 4)
        Triangles, or tetrahedra of positive volume.
    effort : Effort
    """

    def __init__(self, field: Records, nodes: Floats, simplices: Integers, effort: Effort) -> None:
        self._effort = effort
        self._field = field.copy()[0]  # kernels write in it, and another thread may have the original
        self._size = simplices.shape[1]
        self._witnesses = np.zeros(0, WITNESS)
        self._scratch = np.empty(1, SCRATCH)[0]
        points = np.zeros(len(nodes), POINT)
        points["x"], points["y"], points["z"] = nodes.T
        points["after"] = points["edges"] = NONE
        rows = np.zeros(len(simplices), SIMPLEX)
        rows["corners"][:, : self._size] = simplices
        rows["source"] = np.arange(len(simplices))
        rows["error"] = -1
        rows["witnesses"] = NONE
        used = np.array([len(points), 0, 0, 0, len(rows)], np.int64)
        self._tables = Tables(points, np.empty(0, EDGE), np.empty(0, FACE), np.empty(0, ARC), rows, used)

    @property
    def simplices(self) -> Records:
        return self._tables.simplices[: self._tables.used[SIMPLICES]]

    @property
    def vertices(self) -> Floats:
        """(n, 3): the nodes, and the points found on boundaries."""
        return _places(self._tables.points[: self._tables.used[POINTS]])

    @property
    def doubt(self) -> float:
        """A rough measure of the share of the witnesses that are drawn in a wrong region."""
        simplices = self.simplices
        errors = np.minimum(simplices["error"], _WORST_ERROR)
        wrong = simplices["held"] @ (0.4 * errors / (1 + 3 * errors))  # fitted to counts in varied problems
        return float(wrong / max(len(self._witnesses), 1))

    @property
    def work(self) -> int:
        """The faces and arcs made so far, with which the time taken grows."""
        return int(self._tables.used[FACES] + self._tables.used[ARCS])

    def set_witnesses(self, places: Floats, homes: Integers) -> None:
        """Before refining, give the `places` (n, 3) that matter most, and their tetrahedra `homes` (n,)."""
        order = np.argsort(homes.astype(np.int16), kind="stable")
        homes = homes[order]
        is_first = np.diff(homes, prepend=NONE) > 0
        self._witnesses = _placed(places[order], WITNESS)
        self._witnesses["decision"] = NONE
        self._witnesses["next"] = np.where(np.roll(is_first, -1), NONE, np.arange(1, len(homes) + 1))
        self.simplices["witnesses"][homes[is_first]] = np.flatnonzero(is_first)

    def refine(self, tolerance: float, most: int) -> None:
        """Split the worst simplices, until all are within `tolerance` or there are about `most` of them.

        It stops sooner if that takes all the work allowed.
        """
        for table, rows_each in _ROWS_A_SIMPLEX.items():
            self._make_room(table, ROOM + rows_each * (most - len(self.simplices)))
        self._examine()
        for _ in range(_MOST_ROUNDS):
            needs = self._needs()
            chosen = np.flatnonzero(needs > tolerance)
            room = min(most, len(needs) * self._effort.work / max(self.work, 1)) - len(needs)
            if not len(chosen) or room < 0.05 * len(needs):
                return
            allowed = int(min(_SHARE_A_ROUND * len(needs) + 8, room / _NEW_FOR_A_SPLIT)) + 1
            self._split(chosen[np.argsort(-needs[chosen])[:allowed]])

    def boundaries(self) -> Integers:
        """The boundaries inside the tetrahedra, as rows (t, 4) of three vertices and a label."""
        return np.vstack([self._filled(strokes) for strokes in self._boundary_strokes()])

    def check_seams(self) -> None:
        """Raise the errors of the tetrahedra whose insides are drawn worse than their faces."""
        self._examine()
        for _ in self._boundary_strokes():
            checkpoint()

    def regions(self, faces: Integers, sheets: Integers) -> Integers:
        """The regions on `faces` (n,), as rows like those of `boundaries`. Face k is part of `sheets[k]`."""
        arcs = self._tables.faces["arcs"][faces // 2].sum()
        strokes = np.empty((3 * len(faces) + 4 * arcs, 4), np.int64)
        count = outline_regions(self._tables, faces.copy(), sheets.copy(), strokes)
        return self._filled(strokes[:count])

    def patches(self, rows: Integers) -> Patches:
        """The patches made of `rows` (t, 4) from `boundaries` and `regions`."""
        return Patches(self.vertices, rows[:, :3], rows[:, 3])

    def thinned(self, rows: Integers, sheet_normals: Floats) -> Patches:
        """`patches`, with fewer triangles. The sheets must be flat, with the unit `sheet_normals` (s, 3)."""
        effort = self._effort
        places = self.vertices
        vertices = _placed(places, thinning.VERTEX)
        vertices["corners"] = vertices["seen"] = NONE
        corners = np.empty((len(rows), 3), thinning.CORNER)
        corners["vertex"] = rows[:, :3]
        corners["label"] = rows[:, 3:]
        thinning.prepare(self._field, vertices, corners.ravel(), _placed(sheet_normals, thinning.VERTEX))
        ring = np.empty(corners.size, np.int64)
        count = len(rows)
        # With a gross excess, rounds at the smallest errors would only take time.
        limit = effort.tolerance * (1 if count < _GROSS_EXCESS * effort.triangles / 2 else 2.5)
        for _ in range(_MOST_ROUNDS):
            live = np.flatnonzero((vertices["corners"] != NONE) & (vertices["cost"] <= limit))
            before = count
            for start in range(0, len(live), _COLLAPSES_A_TURN):
                checkpoint()
                surplus = count if limit == effort.tolerance else count - effort.triangles
                turn = live[start : start + _COLLAPSES_A_TURN]
                count -= thinning.collapse(vertices, corners.ravel(), ring, turn, limit, surplus)
            excess = count / effort.triangles
            if (excess > 1 and limit < effort.loosest) or (excess > _GROSS_EXCESS and limit < _GROSS_ERROR):
                limit *= 1.6
            elif limit > effort.tolerance or count >= 0.8 * before:
                break
        kept = corners["label"][:, 0] != NONE
        return Patches(places, corners["vertex"][kept], corners["label"][kept, 0])

    def _needs(self) -> Floats:
        """Each simplex's need of splitting: its error, and as much again for the average of witnesses."""
        simplices = self.simplices
        errors = np.minimum(simplices["error"], _WORST_ERROR)
        spoiled = simplices["held"] * errors + _WORST_ERROR * simplices["missed"]
        return np.asarray(errors + spoiled * len(simplices) / max(len(self._witnesses), 1))

    def _split(self, chosen: Integers) -> None:
        self._make_room(POINTS, len(chosen))
        first = self._tables.used[POINTS]
        mark(self._field, self._tables, self._size, chosen)
        while not split(self._tables, self._size, self._witnesses, first):
            self._make_room(SIMPLICES, 1)
        self._examine()

    def _examine(self) -> None:
        checkpoint()
        while not examine(
            self._field, self._tables, self._size, self._witnesses, self._effort.straightest, self._scratch
        ):
            checkpoint()
            for table in (POINTS, EDGES, FACES, ARCS):
                self._make_room(table, ROOM)

    def _boundary_strokes(self) -> Iterator[Integers]:
        """The strokes (n, 4) of some tetrahedra at a time, each lot in the same memory."""
        ends = np.empty(MAX_ENDS, END)
        strokes = np.empty((2 * ROOM_FOR_STROKES, 4), np.int64)
        reached = 0
        while reached < len(self.simplices):
            self._make_room(POINTS, ROOM)
            reached, count = outline_boundaries(self._field, self._tables, reached, ends, strokes)
            yield strokes[:count]

    def _filled(self, strokes: Integers) -> Integers:
        checkpoint()
        triangles = np.empty_like(strokes)
        return triangles[
            : fill_loops(self._field, self._tables.points, strokes, np.empty(len(strokes), LOOP), triangles)
        ]

    def _make_room(self, table: int, rows: int) -> None:
        """Make sure that one of the tables has this many free rows."""
        old = self._tables[table]
        used = self._tables.used[table]
        if used + rows > len(old):
            new = np.empty(2 * used + rows, old.dtype)
            new[:used].view(np.int64)[:] = old[:used].view(np.int64)  # far quicker than field by field
            self._tables = self._tables._replace(**{Tables._fields[table]: new})


def _places(records: Records) -> Floats:
    return np.column_stack([records["x"], records["y"], records["z"]])


def _placed(places: Floats, dtype: np.dtype) -> Records:
    records = np.zeros(len(places), dtype)
    records["x"], records["y"], records["z"] = places.T
    return records
