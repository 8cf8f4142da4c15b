"""Serves the plot's JavaScript, its style and Plotly's own bundle, compressed once and cached for good."""

import gzip
import hashlib
from functools import cache

from starlette.requests import Request
from starlette.responses import Response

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
    # On this machine, unpacking is slower than sending. "identity" stops Streamlit compressing it anew.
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
        "Content-Encoding": "gzip" if compressed else "identity",
        "Vary": "Accept-Encoding",
    }
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(_contents(name, compressed), media_type=kind, headers=headers)
