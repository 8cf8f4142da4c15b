"""Tables that may be unreadable, and why a file that is being tried can't be used."""

from discrim_core.app.state.dataset import Table
from discrim_core.app.state.files import Files
from discrim_core.app.state.fitting import fitted
from discrim_core.app.state.presets import opening
from discrim_core.app.state.sources import TableFile
from discrim_core.app.study.absent import Missing
from discrim_core.app.study.study import Study
from discrim_core.base.errors import InputError


def table_of(files: Files, file: TableFile) -> Table | Missing:
    try:
        return files.table(file)
    except InputError as reason:
        return Missing(str(reason))


def attempt_fault(study: Study) -> str:
    attempt = study.scenario.attempt
    assert attempt is not None
    table = table_of(study.files, attempt.choice)
    if isinstance(table, Missing):
        return table.reason
    try:
        fitted(study.files, attempt.choice, opening())
    except InputError as reason:
        return str(reason)
    return ""
