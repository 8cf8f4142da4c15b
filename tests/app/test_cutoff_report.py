"""An analysis with a rare class and unequal costs: its cut-off, its coefficients, and what is sent on."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from tests.app.reports import TEST_FILE, iris, opened, overlapping, written
from tests.app.tab import Tab, as_number, text_of
from tests.app.test_handover import run
from tests.app.test_report import answer, headline

VARIABLES = ["v0", "v1", "v2", "v3"]


def loans(seed=0, rows=400):
    random = np.random.RandomState(seed)
    bad = np.arange(rows) % 10 == 0
    table = pd.DataFrame(random.normal(size=(rows, 4)) + np.outer(bad, [1, 0.8, 0.8, 0.8]), columns=VARIABLES)
    return table.round(4).assign(bad=np.where(bad, "Yes", "No")).to_csv(index=False)


def costly():
    tab = Tab.of_table(loans(), "bad", VARIABLES, "report").click("Priors and costs")
    return tab.enter("Cost of deciding No when the truth is Yes", "10")


def cut(tab):
    return tab.go("tradeoffs").click("LDA").enter("Posterior cut-off", "0.6")


def test_the_report_states_the_cut_off_and_no_rule_wins_by_ignoring_it():
    tab = cut(costly()).go("report")
    assert "posterior of 0.6 for Yes, where the costs give 0.09091: all rules but Fisher's" in tab.read(
        "built-for"
    )
    assert as_number(tab.read("leave-one-out-fisher-cost")) < as_number(tab.read("leave-one-out-lda-cost"))
    assert headline(tab).startswith("LDA has")
    assert "the best, Fisher" not in answer(tab)
    assert "ignores the cut-off, so it isn't ranked" in answer(tab)
    assert "Fisherignores the cut-off" in tab.read("Errors of the rules")
    assert answer(tab.reloaded()) == answer(tab)
    assert answer(opened(tab.download("scenario with model"), "model.json")) == answer(tab)
    assert "It ignores the cut-off" in answer(tab.enter("Report on", "fisher"))
    assert "beaten" not in answer(tab)
    assert "cut-off" not in tab.click("Use the true ones").text


def test_weighted_fisher_follows_the_cut_off():
    scenario = cut(costly()).scenario
    tab = Tab(scenario.changed({"rule": {"weighted": True}}), "report", files=costly().files)
    assert "but Fisher's" not in tab.text
    assert "ignores the cut-off" not in tab.text


def test_trade_offs_gives_the_full_models_rates_at_its_cut_off():
    tab = cut(costly())
    shown = [as_number(tab.read(f"full-{rate}")) for rate in ("specificity", "sensitivity")]
    counts = tab.go("report").enter("Report on", "lda").numbers("LDA, apparent")
    assert shown == pytest.approx(counts.diagonal() / counts.sum(axis=1), rel=6e-4)
    counts = tab.numbers("LDA, leave-one-out")
    assert f"sensitivity of {counts[1, 1] / counts[1].sum():.1%} for “Yes”" in answer(tab)
    assert "This cut-off on all" not in Tab.of_table(loans(), "bad", VARIABLES[:2], "tradeoffs").text


def test_a_gap_that_chance_can_give_is_not_blamed_on_the_test_rows():
    tab = costly().click("A second file").enter("Report on", "lda")
    said = [answer(tab.upload(loans(seed), "test.csv", TEST_FILE)) for seed in range(1, 25)]
    disagreeing = [words for words in said if "disagree" in words]
    assert disagreeing
    assert all("disagree: LDA has" in words and "may be chance" in words for words in disagreeing)


def test_logistic_coefficients_are_those_of_maximum_likelihood(tmp_path, monkeypatch):
    tab = costly().enter("Logistic regression", True)
    table = pd.read_csv(io.StringIO(loans()))
    peer = LogisticRegression(C=1e12, tol=1e-12, solver="newton-cholesky").fit(table[VARIABLES], table.bad)
    expected = [*peer.coef_[0], *peer.intercept_]
    cells = tab.cells("Coefficients of logistic regression")
    assert [as_number(row[0]) for row in cells] == pytest.approx(expected, rel=1e-5)
    assert as_number(cells[0][1]) == pytest.approx(np.exp(expected[0]), rel=1e-5)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text(loans())
    assert run(tab)[0]["odds"][:, 1] == pytest.approx(expected, rel=1e-5)
    assert len(iris().enter("Logistic regression", True).cells("Coefficients of logistic regression")[0]) == 2


def test_the_html_report_stands_alone():
    tab = costly().click("A second file").upload(loans(1, 100), "test.csv", TEST_FILE)
    tab.click("From a file").upload(loans(2, 60), "new.csv", "New cases")
    body = re.search("<main.*</main>", tab.download("html"), re.S)[0]
    words = re.sub("<[^>]*>", "", body)
    assert "100 rows are tested on" in words
    assert "“Yes” for “No” costs 10" in words
    assert re.search('"Decisions and posteriors".*?</table>', body)[0].count("<tr") == 61
    assert not re.search(r"\b(you|your|download|Report on)\b", words)
    typed = opened(written(*overlapping(10, 2))).enter("v0", "1.25").enter("v1", "0")
    assert re.search("New cases.*1.25.*Decides", typed.download("html"))


def test_a_link_without_rows_warns_both_ends():
    tab = costly().click("A second file").upload(loans(1), "test.csv", TEST_FILE)

    def dialog(**ui):
        return text_of(tab.ask(ui={"sharing": True, **ui})["view"])

    assert "gets the regions, but no report" in dialog()
    assert "no report" not in dialog(share_rows=True)
    guest = Tab.following(tab.link())
    assert "scenario file with the model" in guest.text
    guest.go("data").upload(loans()).go("report")
    assert "test that was asked for. The rows of test.csv" in answer(guest)


@pytest.mark.parametrize("page", ["explore", "report"])
def test_a_script_says_how_to_install_what_it_needs(page):
    assert "`pip install .` in a clone" in Tab(page=page).download("script")


def test_a_preview_says_when_there_are_more_rows():
    assert len(Tab(page="data").upload(written(*overlapping(3, 1))).cells("The first rows")) == 6
    assert "The first 5 of 20 rows." in Tab(page="data").upload(written(*overlapping(10, 1))).text


def test_columns_that_go_by_position_say_whose_they_are():
    X, y = overlapping(10, 2)
    tab = opened("\n".join(f"{label},{u},{v}" for (u, v), label in zip(X, y, strict=True)))
    tab.click("From a file").upload("0.1,0.2\n1.5,0.4\n", "new.csv", "New cases")
    assert "“Column 1” and “Column 2” are read as the training table's “Column 2” and “Column 3”" in tab.text


@pytest.mark.parametrize("rule", ["LDA", "QDA"])
def test_the_report_is_about_the_rule_whose_cut_off_was_chosen(rule):
    """With equal costs, the best rule would be the one that the cut-off moves least."""
    tab = Tab.of_table(loans(), "bad", VARIABLES, "tradeoffs").click(rule)
    tab.enter("Posterior cut-off", "0.03").go("report").click("The table's own rows")
    assert f"{rule} has a sensitivity" in answer(tab)
    assert f"{rule}, the rule in use" in tab.text
    assert f"The posteriors are those of {rule}." in tab.text
    assert "The best rule" in tab.click("Use the true ones").text


def test_other_rows_say_that_they_move_the_posterior_cut_off():
    tab = cut(costly()).go("data")
    assert "another posterior" not in tab.upload(loans(seed=1), "table.csv").notice
    assert "another posterior" in tab.upload(loans(rows=391), "table.csv").notice


def test_a_saved_model_names_the_rule_that_classifies_when_a_rival_cant():
    tab = cut(costly()).go("report").enter("Logistic regression", True)
    saved = opened(tab.download("scenario with model"), "model.json").enter("Report on", "logistic")
    assert "New cases are classified by" in answer(saved.click("Use the true ones"))
    assert "logistic" not in answer(saved)
    assert "holds no row" in saved.go("data").text
