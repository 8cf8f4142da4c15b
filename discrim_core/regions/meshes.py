"""Triangle meshes."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from discrim_core.base.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class Mesh:
    """A surface made of triangles, each three indices into the vertices."""

    vertices: Floats  # (n, 3)
    triangles: Integers  # (t, 3)

    @classmethod
    def polygon(cls, outline: Floats) -> "Mesh":
        """A convex polygon with the corners `outline` (n, 3), as rings of triangles round its centre."""
        if len(outline) < 3:
            return cls.joined([])
        rim = np.stack([outline, (outline + np.roll(outline, -1, axis=0)) / 2], axis=1).reshape(-1, 3)
        centre = outline.mean(axis=0)
        outer = np.arange(len(rim))
        onward = np.roll(outer, -1)
        inner = outer + len(rim)
        hub = np.full(len(rim), 2 * len(rim))
        rings = [(outer, onward, inner), (onward, inner[onward], inner), (inner, inner[onward], hub)]
        return cls(np.vstack([rim, (rim + centre) / 2, centre]), np.hstack(rings).T)

    @classmethod
    def joined(cls, meshes: list["Mesh"]) -> "Mesh":
        """Several meshes as one."""
        starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes])
        triangles = [mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)]
        vertices = [mesh.vertices for mesh in meshes]
        return cls(np.vstack([np.zeros((0, 3)), *vertices]), np.vstack([np.zeros((0, 3), int), *triangles]))

    def rim(self) -> list[Floats]:
        """The edges that have a triangle on one side only, joined into polylines."""
        count = len(self.vertices)
        starts = self.triangles.ravel().astype(np.int64)
        ends = self.triangles[:, [1, 2, 0]].ravel()
        # An edge's key is the same from either side, but for the last bit.
        keys = np.sort(2 * (np.minimum(starts, ends) * count + np.maximum(starts, ends)) + (starts > ends))
        is_new = np.ones(len(keys) + 1, bool)
        is_new[1:-1] = keys[1:] >> 1 != keys[:-1] >> 1
        following = defaultdict(list)
        lines = []
        for key in keys[is_new[:-1] & is_new[1:]].tolist():
            low, high = divmod(key >> 1, count)
            start, end = (high, low) if key & 1 else (low, high)
            following[start].append(end)
        for start, onward in list(following.items()):
            while onward:
                line = [start]
                while following[line[-1]]:
                    line.append(following[line[-1]].pop())
                lines.append(self.vertices[line])
        return lines
