"""The report's verdict: which estimate it rests on, what it advises, and that its settings last."""

import re

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from tests.app.reports import TEST_FILE, TUNE, birds, iris, noise, opened, overlapping, written
from tests.app.tab import Tab, as_number, text_of, walk

STEPWISE = "Select the variables stepwise"
GROUPS = "Leave out whole groups, by"


def answer(tab):
    return tab.read("short-answer")


def headline(tab):
    return text_of(tab.find("short-answer")[2][0])


def test_every_rule_stands_beside_the_baseline():
    tab = iris()
    assert headline(tab).startswith("LDA is as good as any, with an error of 2.0%")
    assert headline(tab).endswith("by leave-one-out.")
    assert len(tab.cells("Errors of the rules")) == 7
    assert as_number(tab.read("leave-one-out-baseline")) == pytest.approx(2 / 3, abs=1e-4)
    assert "disagree" not in answer(tab)
    assert "reported" in tab.reply["figures"]


def test_the_paired_test_is_mcnemars_on_a_test_file_and_more_cautious_on_folds():
    def sheared(seed):
        X, y = overlapping(60, 2, seed=seed)
        return written(X @ [[1, 0], [4, 4]], y)

    tab = opened(sheared(0)).enter("Report on", "spherical")
    assert "a bootstrap over rows, with its variance doubled" in tab.text
    tab.click("A second file").upload(sheared(1), "later.csv", TEST_FILE)
    assert "doubled" not in tab.text
    tested = [row for row in tab.cells("Paired tests") if row[4] != "–"]
    assert len(tested) == 5
    for *_, counts, p_value in tested:
        better, worse = map(int, counts.split(" : "))
        exact = binomtest(better, better + worse or 1).pvalue
        assert float(p_value.removeprefix("< ")) == pytest.approx(exact, abs=1e-4)
    assert "It is beaten by the best" in answer(tab)


def test_a_subjects_rows_are_left_out_together_unasked():
    text, X, y, subjects = birds()
    tab = opened(text)
    right = cross_val_predict(
        LinearDiscriminantAnalysis(priors=[0.5, 0.5]), X, y, groups=subjects, cv=LeaveOneGroupOut()
    )
    assert as_number(tab.read("groups-lda")) == pytest.approx(np.mean(right != y), abs=1e-4)
    assert "No rule is shown to beat" in headline(tab)
    assert "when each “bird” is left out whole" in answer(tab)
    assert "The estimates disagree" in answer(tab)
    assert "a bootstrap over groups" in tab.text
    honest = answer(tab)
    assert answer(Tab.following(tab.link(with_rows=True))) == honest

    assert "This is flattered" in answer(tab.enter(GROUPS, False))
    assert answer(tab.click("Keep them together")) == honest


def test_groups_that_cannot_be_left_out_are_not_said_to_be():
    header, *rows = written(*overlapping(20, 2)).split("\n")
    sites = [f"{row},north" if row.endswith("a") else f"{row},s{place % 8}" for place, row in enumerate(rows)]
    tab = Tab.of_table("\n".join([f"{header},site", *sites, *sites]), "class", ["v0", "v1"], "report")
    tab.enter(GROUPS, "site")
    assert "Whole groups can't be left out" in tab.read("Remarks")
    assert "left out apart" in answer(tab)
    assert "Group by that" not in tab.text
    assert "set of repeated rows" in answer(tab.click("Keep them together"))


def test_a_table_pasted_in_twice_is_not_flattered():
    X, y = overlapping(12, 6, gap=0.5)
    once = opened(written(X, y))
    twice = opened(written(np.vstack([X, X]), np.tile(y, 2)))
    assert "24 of the 48 rows repeat an earlier row" in twice.read("Remarks")
    assert "set of repeated rows" in answer(twice)
    assert twice.read("groups-lda") == once.read("leave-one-out-lda")
    assert as_number(twice.read("leave-one-out-qda")) < as_number(twice.read("groups-qda"))


