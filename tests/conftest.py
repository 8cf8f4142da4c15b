import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.serving import NO_CHROMIUM, Server, chromium

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

REAL_FILES = Path(__file__).resolve().parents[2] / "shared" / "data"


def skip_or_fail(reason):
    """What a developer's machine may lack, CI must have."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "server"} & set(item.fixturenames) or item.path.parent.name == "browser":
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def real_files():
    """The folder of public data files that can't be distributed with the project."""
    if not REAL_FILES.is_dir():
        pytest.skip(f"the public data files are not at {REAL_FILES}")
    return REAL_FILES


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        if launched is None:
            skip_or_fail(NO_CHROMIUM)
        yield launched


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running
