"""Whatever is clicked, typed or dragged, on any page, gives a picture or a reason, and never a fault."""

import random

import pytest

from discrim_core import InputError
from discrim_core.app.state.presets import opening, preset, presets
from discrim_core.app.views import PAGE_TITLES
from tests.app.monkey import prod, visit
from tests.app.tab import Tab

pytestmark = pytest.mark.slow

TYPED = ["0", "1", "-1", "0.5", "2", "3", "1e-7", "1e7", "0.999999", "1/3", "", "abc", "1e300", "40", "<b>"]
AWKWARD_TABLES = {
    "thin": "x,y,g\n0,0,A\n1,1,A\n2,2,A\n3,3,A\n5,0,B\n3,0,B\n4,1,B\n4,-1,B\n9,9,C\n",
    "constant": "x,y,z,g\n1,7,0,A\n-1,7,1,A\n0,7,3,A\n2,7,0,A\n5,7,2,B\n3,7,1,B\n4,7,0,B\n6,7,5,B\n",
    "concentric": "x,y,g\n1,0,A\n-1,0,A\n0,1,A\n0,-1,A\n3,0,B\n-3,0,B\n0,3,B\n0,-3,B\n",
}


def wander(tab, seed, steps):
    chance = random.Random(seed)
    for _ in range(steps):
        try:
            if chance.random() < 0.12:
                tab.ui.pop("sharing", None)
                visit(tab, chance.choice(list(PAGE_TITLES)))
            prod(tab, chance, TYPED)
        except InputError as refusal:
            assert len(str(refusal)) > 15
            assert "no longer matches" not in str(refusal)
        # What has been accepted can always be drawn, with the rows or without them.
        assert tab.ask(files={})["state"] == tab.state


@pytest.mark.parametrize("key", list(presets())[::2])
def test_from_a_preset(key):
    wander(Tab(preset(key)), key, 30)


@pytest.mark.parametrize("name", ["logistic", "neighbours"])
def test_with_the_rivals(name):
    choice = {"name": name, "rivals": ["logistic", "neighbours"]}
    wander(Tab(opening().changed({"rule": choice})), name, 15)
    tab = Tab.of_table(AWKWARD_TABLES["constant"], "g", ["x", "y", "z"])
    wander(tab.refresh([{"op": "choose_rule", "value": name}]), name, 25)


@pytest.mark.parametrize("key", AWKWARD_TABLES)
def test_from_an_awkward_table(key):
    data = AWKWARD_TABLES[key]
    wander(Tab.of_table(data, "g", data.partition(",g")[0].split(",")), key, 60)


@pytest.mark.parametrize("page", PAGE_TITLES)
def test_every_preset_on_every_page(page):
    for key in presets():
        tab = Tab(preset(key).changed({"classroom": {"repeats": 5}}), page)
        assert "classes" in tab.read("about").lower()
