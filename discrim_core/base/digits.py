"""Numbers as text, with only the digits that are right."""

import math


def number(value: float, digits: int = 6) -> str:
    """At most `digits` significant digits, with a real minus sign."""
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "−∞"
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    if exponent and 0 < int(exponent) < 9:
        return number(float(f"{mantissa}e{exponent}"), 9)
    return mantissa.replace("-", "−") + (f"e{int(exponent)}" if exponent else "")


def significant(value: float, digits: int = 4) -> str:
    """Exactly `digits` significant digits, so that a live number doesn't change its width."""
    if not value or not math.isfinite(value):
        return number(value)
    mantissa, _, exponent = f"{value:#.{digits}g}".partition("e")
    return mantissa.rstrip(".").replace("-", "−") + (f"e{int(exponent)}" if exponent else "")


def within(value: float, tolerance: float, digits: int = 4) -> str:
    """Up to `digits` significant digits of a value that may be off by `tolerance`."""
    if not tolerance:
        return number(value, digits)
    if abs(value) <= 2 * tolerance:
        return f"< {number(10.0 ** math.ceil(math.log10(abs(value) + tolerance)))}"
    last_right = math.ceil(math.log10(2 * tolerance))
    digits = min(digits, math.floor(math.log10(abs(value))) - last_right + 1)
    return significant(value, digits) if digits > 0 else f"< {number(10.0 ** (last_right + 1))}"


def give_or_take(value: float, tolerance: float) -> str:
    """A value with its ±, which has one digit and is rounded up."""
    places = max(-math.floor(math.log10(tolerance or 1)), 0)
    limit = math.ceil(tolerance * 10**places) / 10**places
    return f"{value:.{places}f} ± {limit:.{places}f}".replace("-", "−")
