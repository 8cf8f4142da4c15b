import shutil
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from discrim_core.kernels.compiler import CACHE_FOLDER
from tests.hosting.visitor import drag, go_to, in_key, visit
from tests.serving import ROOT, Server

pytestmark = pytest.mark.slow

FOLDERS = ("discrim_core", "pages", "assets", ".streamlit")
STRAYS = ("assets/node_modules/x.js", "pages/__pycache__/x.pyc", ".streamlit/secrets.toml", "notes.txt")


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", *arguments, "-q", "--no-deps", "--no-index"], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy that is littered as a working folder is."""
    source = tmp_path_factory.mktemp("source")
    for name in (*FOLDERS, "tests", "deploy"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("app.py", "run.py", "pyproject.toml", "requirements.txt", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    for name in (*STRAYS, "assets/dist/old.js"):
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).touch()
    pip("wheel", source, "--no-build-isolation", "--wheel-dir", source / "dist")
    return next(source.glob("dist/*.whl"))


def test_the_wheel_holds_the_app_and_nothing_else(wheel):
    bundled = [ROOT / "app.py", ROOT / ".streamlit/config.toml", *ROOT.glob("pages/*.py")]
    bundled += [path for path in ROOT.glob("assets/**/[!.]*") if path.is_file()]
    expected = {f"discrim_core/bundle/{path.relative_to(ROOT).as_posix()}" for path in bundled}
    expected |= {path.relative_to(ROOT).as_posix() for path in ROOT.glob("discrim_core/**/*.py")}
    expected.add("discrim_core/py.typed")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_the_installed_command_runs_the_app_from_another_folder(wheel, tmp_path, new_visitor):
    target, elsewhere = tmp_path / "installed", tmp_path / "elsewhere"
    elsewhere.mkdir()
    pip("install", wheel, "--target", target, "--no-compile")
    command = [shutil.which("discrim", path=target / "bin"), "--no-browser", "--port={port}"]
    settings = {"PYTHONPATH": str(target), "NUMBA_CACHE_DIR": str(CACHE_FOLDER.parent)}
    with Server(command, settings, cwd=elsewhere) as server:
        page = visit(new_visitor(), server.url)
        drag(page)
        expect(page.locator(".stApp")).to_have_css("color", "rgb(29, 36, 51)")  # from the bundled settings
        go_to(page, "data")
        page.get_by_role("button", name="penguins").click()
        in_key(page, "Gentoo").wait_for()
        assert "Traceback" not in server.log
    assert list(elsewhere.iterdir()) == []
