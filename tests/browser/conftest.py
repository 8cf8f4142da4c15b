import pytest
from playwright.sync_api import expect

from tests.browser.tab import LAPTOP, PATIENCE_MS, PHONE, Tab

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def devices(browser):
    """Tests share these for their caches. All of the app's state belongs to a tab."""
    contexts = {"laptop": browser.new_context(**LAPTOP), "phone": browser.new_context(**PHONE)}
    for context in contexts.values():
        # Streamlit remembers there whether its menu was left open.
        context.add_init_script("if (location.protocol === 'http:') localStorage.clear()")
    yield contexts
    for context in contexts.values():
        context.close()


@pytest.fixture
def new_tab(devices, server):
    """Opens tabs, and fails the test on a page error, a server traceback or a request to another host."""
    pages, faults, logged = [], [], len(server.log)

    def check_request(request):
        if request.url.startswith("http") and not request.url.startswith(server.url):
            faults.append(f"A request for {request.url}")

    def open_tab(device="laptop", theme="light", live=True):
        pages.append(page := devices[device].new_page())
        page.emulate_media(color_scheme=theme)
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on("request", check_request)
        if not live:
            page.route_web_socket("**/discrim/live", lambda socket: None)  # as a proxy that swallows it
        return Tab(page, server.url)

    yield open_tab
    for page in pages:
        page.close()
    assert not faults
    news = server.log[logged:]
    assert 'File "' not in news, news


@pytest.fixture
def tab(new_tab):
    return new_tab()


@pytest.fixture
def phone(new_tab):
    return new_tab("phone")


@pytest.fixture(params=["live", "streamlit"])
def either_route(request, new_tab):
    tab = new_tab(live=request.param == "live").open()
    yield tab
    expect(tab.page.locator("[data-route]")).to_have_attribute("data-route", request.param)
