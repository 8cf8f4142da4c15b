"""Leave-one-out for the rivals, without n refits. The rest of the rows are standardised again each time.

For nearest neighbours that only reweights the terms of each row's distances. For logistic regression one
Newton step from the full fit settles most rows, and the doubtful ones are refitted together.

Votes keep the weights of the full fit. A refit would count the held row's class a little more, which gives
that class every tied vote and so flatters each even k.
"""

from collections.abc import Iterator

import numpy as np

from discrim_core.base.arrays import Floats, Integers, identity, row_blocks
from discrim_core.base.limits import MAX_NEIGHBOUR_ROWS
from discrim_core.base.pausing import checkpoint
from discrim_core.model.classifier import Classifier
from discrim_core.rivals.logistic import FAINT_RIDGE, Logistic, standard_columns
from discrim_core.rivals.neighbours import Neighbours
from discrim_core.rivals.search import Search, turns, votes_for_each_k, votes_of_nearest

_MOST_WORK = 5e9  # as `can_hold_out` counts it, which is about two seconds
_MOST_CELLS = 4e6  # rows × coefficients, which one refit holds at once
_CELLS_A_TURN = 2**17
_MOST_RESCALED = 5000  # rows, for every k at once
_CONSTANT = 1e-10  # the share of a variance that is left when its only odd row goes
_HIGH_LEVERAGE = 0.2
# A row is settled if its decision is the same when its step is lengthened by these multiples of its doubt.
_STRETCHES = (0, -1, 3)
_MOST_STEPS = 60
_MOST_HALVINGS = 40
_SETTLED = 1e-7  # what a step would save, as a share of the loss


def can_hold_out(name: str, rows: int, variables: int, classes: int) -> bool:
    """Whether `held_out_decisions` takes no more than some seconds for the rival called `name`."""
    if name == "neighbours":
        return rows <= MAX_NEIGHBOUR_ROWS
    coefficients = classes * (variables + 1)
    # The more rows, the fewer are in doubt, so past a few for each coefficient the refits cost no more.
    refitted = min(rows, 3 * coefficients)
    work = coefficients**2 * (10 * rows + refitted**2 + refitted * coefficients / 3)
    return work <= _MOST_WORK and rows * coefficients <= _MOST_CELLS


def held_out_decisions(rival: Classifier, points: Floats, codes: Integers) -> Integers:
    """Decide each row by the rival that the other rows give, with the same priors, costs and k.

    Parameters
    ----------
    rival : Logistic or Neighbours
        Fitted to these rows.
    points : ndarray of shape (n, p)
    codes : ndarray of shape (n,)

    Returns
    -------
    ndarray of shape (n,)
        Columns of the cost matrix, or −1 for the only row of a class.
    """
    sizes = np.bincount(codes)
    decisions = np.full(len(codes), -1, np.int8)
    held = np.flatnonzero(sizes[codes] > 1)
    if held.size and isinstance(rival, Neighbours):
        decisions[held] = rival.decided_by(_votes_without(rival, held))
    elif held.size:
        assert isinstance(rival, Logistic)
        remaining = sizes[:, None] - identity(len(sizes))[:, codes[held]]
        decisions[held] = _logistic_without(rival, points, codes, held, np.log(remaining))
    return decisions


def _variances_without(standard: Floats, held: Integers) -> Floats:
    """The variances (len(held), q) of standardised rows (n, q) without each held one, or 0 for a constant."""
    count = len(standard)
    shares = 1 - standard[held] ** 2 * count / (count - 1) ** 2
    return np.where(shares > _CONSTANT, shares * (count - 1) / max(count - 2, 1), 0)


