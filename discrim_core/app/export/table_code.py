"""The lines of an exported script that read the user's table as the app did."""

from discrim_core.app.export.code import call, literal
from discrim_core.app.locations import ASSETS
from discrim_core.app.state import carried
from discrim_core.app.state.sharing import has_no_file
from discrim_core.app.state.sources import Role, TableFile
from discrim_core.app.study.grouping import telling_columns
from discrim_core.app.study.study import Study
from discrim_core.tables.numerals import MISSING_MARKS


def read_options(study: Study, file: TableFile) -> dict[str, object]:
    """The keywords of `read_table` for one of the study's tables."""
    if file.part is None:
        return file.read_as.model_dump(exclude_defaults=True)
    # In shared rows a missing cell is empty, so a mark such as NA is a label.
    source = study.scenario.source
    labels = [*source.labels, *(label for _, own in source.levels for label in own)] if source else []
    marks = tuple(mark for mark in MISSING_MARKS if mark in labels)
    return {"header": True, "separator": ",", "decimal": "."} | ({"keep_marks": marks} if marks else {})


def held_contents(study: Study, role: Role) -> bytes:
    """A table that the script has to hold: an example, pasted cells or shared rows."""
    file = study.scenario.tables[role]
    if file.digest is None:
        return (ASSETS / "data" / f"{file.name}.csv").read_bytes()
    if file.part is None:
        return study.files.contents(file)
    tables = carried.tables_of(study.scenario, study.files, telling_columns(study))
    return carried.as_csv(tables[role]).encode()


def chosen_table(study: Study) -> str:
    """Lines that define `table`, and `chosen`, its `Selection`."""
    source = study.scenario.source
    assert source is not None
    if has_no_file(source):
        lines = ["# The table has no file, so here it is.", f"cells = {held_contents(study, 'table')!r}"]
        file = "BytesIO(cells)"
    else:
        lines = ["# Run this beside the file, or give its path."]
        file = repr(source.name)
    lines.append(f"table = {call('read_table', [file], read_options(study, source))}")
    lines.append(f"columns = {literal(list(source.chosen_columns))}")
    arguments = ["table", repr(source.class_column), "columns"]
    if source.merge_case:
        arguments.append("merge_case=True")
    if source.steps:
        lines.append(f"steps = {literal(list(source.steps))}")
        arguments.append("steps=steps")
    lines.append(f"chosen = {call('select', arguments)}")
    return "\n".join(lines)