def test_the_verdict_rests_on_a_test_file_unless_that_is_flawed():
    X, y = overlapping(40, 2, gap=4)
    tab = opened(written(X, y)).click("A second file")
    tab.upload(written(X + np.array([3, 0]), y), "later.csv", TEST_FILE)
    assert headline(tab).endswith("on the test file.")
    assert re.search("disagree.* by leave-one-out, but .* on the test file", answer(tab))

    tab.upload(written(X[::-1], y[::-1]), "copy.csv", TEST_FILE)
    assert headline(tab).endswith("by leave-one-out.")
    assert "the training table has 80 of its 80 rows too" in tab.read("Remarks")
    tab.upload(written(X[y == "a"] + 0.01, y[y == "a"]), "half.csv", TEST_FILE)
    assert "it has no row of “b”" in tab.read("Remarks")
    assert tab.click("Do without it").scenario.testing.kind == "none"


def test_a_test_file_of_the_same_subjects_is_not_trusted():
    tab = opened(birds()[0]).click("A second file").upload(birds(visit=1)[0], "again.csv", TEST_FILE)
    assert "from groups that the rules were fitted to" in tab.read("Remarks")
    assert "“bird” is left out whole" in answer(tab)
    assert answer(Tab.following(tab.link(with_rows=True))) == answer(tab)


def test_selecting_from_noise_stays_at_chance_even_by_hand():
    tab = opened(noise()).click("In k folds").enter("Number of folds", "5").enter(STEPWISE, True)
    assert "No rule is shown to beat" in headline(tab)
    assert as_number(tab.read("apparent-lda")) < 0.1 < 0.35 < as_number(tab.read("folds-lda"))
    honest = answer(tab)

    kept = {text_of(node) for node in walk(tab.find("Selected variables")) if node[1].get("scope") == "row"}
    others = [name for name in tab.scenario.source.variables if name not in kept]
    tab.enter(STEPWISE, False).go("data").refresh(
        [{"op": "choose_variables", "names": others, "value": False}]
    )
    assert as_number(tab.go("report").read("folds-lda")) < 0.2
    assert "This is flattered if dropping" in answer(tab)
    assert answer(tab.click("Select among all 40")) == honest


def test_iris_stepwise_is_the_textbooks():
    tab = iris().click("In k folds").enter(STEPWISE, True)
    steps = tab.cells("Steps")
    assert [float(row[1]) for row in steps] == pytest.approx([1180.161, 43.035, 34.569, 4.721], abs=1e-3)
    assert [float(row[2]) for row in steps] == pytest.approx(
        [0.058628, 0.036884, 0.024976, 0.023439], abs=1e-6
    )
    assert re.search(
        "made without the row in question.*rule uses λ", answer(tab.enter("Report on", "regularised"))
    )
    tab.enter("F to enter", "40")
    assert len(tab.cells("Raw coefficients")) == 2 + 1
    assert "Without the Report's stepwise selection" in tab.go("explore").read("about")
    assert "No variable passes" in headline(tab.go("report").enter("F to enter", "5000"))
    assert "can't be above F to enter" in tab.refusal("F to remove", "6000")


def test_more_variables_than_rows_are_regularised_and_can_be_tuned():
    tab = opened(written(*overlapping(6, 30, gap=6)))
    shrink = re.search(r"The regularised rule here has λ = 0.5, γ = ([\d.]+)\.", tab.read("Remarks"))
    assert float(shrink[1]) > 0
    assert "Choose fewer" not in tab.read("Remarks")
    assert "LDA, QDA and Fisher's rule can't be built" in tab.text
    tab.click("Tune λ and γ")
    assert "tuning-regularised" in tab.reply["figures"]
    assert "Tune λ and γ" not in tab.read("Remarks")


def test_options_set_by_hand_are_pointed_out():
    tab = iris().enter("Report on", "regularised").click("In k folds").enter("Number of folds", "3")
    tab.refresh([{"op": "assign", "path": ["rule", "blend"], "value": 0.8}])
    assert "flattered if the choice of λ = 0.8, γ = 0" in answer(tab)
    tab.click("Tune in each fold")
    assert "flattered" not in answer(tab)
    assert {"tuning-regularised", "tuning-fisher"} <= tab.reply["figures"].keys()


def test_a_nearly_collinear_variable_can_be_left_out():
    X, y = overlapping(30, 3)
    tab = opened(written(np.column_stack([X, (X[:, 0] + X[:, 1]).round(2)]), y))
    assert "“v3” follows almost exactly from “v0” and “v1”" in tab.read("Remarks")
    assert float(tab.cells("Each variable")[3][3]) < 1e-3
    tab.click("Leave “v3” out")
    assert tab.scenario.source.variables == ("v0", "v1", "v2")
    assert "follows almost" not in tab.text


