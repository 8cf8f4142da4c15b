"""The probability of each region under each class, and what follows from it."""

from discrim_core.risk.assessment import Risk, assess

__all__ = ["Risk", "assess"]
