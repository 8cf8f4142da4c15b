"""Serves the plot's JavaScript, its style and Plotly's own bundle, compressed once and cached for good."""

import gzip
import hashlib
from functools import cache

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Match, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from discrim_core.app.locations import ASSETS, PLOTLY_JS, STYLES

_FILES = {f"js/{path.name}": [path] for path in sorted(ASSETS.glob("js/*.js"))} | {"style.css": STYLES}
_OUR_OWN = b"".join(path.read_bytes() for paths in _FILES.values() for path in paths)
# Part of each address, so that a browser never mixes two releases.
VERSION = hashlib.sha256(_OUR_OWN + b"%d" % PLOTLY_JS.stat().st_size).hexdigest()[:10]
_FILES["plotly.js"] = [PLOTLY_JS]
_LOOPBACK = ("127.0.0.1", "::1")


@cache
def _contents(name: str, compressed: bool) -> bytes:
    if compressed:
        return gzip.compress(_contents(name, False), 6)
    return b"".join(path.read_bytes() for path in _FILES[name])


def serve_asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _FILES:
        return Response(status_code=404)
    # On this machine, unpacking is slower than sending.
    direct = (
        request.client is not None
        and request.client.host in _LOOPBACK
        and "x-forwarded-for" not in request.headers
    )
    compressed = not direct and "gzip" in request.headers.get("accept-encoding", "")
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable"
        if request.path_params["version"] == VERSION
        else "no-store",
        "Vary": "Accept-Encoding",
    }
    if compressed:
        headers["Content-Encoding"] = "gzip"
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(_contents(name, compressed), media_type=kind, headers=headers)


class AssetsMiddleware:
    """Serves them among Streamlit's components' files, since every host of Streamlit apps passes those.

    Streamlit allows no route of ours there, so this comes before its routing.
    """

    def __init__(self, app: ASGIApp, base: str) -> None:
        self._app = app
        self._route = Route(f"{base}/component/discrim-{{version}}/{{name:path}}", serve_asset)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_ours = self._route.matches(scope)[0] is Match.FULL
        await (self._route if is_ours else self._app)(scope, receive, send)