def _distances_without(standard: Floats, held: Integers) -> Iterator[tuple[slice, Floats, Floats]]:
    """Blocks of the held rows, with the `squares` and `norms` that `votes_of_nearest` takes."""
    variances = _variances_without(standard, held)
    weights = np.divide(1, variances, out=np.zeros_like(variances), where=variances > 0)
    terms = np.vstack([standard.T**2, -2 * standard.T])
    for block in turns(len(held), len(standard)):
        own = standard[held[block]]
        squares = np.hstack([weights[block], weights[block] * own]) @ terms
        squares[np.arange(len(own)), held[block]] = np.inf
        yield block, squares, (weights[block] * own**2).sum(axis=1, keepdims=True)


def _votes_without(rival: Neighbours, held: Integers) -> Floats:
    """(g, len(held))."""
    search = rival.search
    k = min(rival.k, len(search.points) - 1)
    votes = np.empty((len(held), len(search.sizes)))
    for block, squares, norms in _distances_without(search.points, held):
        votes[block] = votes_of_nearest(squares, norms, search.ballots, k)
    return votes.T


def held_out_by_k(rival: Neighbours, held: Integers, ks: Integers) -> Integers:
    """The decisions (len(ks), len(held)) for the fitted rows at `held`, each by the other rows.

    Above 5,000 rows, where one row hardly moves the scales, the rest aren't standardised again.
    """
    search = rival.search
    ks = np.minimum(ks, len(search.points) - 1)
    decisions = np.empty((len(ks), len(held)), np.int8)
    for block, votes in _votes_by_k_without(search, held, ks):
        decisions[:, block] = rival.decided_by(votes)
    return decisions


def _votes_by_k_without(search: Search, held: Integers, ks: Integers) -> Iterator[tuple[slice, Floats]]:
    """Blocks of the held rows, with their votes (g, len(ks), m) up to a factor."""
    if len(search.points) <= _MOST_RESCALED:
        for block, squares, norms in _distances_without(search.points, held):
            yield block, votes_for_each_k(squares, norms, search.ballots, ks)
        return
    _, places, copies = np.unique(search.points, axis=0, return_inverse=True, return_counts=True)
    for block in row_blocks(len(held), len(ks) * len(search.sizes)):
        rows = held[block]
        own_share = np.minimum(1, (ks[:, None] + 1) / copies[places[rows]])  # equal rows share their votes
        yield block, search.votes(search.points[rows], ks + 1) - search.ballots[rows].T[:, None] * own_share


def _logistic_without(
    rule: Logistic, points: Floats, codes: Integers, held: Integers, log_sizes: Floats
) -> Integers:
    """`log_sizes` (g, len(held)) is of the classes without each held row."""
    *_, standard = standard_columns(points)
    design = np.column_stack([standard, np.ones(len(standard))])
    start = rule.coefficients - rule.coefficients.mean(axis=0)
    logits = start @ design[held].T - log_sizes
    steps, leverages = _one_step(design, codes, start)
    steps = steps[held].T
    # The error of a Newton step is about its square, so a short one is in little doubt.
    doubts = np.minimum(1, 2 * np.maximum(leverages[held], np.ptp(steps, axis=0)))
    tried = np.array([rule.choice.decide(logits + (1 + stretch * doubts) * steps) for stretch in _STRETCHES])
    decisions = tried[0]
    doubtful = np.flatnonzero((tried != decisions).any(axis=0) | (leverages[held] > _HIGH_LEVERAGE))
    together = max(1, _CELLS_A_TURN // (start.size * max(len(design), start.size)))
    for first in range(0, len(doubtful), together):
        places = doubtful[first : first + together]
        refits = _refitted(design, codes, start, held[places])
        own = np.einsum("mgr,mr->gm", refits, design[held[places]])
        decisions[places] = rule.choice.decide(own - log_sizes[:, places])
    return np.asarray(decisions)


def _log_chances(design: Floats, coefficients: Floats) -> Floats:
    """(m, g, n), for m sets of coefficients (m, g, r)."""
    logits = coefficients @ design.T
    logits -= logits.max(axis=1, keepdims=True)
    return np.asarray(logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)))


