"""What the samples show about the rules' mean true costs, in a sentence.

Every rule sees the same samples, so two are compared by a paired t test.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from discrim_core.app.ui.numbers import listed, number
from discrim_core.app.views.sampling.run import Design, Results
from discrim_core.app.views.shared.rival_words import called
from discrim_core.base.arrays import Floats
from discrim_core.samples.experiment import BLENDS

_FEWEST = 5  # samples, to say anything
_FEWEST_TO_BE_FIRM = 20  # a few bad fits skew the costs, which a t test bears only with more samples
_LEVEL = 0.01  # two-sided
_LEAST_GAP = 1e-3  # of the cost; a smaller one may be the integrals' own
_PLAIN_OPENINGS = ("At", "With", "There", "The", "Logistic")


class Verdict(NamedTuple):
    words: str
    is_firm: bool = False


TOO_FEW = Verdict("Too few samples to say yet.")


def beats(first: Floats, second: Floats) -> bool:
    """Whether the first rule's costs (repeats,) are clearly the lower, where both could be fitted."""
    gaps = (second - first)[np.isfinite(second - first)]
    if len(gaps) < _FEWEST:
        return False
    doubt = stdtrit(len(gaps) - 1, 1 - _LEVEL / 2) * gaps.std(ddof=1) / np.sqrt(len(gaps))
    return bool(gaps.mean() > max(doubt, _LEAST_GAP * abs(np.nanmean(first))))


def _unbeaten(costs: dict[str, Floats]) -> list[str]:
    """The name with the least mean of its costs (repeats,), and those that can't be told from it."""
    fitted = {name: own for name, own in costs.items() if np.isfinite(own).any()}
    if not fitted:
        return []
    first = min(fitted.values(), key=np.nanmean)
    return [name for name, own in fitted.items() if not beats(first, own)]


def _at_one_end(results: Results, size: int, worst: bool = False) -> list[str]:
    """The rules that do best, or worst, at one of the design's sizes."""
    costs = results.true_costs[:, size].T
    return _unbeaten(dict(zip(results.design.names, -costs if worst else costs, strict=True)))


def _are_one_rule(results: Results, size: int, names: list[str]) -> bool:
    """As LDA and Fisher's rule often are."""
    costs = results.true_costs[:, size, [results.design.names.index(name) for name in names]]
    return np.allclose(costs, costs[:, :1], rtol=1e-9, atol=0, equal_nan=True)


def _titles(names: list[str], opening: bool = False) -> str:
    return listed([called(name, opening and name == names[0]) for name in names])


def _do(names: list[str], opening: bool = False) -> str:
    return f"{_titles(names, opening)} {'does' if len(names) == 1 else 'do'}"


def _ranking(results: Results) -> Verdict:
    """At the largest size."""
    size = results.design.sizes[-1]
    count = np.isfinite(results.true_costs[:, -1]).any(axis=0).sum()
    if count < 2:
        return Verdict(f"With {size} points a class, {'only one' if count else 'no'} rule can be fitted.")
    best = _at_one_end(results, -1)
    is_clear = _are_one_rule(results, -1, best)
    if len(best) == count:
        outcome = "decide alike" if is_clear else "are too close to call"
        return Verdict(f"With {size} points a class, {_titles(best)} {outcome}.")
    lead = f"{_do(best)} best" if is_clear else f"{_titles(best)} lead, too close to call"
    worst = _at_one_end(results, -1, worst=True)
    has_last = count > 2 and _are_one_rule(results, -1, worst) and not set(worst) & set(best)
    last = f" {_do(worst, opening=True)} worst." if has_last else ""
    return Verdict(f"With {size} points a class, {lead}.{last}", is_clear)


def _ahead_from(sizes: tuple[int, ...], is_ahead: list[bool]) -> str:
    """`is_ahead` has an entry for each size, and its last is true."""
    if all(is_ahead):
        return "at every sample size tried"
    return f"from about {sizes[len(sizes) - is_ahead[::-1].index(False)]} points a class"


def _crossover(results: Results) -> Verdict:
    sizes = results.design.sizes
    lda, qda = (results.true_costs[..., results.design.names.index(name)].T for name in ("lda", "qda"))
    is_ahead = list(map(beats, qda, lda))
    if is_ahead[-1]:
        return Verdict(f"QDA beats LDA {_ahead_from(sizes, is_ahead)}.", True)
    if beats(lda[-1], qda[-1]):
        return Verdict(f"LDA is still ahead of QDA at {sizes[-1]} points a class.", True)
    return Verdict(f"At {sizes[-1]} points a class, QDA and LDA are too close to call.")


def _leaders(results: Results) -> Verdict:
    """Who ends in the lead, since when, and who began in it."""
    sizes = results.design.sizes
    leaders = [_at_one_end(results, size) for size in range(len(sizes))]
    ending = _ranking(results)
    if not ending.is_firm:
        return ending
    since = _ahead_from(sizes, [names == leaders[-1] for names in leaders])
    words = f"{_do(leaders[-1], opening=True)} best {since}."
    if leaders[0] and not set(leaders[0]) & set(leaders[-1]) and _are_one_rule(results, 0, leaders[0]):
        words += f" With {sizes[0]}, {_do(leaders[0])}."
    return Verdict(words, True)


def _best_pooling(results: Results) -> Verdict:
    costs = np.transpose([repeat.regularised for repeat in results.repeats])
    best = _unbeaten({number(blend): own for blend, own in zip(BLENDS, costs, strict=True)})
    opening = f"With {results.design.sizes[0]} points a class,"
    if not best:
        return Verdict(f"{opening} the regularised rule can't be fitted.")
    outcome = "does best" if len(best) == 1 else "lead, too close to call"
    return Verdict(f"{opening} λ = {listed(best)} {outcome}.", len(best) == 1)


def is_a_duel(design: Design) -> bool:
    """Whether the question is when QDA beats LDA."""
    return len(design.sizes) > 1 and set(design.names) - {"fisher"} == {"lda", "qda"}


def verdict(results: Results) -> Verdict:
    design = results.design
    if len(design.rules) == 1:
        return Verdict("There is only one rule to compare.")
    if len(results.repeats) < _FEWEST:
        return TOO_FEW
    if design.shrink is not None:
        found = _best_pooling(results)
    elif is_a_duel(design):
        found = _crossover(results)
    elif len(design.sizes) == 1:
        found = _ranking(results)
    else:
        found = _leaders(results)
    if found.is_firm and len(results.repeats) < _FEWEST_TO_BE_FIRM:
        return Verdict(f"{found.words} That is on only {len(results.repeats)} samples.")
    return found


def qualified(condition: str, words: str) -> str:
    """The sentence after a leading condition. A rule's name keeps its capital."""
    first, _, rest = words.partition(" ")
    return f"{condition}, {first.lower() if first in _PLAIN_OPENINGS else first} {rest}"
