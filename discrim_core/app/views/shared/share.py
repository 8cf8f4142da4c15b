"""The Share dialog."""

from contextlib import suppress
from urllib.parse import urlsplit

import segno

from discrim_core.app.state import links, sharing
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.sources import Source, TableFile
from discrim_core.app.study.grouping import telling_columns
from discrim_core.app.ui.actions import download, show
from discrim_core.app.ui.controls import button, checkbox, segmented, select
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Child, Node, h, to_html
from discrim_core.app.ui.numbers import listed
from discrim_core.app.ui.parts import note, section, warning
from discrim_core.app.views.shared.authors_note import authors_part
from discrim_core.app.views.shared.room import is_local, room_addresses
from discrim_core.app.views.shared.toolbar import zoomed_window
from discrim_core.base.errors import InputError

_LONGEST_SCANNABLE = 1500
_PICTURE_SIZES = {"slide": "Slide, 16:9", "paper": "Paper, 4:3"}


def _root(frame: Frame) -> tuple[str, Child]:
    """The app's address as others can reach it, and what there is to say about that."""
    root = frame.request.address
    parts = urlsplit(root)
    if not is_local(parts.hostname or ""):
        return root, None
    room = room_addresses()
    if not room:
        advice = (
            "This link works only on this computer. To let a room in, start Discrim again with ",
            h("code", "--host 0.0.0.0"),
            ". For people elsewhere, host Discrim, or send them the HTML or scenario file.",
        )
        return root, h("p.warning", advice)
    chosen = min(frame.ui.network, len(room) - 1)
    host = f"{room[chosen]}:{parts.port}" if parts.port else room[chosen]
    return parts._replace(netloc=host).geturl(), (
        note("It works for people on this network, while Discrim is running here."),
        len(room) > 1 and select("This computer's address", enumerate(room), chosen, {"ui_field": "network"}),
    )


def _copyable(label: str, text: str) -> Node:
    box = h("input.words", type="text", readonly=True, value=text, aria_label=label)
    return h("div.row", box, button("Copy", {"command": "copy"}, aria_label=f"Copy the {label.lower()}"))


def _at_hand(frame: Frame) -> list[str]:
    """The names of the uploads whose rows could go too."""
    files = (file for file in frame.scenario.tables.values() if file.digest)
    return list(dict.fromkeys(file.name for file in files if frame.study.files.has(file)))


def _with_rows(frame: Frame) -> bool:
    return frame.ui.share_rows and bool(_at_hand(frame)) and not frame.whole.lesson


def _rows_that_go(frame: Frame, source: Source) -> str:
    preparation = source.preparation
    others = [column for column in telling_columns(frame.study) if column not in source.chosen_columns]
    grouping = listed([f"“{preparation.name_of(column)}”" for column in others]) if others else ""
    words = f"the rows of the chosen columns{f', and of {grouping} for the groups' if grouping else ''}."
    if preparation.filters or preparation.left_out:
        words += " Rows that are filtered or left out go too, as do the columns that filter them."
    return words


def _lost_without_rows(frame: Frame) -> Child:
    """What the link's recipient won't see of the Report. It is a warning where the link opens on that."""
    scenario = frame.scenario
    if scenario.source and scenario.source.digest:
        lost = "the regions, but no report"
        ways = "the HTML report or the model file"
    else:
        parts = {"the test error": scenario.testing.file, "the new cases": scenario.cases.file}
        missing = [name for name, file in parts.items() if file]
        if not missing:
            return None
        lost = f"a report that lacks {listed(missing)}"
        ways = "the HTML report"
    words = f"Without the rows, whoever opens the link gets {lost}."
    if frame.request.page != "report":
        return note(words)
    return warning(f"{words} Include them, or send {ways} from below.")


def _holds(frame: Frame, scenario: Scenario) -> Child:
    if scenario.lesson:
        return not scenario.lesson.packed and note(
            "The link holds this step of the lesson, and none of your own work. The server stores nothing."
        )
    if not scenario.private:
        return note("The link holds the whole scenario and this page. The server stores nothing.")
    with_rows = _with_rows(frame)
    lone = "(A class of one or two rows can be read off its mean and covariance.)"
    contents = note(
        "The link holds the names of the files, columns, categories and classes, the class sizes, the "
        "picture's means and covariances, your steps and settings, any case that you typed, and ",
        _rows_that_go(frame, scenario.source) if with_rows and scenario.source else "none of the rows. ",
        not with_rows and min(scenario.sizes) < 3 and lone,
    )
    if not (at_hand := _at_hand(frame)):
        return contents
    label = f"Include the rows of {listed(at_hand)}"
    including = checkbox(label, frame.ui.share_rows, {"ui_field": "share_rows"})
    return contents, including, not with_rows and _lost_without_rows(frame)


def _exposure(scenario: Scenario, variables: int) -> Child:
    """What a class's mean and covariance give away about its rows."""

    def named(most: int) -> str:
        small = [f"“{group.name}”" for group in scenario.classes if group.size <= most]
        return listed(small, 4) if small else ""

    if lone := named(2):
        return warning(f"With only one or two rows, those of {lone} can be read off it exactly.")
    if thin := named(variables):
        return warning(
            f"With no more rows than variables in {thin}, it can confirm whether a given row is among them."
        )
    return note(
        "It holds no row. But two such files, saved before and after a row is added, give that row away."
    )