def _information(design: Floats, chances: Floats, ridges: Floats) -> Floats:
    """The penalised information (m, g·r, g·r), from `chances` (m, g, n) that are 0 for a row left out."""
    fits, classes, _ = chances.shape
    width = design.shape[1]
    weighted = (chances[:, :, None] * design.T).reshape(fits, classes * width, -1)
    information = -weighted @ weighted.swapaxes(1, 2)
    for start in range(0, classes * width, width):
        own = slice(start, start + width)
        information[:, own, own] += weighted[:, own] @ design + ridges[:, None] * identity(width)
    # Raising every intercept alike changes nothing, so that direction is pinned.
    information[:, width - 1 :: width, width - 1 :: width] += 1
    return np.asarray(information)


def _one_step(design: Floats, codes: Integers, start: Floats) -> tuple[Floats, Floats]:
    """How one Newton step without each row moves that row's logits (n, g), and its leverage (n,)."""
    classes, width = start.shape
    chances = np.exp(_log_chances(design, start[None]))
    ridges = np.append(np.full(width - 1, 1 / FAINT_RIDGE), 0)
    inverse = np.linalg.inv(_information(design, chances, ridges[None])[0])
    steps = np.empty((len(design), classes))
    leverages = np.empty(len(design))
    for block in row_blocks(len(design), classes * start.size):
        rows = design[block]
        own = chances[0, :, block].T[:, :, None]
        halves = (rows @ inverse.reshape(classes, width, -1)).reshape(classes, len(rows), classes, width)
        spreads = np.einsum("anbr,nr->nab", halves, rows)
        hats = (own * identity(classes) - own * own.swapaxes(1, 2)) @ spreads
        leverages[block] = np.trace(hats, axis1=1, axis2=2)
        hats[leverages[block] > _HIGH_LEVERAGE] = 0  # such a row is refitted, and its step may not exist
        residuals = own - identity(classes)[codes[block], :, None]
        steps[block] = (spreads @ np.linalg.solve(identity(classes) - hats, residuals))[:, :, 0]
    return steps, leverages


def _refitted(design: Floats, codes: Integers, start: Floats, held: Integers) -> Floats:
    """The coefficients (m, g, r) without each of m held rows, by Newton's method with the faint ridge."""
    truths = identity(len(start))[:, codes]
    is_kept = (np.arange(len(design)) != held[:, None])[:, None]
    variances = _variances_without(design[:, :-1], held)
    ridges = np.pad(np.where(variances > 0, variances / FAINT_RIDGE, 1), [(0, 0), (0, 1)])
    if len(start) == 2:  # scikit-learn then penalises the difference, which is twice either class's slope
        ridges *= 2

    def losses(coefficients: Floats, fits: Integers) -> Floats:
        misfits = -(_log_chances(design, coefficients) * truths * is_kept[fits]).sum(axis=(1, 2))
        return np.asarray(misfits + 0.5 * (ridges[fits, None] * coefficients**2).sum(axis=(1, 2)))

    coefficients = np.tile(start, (len(held), 1, 1))
    live = np.arange(len(held))
    for _ in range(_MOST_STEPS):
        checkpoint()
        now = coefficients[live]
        chances = np.exp(_log_chances(design, now)) * is_kept[live]
        gradients = (truths * is_kept[live] - chances) @ design - ridges[live, None] * now
        information = _information(design, chances, ridges[live]) + 1e-14 * identity(start.size)
        steps = np.linalg.solve(information, gradients.reshape(len(live), -1, 1)).reshape(now.shape)
        before = losses(now, live)
        is_unsettled = (steps * gradients).sum(axis=(1, 2)) > _SETTLED * before
        rising = np.flatnonzero(is_unsettled)
        for _ in range(_MOST_HALVINGS):
            rising = rising[losses(now[rising] + steps[rising], live[rising]) > before[rising]]
            if not rising.size:
                break
            steps[rising] /= 2
        coefficients[live] += steps
        live = live[is_unsettled]
        if not live.size:
            break
    return coefficients
