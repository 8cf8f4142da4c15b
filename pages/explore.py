"""Regions and errors, live."""

from discrim_core.web.component import Component

Component("explore").show()
