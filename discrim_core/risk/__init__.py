"""The probability of each region under each class, and what follows from it."""

from discrim_core.risk.assessment import assess, check_tolerance
from discrim_core.risk.outcome import Risk

__all__ = ["Risk", "assess", "check_tolerance"]