def _model_file(frame: Frame) -> Child:
    scenario = frame.scenario
    source = scenario.source
    kept = scenario.analysis.model_file
    if source is None or source.digest is None or frame.whole.lesson:
        return None
    if not (frame.study.files.has(source) or (kept and frame.study.files.has(kept))):
        return None
    return section(
        "Hand over the model, without the rows",
        note(
            "This scenario file shows the report's verdict and classifies new cases. Besides what a link "
            f"holds, it reveals every class's means and covariances on all {len(source.variables)} "
            "variables, and the report's counts of errors.",
            bool(scenario.rule.rivals_shown) and " It holds the rivals' errors too, but not the rivals.",
        ),
        _exposure(scenario, len(source.variables)),
        h("div.actions", button("Scenario file with the model", download("scenario with model"))),
    )


def _picture_options(frame: Frame) -> Node:
    ui = frame.ui
    sizes = (
        (text, show(picture_size=size), size == ui.picture_size) for size, text in _PICTURE_SIZES.items()
    )
    greyscale = checkbox("Greyscale", ui.greyscale, {"ui_field": "greyscale"})
    return h("div.actions", segmented("Picture size", sizes), greyscale)


def _script_holds_rows(frame: Frame) -> bool:
    """The Report's script reads the table and the test file. Any other reads the table, if it has a rival."""
    scenario = frame.scenario
    if frame.request.page == "report":
        read: list[TableFile | None] = [scenario.source, scenario.testing.file]
    else:
        read = [scenario.source] if scenario.rule.rivals_shown else []
    uploads = (file for file in read if file and file.digest)
    return any(sharing.has_no_file(file) and frame.study.files.has(file) for file in uploads)


def _downloads(frame: Frame, scenario: Scenario) -> Node:
    def pictures(name: str, label: str) -> Node:
        buttons = (
            button(kind.upper(), download(kind, name), aria_label=f"{kind.upper()}: {label}")
            for kind in ("png", "svg")
        )
        return h("div.actions", buttons, h("span.note", label))

    files = h(
        "div.actions",
        button("HTML report" if frame.request.page == "report" else "HTML page", download("html")),
        button("Python script", download("script")),
        frame.scenario.source is None and button("Sample as CSV", download("sample")),
        button("Scenario file", download("scenario with rows" if frame.ui.share_rows else "scenario")),
    )
    explanation = note(
        "The HTML works offline",
        scenario.private and ", and holds the points that it draws",
        scenario.private and frame.request.page == "report" and " and any new cases' decisions",
        ". ",
        _script_holds_rows(frame) and "The script holds the rows too, as they came in no file of their own. ",
        "The Data page opens a scenario file.",
    )
    plots = [pictures(*plot) for plot in frame.plots.items()]
    return section("Take it away", plots and _picture_options(frame), plots, files, explanation)


def _qr_code(link: str) -> Child:
    if len(link) > _LONGEST_SCANNABLE:
        return None
    image = segno.make_qr(link, error="l", mask=2).svg_data_uri(light="#fff", border=3, omitsize=True)
    enlarger = h("details", h("summary", "Large, for a projector"))
    return h("section", h("img.qr", src=image, alt="QR code of the link"), enlarger)


def _as_zoomed(frame: Frame) -> Scenario:
    """The zoom on screen becomes the link's window. A lesson's steps have their own."""
    if "regions" in frame.plots and not frame.whole.lesson and (window := zoomed_window(frame)):
        with suppress(InputError):  # too deep, so the picture ignores it too
            return frame.whole.changed({"view": {"window": window}})
    return frame.whole


def dialog(frame: Frame, cautions: Child = None) -> Node:
    scenario = sharing.shared_scenario(_as_zoomed(frame), frame.ui.share_presenting)
    study = frame.study
    tables = (
        sharing.carried_tables(scenario, study.files, telling_columns(study)) if _with_rows(frame) else {}
    )
    code = sharing.link_code(scenario, tables)
    root, reach = _root(frame)
    page = root if frame.request.page == "explore" else root + frame.request.page
    qr_code: Child = None
    if code is None:
        way_out = "the lesson file" if scenario.lesson and scenario.lesson.packed else "it as a scenario file"
        boxes: Child = h("p.warning", f"That is too large for a link. Save {way_out} instead.")
    else:
        link = links.address_of(page, code, scenario.private)
        embedded = links.address_of(page, code, scenario.private, embedded=True)
        iframe = h("iframe", src=embedded, title="Discrim", width="100%", height=720, style="border:0")
        boxes = (
            _copyable("Link", link),
            h("h3.note", "For a course page"),
            _copyable("Embed code", to_html(iframe)),
        )
        qr_code = _qr_code(link)
    view = frame.scenario.view
    staged = (view.presenter or view.concealed) and checkbox(
        "Open it as it is presented here", frame.ui.share_presenting, {"ui_field": "share_presenting"}
    )
    top = section(
        "Share",
        h(
            "div.sharing",
            h("section", cautions, _holds(frame, scenario), staged, reach, boxes, authors_part(frame)),
            qr_code,
        ),
        aside=h("form", h("button", "Close"), method="dialog"),
    )
    downloads = _downloads(frame, scenario)
    model = _model_file(frame)
    # On the Report the model stands in for the link, so it comes straight after.
    rest = (model, downloads) if frame.request.page == "report" else (downloads, model)
    return h("dialog", h("div.body", top, rest), aria_label="Share", key="share")
