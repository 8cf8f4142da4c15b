import base64
import json
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discrim_core import InputError, Problem, read_table
from discrim_core.app.state import links
from discrim_core.app.state.analysis import RuleChoice
from discrim_core.app.state.migration import from_version_1
from discrim_core.app.state.presets import opening, preset, presets
from discrim_core.app.state.view import Classroom, View
from tests.app.tab import Tab
from tests.serving import ROOT

# Links and files as each released version wrote them, with all that they must still open as.
FIXTURES = [
    entry
    for path in sorted(Path(__file__).parent.glob("saved_v*.json"))
    for entry in json.loads(path.read_text("utf-8"))
]


def packed(contents, version=links.VERSION):
    return f"{version}." + base64.urlsafe_b64encode(zlib.compress(json.dumps(contents).encode())).decode()


def within(recorded, now):
    """Whether all that was recorded is still there. Later versions add fields."""
    if isinstance(recorded, dict):
        return all(within(value, now[key]) for key, value in recorded.items())
    if isinstance(recorded, list):
        return len(recorded) == len(now) and all(map(within, recorded, now))
    return recorded == now


@pytest.mark.parametrize("entry", FIXTURES, ids=lambda entry: f"{entry['link'][0]}: {entry['name']}")
def test_released_links_and_files_still_open_whole(entry):
    saved = links.decode(entry["link"])
    assert links.from_file(entry["file"].encode()) == saved
    now = saved.scenario.model_dump(mode="json")
    if entry["link"].startswith("1."):  # which kept the place in a lesson under `classroom`
        place = now["lesson"] or {"key": None, "step": 0, "guess": None}
        now["classroom"] |= {"lesson": place["key"], "step": place["step"], "guess": place["guess"]}
    assert within(entry["scenario"], now)
    page = entry.get("page", "explore")
    tabs = [
        Tab(page=page, state=entry["link"]),
        Tab(page="data").upload(entry["file"], "saved.json").go(page),
    ]
    for tab in tabs[:1] if page == "lessons" else tabs:
        assert {label: tab.read(label) for label in entry["shown"]} == entry["shown"]


def test_a_version_1_link_keeps_its_own_defaults():
    classes = [{"name": name, "mean": [place], "covariance": [[1]]} for place, name in enumerate("AB")]
    scenario = from_version_1({"scenario": {"classes": classes}})["scenario"]
    for part, model in (("rule", RuleChoice), ("view", View), ("classroom", Classroom)):
        recorded = FIXTURES[0]["scenario"][part]
        set_then = {key for key, value in recorded.items() if value not in (None, False)}
        assert set_then & set(model.model_fields) <= set(scenario[part])
    assert scenario["classes"][0] | classes[0] == classes[0] | {"prior": 1, "size": 100}


def test_every_version_has_fixtures():
    assert {int(entry["link"].split(".")[0]) for entry in FIXTURES} == set(range(1, links.VERSION + 1))


@pytest.mark.parametrize("key", presets())
def test_a_preset_survives_a_short_link(key):
    code = links.encode(preset(key))
    assert links.decode(code).scenario == preset(key)
    assert len(code) < 450


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (links.encode(opening())[:-3], "incomplete"),
        (links.encode(opening()).replace("A", "B"), "incomplete"),
        ("hello", "incomplete"),
        ("1.é", "incomplete"),
        ("3" + links.encode(opening())[1:], "newer version"),
        ("1." + "A" * 100_001, "too long"),
        (packed("x" * 2**21), "limit of 1 MB"),
        (packed([1]), "doesn't hold a scenario"),
        (packed({"scenario": opening().model_dump() | {"seed": -1}}), "seed"),
        (packed({"scenario": {"classes": [opening().classes[0].model_dump()] * 31}}), "limit is 30"),
    ],
    ids=range(10),
)
def test_a_bad_link_says_what_is_wrong(code, cause):
    with pytest.raises(InputError, match=cause):
        links.decode(code)


TAB = Tab()
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 40) | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=6,
)


def places(value, path=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []
    )
    return [path] * bool(path) + [place for key, child in children for place in places(child, (*path, key))]


@settings(max_examples=200)
@given(
    st.sampled_from(FIXTURES),
    st.data(),
    JSON,
    st.sampled_from(["explore", "data", "report", "fisher", "tradeoffs", "lessons"]),
)
def test_an_edited_link_opens_or_is_refused(entry, data, value, page):
    scenario = holder = json.loads(json.dumps(entry["scenario"]))
    *path, last = data.draw(st.sampled_from(places(scenario)))
    for key in path:
        holder = holder[key]
    holder[last] = value
    with suppress(InputError):
        assert TAB.ask(page=page, state=packed({"scenario": scenario}, entry["link"][0]))["view"]


@settings(max_examples=300)
@given(st.binary(max_size=60), st.integers(0, 300))
def test_a_damaged_link_is_never_taken_for_another_scenario(noise, place):
    code = links.encode(opening())
    with suppress(InputError):
        assert (
            links.decode(code[:place] + noise.decode("latin-1") + code[place + len(noise) :]).scenario
            == opening()
        )


ADDRESS = "https://stats.example/discrim/"


@pytest.mark.parametrize("costs", [None, [[0, 2], [5, 0]], [[0, 1, 0.2], [1, 0, 0.2]]])
def test_a_problem_goes_to_the_app_and_comes_back(costs):
    problem = Problem([[3, 6], [3, -2]], [[[0.5, 0], [0, 2]], [[2, 0], [0, 2]]], [0.7, 0.3], costs)
    link = problem.link(ADDRESS + "?s=old#top")
    assert link.startswith(f"{ADDRESS}?s=2.")
    assert Tab.following(link).read("error-qda") == f"{problem.risk(problem.rule('qda')).error:#.4g}"
    back = Problem.from_link(link)
    assert back.classes == problem.classes
    for part in ("means", "covariances", "priors", "costs"):
        np.testing.assert_allclose(getattr(back, part), getattr(problem, part), rtol=1e-15)


def test_a_fitted_problems_link_stays_out_of_the_query_string():
    table = read_table(ROOT / "assets" / "data" / "iris.csv")
    fit = Problem.fit(table.iloc[:, :3], table["Species"])
    link = fit.link(ADDRESS)
    assert link.startswith(f"{ADDRESS}#s=")
    tab = Tab.following(link)
    assert not tab.reply["address"]
    assert tab.read("apparent-lda") == "–"
    back = Problem.from_link(link)
    assert (back.rule("qda").predict(table) == fit.rule("qda").predict(table)).all()


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda: Problem(np.eye(4)[:2], [np.eye(4)] * 2).link(ADDRESS), "up to 3 variables"),
        (
            lambda: Problem([[0], [1]], [[[1]]] * 2, costs=[[0, 1, 0.2], [1, 0, 0.3]]).link(ADDRESS),
            "the same",
        ),
        (lambda: opening().problem.link("localhost"), "not an address"),
        (lambda: Problem.from_link(ADDRESS), "holds no scenario"),
    ],
)
def test_what_no_link_can_hold_is_refused(act, cause):
    with pytest.raises(InputError, match=cause):
        act()


@pytest.mark.parametrize("key", ["three", "line"])
def test_the_shared_link_opens_at_the_zoom_on_screen(key):
    def drawn(tab):
        return tab.reply["figures"]["regions"]["layout"]["xaxis"]["range"]

    tab = Tab(preset(key))
    whole = drawn(tab)
    tab.click("Zoom in")
    opener = Tab.following(tab.link())
    assert drawn(opener) == pytest.approx(drawn(tab))
    assert drawn(opener.click("Fit the classes in view")) == whole != drawn(tab)
