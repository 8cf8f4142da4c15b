"""Guided steps beside the live plot."""

from discrim_core.web.component import Component

Component("lessons").show()
