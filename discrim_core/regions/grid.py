"""The tetrahedra with which the cube ±1 is filled at first: 3 × 3 × 3 boxes, six to a box."""

from functools import cache
from itertools import permutations

import numpy as np

from discrim_core.base.arrays import Floats, Integers, identity

# Uneven steps keep tidy boundaries off the nodes.
_STEPS = np.array([[-1, -0.3137, 0.3291, 1], [-1, -0.3349, 0.3073, 1], [-1, -0.3011, 0.3423, 1]])


@cache
def tetrahedra() -> tuple[Floats, Integers]:
    """The nodes (n, 3), and the corners (m, 4) of tetrahedra whose volumes are positive."""
    nodes = np.stack(np.meshgrid(*_STEPS, indexing="ij"), axis=-1).reshape(-1, 3)
    rows = []
    for box in np.ndindex(3, 3, 3):
        # Each box mirrors its neighbours, so that halving long edges splits both sides of a face alike.
        mirrored = np.array(box) % 2
        for axes in permutations(range(3)):
            path = np.vstack([np.zeros(3), np.cumsum(identity(3)[list(axes)], axis=0)]).astype(int)
            corners = (box + (path ^ mirrored)) @ [16, 4, 1]
            is_positive = np.linalg.det(nodes[corners[1:]] - nodes[corners[0]]) > 0
            rows.append(corners if is_positive else corners[[1, 0, 2, 3]])
    return nodes, np.array(rows)


def homes(points: Floats) -> Integers:
    """Which of the `tetrahedra` holds each of `points` (n, 3), all inside the cube."""
    steps = np.array([np.interp(points[:, axis], _STEPS[axis], range(4)) for axis in range(3)])
    boxes = np.minimum(steps.astype(int), 2)
    x, y, z = np.abs(steps - boxes - boxes % 2)
    # A tetrahedron's path takes the axes in falling order of these shares, and paths are in dictionary order.
    first = np.argmax([x, y, z], axis=0)
    rest_swapped = np.choose(first, [y < z, x < z, x < y])
    return np.asarray(6 * ([9, 3, 1] @ boxes) + 2 * first + rest_swapped)
