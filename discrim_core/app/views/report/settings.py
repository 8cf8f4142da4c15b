"""The edits behind the report's settings and advice."""

from discrim_core.app.state.edits.choosing import choose_variables
from discrim_core.app.state.edits.draft import Draft, StaleControl, edit
from discrim_core.app.state.edits.preparing import checked_rows, prepare
from discrim_core.app.state.edits.typed import parse_number
from discrim_core.app.state.saved_model import model_in
from discrim_core.app.views.report.edits import source_of
from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_VARIABLES
from discrim_core.model.registry import RULES


@edit
def choose_groups(draft: Draft, value: str | bool | None) -> None:
    """A column's name; None to look for groups; or False to leave rows out regardless of them."""
    draft.data["analysis"] |= {
        "grouped": value is not False,
        "group": value if isinstance(value, str) else None,
    }


@edit
def select_stepwise(draft: Draft, value: bool) -> None:
    """It notes the columns that the selection has seen, so that narrowing them by hand is remarked on."""
    settings = draft.data["analysis"]
    source = draft.before.source
    settings["stepwise"] = value
    if source:
        seen = dict.fromkeys([*source.chosen_columns, *settings["screened"]])
        settings["screened"] = list(seen)[:MAX_VARIABLES]


@edit
def set_f_to_enter(draft: Draft, value: str) -> None:
    """F to remove gives way, so that the two can be typed in their order."""
    settings = draft.data["analysis"]
    level = parse_number(value)
    settings |= {"f_to_enter": level, "f_to_remove": min(settings["f_to_remove"], max(level, 0))}


def _choose(draft: Draft, columns: list[str], value: bool) -> None:
    draft.files.dataset(source_of(draft))
    choose_variables(draft, columns, value)
    if draft.data["attempt"]:
        raise InputError("The table can't be fitted on those variables. Choose them on the Data page.")


@edit
def reselect(draft: Draft) -> None:
    _choose(draft, list(draft.before.analysis.screened), True)
    draft.data["analysis"] |= {"stepwise": True, "screened": list(source_of(draft).chosen_columns)}


@edit
def drop_columns(draft: Draft, columns: list[str]) -> None:
    """For a reason that owes nothing to the classes, so it flatters no error."""
    _choose(draft, columns, False)
    settings = draft.data["analysis"]
    settings["screened"] = [column for column in settings["screened"] if column not in columns]


@edit
def leave_out_outliers(draft: Draft, rows: list[int]) -> None:
    prepare(draft, left_out=checked_rows({*source_of(draft).preparation.left_out, *rows}))


@edit
def count_every_row(draft: Draft) -> None:
    prepare(draft, left_out=())


@edit
def restore_saved_settings(draft: Draft) -> None:
    before = draft.before
    if before.analysis.model_file is None:
        raise StaleControl
    saved = model_in(draft.files.contents(before.analysis.model_file)).conditions
    if len(saved.weights.priors) != len(draft.groups):
        raise StaleControl
    for group, prior in zip(draft.groups, saved.weights.priors, strict=True):
        group["prior"] = prior
    draft.data |= saved.model_dump(exclude={"weights"}) | {"costs": saved.weights.costs}
    if before.rule.name in (*RULES, *saved.rule.rivals):
        draft.data["rule"]["name"] = before.rule.name
    draft.data["analysis"] |= before.analysis.model_dump(include={"rule", "model_file"})
