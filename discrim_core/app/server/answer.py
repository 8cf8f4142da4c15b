"""The one function behind every page, whichever connection a request came by."""

import importlib
import logging
import traceback
import zlib
from collections.abc import Callable
from dataclasses import replace
from types import ModuleType
from typing import Any

from discrim_core.app.server.opening import opened
from discrim_core.app.server.turns import Turns
from discrim_core.app.server.visit import Visit
from discrim_core.app.state import links
from discrim_core.app.state.edits import apply_edits
from discrim_core.app.state.edits.draft import Edited
from discrim_core.app.state.edits.scene import keeping_camera
from discrim_core.app.state.files import Wanted, with_carried_rows
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.sharing import shared_scenario
from discrim_core.app.study.effort import Effort, Pace
from discrim_core.app.study.jobs import Cancelled, Job
from discrim_core.app.study.study import Study
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import definitions
from discrim_core.app.ui.nodes import h, to_json
from discrim_core.app.ui.request import Request
from discrim_core.app.views import DOCUMENTS, view_of
from discrim_core.app.views.shared.authors_note import authors_note
from discrim_core.app.views.shared.toolbar import toolbar
from discrim_core.base.errors import InputError
from discrim_core.base.machine import cores
from discrim_core.kernels.interpreter import without_waiting_to_compile
from discrim_core.plot.style import Look

Reply = dict[str, Any]

_LOGGER = logging.getLogger(__name__)
_PRESENTER_SCALE = 1.5
# One core is left for gestures, which don't queue here.
_TURNS = Turns(places=max(cores() - 1, 1))


def _pace(request: Request) -> Pace:
    if request.download:
        return Pace.FINAL
    if request.thorough:
        return Pace.THOROUGH
    return Pace.MOVING if request.moving else Pace.QUICK


def _unless_drawn(figure: dict[str, Any], drawn: int | None) -> dict[str, Any] | None:
    """None where the tab already shows this very figure."""
    digest = zlib.crc32(to_json(figure))
    return None if digest == drawn else figure | {"digest": digest}


def _places() -> ModuleType:
    """Only the Lessons page has imported it, and only that page's requests need it."""
    return importlib.import_module("discrim_core.app.views.lessons.places")


def _for_others(whole: Scenario) -> Scenario:
    return _places().for_others(whole) if whole.lesson else whole


def _for_the_address_bar(whole: Scenario, state: str) -> str | None:
    """The code of what is on screen, unless that is a draft, came from an upload or is too long."""
    if whole.lesson and whole.lesson.mode != "playing":
        return None
    if whole.lesson or whole.attempt:
        whole = shared_scenario(_for_others(whole), presenting=True)
        state = links.encode(whole)
    return state if not whole.private and links.fits_a_link(state) else None


def _render(frame: Frame) -> Reply:
    request = frame.request
    whole = frame.whole
    screen = view_of(request.page)(frame).screen
    dialog = request.ui.sharing and importlib.import_module("discrim_core.app.views.shared.share").dialog(
        replace(frame, whole=_for_others(whole)), whole.lesson and _places().cautions(whole)
    )
    state = links.encode(whole)
    draft = _places().draft_in(whole) if whole.lesson else None
    terms = definitions(None if request.moving else screen)
    return {
        "state": state,
        "address": _for_the_address_bar(whole, state),
        "aside": bool(whole.lesson or whole.attempt),
        "inLesson": whole.lesson is not None,
        "draft": draft,
        "rewritten": draft is not None and draft != request.kept.draft,
        "uses": [file.digest for file in whole.uploads],
        "afterUndo": [] if whole.editing else keeping_camera(frame.scenario),
        "presenting": frame.scenario.view.presenter and request.page not in DOCUMENTS,
        "view": h("div", toolbar(frame), authors_note(frame), screen, dialog, terms),
        "figures": {
            name: _unless_drawn(figure, request.drawn.get(name)) for name, figure in frame.figures.items()
        },
        "unfinished": frame.study.effort.unfinished,
    }


def _download(frame: Frame, visit: Visit) -> Reply:
    from discrim_core.app.export.downloads import download  # it brings in pandas

    assert frame.request.download is not None
    file = download(frame, frame.request.download)
    visit.download = file.parts
    return {"file": {"name": file.name, "type": file.type, "figure": file.figure}}


def _starting_point(request: Request, visit: Visit) -> tuple[Scenario, str | None]:
    """The tab's scenario. A link with rows becomes one of the tab's files, so its digest comes too."""
    saved = opened(request.state)
    carrier = visit.files.add(request.state.encode()) if saved.rows else None
    whole = (with_carried_rows(saved, carrier) if carrier else saved.scenario).on_page(request.page)
    if request.page == "lessons":
        whole = _places().on_arrival(whole, request)
    return whole, carrier


def _edited(before: Scenario, request: Request, visit: Visit) -> Edited:
    if not request.edits:
        return Edited(before, "")
    edited = apply_edits(before, request.edits, visit.files, request.kept.draft)
    return _places().with_view_kept(before, edited) if edited.scenario.editing else edited


def respond(request: Request, visit: Visit, job: Job | None = None) -> Reply:
    """Raises whatever stops it. `answer` turns that into a reply."""
    files = visit.files
    view_of(request.page)  # its edits are registered on import
    quick = request.lane == "quick"
    # Only a quick request is sure to be the tab's latest word on its files.
    files.offered = set(request.files) if quick else files.offered | set(request.files)
    before, carrier = _starting_point(request, visit)
    whole, notice = _edited(before, request, visit)
    if quick and not request.moving:
        visit.keep_only([file for file in whole.uploads if file.digest in (carrier, *request.files)])
    scenario = whole.shown
    cache = visit.cache_for(whole if whole.lesson and whole.lesson.private else scenario)
    study = Study(scenario, files, Effort(cache, _pace(request), job, request.crowded))
    scale = _PRESENTER_SCALE if scenario.view.presenter and not request.touch else 1.0
    look = Look(request.dark, scale, scenario.palette)
    frame = Frame(study, request, look, whole, steady=before.shown if request.moving else scenario)
    if request.download:
        return _download(frame, visit)
    former = _places().former_draft(before, whole, request.kept.draft) if whole.editing else None
    return _render(frame) | {"notice": notice.strip(), "carrier": carrier, "formerDraft": former}


def guarded(work: Callable[[], Reply], message_id: int) -> str:
    """The reply as JSON. A refusal holds only its reason, so the last good picture stays."""
    try:
        return to_json(without_waiting_to_compile(work) | {"id": message_id}).decode()
    except Wanted as wanted:
        reply: Reply = {"wanted": wanted.digest}
    except Cancelled:
        reply = {"cancelled": True}
    except InputError as refusal:
        reply = {"error": str(refusal)}
    except Exception as error:
        # The message could quote a visitor's data, so only the place is logged.
        _LOGGER.error("%s at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
        reply = {"error": "Discrim couldn't work that out. Nothing has been changed."}
    return to_json(reply | {"id": message_id}).decode()


def answer(request: Request, visit: Visit) -> str:
    """For a request that is sure to be light: it neither waits for a turn nor can be cancelled."""
    return guarded(lambda: respond(request, visit), request.id)


def answer_in_turn(request: Request, visit: Visit, job: Job) -> str:
    with _TURNS.taken_by(job, visit.usage):
        return guarded(lambda: respond(request, visit, job), request.id)
