"""Behind a stand-in for Streamlit Community Cloud: a wrapper page, with the app in a frame under /~/+/."""

import html
import re
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import segno
from playwright.sync_api import expect

from discrim_core.app.views import PAGE_TITLES
from tests.hosting.nginx import nginx
from tests.hosting.visitor import MS, SECRET, arrive, drag, error, eventually, go_to, idle, route, upload
from tests.serving import STREAMLIT_RUN, Server, free_port

pytestmark = pytest.mark.slow

# It passes the path and the query on, and follows Streamlit's messages to its host.
WRAPPER = """<!doctype html><body style="margin:0">
<iframe name="app" style="position:fixed;border:0;width:100%%;height:100%%"></iframe>
<script>
const fragments = %s;
const { pathname, search, hash } = location;
document.querySelector("iframe").src = "/~/+" + pathname + search + (fragments ? hash : "");
addEventListener("message", ({ data }) => {
  const address = new URL(location.href);
  if (data.stCommVersion !== 1) return;
  if (data.type === "SET_QUERY_PARAM") address.search = data.queryParams;
  if (data.type === "SET_CURRENT_PAGE_NAME") address.pathname = data.currentPageName;
  if (data.type === "UPDATE_HASH" && fragments) address.hash = data.hash;
  history.replaceState(null, "", address);
});
</script>"""
COURSE_PAGE = "<!doctype html><h1>Week 3</h1>%s"

STREAMLITS_OWN = "|".join(
    ["_stcore/.*", "static/.*", "media/.*", "component/.*", "favicon.*", *PAGE_TITLES, ""]
)
# For each: nginx's rules, the Host that the app sees, whether fragments reach the frame, and the route taken.
HOSTS = {
    "everything passed": ("", "$http_host", True, "live"),
    "no custom websocket": ("if ($uri ~ /live$) { return 404; }", "$http_host", False, "streamlit"),
    "only Streamlit's routes": (
        rf'if ($uri !~ "^/~/\+/({STREAMLITS_OWN})$") {{ return 404; }}',
        "$http_host",
        True,
        "streamlit",
    ),
    "Host rewritten": ("", "app.internal", False, "live"),
}
SITE = """server {{
    listen 127.0.0.1:{port};
    location / {{ default_type text/html; return 200 '{wrapper}'; }}
    location /~/+/ {{
        {rules}
        proxy_pass http://127.0.0.1:{app}/;
        proxy_http_version 1.1;
        proxy_set_header Host {host};
        proxy_set_header Upgrade $http_upgrade;
        proxy_set_header Connection upgrade;
    }}
}}"""
CONFIGURATION = """daemon off; pid nginx.pid; events {} http {
    access_log off; proxy_buffering off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; scgi_temp_path scgi; uwsgi_temp_path uwsgi;
    %s
}"""


@pytest.fixture(scope="module")
def clouds(tmp_path_factory):
    """Streamlit itself needs its check of origins turned off, wherever the Host is rewritten."""
    with ExitStack() as stack:
        app = stack.enter_context(Server([*STREAMLIT_RUN, "--server.enableCORS=false"]))
        sites = []
        found = {}
        for name, (rules, host, fragments, taken) in HOSTS.items():
            port = free_port()
            wrapper = WRAPPER % str(fragments).lower()
            sites.append(SITE.format(port=port, wrapper=wrapper, rules=rules, app=app.port, host=host))
            found[name] = SimpleNamespace(url=f"http://127.0.0.1:{port}/", route=taken)
        configuration = CONFIGURATION % "\n".join(sites)
        stack.enter_context(nginx(configuration, tmp_path_factory.mktemp("cloud"), found[name].url))
        yield found


class Framed:
    """The app's frame, with the mouse of the page that holds it."""

    def __init__(self, page):
        self.mouse = page.mouse
        self._page = page

    def __getattr__(self, name):
        def find():
            self._page.wait_for_timeout(20)  # which lets news of frames arrive
            return self._page.frame("app")

        return getattr(eventually(find), name)


def enter(page, url):
    page.goto(url)
    return idle(Framed(page))


def shared(app):
    """The link and the embed code. The QR code is checked to be that of the link."""
    app.get_by_role("button", name="Share").click()
    link = app.get_by_label("Link", exact=True).input_value()
    embed = app.get_by_label("Embed code", exact=True).input_value()
    drawn = segno.make_qr(link, error="l", mask=2).svg_data_uri(light="#fff", border=3, omitsize=True)
    assert app.get_by_alt_text("QR code of the link").get_attribute("src") == drawn
    app.get_by_role("button", name="Close").click()
    return link, embed


def embedded(page, embed):
    """On a course's page, which is another site."""
    address = f"http://localhost:{free_port()}/"
    page.route(address, lambda request: request.fulfill(body=COURSE_PAGE % embed, content_type="text/html"))
    page.context.grant_permissions(["local-network-access"])  # Chromium takes a made-up page to be far away
    return enter(page, address)


@pytest.mark.parametrize("host", ["Host rewritten", "only Streamlit's routes"])
def test_the_link_and_the_address_bar_are_the_outer_address_and_reopen_the_work(clouds, new_visitor, host):
    cloud = clouds[host]
    page = new_visitor()
    app = enter(page, cloud.url)
    moved = drag(app)
    assert route(app) == cloud.route
    link, embed = shared(app)
    assert link.startswith(f"{cloud.url}?s=")
    assert html.unescape(re.search('src="(.*?)"', embed)[1]) == link.replace("?", "?embed=true&")
    expect(page).to_have_url(link)

    go_to(app, "fisher")
    expect(page).to_have_url(link.replace("?", "fisher?"), timeout=MS)
    guest = arrive(enter(new_visitor(), page.url), "fisher")
    assert error(idle(go_to(guest, "explore"))) == moved


@pytest.mark.parametrize("host", ["everything passed", "no custom websocket"])
def test_an_uploads_link_opens_and_a_reload_keeps_later_edits(clouds, new_visitor, host):
    cloud = clouds[host]
    owner = enter(new_visitor(), f"{cloud.url}data")
    upload(owner)
    fitted = error(idle(go_to(owner, "explore")))
    link, _ = shared(owner)
    assert link.startswith(f"{cloud.url}#s=")

    page = new_visitor()
    guest = enter(page, link)
    assert (error(guest), route(guest)) == (fitted, cloud.route)
    expect(page).to_have_url(cloud.url)
    moved = drag(guest)
    page.reload()
    assert error(idle(guest)) == moved

    page.goto(link)  # which loads nothing, as only the fragment changes
    expect(guest.get_by_test_id("error-qda")).to_have_text(fitted, timeout=MS)


def test_embedded_in_another_site_it_shows_the_work_and_takes_an_upload(clouds, new_visitor):
    app = enter(new_visitor(), clouds["only Streamlit's routes"].url)
    moved = drag(app)
    _, embed = shared(app)
    assert error(embedded(new_visitor(), embed)) == moved
    app = embedded(new_visitor(), embed.replace("?embed", "data?embed"))
    upload(app)
    app.get_by_role("button", name="Explore the regions").click()
    app.get_by_label(f"Mean of {SECRET}").wait_for()


def test_embedded_with_no_wrapper_it_takes_an_upload(server, new_visitor):
    frame = f'<iframe name="app" src="{server.url}data?embed=true" width="1200" height="700"></iframe>'
    app = embedded(new_visitor(), frame)
    upload(app)
    expect(app.get_by_text("200 rows, 3 columns")).to_be_visible()
