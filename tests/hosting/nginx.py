"""A real nginx on loopback."""

import shutil
import subprocess
from contextlib import contextmanager
from urllib.request import urlopen

from tests.conftest import skip_or_fail
from tests.hosting.visitor import eventually


@contextmanager
def nginx(configuration, folder, url):
    """Runs in `folder`. Once `url` answers, it yields a function that reads the log."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if program is None:
        skip_or_fail("nginx was not found. Install it with your package manager")
    (folder / "nginx.conf").write_text(configuration)
    command = [program, "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"]
    read_log = (folder / "log").read_text
    with (folder / "log").open("a") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            eventually(lambda: process.poll() is not None or urlopen(url).read(), read_log)
            assert process.poll() is None, read_log()
            yield read_log
        finally:
            process.terminate()
