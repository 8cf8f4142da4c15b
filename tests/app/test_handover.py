"""What the report hands over: a script that repeats it, and a file with the model but not the rows."""

import io
import json
import re
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from discrim_core import InputError
from discrim_core.app.state import links
from discrim_core.app.state.presets import opening
from discrim_core.model.registry import RULES
from tests.app.reports import TEST_FILE, TUNE, birds, iris, opened, overlapping, written
from tests.app.tab import Tab, as_number, text_of, walk

NAMES = {kind.title: name for name, kind in RULES.items()} | {"Baseline": "baseline"}
KINDS = {"By groups": "groups", "3 folds": "folds"}
HOSTILE = "'''\"\"\"\\n{x}"


def run(tab, name="script"):
    """The script's variables, and what it printed."""
    variables = {"__name__": name}
    with redirect_stdout(io.StringIO()) as printed:
        exec(tab.download("script"), variables)
    return variables, printed.getvalue()


def errors_in(printed):
    found = {}
    for block in printed.split("\n\n"):
        heading = block.strip().partition("\n")[0].partition(",")[0]
        for title, error in re.findall(r"^  (\w[\w ]*?) +error ([\d.]+)", block, re.M):
            found[f"{KINDS.get(heading, heading.lower())}-{NAMES[title]}"] = float(error)
    return found


def saved(text, name="table.csv"):
    Path(name).write_text(text, encoding="utf-8")
    return text, name


def prepared_and_tuned():
    X, y = overlapping(25, 4, gap=1.5)
    X[:, 1] = np.exp(X[:, 1] + (y == "b"))
    tab = Tab(page="data").upload(*saved(written(X, np.where(y == "a", "10", "9"))))
    tab.refresh([{"op": "rename_column", "column": "v0", "value": HOSTILE}])
    tab.refresh([{"op": "transform_column", "column": "v1", "value": "log"}])
    tab.go("report").refresh([{"op": "leave_out", "row": 4}]).click("In k folds").enter(
        "Number of folds", "3"
    )
    tab.enter("Select the variables stepwise", True).enter(TUNE, True).enter("Report on", "regularised")
    return tab.click("A second file").upload(
        *saved(written(X + 0.3, np.where(y == "a", "10", "9")), "t.csv"), TEST_FILE
    )


def grouped_and_split():
    tab = opened(*saved(birds()[0])).click("A seeded split").click("Priors and costs")
    return tab.enter("Cost of deciding west when the truth is east", "3")


def sent_in_a_link():
    tab = opened(birds()[0]).click("A second file").upload(birds(1)[0], "again.csv", TEST_FILE)
    return Tab.following(tab.link(with_rows=True))


def built_for_other_priors():
    return Tab(opening().changed({"built_for": {"priors": [5, 1, 1]}, "reject_cost": 0.3}), "report")


