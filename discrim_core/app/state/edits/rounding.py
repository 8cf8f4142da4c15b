"""Rounding what an edit works out, which keeps links short and boxes readable."""

import numpy as np

from discrim_core.base.arrays import Floats


def to_digits(value: float, digits: int) -> float:
    """To so many significant digits."""
    return float(f"{value:.{digits}g}")


def to_steps(point: Floats, steps: Floats) -> list[float]:
    """Each coordinate, to the first decimal place that its step changes."""
    places = -np.floor(np.log10(steps)).astype(int)
    # Adding 0 turns −0 into 0.
    return [round(value, digits) + 0.0 for value, digits in zip(point.tolist(), places.tolist(), strict=True)]
