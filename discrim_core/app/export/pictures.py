"""One of a page's plots as a picture, with its title, its results and its legend."""

from dataclasses import dataclass

from discrim_core.app.export import results
from discrim_core.app.export.greyscale import in_greyscale
from discrim_core.app.export.legend import entries_of
from discrim_core.app.export.margins import Band, Margins, framed, upright_legend
from discrim_core.app.export.page import Page, redrawn
from discrim_core.app.ui.frame import Frame
from discrim_core.app.views.shared.authors_note import attribution
from discrim_core.base.errors import InputError
from discrim_core.plot.emitters import Spec
from discrim_core.plot.figure import plain

_LEAST_SHARE = 0.5  # of the height, for the plot; a picture with more words than that allows grows taller
_WIDEST_LEGEND = 0.33  # of the width, for one beside the plot
_LEFT = 10  # pixels. The picture's font is wider than the page's, and pushes an axis title outwards


@dataclass(frozen=True)
class _Size:
    width: int
    height: int
    scale: float  # of type and lines


_SIZES = {"slide": _Size(1280, 720, 1.4), "paper": _Size(960, 720, 1.15)}


@dataclass(frozen=True)
class Picture:
    title: str
    figure: Spec


def _margins(page: Page, plot: str, size: _Size) -> Margins:
    frame = page.frame
    title = frame.plots[plot]
    above = Band(size.width, frame.look)
    if note := frame.scenario.note:
        above.paragraph(" ".join(note.title.split()), 17, strong=True)
        above.paragraph(" ".join(note.text.split()), 12)
        above.paragraph(attribution(frame), 10.5)
    above.paragraph(f"{page.layout.title}: {title}" if frame.whole.lesson else title, 17, strong=True)
    above.columns(results.headline_numbers(page.body))
    above.paragraph(results.verdicts(page.body), 14, strong=results.is_firm(page.body))

    entries = entries_of(page, plot)
    below = Band(size.width, frame.look)
    below.legend(entries)
    # Height is scarcer than width, so a long legend goes beside a lone plot if it fits there.
    beside = upright_legend(entries, frame.look)
    is_long = len({y for _, y, _ in below.swatches}) > 1
    is_alone = not {"xaxis2", "scene2"} & frame.figures[plot]["layout"].keys()
    fits = beside.width < _WIDEST_LEGEND * size.width and beside.height < 0.9 * size.height - above.height
    is_beside = is_long and is_alone and fits
    if is_beside:
        below = Band(size.width, frame.look)
    below.paragraph(results.small_print(page.body), 10.5)
    if frame.whole.lesson:
        below.paragraph(attribution(frame), 10.5)
    return Margins(above, below, beside if is_beside else None, _LEFT)


def _without_heading(figure: Spec, title: str) -> Spec:
    """Where the figure's own heading would only repeat the picture's title."""
    layout = figure["layout"]
    others = [note for note in layout.get("annotations", []) if note["text"] != plain(title)]
    return figure | {"layout": layout | {"annotations": others}}


def picture(frame: Frame, plot: str) -> Picture:
    """The plot of that name or, without a name, the first on the page."""
    size = _SIZES[frame.ui.picture_size]
    # The words and the legend come from the drawn page, so a draft finds how much room they leave.
    draft = redrawn(frame, (size.width, size.height), size.scale, only=plot or None)
    if not draft.frame.figures:
        raise InputError("There is no plot on this page to save.")
    plot = plot or next(iter(draft.frame.figures))
    sizes = _margins(draft, plot, size).sizes
    taken = sizes["t"] + sizes["b"]
    room = max(size.height - taken, round(_LEAST_SHARE * size.height))

    page = redrawn(frame, (size.width - sizes["l"] - sizes["r"], room), size.scale, only=plot)
    figure = _without_heading(page.frame.figures[plot], page.frame.plots[plot])
    figure = framed(figure, _margins(page, plot, size), size.width, room + taken)
    if frame.ui.greyscale:
        figure = in_greyscale(figure, page.look, len(frame.scenario.classes))
    return Picture(page.frame.plots[plot], figure)
