"""Opening a file, pasted cells or an example; then the table, and what to picture."""

from discrim_core.app.state import budget
from discrim_core.app.state.dataset import Dataset
from discrim_core.app.state.edits.choosing import choice_on_screen
from discrim_core.app.state.examples import examples
from discrim_core.app.ui.actions import download, edit
from discrim_core.app.ui.controls import button, drop_zone, titled
from discrim_core.app.ui.frame import Frame, Layout
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import listed
from discrim_core.app.ui.parts import note
from discrim_core.app.views.data import edits  # noqa: F401 (it registers the edits)
from discrim_core.app.views.data.columns import table_section
from discrim_core.app.views.data.pictures import best_pairs, scatter_matrix
from discrim_core.app.views.shared.about import about
from discrim_core.app.views.shared.axes import axes_picker
from discrim_core.app.views.shared.matrices import parameters
from discrim_core.app.views.shared.toolbar import dimensions_switch

_OPEN = {"op": "open_file"}


def _sources() -> Node:
    limit = budget.largest_file() // budget.MB
    formats = f"CSV, text, Excel, ODS, Parquet, SPSS, Stata, SAS or ARFF, up to {limit} MB"
    uploading = drop_zone("Upload a table or a scenario file", formats, _OPEN)
    starts = (button(example.title, edit("load", value=key)) for key, example in examples().items())
    cells = h("textarea", aria_label="Cells copied from a spreadsheet, or typed", rows=8, spellcheck="false")
    pasting = h(
        "div.paste",
        cells,
        button("Read these cells", {"upload": _OPEN}, "primary"),
        id="discrim-paste",
        popover="auto",
    )
    paste = h("button", "Paste", type="button", popovertarget="discrim-paste")
    others = titled(
        "Or start from an example, or from copied cells", h("div.actions", starts, paste, pasting)
    )
    return h("div.sources", uploading, others, key="sources")


def _keeping(frame: Frame) -> Node:
    """Where the user's rows are, and the way to be rid of them."""
    held = frame.request.files
    if not held:
        return note(
            "One row a case, with a column that holds its class. Your files stay in this tab and, while it "
            "is open, in the server's memory, for you alone."
        )
    if (model := frame.scenario.analysis.model_file) and set(held) == {model.digest}:
        return note("This is a saved model. It holds no row of the table.")
    kept = {file.name: held.get(file.digest or "") for file in frame.scenario.uploads}
    too_large = [name for name, outlasts in kept.items() if outlasts is False]
    if too_large:
        words = f"This tab keeps 2 MB of files at most, so a reload will ask for {listed(too_large)} again. "
    elif kept and all(kept.values()):
        words = "This tab keeps your rows across a reload, until it is closed. "
    else:
        words = "This tab still holds earlier files, for Undo. A reload keeps 2 MB of files at most. "
    return h("p.note", words, button("Forget the rows", {"command": "forget"}, "link"))


def _onward(frame: Frame) -> Node:
    saving = button("Save the scenario with its rows", download("scenario with rows"))
    return h(
        "div.actions",
        button("Explore the regions", {"page": "explore"}, "primary"),
        button("See the report", {"page": "report"}),
        frame.scenario.private and saving,
        key="onward",
    )


def view(frame: Frame) -> Layout:
    study = frame.study
    choice = choice_on_screen(frame.scenario)
    dataset = None if frame.scenario.attempt else study.dataset
    summary = about(study)
    picturing: Child = titled("In use on the other pages", summary)
    content: Child = summary
    if isinstance(dataset, Dataset) and len(dataset.selection.variables) > 1:
        matrix = scatter_matrix(frame, dataset)
        choosing = h(
            "div.field", axes_picker(frame), dimensions_switch(frame), summary, best_pairs(frame, dataset)
        )
        picturing = h("div.split", choosing, matrix, key="picturing")
        content = (summary, matrix)
    screen = h(
        "div.document",
        h("h1", "Bring your data"),
        h("section", _sources(), _keeping(frame), key="opening"),
        choice and table_section(frame, choice),
        isinstance(dataset, Dataset) and _onward(frame),
        picturing,
        key="data",
    )
    return Layout(screen, "Data", content, lambda: parameters(frame))