def test_a_rare_class_that_is_mostly_missed_is_named():
    X, y = overlapping(200, 2, gap=1)
    rare = (y == "a") | (np.arange(400) < 40)
    tab = opened(written(X[rare], y[rare]))
    assert "misses most of “b”" in tab.read("Remarks")
    assert "misses most" not in tab.click("Use equal priors").text


def test_rows_left_out_by_hand_and_a_class_that_vanished_are_named():
    tab = opened(written(*overlapping(10, 2)) + "\n8,NA,yew\n9,NA,yew")
    assert "Every row of “yew” lacks a chosen variable" in tab.read("Remarks")
    tab.refresh([{"op": "leave_out", "row": 3}])
    assert "doesn't count the 1 row left out by hand" in answer(tab)
    assert "Row 3 is left out." in tab.read("Steps taken")
    assert tab.click("Count every row").scenario.source.preparation.left_out == ()


def test_no_mistake_still_leaves_doubt_about_the_cost():
    tab = opened(written(*overlapping(20, 2, gap=20))).click("Priors and costs")
    tab.enter("Cost of deciding b when the truth is a", "5")
    high = re.search(r"expected cost of 0 \(95% interval 0 to ([\d.]+)\)", headline(tab))
    assert float(high[1]) > 0.3


def test_a_binary_variable_is_not_passed_as_normal():
    X, y = overlapping(40, 2)
    assert "no evidence" in opened(written(X, y)).read("normality")
    binary = np.column_stack([X, np.arange(80) // 2 % 2])
    tab = Tab.of_table(written(binary, y), "class", ["v0", "v1", "v2"], "report")
    assert "“v2” has only two values" in tab.read("normality")


def test_settings_last_but_not_into_another_table():
    tab = opened(birds()[0]).click("In k folds").enter("Number of folds", "3").enter(GROUPS, "bird")
    untuned = answer(tab)
    tuned = answer(tab.enter(TUNE, True))
    assert answer(tab.reloaded()) == tuned
    assert answer(tab.undo()) == untuned
    tab.go("data").upload(written(*overlapping(10, 2)), "other.csv")
    assert tab.scenario.analysis == Tab().scenario.analysis


def test_long_work_shows_progress_and_stays_stopped():
    tab = iris().click("In k folds")
    tab.reply = tab.ask(edits=[tab.find(TUNE)[1]["on"]["edit"] | {"value": True}])
    tab.state = tab.reply["state"]
    assert tab.find("Share of the report done")[1]["value"] == "0"
    tab.click("Stop")
    assert "stopped before it had a verdict" in tab.text
    with pytest.raises(LookupError):
        answer(tab)
    assert "by 10-fold cross-validation" in headline(tab.click("Continue"))


def test_large_tables_are_written_only_by_the_last_pass():
    codes = np.arange(140) % 14
    X = np.random.RandomState(0).normal(size=(140, 1)) + codes[:, None]
    tab = opened(written(X, [f"c{code}" for code in codes]))
    assert tab.numbers("LDA, leave-one-out").sum() == 140
    tab.reply = tab.ask()
    assert tab.reply["unfinished"] and answer(tab)
    assert "LDA, leave-one-out" not in tab.text
    assert "LDA, leave-one-out" in tab.download("html")


def test_vowels_are_judged_by_their_test_file(real_files):
    tab = opened((real_files / "vowel.txt").read_bytes()).click("A second file")
    tab.upload((real_files / "vowel_test.txt").read_bytes(), "vowel_test.txt", TEST_FILE)
    assert headline(tab).endswith("on the test file.")
    assert "disagree: the regularised rule has" in answer(tab)
    assert "the test rows probably differ" in answer(tab)
    tab.enter("Report on", "qda")
    assert "QDA has an error of 6.1% by leave-one-out, but 52.8% on the test file" in answer(tab)


def test_a_field_trials_repeats_and_sums_are_pointed_out(real_files):
    tab = opened((real_files / "azodyn.csv").read_bytes())
    assert "set of repeated rows" in headline(tab)
    assert "120 of the 188 rows repeat" in tab.read("Remarks")
    assert "“QNtot” follows almost exactly from “QNgrain” and “QNveg”" in tab.read("Remarks")
    assert np.abs(tab.click("Leave “QNtot”").numbers("Standardised coefficients")).max() < 30
