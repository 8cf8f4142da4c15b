"""Which class of the pair a diagnostic test looks for."""

from discrim_core.app.state.scenario import Scenario

_POSITIVE = {
    *("1", "1.0", "+1", "+", "yes", "y", "true", "positive", "pos", "present", "case"),
    *("ill", "sick", "disease", "diseased", "malignant", "abnormal", "carrier", "default", "fraud", "spam"),
}
_NEGATIVE = {
    *("0", "0.0", "-1", "-", "no", "n", "false", "negative", "neg", "absent", "control"),
    *("healthy", "well", "benign", "normal", "none"),
}
_DENIALS = ("no ", "not ", "non")


def _leaning(name: str) -> int:
    """1 for a name that sounds positive, −1 for one that sounds negative, and otherwise 0."""
    word = name.strip().casefold()
    if word in _POSITIVE:
        return 1
    return -1 if word in _NEGATIVE or word.startswith(_DENIALS) else 0


def positive_place(scenario: Scenario) -> int:
    """0 or 1: the class that was chosen if it is in the pair, else by their names, else the rarer."""
    classroom = scenario.classroom
    if classroom.positive is not None and classroom.positive in classroom.pair:
        return classroom.pair.index(classroom.positive)
    groups = [scenario.classes[index] for index in classroom.pair]
    leanings = [_leaning(group.name) for group in groups]
    if leanings[0] != leanings[1]:
        return leanings.index(max(leanings))
    # A table's rows settle it, so that trying other priors doesn't turn the test round.
    shares = [group.size if scenario.source else group.prior for group in groups]
    return shares.index(min(shares))
