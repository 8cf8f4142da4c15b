"""Steps and new cases, through the pages."""

import csv
import io

import numpy as np
import pytest

from discrim_core import InputError, Problem
from tests.app.tab import Tab

LENGTHS = [4.1, 5.3, 4.6, 5.9, 5.0, 6.4, 6.1, 7.4, 6.8, 8.0, 7.1, 5.7]
WIDTHS = [2.2, 3.1, 3.4, 2.5, 1.8, 3.3, 3.9, 4.2, 5.1, 4.6, 3.5, 4.4]
TREES = ["oak"] * 6 + ["elm"] * 6
ROWS = list(zip(LENGTHS, WIDTHS, ["clay", "sand", "loam"] * 4, TREES, strict=True))
TEST_FILE = "Test file, with the same columns"


def written(rows=ROWS, header="length,width,soil,tree"):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def opened(text=None):
    return Tab(page="data").upload(text or written(), "trees.csv")


def prepared():
    tab = opened().enter("Name of length", "span").enter("Function of length", "log")
    tab.enter("Name of tree", "kind").enter("Add a filter", "width").enter("Value of filter 1, on width", "2")
    return tab.enter("Rows to leave out", "8")


def downloaded(tab):
    return list(csv.DictReader(io.StringIO(tab.download("cases").lstrip("\ufeff"))))


def pick(tab, plot, index):
    listings = (node[1]["on"] for node in tab.nodes if "dots" in node[1].get("on", {}))
    tab.ui["dot"] = {"index": index, "of": next(on["of"] for on in listings if on["of"].startswith(plot))}
    return tab.refresh()


def test_crude_oil_reproduces_from_its_raw_file(real_files):
    tab = Tab(page="data").upload((real_files / "T11-7.DAT").read_bytes(), "T11-7.DAT")
    for number, function in ((2, "sqrt"), (3, "sqrt"), (4, "reciprocal")):
        tab.enter(f"Function of Column {number}", function)
    report = tab.go("report").text
    assert "4.35469" in report
    assert "0.5592276" in report


def test_steps_reach_the_fit_and_survive_a_reload_and_every_way_of_sharing():
    tab = prepared()
    assert tab.scenario.axis_names == ("log(span)", "width")
    assert tab.scenario.classes[0].mean[0] == pytest.approx(np.log([6.1, 6.8, 8.0, 7.1, 5.7]).mean())
    assert "Filtered out: 1 row. Left out by choice: 1 row." in tab.text
    assert tab.reloaded().text == tab.text
    rowless = Tab.following(tab.link())
    assert "Row 8 is left out." in rowless.text
    guests = [
        Tab.following(tab.link(with_rows=True)),
        opened(tab.download("scenario with rows")),
        rowless.upload(written(), "copy.csv"),
    ]
    for guest in guests:
        assert guest.read("Steps taken") == tab.read("Steps taken")
        assert guest.enter("Rows to leave out", "8").scenario.classes == tab.scenario.classes
        assert guest.click("Put back").click("Remove filter 1, on width").scenario.sizes == (6, 6)


def test_every_step_can_be_removed_or_undone():
    plain = opened().whole
    tab = prepared().click("Put back")
    for _ in range(4):
        listed = (node for node in tab.nodes if node[1].get("aria-label", "").startswith("Remove: "))
        tab.act(next(listed)[1]["on"])
    assert tab.whole == plain
    tab = prepared()
    for _ in range(6):
        tab.undo()
    assert tab.whole == plain


def test_a_step_that_would_spoil_the_fit_is_refused_with_its_cause():
    tab = opened(written([(0, *ROWS[0][1:]), *ROWS[1:]]))
    assert "row 1: “0.0” has no natural log" in tab.refusal("Function of length", "log").replace(
        "“0”", "“0.0”"
    )
    assert "already" in tab.refusal("Name of length", "soil")
    assert "the last is 12" in tab.refusal("Rows to leave out", "3, 13")
    assert "one row or two" in tab.refusal("Rows to leave out", "1,002")
    assert "only one class" in tab.refusal("Rows to leave out", "1-6")
    assert tab.enter("Rows to leave out", "1").refusal("Function of length", "log") is None


