"""What each of a rule's decisions is called, and how it is coloured."""

from collections.abc import Sequence
from typing import NamedTuple

from discrim_core.model.classifier import Classifier
from discrim_core.model.registry import UNDECIDED
from discrim_core.plot.emitters import Group
from discrim_core.plot.style import Look


class Decision(NamedTuple):
    title: str
    colour: str
    group: Group
    is_class: bool


def decisions_of(rule: Classifier, colours: Sequence[int], look: Look) -> list[Decision]:
    """One for each column of the rule's costs. `colours` is each class's index to the `Look`."""
    classes = [
        Decision(str(label), look.colour(index), index, is_class=True)
        for label, index in zip(rule.classes, colours, strict=True)
    ]
    extras = rule.costs.shape[1] - len(classes)
    titles = [UNDECIDED] if extras == 1 else [f"{UNDECIDED} {number + 1}" for number in range(extras)]
    return classes + [Decision(title, look.muted, "undecided", is_class=False) for title in titles]
