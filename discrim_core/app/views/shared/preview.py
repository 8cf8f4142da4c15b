"""A file as it was read. The training table, a test file and new cases are all shown so."""

from discrim_core.app.state.dataset import Table
from discrim_core.app.state.sources import TableFile
from discrim_core.app.study.absent import Missing
from discrim_core.app.ui.actions import Action
from discrim_core.app.ui.nodes import Child
from discrim_core.app.ui.parts import fold
from discrim_core.app.views.shared.reading import file_line, frame_table, reading_notes, reading_options

_PREVIEWED = 5  # rows
_SHOWN_WHOLE = 8  # a table of no more rows


def preview(
    file: TableFile, table: Table | Missing, reread: Action, name: str = "", credit: str = ""
) -> Child:
    """`reread` is as for `reading_options`. `name` tells the previews of one page apart."""
    if isinstance(table, Missing):
        options = reading_options(file, None, reread)
        return options and fold("Tell Discrim how to read it", options)
    options = reading_options(file, table, reread)
    frame = table.reading.frame
    rows = len(frame) if len(frame) <= _SHOWN_WHOLE else _PREVIEWED
    return (
        file_line(file, table, credit),
        frame_table(frame, f"The first rows of {name}" if name else "The first rows", rows),
        reading_notes(table),
        options and fold("Change how the file is read", options, opened=len(table.reading.sheets) > 1),
    )
