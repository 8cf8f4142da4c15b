import json
import re
import tomllib

import pytest

from discrim_core import Problem
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.views.lessons.course import Lesson
from discrim_core.app.views.lessons.edits import scenario_at
from discrim_core.app.views.lessons.facts import FACTS
from discrim_core.model import registry
from tests.serving import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / name).read_text(encoding="utf-8"), re.S)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_exist(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_sample_preset_lesson_and_link_are_valid():
    preset, lesson = map(tomllib.loads, blocks("extending.md", "toml"))
    assert Scenario.parse({key: preset["twins"][key] for key in ("rule", "classes")}).names == ["A", "B"]
    assert scenario_at(Lesson.parse(lesson), 0, revealed=True).problem.priors == pytest.approx([0.95, 0.05])
    assert Scenario.parse(json.loads(blocks("sharing.md", "json")[0])["scenario"]).rule.name == "lda"


def test_the_sample_rule_is_lda_where_the_variables_are_uncorrelated(monkeypatch):
    function, entry = blocks("extending.md", "python")
    names = dict(vars(registry))
    exec(f"{function}\nadded = {{{entry}}}", names)
    monkeypatch.setitem(registry.RULES, "diagonal", names["added"]["diagonal"])
    problem = Problem([[0, 0], [2, 1]], [[[1, 0], [0, 3]]] * 2)
    errors = [problem.risk(problem.rule(name)).error for name in ("diagonal", "lda", "spherical")]
    assert errors[0] == pytest.approx(errors[1]) != errors[2]


def test_every_fact_is_documented():
    named = re.findall(r"`(\w+)[.`]", (ROOT / "docs" / "extending.md").read_text(encoding="utf-8"))
    assert set(FACTS) <= set(named)
