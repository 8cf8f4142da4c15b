"""Fitted rules over repeated samples."""

from discrim_core.web.component import Component

Component("sampling").show()
