"""The page on screen as one file that works offline."""

from collections.abc import Callable

from discrim_core.app.export.legend import class_entries
from discrim_core.app.export.margins import Band, Margins, framed
from discrim_core.app.export.page import Page, redrawn
from discrim_core.app.export.still import still
from discrim_core.app.export.tree import of_tag, words_of
from discrim_core.app.export.wide_tables import with_whole_tables
from discrim_core.app.locations import ASSETS, PLOTLY_JS, STYLES
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.nodes import Node, h, to_html, to_json
from discrim_core.app.views.shared.authors_note import authors_note
from discrim_core.plot.emitters import Spec

_PAGE_FIGURE = (1040, 520)
_REPORT_FIGURE = (560, 360)
_STYLES = (*STYLES, ASSETS / "export.css")
_IN_THE_APPENDIX = ("truth priors", "truth costs", "rule priors", "rule costs")  # the keys of side panels


def _with_legend(page: Page, plot: str) -> Spec:
    """The page's own keys and tiles already name the rules and the series."""
    figure = page.frame.figures[plot]
    width = figure["layout"]["width"]
    below = Band(width, page.frame.look)
    below.legend(class_entries(page, plot))
    margins = Margins(Band(width, page.frame.look), below)
    return framed(
        figure, margins, width, figure["layout"]["height"] + margins.sizes["t"] + margins.sizes["b"]
    )


def _without(node: Node, is_repeated: Callable[[Node], bool]) -> Node:
    kept: list[Node | str] = []
    for child in node.children:
        if isinstance(child, str):
            kept.append(child)
        elif child.tag != "section" or not is_repeated(child):
            kept.append(_without(child, is_repeated))
    return Node(node.tag, node.attributes, kept)


def _document(page: Page) -> Node:
    """No section is given both in the side panel and in the appendix."""
    layout = page.layout
    body = _without(page.body, lambda section: section.attributes.get("key") in _IN_THE_APPENDIX)
    shown = {words_of(section) for section in of_tag(body, "section")}
    appendix = still(h("div", layout.appendix and layout.appendix()))
    appendix = _without(appendix, lambda section: words_of(section) in shown)
    title = not of_tag(body, "h1") and h("h1", layout.title)
    note = still(h("div", authors_note(page.frame)))
    return with_whole_tables(h("div.document", note.children, title, body.children, appendix.children))


def html_page(frame: Frame) -> str:
    page = redrawn(frame, _REPORT_FIGURE if frame.request.page == "report" else _PAGE_FIGURE)
    body = _document(page)
    # "<" is escaped so that no name can end the script.
    figures = to_json({plot: _with_legend(page, plot) for plot in page.frame.figures})
    figures = figures.replace(b"<", b"\\u003c")
    style = "".join(path.read_text(encoding="utf-8") for path in _STYLES)
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{to_html(h("title", f"{page.layout.title} · Discrim"))}<style>{style}</style></head>
<body><main class="discrim">{to_html(body)}</main>
<script>{PLOTLY_JS.read_text(encoding="utf-8")}</script>
<script>for (const [name, figure] of Object.entries({figures.decode()}))
  Plotly.newPlot("plot-" + name, figure.data, figure.layout,
    {{displayModeBar: false, showSendToCloud: false}});</script>
</body></html>"""
