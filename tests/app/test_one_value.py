"""After any edits on any pages, a reload, the link and the scenario file all show what the screen shows."""

import random
from contextlib import suppress

import numpy as np
import pytest

from discrim_core import InputError
from discrim_core.app.views import PAGE_TITLES
from tests.app.monkey import prod, visit
from tests.app.tab import Tab, text_of, walk

TYPED = ["0.2", "0.5", "1", "2", "3", "10", "25", "-1", "x"]
# What a page says of where a table's rows came from, which does differ for those who were sent them.
PROVENANCE = {"table", "opening", "onward"}


def table(seed, rows, labels="ABC", gaps=True):
    random = np.random.default_rng(seed)
    lines = ["u,v,w,wet,kind"]
    for row in range(rows):
        u, v, w = (random.normal(size=3) + row % len(labels)).round(2)
        gap = gaps and row % 11 == 4
        lines.append(f"{u},{'' if gap else v},{w},{'yes' if u > v else 'no'},{labels[row % len(labels)]}")
    return "\n".join(lines)


FILES = [
    (table(1, 45), "first.csv"),
    (table(2, 48), "first.csv"),
    (table(3, 24), "second.csv"),
    (table(4, 30, "XY", gaps=False), "other.csv"),
    ("nothing of use", "notes.txt"),
]


def screen(tab):
    """Every word, typed value and figure."""
    values = [(node[1].get("value"), node[1].get("checked")) for node in tab.nodes]
    return tab.text, values, tab.reply["figures"]


def results(tab):
    """The screen, less the parts that are about the files themselves."""

    def words(node):
        if isinstance(node, str):
            return node
        if node[1].get("aria-label") == "Decisions and posteriors":  # a column of IDs doesn't travel
            head, *rows = ([text_of(cell) for cell in row[2]] for row in walk(node) if row[0] == "tr")
            first = next(place for place, name in enumerate(head) if name.endswith(("class", "decides")))
            return str([row[first:] for row in (head, *rows)])
        about_files = node[1].get("key") in PROVENANCE or node[1].get("class") in ("file", "options", "table")
        about_files |= node[1].get("key") == "groups"  # a menu of the table's columns
        return "" if about_files else "".join(map(words, node[2]))

    typed = [node[1]["value"] for node in walk(tab.reply["view"]) if node[1].get("type") == "text"]
    return words(tab.reply["view"]), typed, tab.reply["figures"]


def step(tab, chance):
    with suppress(InputError):
        if chance.random() < 0.2:
            visit(tab, chance.choice([*PAGE_TITLES, "data", "report", "report"]))
        elif tab.page in ("data", "report") and chance.random() < 0.25:
            takers = [node[1]["aria-label"] for node in tab.nodes if node[1].get("type") == "file"]
            if takers:
                tab.upload(*chance.choice(FILES), label=chance.choice(takers))
        else:
            prod(tab, chance, TYPED, FILES)
    if tab.ui.pop("sharing", None):
        tab.refresh()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_random_work_is_the_same_everywhere_and_undo_retraces_it(seed):
    chance = random.Random(seed)
    tab = Tab(page="data")
    if seed % 4:
        tab.upload(*FILES[0]).go("report").click("A second file").upload(
            *FILES[2], label="Test file, with the same columns"
        )
    trail = {}
    for count in range(30):
        step(tab, chance)
        trail[tab.state] = (tab.page, dict(tab.ui), screen(tab))
        if count % 3:
            continue
        assert screen(tab.reloaded()) == screen(tab)
        if tab.whole.attempt:  # a file that is only being tried is not shared
            continue
        if (place := tab.whole.lesson) and (place.packed or place.marks):  # its link starts it afresh
            continue
        link = tab.link(with_rows=True)
        assert ("?" in link) != tab.scenario.private
        assert results(Tab.following(link, ui=tab.ui)) == results(tab)
        if not tab.whole.lesson:
            opener = Tab(page="data", ui=tab.ui).upload(tab.download("scenario with rows"), "saved.json")
            assert results(opener.go(tab.page)) == results(tab)
    assert len(tab.past) > 5
    while tab.past:
        tab.state, _ = tab.past.pop()
        if tab.state in trail:
            tab.page, tab.ui, seen = trail[tab.state]
            assert screen(tab.refresh()) == seen