def test_a_clicked_point_is_left_out_by_its_number_in_the_file():
    tab = prepared().go("explore").enter("Prior of oak, typed", "0.8")
    assert "Row 10 is elm" in pick(tab, "regions", 7).text
    tab.click("Leave this row out")
    assert "Leave this row out" not in tab.text
    assert "2 left out" in tab.read("about")
    assert tab.scenario.problem.priors == pytest.approx([0.2, 0.8])
    pick(tab.go("data"), "matrix", 4).click("Leave this row out")
    assert tab.scenario.source.preparation.left_out == (6, 8, 10)


def test_a_corrected_file_keeps_the_steps_but_not_a_row_that_is_now_another():
    steps = prepared().read("Steps taken")
    assert prepared().upload(written([*ROWS, ROWS[0]]), "trees.csv").read("Steps taken") == steps
    tab = prepared().upload(written(ROWS[1:]), "trees.csv")
    assert "row 8" in tab.notice
    assert len(tab.scenario.source.steps) == 4
    assert tab.upload(written(), "other.csv").scenario.source.steps == ()
    assert "Undo brings them back" in tab.notice


def test_a_wrong_separator_on_the_way_loses_no_step():
    tab = prepared()
    steps = tab.read("Steps taken")
    assert tab.enter("Separator", ";").enter("Separator", ",").read("Steps taken") == steps


def test_typed_values_are_raw_and_steps_apply_to_test_files_and_new_cases():
    used = [row for row in range(12) if row not in (4, 7)]
    points = np.column_stack([np.log(LENGTHS), WIDTHS])
    expected = (
        Problem.fit(points[used], np.array(TREES)[used]).rule("lda").posterior([[np.log(6), 3.5]])[0, 0]
    )
    tab = prepared().go("report").enter("span", "6").enter("width", "3.5")
    assert float(downloaded(tab)[0]["LDA P(elm)"]) == pytest.approx(expected)
    assert "has no natural log" in tab.enter("span", "0").text
    tab.click("From a file").upload("width,span\n3.5,6\n1,6\n", "new.csv", "New cases")
    first, second = downloaded(tab)
    assert float(first["LDA P(elm)"]) == pytest.approx(expected)
    assert "“width” is at least 2" in second["Not classified because"]
    tab.click("A second file").upload(written(), "test.csv", TEST_FILE)
    assert "11 rows are tested on. Filtered out: 1 row." in tab.text
    assert tab.find("The first rows of the test file")
    assert downloaded(Tab.following(tab.link(with_rows=True)))[0]["LDA P(elm)"] == first["LDA P(elm)"]


def test_text_of_three_values_is_two_indicators_and_is_typed_by_its_label():
    tab = opened().refresh([{"op": "choose_variables", "names": ["soil"], "value": True}])
    assert tab.scenario.source.variables == ("length", "width", "soil = loam", "soil = sand")
    tab.go("report").enter("length", "6").enter("width", "3.5").enter("soil", "sand")
    points = [[*row[:2], row[2] == "loam", row[2] == "sand"] for row in ROWS]
    expected = Problem.fit(points, TREES).rule("lda").posterior([[6, 3.5, 0, 1]])[0, 0]
    assert float(downloaded(tab)[0]["LDA P(elm)"]) == pytest.approx(expected)
    tab.go("data").enter("Add a filter", "soil").enter("Value of filter 1, on soil", "clay")
    assert downloaded(tab.go("report"))[0]["soil"] == "sand"


def test_new_cases_come_back_whole_in_order_and_as_written():
    rows = [
        ("007", "6.00", "3.50", "unknown", "=1+1", ""),
        ("008", "NA", "3", "oak", "", ""),
        ("009", "70", "45", "", "far", ""),
    ]
    tab = opened().go("report").click("From a file")
    tab.upload(written(rows, "id,length,width,tree,note,spare"), "new.csv", "New cases")
    assert "1 case is unlike every class: row 3" in tab.text
    assert "1 case can't be classified: row 2" in tab.text
    cases = downloaded(tab)
    assert [tuple(case.values())[:6] for case in cases] == [(*rows[0][:4], "'=1+1", ""), *rows[1:]]
    assert float(cases[0]["LDA P(elm)"]) == pytest.approx(0.485999, abs=1e-6)
    assert [case["LDA decides"] for case in cases] == ["oak", "", "elm"]
    assert [case["Unlike every class"] for case in cases] == ["no", "", "yes"]
    again = downloaded(tab.upload(tab.download("cases"), "again.csv", "New cases"))
    assert again[0]["LDA decides"] == again[0]["LDA decides (new)"]


