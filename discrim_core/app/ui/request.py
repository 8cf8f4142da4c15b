"""What the browser sends. It holds all that an answer depends on, apart from the contents of files."""

from typing import Annotated, Any, Literal

from pydantic import Field

from discrim_core.app.state.frozen import Frozen
from discrim_core.app.state.groups import ClassIndex
from discrim_core.app.state.links import MAX_CODE
from discrim_core.app.state.sources import Digest
from discrim_core.app.state.teaching import Packed

Page = Literal["explore", "data", "report", "fisher", "tradeoffs", "sampling", "lessons"]
Tab = Literal["priors", "classes", "rule", "sample", "point", "view"]
Id = Annotated[int, Field(ge=0, le=2**53)]
Short = Annotated[str, Field(max_length=40)]
Side = Annotated[float, Field(ge=0, le=8000)]
Ends = tuple[float, float]


class Zoom(Frozen):
    picture: Short  # which picture it belongs to
    x: Ends
    y: Ends


class Dot(Frozen):
    index: Annotated[int, Field(ge=0)]  # among those drawn
    of: Short  # which set of dots


class Interface(Frozen):
    """The passing state of one tab. It changes no number, and is no part of a link or of the undo history."""

    tab: Tab = "priors"
    selected: ClassIndex = 0
    cell: tuple[ClassIndex, ClassIndex] = (0, 1)
    dot: Dot | None = None  # the one pointed at
    lit: tuple[ClassIndex, Annotated[int, Field(ge=0)]] | None = None  # the confusion cell pointed at
    as_matrix: bool = False
    zoom: Zoom | None = None
    turning: bool = False  # the scene turns by itself
    weighing: bool = False  # the Report page shows the priors and costs
    sharing: bool = False
    share_presenting: bool = False
    share_rows: bool = False
    picture_size: Literal["slide", "paper"] = "slide"
    greyscale: bool = False
    network: Annotated[int, Field(ge=0, le=50)] = 0
    stopped: Short = ""  # which sampling experiment has been stopped
    noting: bool = False  # the Share dialog shows its boxes for a title and a note
    writing: Literal["text", "question", "picture"] = "text"  # the tab of the lesson editor
    copying: bool = False  # a lesson asks whether its copy joins the draft or replaces it
    deleting: bool = False  # the editor asks whether to delete the lesson


class Kept(Frozen):
    """What the tab keeps for the Lessons page. It is outside the scenario, so no link can give it away."""

    draft: Packed = ""  # the lesson being written
    newer: bool = False  # another tab has changed the draft
    left: Annotated[str, Field(max_length=MAX_CODE)] = ""  # the code when a lesson was last open
    resuming: bool = False  # that lesson was left by changing page, so it opens again


class Download(Frozen):
    kind: Literal[
        "png",
        "svg",
        "html",
        "script",
        "scenario",
        "scenario with rows",
        "scenario with model",
        "sample",
        "cases",
        "lesson",
    ]
    figure: Short = ""  # which plot a picture is to be of


class Request(Frozen):
    id: Id
    page: Page
    state: Annotated[str, Field(max_length=2 * MAX_CODE)] = ""  # a link's code; empty for the opening example
    replaces: Annotated[str, Field(max_length=MAX_CODE)] = (
        ""  # the code before a link was followed to `state`
    )
    followed: bool = False  # `state` came in a link
    kept: Kept = Kept()
    edits: Annotated[list[dict[str, Any]], Field(max_length=12)] = Field(default_factory=list)
    moving: bool = False  # in mid-gesture
    crowded: bool = False  # set by the server, on a gesture that queues behind many others
    thorough: bool = False
    download: Download | None = None
    # The files that the tab has, and whether each would outlast a reload.
    files: Annotated[dict[Digest, bool], Field(max_length=100)] = Field(default_factory=dict)
    ui: Interface = Interface()
    sizes: Annotated[dict[str, tuple[Side, Side]], Field(max_length=24)] = Field(default_factory=dict)
    # The digest of each figure on screen.
    drawn: Annotated[dict[str, int | None], Field(max_length=24)] = Field(default_factory=dict)
    dark: bool = False
    touch: bool = False
    # The app's root, as the tab sees it.
    address: Annotated[str, Field(max_length=500)] = "http://localhost:8501/"

    @property
    def lane(self) -> Literal["quick", "thorough", "download"]:
        """A tab has at most one request under way in each."""
        if self.download:
            return "download"
        return "thorough" if self.thorough else "quick"
