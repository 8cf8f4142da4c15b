import pytest

from tests.hosting.visitor import MS


@pytest.fixture
def new_visitor(browser):
    """Makes a page in a browser profile of its own."""
    contexts = []

    def make():
        contexts.append(context := browser.new_context(viewport={"width": 1366, "height": 768}))
        context.set_default_timeout(MS)
        return context.new_page()

    yield make
    for context in contexts:
        context.close()
