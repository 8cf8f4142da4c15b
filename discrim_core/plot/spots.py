"""Where in a scene a region's name would be read rightly. Places come best first, as (n, 3)."""

from collections.abc import Collection

import numpy as np

from discrim_core.base.arrays import Floats, Integers
from discrim_core.model.classifier import Classifier
from discrim_core.plot.camera import Lens

_STEPS = np.linspace(0.07, 0.93, 9)
_ON_A_WALL = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)
_ALONG_A_SIGHT_LINE = np.linspace(0.1, 0.9, 5)[:, None, None]
_LEAST_PATCH = 4  # places
_THROUGH_SOLIDS = 15  # lattice points along each axis


def _in_window(window: Floats, shares: Floats) -> Floats:
    return np.asarray(window[:, 0] + shares * np.ptp(window, axis=1))


def _inside(window: Floats, points: Floats) -> np.ndarray:
    return np.asarray(((points >= window[:, 0]) & (points <= window[:, 1])).all(axis=-1))


def lattice(window: Floats, count: int = 9) -> Floats:
    """The centres of count³ cells that fill the window."""
    steps = (np.arange(count) + 0.5) / count
    return _in_window(window, np.stack(np.meshgrid(steps, steps, steps), axis=-1).reshape(-1, 3))


def _distances(pixels: Floats, others: Floats) -> Floats:
    return np.asarray(np.abs((pixels @ [1, 1j])[:, None] - others @ [1, 1j]))


def _by_owner(places: Floats, owners: Integers, merits: Floats) -> dict[int, Floats]:
    best_first = np.argsort(-merits, kind="stable")
    return {owner: places[best_first[owners[best_first] == owner]] for owner in np.unique(owners).tolist()}


def places_on_walls(lens: Lens, rule: Classifier, window: Floats, means: Floats) -> dict[int, Floats]:
    """On the far walls: deep inside a region's paint, clear of the data, and behind no other region."""
    shares = np.vstack([np.insert(_ON_A_WALL, axis, side, axis=1) for axis, side in lens.far_walls])
    places = _in_window(window, shares)
    owners = rule.decide(places)
    pixels = lens.to_pixels(places)
    distances = _distances(pixels, pixels)
    size = distances.max() or 1
    depths = np.where(owners[:, None] != owners, distances / size, 0.16).min(axis=1)
    to_means = _distances(pixels, lens.to_pixels(means)) / size
    clearances = np.minimum(to_means.min(axis=1), 0.2)

    in_front = places + _ALONG_A_SIGHT_LINE * lens.towards_eye(places)
    foreign = rule.decide(in_front.reshape(-1, 3)).reshape(in_front.shape[:2]) != owners
    covered = (foreign & _inside(window, in_front)).mean(axis=0)
    outlying = distances.mean(axis=1) / size
    from_own_mean = to_means[np.arange(len(owners)), np.minimum(owners, len(means) - 1)]
    merits = depths + 0.6 * clearances - 0.2 * covered - 0.1 * outlying - 0.3 * from_own_mean
    return _by_owner(places, owners, merits)


def apart_from_the_best(rule: Classifier, places: Floats) -> Floats:
    """Of a region's places, those that another region parts from the first. A patch needs several."""
    between = places[0] + _ALONG_A_SIGHT_LINE * (places - places[0])
    decided = rule.decide(between.reshape(-1, 3)).reshape(between.shape[:2])
    parted = places[(decided != rule.decide(places[:1])).sum(axis=0) >= 2]
    return parted if len(parted) >= _LEAST_PATCH else parted[:0]


def places_on_solids(
    lens: Lens, rule: Classifier, window: Floats, shifts: Floats, see_through: Collection[int]
) -> dict[int, Floats]:
    """On the part of each shifted solid that no other hides, going by a coarse depth buffer."""
    points = lattice(window, _THROUGH_SOLIDS)
    owners = rule.decide(points)
    places = points + shifts[owners]
    pixels = lens.to_pixels(places)
    cell = np.ptp(lens.to_pixels(points), axis=0).max() / _THROUGH_SOLIDS or 1
    nearest_first = np.lexsort([lens.depths(places), np.isin(owners, list(see_through))])
    _, firsts = np.unique((pixels[nearest_first] // cell) @ [1, 1j], return_index=True)
    seen = nearest_first[firsts]

    distances = _distances(pixels[seen], pixels[seen]) / cell
    alike = owners[seen, None] == owners[seen]
    # A place is good if it has its own solid all around it.
    merits = (np.exp(-(distances**2) / 4) * np.where(alike, 1, -1)).sum(axis=1)
    return _by_owner(places[seen], owners[seen], merits)


def outermost_first(lens: Lens, places: Floats, window: Floats) -> Floats:
    """Those in the window, since Plotly draws nothing outside it."""
    places = places[_inside(window, places)]
    outwards = np.linalg.norm(lens.to_pixels(places) - lens.to_pixels(window.mean(axis=1)), axis=1)
    return places[np.argsort(-outwards, kind="stable")]
