"""Thresholds, ROC curves, minimax and not deciding."""

from discrim_core.web.component import Component

Component("tradeoffs").show()
