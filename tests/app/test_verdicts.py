"""The verdict on imperfect inputs: flawed test files, ties, hidden groups, wild values and filters."""

import re

import numpy as np
import pytest

from discrim_core.samples.outliers import gross_outliers
from discrim_core.samples.rows import Rows
from discrim_core.tables import read_bytes
from tests.app.reports import TEST_FILE, birds, opened, overlapping, written
from tests.app.tab import Tab
from tests.app.test_report import answer, headline


def three_classes(seed, gaps=(0, 5, 10)):
    codes = np.arange(90) % 3
    X = np.random.RandomState(seed).normal(size=(90, 2))
    X[:, 0] += np.take(gaps, codes)
    return X, np.array(["a", "b", "c"])[codes]


def test_a_flawed_test_file_leads_if_it_is_clearly_worse():
    X, y = three_classes(0)
    later = three_classes(1)[0] + [2.5, 0]
    tab = opened(written(X, y)).click("A second file")
    flawed = {
        "it has no row of “c”": written(later[y != "c"], y[y != "c"]),
        "has 20 of its 110 rows too": written(np.vstack([later, X[:20]]), [*y, *y[:20]]),
    }
    for flaw, text in flawed.items():
        tab.upload(text, "later.csv", TEST_FILE)
        assert "Testfor the verdict" in tab.read("Errors of the rules")
        assert flaw in answer(tab)
        assert "surer guide" not in answer(tab)
        assert "doesn't rest on" not in tab.text
    tab.upload(written(later[y == "a"], y[y == "a"]), "one.csv", TEST_FILE)
    assert "new cases may fare as badly" in answer(tab)


def test_a_test_file_of_the_hard_classes_alone_is_not_worse_for_that():
    tab = opened(written(*three_classes(0, (0, 0.2, 20)))).click("A second file")
    X, y = three_classes(1, (0, 0.2, 20))
    tab.upload(written(X[y != "c"], y[y != "c"]), "hard.csv", TEST_FILE)
    assert headline(tab).endswith("by leave-one-out.")


def test_a_subjects_number_is_a_group_even_as_a_variable():
    text = birds()[0]
    for subject, ring in enumerate([4411, 4387, 4502, 4290, 4466, 4315, 4350, 4478]):
        text = text.replace(f"b{subject},", f"{ring},")
    tab = opened(text)
    assert "bird" in tab.scenario.source.variables
    assert "when each “bird” is left out whole" in answer(tab)
    assert "“bird” names the groups, but is a variable too" in tab.read("Remarks")
    assert answer(Tab.following(tab.link(with_rows=True))) == answer(tab)


def test_a_measurement_in_whole_numbers_is_no_group():
    X, y = overlapping(100, 2)
    X[:, 0] = (2 * X[:, 0]).round()
    X[:, 1] += X[:, 0] ** 2
    assert "left out whole" not in answer(opened(written(X, y)))


def test_cases_are_not_classified_on_a_doubtful_guess_at_their_columns():
    tab = opened(written(*overlapping(10, 2))).click("From a file")
    tab.upload("5,7.5,4.8\n6,7.4,4.4\n7,4.8,2.4\n", "new.csv", "New cases")
    assert "“Column 3” would be the class, but “4.8” is not among" in tab.text
    assert "Download with posteriors" not in tab.text
    assert (
        "Download with posteriors"
        in tab.upload("7.5,4.8,a\n7.4,4.4,b\n4.8,2.4,a\n", "good.csv", "New cases").text
    )


@pytest.mark.parametrize("cost", [None, "3"])
def test_the_verdict_does_not_follow_the_labels(cost):
    X, y = overlapping(20, 2, gap=1.2, seed=4)
    answers = []
    for first in "az":
        tab = opened(written(X, np.where(y == "a", first, y)))
        if cost:
            tab.click("Priors and costs").enter(f"Cost of deciding b when the truth is {first}", cost)
        answers.append((re.sub("“.”", "", answer(tab)), tab.cells("Paired tests")))
    assert answers[0] == answers[1]


