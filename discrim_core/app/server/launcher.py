"""The `discrim` command."""

import argparse
import os
import runpy
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress

from discrim_core.app.locations import ROOT
from discrim_core.app.views.shared.room import EVERY_INTERFACE, ROOM_VARIABLE, room_addresses

_USUAL_PORT = 8501


def _is_free(host: str, port: int) -> bool:
    with (
        suppress(OSError, OverflowError),
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET),
    ):
        return True
    return False


def _announce(host: str, port: int, open_browser: bool) -> None:
    own = "127.0.0.1" if host in EVERY_INTERFACE else host
    for _ in range(600):
        with suppress(OSError), socket.create_connection((own, port), timeout=1):
            break
        time.sleep(0.1)
    else:
        return
    base = f"/{os.environ.get('STREAMLIT_SERVER_BASE_URL_PATH', '').strip('/')}".rstrip("/")
    address = f"http://{f'[{own}]' if ':' in own else own}:{port}{base}"
    print(f"Discrim is at {address}  (Ctrl+C stops it)", flush=True)
    for other in room_addresses():
        print(f"For the room: http://{other}:{port}{base}", flush=True)
    if open_browser:
        webbrowser.open(address)


def main() -> None:
    parser = argparse.ArgumentParser(prog="discrim", description="Explore decision regions in your browser.")
    parser.add_argument(
        "--port", type=int, help=f"the port to listen on (default: the first free one from {_USUAL_PORT})"
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 lets the room in (default: this computer only)"
    )
    parser.add_argument("--no-browser", action="store_true", help="don't open a browser")
    options = parser.parse_args()
    ports = [options.port] if options.port else range(_USUAL_PORT, _USUAL_PORT + 50)
    port = next((port for port in ports if _is_free(options.host, port)), None)
    if port is None:
        sys.exit(f"Can't listen on {options.host}, port {ports[0]}. Choose another with --host or --port.")
    if options.host in EVERY_INTERFACE:
        os.environ[ROOM_VARIABLE] = "1"
    threading.Thread(target=_announce, args=(options.host, port, not options.no_browser), daemon=True).start()

    if os.path.expanduser("~") == "~":  # noqa: PTH111 (Streamlit asks for a home, which not every user has)
        os.environ["HOME"] = os.sep
    flags = {
        "server.address": options.host,
        "server.port": port,
        "server.headless": "true",
        "logger.hideWelcomeMessage": "true",
        "logger.level": "warning",
    }
    sys.argv[1:] = ["run", str(ROOT / "app.py"), *(f"--{name}={value}" for name, value in flags.items())]
    runpy.run_module("streamlit", run_name="__main__")  # as `python -m streamlit` does


if __name__ == "__main__":
    main()
