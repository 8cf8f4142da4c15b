"""Regions in space: the window is filled with tetrahedra, which are cut along the boundaries."""

import numpy as np

from discrim_core.base.arrays import Floats, Integers, identity
from discrim_core.base.cached import cached_property
from discrim_core.kernels.cut_tables import SIDES
from discrim_core.kernels.patches import SHEET
from discrim_core.model.problem import Problem
from discrim_core.model.rule import Rule
from discrim_core.regions import grid
from discrim_core.regions.cutting import Cutting, Effort
from discrim_core.regions.fields import NEAR, nearness_field, rule_field, witnesses
from discrim_core.regions.meshes import Mesh

_WALL_NORMALS = np.kron(identity(3), [[-1], [1]]).astype(float)  # wall 2 · axis + side
# Shares of the usual number of tetrahedra. At rest, the seams are checked between them.
_STAGES = {False: (1,), True: (0.4, 0.75, 1)}
_GROWTH = 1.3  # of each further stage
_MOST_TETRAHEDRA = 40_000  # with few classes, the work allowed would take far too much memory
_WITNESSES_A_TETRAHEDRON = 1.5


def _effort(decisions: int, fine: bool) -> Effort:
    """What a drag's frame or a settled picture has time for, and a browser can draw."""

    def for_3_12_and_30(*amounts: int) -> int:
        return int(np.interp(decisions, [3, 12, 30], amounts))

    if fine:
        return Effort(
            tolerance=0.004,
            straightest=0.02,
            simplices=for_3_12_and_30(9000, 4000, 18_000),
            doubt=0.0055,
            work=1_000_000,
            triangles=for_3_12_and_30(6000, 28_000, 30_000),
            loosest=0.035,
        )
    return Effort(
        tolerance=0.025,
        straightest=0.08,
        simplices=for_3_12_and_30(750, 1200, 3600),
        doubt=0.03,
        work=for_3_12_and_30(30_000, 32_000, 90_000),
        triangles=for_3_12_and_30(1500, 7000, 8000),
        loosest=0.15,
    )


