"""Turn a projection by hand."""

from discrim_core.web.component import Component

Component("fisher").show()