def test_rules_that_tie_get_one_verdict(real_files):
    tab = Tab(page="data").upload((real_files / "T11-7.DAT").read_bytes(), "oil.dat")
    for number, function in ((2, "sqrt"), (3, "sqrt"), (4, "reciprocal")):
        tab.enter(f"Function of Column {number}", function)
    tab.go("report")
    assert "e-" not in tab.read("Paired tests")
    claims = set()
    for rule in ("lda", "naive", "regularised"):
        assert "is as good as any" in headline(tab.enter("Report on", rule))
        claims.add(re.search(r"It [a-z ]+ always deciding", answer(tab))[0])
    assert len(claims) == 1


@pytest.mark.parametrize(("kind", "label"), [("A second file", TEST_FILE), ("From a file", "New cases")])
def test_a_filter_can_be_for_the_training_rows_alone(kind, label):
    header, *rows = written(*overlapping(30, 2)).split("\n")
    rows = [f"{row},{2007 + place // 20}" for place, row in enumerate(rows)]
    tab = Tab.of_table("\n".join([f"{header},year", *rows]), "class", ["v0", "v1"], "data")
    tab.enter("Add a filter", "year").enter("Comparison of filter 1, on year", "!=")
    tab.enter("Value of filter 1, on year", "2009").go("report").click(kind)
    tab.upload("\n".join([f"{header},year", *rows[40:]]), "2009.csv", label)
    tab.click("Filter the training rows only")
    assert sum(tab.scenario.sizes) == 40
    assert "kept for training" in tab.read("Steps taken")
    for shown in (tab, Tab.following(tab.link(with_rows=True))):
        if label == TEST_FILE:
            assert "20 rows are tested on" in shown.text
        else:
            assert all(row[-1] for row in shown.cells("Decisions and posteriors"))
    assert "training_only=True" in tab.download("script")
    tab.go("data").enter("Training rows only", False)
    assert "bars rows here too" in tab.go("report").text


def test_wild_values_are_named_and_can_be_left_out():
    X, y = overlapping(30, 2)
    X[[4, 11], 1] = -999
    tab = opened(written(X, y))
    assert "row 5 (“v1” is −999) and row 12 (“v1” is −999)" in answer(tab)
    assert tab.click("Leave these 2 rows out").scenario.source.preparation.left_out == (5, 12)
    assert "Far outside" not in answer(tab)


def test_a_long_tail_and_a_rare_category_are_not_wild():
    random = np.random.RandomState(0)
    points = np.column_stack([random.lognormal(size=2000), random.rand(2000) < 0.01])
    assert gross_outliers(Rows(points, np.arange(2000) % 2)) == []


def test_the_best_pairs_are_said_to_be_flattered_by_groups():
    assert "flattered, as rows with the same “bird”" in Tab(page="data").upload(birds()[0]).text
    assert "flattered" not in Tab(page="data").upload(written(*overlapping(10, 3))).text


def test_the_download_keeps_a_blank_row_in_its_place():
    tab = opened(written(*overlapping(10, 2))).click("From a file")
    tab.upload("id,v0,v1\np,0,1\n,,\nq,3,1\n\nr,2,2\n", "new.csv", "New cases")
    lines = tab.download("cases").splitlines()[1:]
    assert [line.split(",")[0] for line in lines] == ['"p"', "", '"q"', "", '"r"']


def test_a_survey_exports_header_and_a_footnote_are_told_from_the_rows():
    codes = ",".join(f'"{{""ImportId"":""QID{number}""}}"' for number in range(3))
    header, *rows = written(*overlapping(5, 2)).split("\n")
    lines = [header, "How tall?,How old?,Which group?", codes, *rows, ",,Source: me"]
    frame = read_bytes("\n".join(lines).encode()).frame
    assert list(frame) == ["v0", "v1", "class"]
    assert len(frame) == 10


def test_a_class_is_too_thin_only_with_a_row_left_out():
    X, _ = overlapping(8, 2)
    tab = Tab.of_table(written(X, ["a"] * 3 + ["b"] * 13), "class", ["v0", "v1"], "report")
    assert "With 1 row left out: QDA can't be built, because class “a” is too thin: it has 2" in tab.text