class Space:
    """The regions of a three-variable rule inside a box. Every mesh is in the data's coordinates.

    Parameters
    ----------
    rule : Rule
    window : ndarray of shape (3, 2)
        One (low, high) row a variable.
    fine : bool
        If not, the meshes are coarse enough for a drag.
    """

    def __init__(self, rule: Rule, window: Floats, fine: bool = True) -> None:
        self._middle = window.mean(axis=1)
        self._half = np.ptp(window, axis=1) / 2
        self._rule = rule
        self._fine = fine
        self._frame = rule.frame(self._middle, np.diag(self._half))
        self._field = rule_field(rule, self._frame)
        self._decisions: list[int] = rule.choice.decisions.tolist()
        self._effort = _effort(len(self._decisions), fine)

    @cached_property
    def surfaces(self) -> dict[tuple[int, int], Mesh]:
        """The boundary between each two decisions that have one, with normals from first to second."""
        return {
            (self._decisions[first], self._decisions[second]): mesh
            for (first, second), mesh in self._patches.items()
            if second < SHEET
        }

    def wall(self, axis: int, side: int) -> dict[int, Mesh]:
        """Each decision's part of the low (0) or high (1) wall across an axis, wound outwards."""
        sheet = SHEET + 2 * axis + side
        return {
            self._decisions[first]: mesh for (first, second), mesh in self._patches.items() if second == sheet
        }

    def solid(self, decision: int) -> list[Mesh]:
        """The faces of one region, wound outwards: its boundaries, and its caps on the walls.

        They meet vertex to vertex, so together they are closed.
        """
        faces = [
            mesh if decision == pair[0] else Mesh(mesh.vertices, mesh.triangles[:, ::-1])
            for pair, mesh in self.surfaces.items()
            if decision in pair
        ]
        walls = [self.wall(axis, side) for axis in range(3) for side in range(2)]
        return faces + [wall[decision] for wall in walls if decision in wall]

    def painted(self, corner: Floats, across: Floats, up: Floats) -> dict[int, Mesh]:
        """The part of a parallelogram that lies in each decision's region, within the window.

        The parallelogram has one `corner` (3,), and the sides `across` (3,) and `up` (3,) from there.
        """
        outline = corner - self._middle + np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) @ [across, up]
        sheet = Mesh.polygon(within_window(outline / self._half))
        if not len(sheet.triangles):
            return {}
        cutting, rows = self._cut(self._field, sheet, np.zeros(len(sheet.triangles), np.int64))
        normal = np.cross(across / self._half, up / self._half)
        normals = np.array([normal / np.linalg.norm(normal)])
        patches = cutting.thinned(rows, normals)
        meshes = patches.meshes(self._middle, self._half)
        return {self._decisions[first]: mesh for (first, _), mesh in meshes.items()}

    def parts(self, mesh: Mesh) -> dict[int, Mesh]:
        """The part of any mesh that lies in each decision's region, wound as it was."""
        sheets = np.zeros(len(mesh.triangles), np.int64)
        cutting, rows = self._cut(self._field, self._scaled(mesh), sheets, slack=4)
        meshes = cutting.patches(rows).meshes(self._middle, self._half)
        return {self._decisions[first]: part for (first, _), part in meshes.items()}

    def near(self, problem: Problem, radius: float) -> dict[tuple[int, int], Mesh]:
        """The `surfaces`, trimmed to within a Mahalanobis distance `radius` of some cluster of `problem`."""
        pairs = list(self.surfaces)
        whole = self._scaled(Mesh.joined(list(self.surfaces.values())))
        sheets = np.repeat(np.arange(len(pairs)), [len(mesh.triangles) for mesh in self.surfaces.values()])
        cutting, rows = self._cut(nearness_field(problem, self._middle, self._half, radius), whole, sheets)
        meshes = cutting.patches(rows).meshes(self._middle, self._half)
        return {pairs[sheet - SHEET]: mesh for (side, sheet), mesh in meshes.items() if side == NEAR}

    @cached_property
    def _patches(self) -> dict[tuple[int, int], Mesh]:
        """The boundaries and the walls, by the kernels' labels."""
        cutting = self._refined()
        # A bit for each wall that a vertex is on; a face is on the wall that its three corners share.
        touched = (cutting.vertices @ _WALL_NORMALS.T == 1) @ (1 << np.arange(6))
        a, b, c = touched[cutting.simplices["corners"]].T[np.transpose(SIDES)]
        shared = (a & b & c).T
        walls = np.log2(shared[shared > 0]).astype(np.int64)
        rows = np.vstack(
            [cutting.boundaries(), cutting.regions(cutting.simplices["faces"][shared > 0], walls)]
        )
        return cutting.thinned(rows, _WALL_NORMALS).meshes(self._middle, self._half)

    def _refined(self) -> Cutting:
        """The window in tetrahedra: the usual number, or more while too much mass may be drawn wrongly."""
        effort = self._effort
        cutting = Cutting(self._field, *grid.tetrahedra(), effort)
        places = witnesses(self._rule, self._frame, int(_WITNESSES_A_TETRAHEDRON * effort.simplices))
        cutting.set_witnesses(places, grid.homes(places))
        for stage, share in enumerate(_STAGES[self._fine]):
            if stage:
                cutting.check_seams()
            cutting.refine(effort.tolerance, int(share * effort.simplices))
        before = 0
        while cutting.doubt > effort.doubt and before < len(cutting.simplices) < _MOST_TETRAHEDRA:
            before = len(cutting.simplices)
            cutting.refine(effort.tolerance, int(_GROWTH * before))
        return cutting

    def _scaled(self, mesh: Mesh) -> Mesh:
        return Mesh((mesh.vertices - self._middle) / self._half, mesh.triangles)

    def _cut(
        self, field: np.ndarray, mesh: Mesh, sheets: Integers, slack: float = 1
    ) -> tuple[Cutting, Integers]:
        """Cut a mesh, whose triangle k is part of `sheets[k]`, to `slack` times the tolerance."""
        cutting = Cutting(field, mesh.vertices, mesh.triangles, self._effort)
        cutting.refine(slack * self._effort.tolerance, len(mesh.triangles) + self._effort.simplices // 2)
        return cutting, cutting.regions(cutting.simplices["faces"][:, 0], sheets[cutting.simplices["source"]])


def within_window(outline: Floats) -> Floats:
    """The part of a convex polygon (n, 3) that lies in the cube ±1."""
    for normal in _WALL_NORMALS:
        room = 1 + 1e-9 - outline @ normal
        kept = []
        for k in range(len(outline)):
            if room[k - 1] * room[k] < 0:
                kept.append(outline[k] + (outline[k - 1] - outline[k]) * room[k] / (room[k] - room[k - 1]))
            if room[k] >= 0:
                kept.append(outline[k])
        outline = np.reshape(kept, (-1, 3))
    return outline
