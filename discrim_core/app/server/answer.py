"""The one function behind every page, whichever connection a request came by."""

import logging
import traceback
import zlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from discrim_core.app.server.opening import opened
from discrim_core.app.server.turns import Turns
from discrim_core.app.server.visit import Visit
from discrim_core.app.state import links
from discrim_core.app.state.edits.scene import keeping_camera
from discrim_core.app.state.files import Wanted, with_carried_rows
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.study.effort import Effort, Pace
from discrim_core.app.study.jobs import Cancelled, Job
from discrim_core.app.study.study import Study
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import definitions
from discrim_core.app.ui.hooks import Hooks
from discrim_core.app.ui.nodes import Node, h, to_json
from discrim_core.app.ui.request import Request
from discrim_core.app.views import DOCUMENTS, hooks_of, view_of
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


def _address_code(frame: Frame, hooks: Hooks, state: str) -> str | None:
    """None where the scenario came from an upload, or is too long for an address."""
    linked = hooks.for_the_address_bar(frame.whole)
    if linked is None or linked.private:
        return None
    code = state if linked is frame.whole else links.encode(linked)
    return code if links.fits_a_link(code) else None


def _share_dialog(frame: Frame, hooks: Hooks) -> Node:
    from discrim_core.app.views.shared.share import dialog  # a helper process has no use for it

    cautions = hooks.cautions(frame.whole, frame.study.effort)
    return dialog(replace(frame, whole=hooks.for_others(frame.whole)), cautions)


def _render(frame: Frame, hooks: Hooks) -> Reply:
    request = frame.request
    screen = view_of(request.page)(frame).screen
    dialog = request.ui.sharing and _share_dialog(frame, hooks)
    terms = definitions(None if request.moving else screen)
    state = links.encode(frame.whole)
    return {
        "state": state,
        "address": _address_code(frame, hooks, state),
        "aside": frame.whole.aside,
        "uses": [file.digest for file in frame.whole.uploads],
        "afterUndo": keeping_camera(frame.scenario),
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


def _scenario_sent(request: Request, visit: Visit) -> tuple[Scenario, str | None]:
    """The tab's scenario. A link with rows becomes one of the tab's files, so its digest comes too."""
    saved = opened(request.state)
    carrier = visit.files.add(request.state.encode()) if saved.rows else None
    whole = with_carried_rows(saved, carrier) if carrier else saved.scenario
    return whole.on_page(request.page), carrier


def _frame(request: Request, visit: Visit, job: Job | None, before: Scenario, whole: Scenario) -> Frame:
    scenario = whole.shown
    effort = Effort(visit.cache_for(whole), _pace(request), job, request.crowded)
    scale = _PRESENTER_SCALE if scenario.view.presenter and not request.touch else 1.0
    look = Look(request.dark, scale, scenario.palette)
    steady = before.shown if request.moving else scenario
    return Frame(Study(scenario, visit.files, effort), request, look, whole, steady)


def respond(request: Request, visit: Visit, job: Job | None = None) -> Reply:
    """Raises whatever stops it. `answer` turns that into a reply."""
    files = visit.files
    hooks = hooks_of(request.page)
    quick = request.lane == "quick"
    # Only a quick request is sure to be the tab's latest word on its files.
    files.offered = set(request.files) if quick else files.offered | set(request.files)
    sent, carrier = _scenario_sent(request, visit)
    before = hooks.on_arrival(sent, request)
    whole, notice = hooks.edited(before, request, files) if request.edits else (before, "")
    if quick and not request.moving:
        visit.keep_only([file for file in whole.uploads if file.digest in (carrier, *request.files)])
    frame = _frame(request, visit, job, before, whole)
    if request.download:
        return _download(frame, visit)
    reply = _render(frame, hooks) | {"notice": notice.strip(), "carrier": carrier}
    return reply | hooks.news(sent, whole, request)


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
