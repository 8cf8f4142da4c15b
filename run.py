"""Set Discrim up in a local environment and start it. It can also run `test` or `benchmarks`."""

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from platform import machine

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
DEVELOPER_TOOLS = {
    "test": ["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"],
    "benchmarks": ["benchmarks"],
}

NEWEST_PYTHON = (3, 14)


def advice(platform: str, processor: str, version: tuple[int, int]) -> str:
    """What to do if installing fails, for a platform as `sysconfig` names it."""
    if platform == "win-arm64":
        return (
            "Some libraries that Discrim needs have no wheels for Windows on Arm. "
            "Install the x64 build of Python, which Windows runs too, and run this with that."
        )
    if platform.startswith("macosx") and processor == "x86_64" and version > (3, 13):
        return "On an Intel Mac, Numba has no wheels past Python 3.13. Install that, and run this with it."
    if version > NEWEST_PYTHON:
        return (
            "Some libraries that Discrim needs have no wheels yet for so new a Python. "
            f"Install Python {NEWEST_PYTHON[0]}.{NEWEST_PYTHON[1]}, and run this with that."
        )
    return (
        "If the network was out of reach, run this again. If a library has no wheel for this platform "
        f"({platform}), use a standard 64-bit Python from python.org, or Docker: see docs/hosting.md."
    )


def succeeds(*module: str) -> bool:
    return subprocess.call([str(PYTHON), "-m", *module], cwd=ROOT) == 0


def install(requirements: str) -> None:
    """Does nothing once these requirements are in place, so that later starts work offline."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(ROOT.glob("requirements*.txt"))))
    stamp = ENVIRONMENT / f"{requirements}-{digest.hexdigest()[:16]}"
    if stamp.exists():
        return
    print(f"Installing {requirements} into {ENVIRONMENT.name}. This happens once.", flush=True)
    is_new = not ENVIRONMENT.exists()
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    # Without a wheel, pip would spend minutes on a build that needs compilers, and then fail obscurely.
    if not succeeds("pip", "install", "--quiet", "--only-binary=:all:", "-r", requirements):
        if is_new:
            shutil.rmtree(ENVIRONMENT)  # or it would tie the next try to this Python
        what_to_do = advice(sysconfig.get_platform(), machine(), sys.version_info[:2])
        sys.exit(f"Installing failed; the cause is above. {what_to_do}")
    stamp.touch()


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this is how someone with an older one finds out)
        sys.exit("Discrim needs Python 3.11 or newer.")
    tool = DEVELOPER_TOOLS.get(arguments[0]) if arguments else None
    install("requirements-dev.txt" if tool else "requirements.txt")
    if tool and not succeeds("discrim_core.app.server.warm_up"):  # or each of its processes would compile
        sys.exit("Compiling failed; the cause is above.")
    module = [*tool, *arguments[1:]] if tool else ["discrim_core.app.server.launcher", *arguments]
    command = [str(PYTHON), "-m", *module]
    os.chdir(ROOT)
    if os.name == "nt":  # where exec would return to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
