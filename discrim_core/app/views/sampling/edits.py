"""The Sampling page's own edits."""

from discrim_core.app.state.analysis import RuleName
from discrim_core.app.state.edits.draft import Draft, edit
from discrim_core.app.views.sampling.run import compared
from discrim_core.base.errors import InputError
from discrim_core.model.kinds import RIVALS


@edit
def compare_rule(draft: Draft, name: RuleName, value: bool) -> None:
    """Put a rule into the comparison, or take it out. If it was the one in the fan, another takes over."""
    names = [other for other in compared(draft.before) if other != name] + [name] * value
    if not names:
        raise InputError("Keep at least one rule. Choose another before you take this one out.")
    rule = draft.data["rule"]
    rule["rivals"] = [other for other in RIVALS if other in names]
    draft.data["classroom"]["compared"] = [other for other in names if other not in RIVALS]
    if rule["name"] not in names:
        rule["name"] = names[0]
