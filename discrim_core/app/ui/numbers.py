"""Risks, counts, lists and equations as text."""

from discrim_core.base.digits import give_or_take as give_or_take
from discrim_core.base.digits import number as number
from discrim_core.base.digits import significant as significant
from discrim_core.base.digits import within
from discrim_core.risk import Risk
from discrim_core.risk.integrals import Method

_SMALLEST = 1e-300


def _measured(value: float, tolerance: float, method: Method, digits: int) -> str:
    if method == Method.SAMPLED:
        return give_or_take(value, tolerance)
    if method == Method.CLOSED_FORM and abs(value) < 1e-3:
        return significant(value, min(digits, 7)) if abs(value) > _SMALLEST else "0"
    return within(value, tolerance, digits)


def integrated(value: float, risk: Risk, digits: int = 4) -> str:
    """An entry of a risk's confusion matrix."""
    return _measured(value, risk.tolerance, risk.method, digits)


def error_of(risk: Risk, digits: int = 4) -> str:
    return _measured(risk.error, risk.error_tolerance, risk.method, digits)


def cost_of(risk: Risk, digits: int = 4) -> str:
    return _measured(risk.expected_cost, risk.cost_tolerance, risk.method, digits)


def undecided_of(risk: Risk, digits: int = 4) -> str:
    if not risk.undecided and risk.method != Method.LATTICE:  # a count of none only bounds a mass
        return "0"
    return _measured(risk.undecided, risk.undecided_tolerance, risk.method, digits)


def p_value(value: float) -> str:
    return "< 0.0001" if value < 1e-4 else f"{value:.4f}"


def listed(words: list[str], most: int = 6) -> str:
    if len(words) > most:
        return f"{', '.join(words[:most])} and {len(words) - most} more"
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def linear_form(coefficients: list[float], terms: list[str], digits: int = 7) -> str:
    """`2x₁ − x₂ + 3`. An empty term is the constant."""
    text = ""
    for coefficient, term in zip(coefficients, terms, strict=True):
        if not coefficient:
            continue
        if text:
            text += " − " if coefficient < 0 else " + "
        elif coefficient < 0:
            text = "−"
        size = number(abs(coefficient), digits)
        text += term if size == "1" and term else f"{size}\u2009{term}".rstrip()
    return text or "0"
