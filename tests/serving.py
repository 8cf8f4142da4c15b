"""Real servers and a real Chromium, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

ROOT = Path(__file__).resolve().parents[1]
NO_CHROMIUM = (
    "no Chromium was found. Install it with your package manager or with "
    "`.venv/bin/python -m playwright install chromium`, or set CHROMIUM to its path"
)
STREAMLIT_RUN = [
    sys.executable,
    "-m",
    "streamlit",
    "run",
    "app.py",
    "--server.port={port}",
    "--server.headless=1",
]
_CONFINED = """
import runpy, sys
from pathlib import Path
from discrim_core.base import machine

machine.CONTROL_GROUPS = Path(sys.argv.pop(1))
machine.MEMBERSHIPS = machine.CONTROL_GROUPS / "memberships"
runpy.run_module("streamlit", run_name="__main__")
"""
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def confined(folder, megabytes, cores=2):
    """`STREAMLIT_RUN`, reading a container's limits from stand-ins in `folder`. Nothing enforces them."""
    files = {"memberships": "0::/", "memory.max": megabytes * 2**20, "cpu.max": f"{cores * 100_000} 100000"}
    for name, content in files.items():
        (folder / name).write_text(f"{content}\n")
    return [sys.executable, "-c", _CONFINED, folder, *STREAMLIT_RUN[3:]]


class Server:
    """A process of the app on loopback. `command` may use {port}."""

    def __init__(self, command=None, env=None, base="", cwd=ROOT):
        self.port, self.base, self._cwd = free_port(), base, cwd
        command = command or [
            sys.executable,
            "-m",
            "discrim_core.app.server.launcher",
            "--no-browser",
            "--port={port}",
        ]
        self._command = [str(part).replace("{port}", str(self.port)) for part in command]
        self._env = os.environ | (env or {})
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115 (it lives as long as the server)
        self.url = f"http://127.0.0.1:{self.port}{base}/"

    def start(self):
        self.process = subprocess.Popen(
            self._command, cwd=self._cwd, env=self._env, stdout=self._log, stderr=self._log
        )
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and self.process.poll() is None:
            with suppress(OSError), urlopen(f"{self.url}_stcore/health", timeout=5):
                return self
            time.sleep(0.02)
        self.stop()
        raise RuntimeError(f"The server didn't start:\n{self.log}")

    def stop(self):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        self._log.close()


@contextmanager
def chromium():
    """Yields None where there is no Chromium."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome")
        paths = [os.environ.get("CHROMIUM"), *map(shutil.which, names), playwright.chromium.executable_path]
        path = next((path for path in paths if path and Path(path).exists()), None)
        yield path and playwright.chromium.launch(executable_path=path, args=_QUIET)