def test_a_header_is_known_by_the_variables_names_and_no_case_spoils_the_others():
    tab = opened().go("report").click("From a file")
    cases = downloaded(tab.upload("width,length\nx,3\n3.5,6\n1e200,6\n", "new.csv", "New cases"))
    assert [case["LDA decides"] for case in cases] == ["", "oak", ""]
    assert "is too large" in cases[2]["Not classified because"]
    cases = downloaded(tab.upload("width,length\n,3\n4,\n", "gaps.csv", "New cases"))
    assert [case["LDA decides"] for case in cases] == ["", ""]


def test_rows_without_a_class_are_offered_as_new_cases():
    tab = opened(written([*ROWS, (4.8, 2.4, "clay", ""), (7.5, 4.8, "clay", "")]))
    action = tab.find("Classify the 2 rows without a class")[1]["on"]
    cases = downloaded(tab.go(action["page"]).refresh([action["on_arrival"]]))
    assert [(case["Row"], case["LDA decides"]) for case in cases] == [("13", "oak"), ("14", "elm")]


def test_the_data_page_names_classes_as_renamed_and_any_that_vanished():
    tab = opened(written([*ROWS, (8, "NA", "clay", "yew")])).go("explore").click("Classes")
    tab.enter("Class name", "Ulmus").go("data")
    assert "12 rows are used: Ulmus (6) and oak (6)." in tab.text
    assert "Every row of “yew” lacks" in tab.text


def test_one_column_is_not_called_columns():
    tab = opened().go("report").click("From a file").upload("1\n2\n", "new.csv", "New cases")
    assert "has 1 column and no matching names" in tab.text
    with pytest.raises(InputError, match="no case"):
        tab.download("cases")


def test_more_variables_than_rows_are_accepted():
    values = np.random.default_rng(0).normal(size=(12, 30)).round(3) + np.repeat([0, 2], 6)[:, None]
    header = ",".join(["tree", *(f"b{band}" for band in range(30))])
    tab = opened(written([(tree, *row) for tree, row in zip(TREES, values, strict=True)], header))
    assert len(tab.scenario.source.variables) == 30
    for page in ("explore", "fisher", "report"):
        tab.go(page)
    cases = downloaded(tab.enter("Report on", "regularised").click("The table's own rows"))
    assert [case["Regularised decides"] for case in cases] == TREES


def test_a_saved_model_repeats_the_steps_on_new_cases_without_the_rows():
    tab = prepared().refresh([{"op": "choose_variables", "names": ["soil"], "value": True}]).go("report")
    guest = Tab(page="data").upload(tab.download("scenario with model"), "model.json").go("report")
    new = "id,soil,width,span\n007,sand,3.5,6\n008,peat,3,5\n"
    own, theirs = (
        downloaded(each.click("From a file").upload(new, "new.csv", "New cases")) for each in (tab, guest)
    )
    assert float(theirs[0]["LDA P(elm)"]) == pytest.approx(float(own[0]["LDA P(elm)"]))
    assert "“peat” is not among" in theirs[1]["Not classified because"]


def test_after_stepwise_selection_a_case_needs_only_the_selected_columns():
    tab = opened().go("report").refresh([{"op": "assign", "path": ["analysis", "stepwise"], "value": True}])
    assert "The rules need only width." in tab.text
    expected = Problem.fit(np.c_[WIDTHS], TREES).rule("lda").posterior([[3.7]])[0, 0]
    assert float(downloaded(tab.enter("width", "3.7"))[0]["LDA P(elm)"]) == pytest.approx(expected)
    tab.click("From a file").upload("length,width\n,3.7\n5,\n", "new.csv", "New cases")
    assert [case["LDA decides"] for case in downloaded(tab)] == ["elm", ""]
