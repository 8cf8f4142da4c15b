"""What any classifier is called on screen, and how its boundary is dashed."""

from dataclasses import dataclass

from discrim_core.model.registry import RULES, RuleKind


@dataclass(frozen=True)
class Kind:
    """As `RuleKind`, for a classifier that isn't built from the classes' means and covariances."""

    title: str
    dashes: tuple[int, ...] = ()
    meaning: str = ""
    options: tuple[str, ...] = ()


RIVALS = {
    "logistic": Kind("Logistic", (3, 2), "Logistic regression"),
    # Its boundary turns every few pixels, which a long pattern can't follow.
    "neighbours": Kind("Neighbours", (2, 1), "The k nearest neighbours", ("k",)),
}
BAYES = Kind("Bayes", (3, 1, 3, 4), "The best rule for the true classes")


def kind_of(name: str) -> RuleKind | Kind:
    """A rule's or a rival's. Any other name is that of a user's classifier, and is its own title."""
    if name == "bayes":
        return BAYES
    return RULES.get(name) or RIVALS.get(name) or Kind(name)