@pytest.mark.parametrize(
    "start",
    [
        iris,
        prepared_and_tuned,
        grouped_and_split,
        sent_in_a_link,
        built_for_other_priors,
        lambda: opened(*saved(written(*overlapping(6, 20, gap=5)))),
    ],
)
def test_the_script_prints_the_reports_numbers(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tab = start()
    variables, printed = run(tab)
    errors = [node for node in walk(tab.find("Errors of the rules")) if "data-testid" in node[1]]
    errors = [node for node in errors if not node[1]["data-testid"].endswith("-cost")]
    shown = {node[1]["data-testid"]: as_number(text_of(node).lstrip("< ").split()[0]) for node in errors}
    assert len(shown) >= 8
    assert errors_in(printed) == pytest.approx(shown, rel=6e-4, abs=1e-4)
    for p_value in re.findall(r"p = ([\d.]+)", printed):
        assert p_value.replace("0.0000", "< 0.0001") in tab.read("Paired tests")
    assert {trace.name for trace in variables["figure"].data} >= set(tab.scenario.names)


def test_the_script_draws_the_discriminants_into_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tab = iris().go("data").refresh([{"op": "picture", "shown": ["1", "2"], "projected": True}])
    variables, _ = run(tab.go("report"), "__main__")
    assert variables["figure"].layout.xaxis.title.text == "Discriminant 1"
    assert [path.suffix for path in tmp_path.iterdir()] == [".html"]


def test_without_rows_no_report_is_saved():
    tab = Tab.following(opened(birds()[0]).link())
    for kind in ("html", "script", "scenario with model"):
        with pytest.raises(InputError, match="aren't in this tab"):
            tab.download(kind)


def classified(tab, cases):
    tab.click("From a file").upload(cases, "new.csv", "New cases")
    return pd.read_csv(io.StringIO(tab.download("cases")))


@pytest.fixture(scope="module")
def handed_over():
    X, y = overlapping(30, 5)
    X[:, 3] += y == "b"
    sender = opened(written(X, y)).click("In k folds").enter("Select the variables stepwise", True)
    sender.enter(TUNE, True).enter("Report on", "regularised")
    return sender, sender.download("scenario with model"), X


def test_a_model_file_gives_the_verdict_and_classifies_as_the_script_does(handed_over, tmp_path, monkeypatch):
    sender, file, X = handed_over
    assert not any(f"{value:.4f}," in file for value in X[:, 0])
    recipient = opened(file, "model.json").reloaded()
    for part in ("short-answer", "Errors of the rules", "Paired tests", "Raw coefficients"):
        assert recipient.read(part) == sender.read(part)

    new, labels = overlapping(5, 5, seed=9)
    cases = classified(recipient, written(new, labels))
    assert cases.equals(classified(sender.reloaded(), written(new, labels)))
    monkeypatch.chdir(tmp_path)
    saved(written(X, np.array(["a", "b"] * 30)))
    model = run(sender)[0]["models"]["Regularised"]
    assert len(model.columns) < 5
    assert cases["Regularised P(a)"].tolist() == pytest.approx(
        model.rule.posterior(new[:, model.columns])[:, 0]
    )
    plug_in = re.search(r"regularised: error (\S+),", run(recipient)[1])[1]
    assert as_number(recipient.read("plug-in-regularised")) == pytest.approx(float(plug_in), rel=6e-4)


def test_a_saved_summary_is_shown_only_for_its_own_settings(handed_over):
    sender, file, _ = handed_over
    tab = opened(file, "model.json").click("Priors and costs")
    changes = [
        lambda: tab.enter("Prior of a, typed", "0.9"),
        lambda: tab.enter("Cost of deciding b when the truth is a", "4"),
        lambda: tab.refresh([{"op": "assign", "path": ["rule", "weighted"], "value": True}]),
    ]
    for change in changes:
        change()
        assert "no verdict for these settings" in tab.text
        assert "95% interval" not in tab.text
        assert tab.click("Go back to the saved settings").read("short-answer") == sender.read("short-answer")
    assert tab.enter("Report on", "naive").read("short-answer").startswith("Naive Bayes")


def test_the_data_page_leads_from_a_model_file_to_its_report(handed_over):
    tab = Tab(page="data").upload(handed_over[1], "model.json")
    assert "aren't in this tab" not in tab.text
    assert tab.find("See the report")[1]["on"] == {"page": "report"}


def test_the_model_goes_nowhere_unasked(handed_over):
    sender, file, _ = handed_over
    for tab in (sender, opened(file, "model.json")):
        copies = [links.decode(tab.link(rows).partition("s=")[2]) for rows in (False, True)]
        copies += [
            links.from_file(tab.download(kind).encode()) for kind in ("scenario", "scenario with rows")
        ]
        assert [(copy.model, copy.scenario.analysis.model_file) for copy in copies] == [(None, None)] * 4
    assert json.loads(tab.download("scenario with model"))["model"] == json.loads(file)["model"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda model: model["means"].pop(),
        lambda model: model["summary"]["fits"].pop("lda"),
        lambda model: model["summary"]["fits"]["qda"].update(columns=[40]),
        lambda model: model["covariances"][0][0].__setitem__(0, -1),
    ],
)
def test_a_damaged_model_is_refused_with_a_reason(handed_over, damage):
    contents = json.loads(handed_over[1])
    damage(contents["model"])
    assert "There is no report yet." in opened(json.dumps(contents), "model.json").text


def test_the_dialog_says_what_the_model_reveals():
    tab = opened(written(*overlapping(10, 3)) + "\n1,2,3,rare\n2,2,1,rare")
    tab.ui["sharing"] = True
    assert "those of “rare” can be read off it exactly" in tab.refresh().text
