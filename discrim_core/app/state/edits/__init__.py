"""The edits that any page may make. A page's own are in its package. A control names an edit by name."""

from discrim_core.app.state.edits import classes, gestures, loading, notes, rivals, scene, weights  # noqa: F401 (they register edits)
from discrim_core.app.state.edits.draft import apply_edits

__all__ = ["apply_edits"]
