"""A user's files through uploads, corrections, Undo, reloads and links."""

import io

import openpyxl
import pandas as pd
import pytest

from discrim_core import InputError, Problem
from discrim_core.app.state import links
from discrim_core.app.state.presets import opening
from tests.app.tab import Tab
from tests.serving import ROOT

PENGUINS = (ROOT / "assets" / "data" / "penguins.csv").read_bytes()
IRIS = (ROOT / "assets" / "data" / "iris.csv").read_bytes()
MARKED = "x,y,group\n" + "".join(f"{n % 5},{n * n % 7},{('NA', 'EU', 'AS')[n % 3]}\n" for n in range(30))
TEST_FILE = "Test file, with the same columns"


def rows(shift=0, count=12):
    return [(n % 4 + 3 * (n % 2) + shift, n * n % 5, "AB"[n % 2]) for n in range(count)]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in [("x", "y", "group"), *cells]:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def uploaded(data, name):
    return Tab(page="data").upload(data, name)


def with_test_and_cases():
    tab = uploaded(IRIS, "iris.csv").go("report")
    tab.click("A second file").upload(b"\n".join(IRIS.splitlines()[::5]), "held.csv", TEST_FILE)
    return tab.click("From a file").upload("5,3,1.5,0.2\n6,3,5,2\n", "new.csv", "New cases")


def test_a_split_and_a_typed_case_are_in_the_link():
    tab = Tab().enter("Example", "iris").go("report").click("A seeded split").enter("Seed of the split", "7")
    for name, value in zip(tab.scenario.source.variables, "5315", strict=True):
        tab.enter(name, value)
    assert tab.reply["address"]
    guest = Tab.following(tab.link())
    assert guest.numbers("LDA, test").sum() == 45
    assert guest.text == tab.text
    assert "Decisions and posteriors" not in str(tab.enter(name, "").reply["view"])


def test_shared_rows_keep_their_numbers_and_the_note_on_those_dropped():
    tab = uploaded(PENGUINS, "penguins.csv").go("report")
    guest = Tab.following(tab.link(with_rows=True))
    assert "Dropped for a missing value: 2 rows" in guest.text
    assert guest.find("Rows that LDA misclassifies") == tab.find("Rows that LDA misclassifies")
    assert guest.reloaded().text == guest.text
    assert not links.decode(guest.state).rows


def test_rows_travel_only_when_asked_and_show_as_missing_without_them():
    tab = with_test_and_cases()
    assert "?" not in tab.link()
    assert not links.decode(tab.link().partition("#s=")[2]).rows
    assert not links.from_file(tab.download("scenario").encode()).rows
    guest = Tab.following(tab.link())
    assert "The rows of iris.csv aren't in this tab" in guest.text
    with pytest.raises(InputError, match="no report to save"):
        guest.download("html")
    guest.go("data").upload(IRIS, "iris.csv").go("report")
    assert "test that was asked for. The rows of held.csv aren't" in guest.text
    assert "The rows of new.csv aren't" in guest.text
    assert Tab.following(tab.link(with_rows=True)).read("test-qda") == tab.read("test-qda")


def test_a_test_file_makes_an_examples_scenario_private():
    tab = Tab().enter("Example", "iris").go("report").click("A second file")
    assert not tab.upload(IRIS, "held.csv", TEST_FILE).reply["address"]
    assert "?" not in tab.link()
    assert tab.click("None").reply["address"]


def test_undo_brings_back_an_earlier_sheet_or_file_with_its_rows():
    tab = uploaded(workbook(one=rows(), two=rows(5)), "book.xlsx")
    first = tab.go("report").text
    tab.go("data").enter("Sheet", "two").upload(IRIS, "iris.csv")
    assert "book.xlsx" in tab.undo().go("report").text
    assert tab.undo().text == first


def test_another_table_leaves_the_last_ones_test_file_and_cases_behind():
    tab = with_test_and_cases()
    assert [row[0] for row in tab.cells("Decisions and posteriors")] == ["setosa", "virginica"]
    tab.go("data").upload(PENGUINS, "penguins.csv")
    assert "Undo brings them back" in tab.notice
    assert list(tab.scenario.tables) == ["table"]
    assert "setosa" in tab.undo().go("report").read("Decisions and posteriors")
    assert not tab.go("explore").enter("Example", "penguins").scenario.private


def test_a_rowless_link_after_one_with_fewer_columns_asks_for_the_file():
    tab = uploaded(IRIS, "iris.csv").enter("Petal width (cm)", False)
    guest = Tab.following(tab.link(with_rows=True))
    later = Tab.following(tab.enter("Petal width (cm)", True).link(), files=guest.files)
    assert "The rows of iris.csv aren't in this tab" in later.text


def test_the_recipient_of_rows_is_sent_back_to_what_carried_them():
    saved = uploaded(IRIS, "iris.csv").download("scenario with rows")
    tab = uploaded(saved, "saved.json").go("explore").enter("Prior of setosa, typed", "0.5").go("data")
    bare = Tab(page="data", state=tab.state)
    assert "They came in a link or a scenario file" in bare.text
    assert bare.upload(saved, "saved.json").state == tab.state
    assert bare.upload(saved, "saved.json").scenario.problem.priors[0] == pytest.approx(1 / 3)


def test_a_corrected_workbook_keeps_its_sheet_priors_and_costs_and_says_so():
    tab = uploaded(workbook(data=rows()), "book.xlsx").go("explore").enter("Prior of A, typed", "0.9")
    tab.enter("Cost of deciding A when the truth is B", "4").go("data")
    tab.upload(workbook(extra=rows(9, 8), data=rows(0, 14)), "book.xlsx")
    assert "differs from the last" in tab.notice
    assert (tab.scenario.source.read_as.sheet, tab.scenario.sizes) == ("data", (7, 7))
    assert tab.scenario.problem.priors == pytest.approx([0.9, 0.1])
    assert tab.scenario.costs == ((0, 1), (4, 0))
    tab.upload(workbook(renamed=rows(0, 16)), "book.xlsx")
    assert "“data” can't be read, so “renamed” is used" in tab.notice
    assert tab.scenario.costs == ((0, 1), (4, 0))


def test_a_file_that_comes_back_is_read_as_before_even_under_another_name():
    tab = uploaded(MARKED, "d.csv").enter("Treat “NA”", True).go("explore").drag("Mean of EU", 40, 0)
    assert "NA" in tab.scenario.names
    for contents in (MARKED, MARKED.replace("\n", "\r\n")):
        bare = Tab(page="data", state=tab.state).upload(contents, "d (1).csv")
        assert bare.scenario.classes == tab.scenario.classes
        assert bare.go("explore").read("apparent-lda") == tab.read("apparent-lda")


def test_a_file_that_cant_be_used_displaces_nothing():
    tab = with_test_and_cases()
    before = tab.whole
    tab.upload("u,v\n1,2\n", "other.csv", TEST_FILE)
    assert "other.csv can't be used" in tab.text
    assert "held.csv stays in use" in tab.text
    assert tab.go("data").whole == before
    assert "iris.csv stays in use until empty.csv" in tab.upload("", "empty.csv").text
    assert "empty.csv" not in links.decode(tab.link().partition("#s=")[2]).scenario.model_dump_json()
    assert tab.go("explore").whole == before
    assert uploaded("", "empty.csv").go("explore").whole == opening()


def test_one_workbook_can_hold_the_table_and_its_test():
    book = workbook(train=rows(), test=rows(1, 6))
    tab = uploaded(book, "book.xlsx").go("report").click("A second file").upload(book, "book.xlsx", TEST_FILE)
    assert tab.reloaded().numbers("LDA, test").sum() == 6
    assert tab.enter("Sheet", "train").numbers("LDA, test").sum() == 12
    tab.undo().go("data").upload(workbook(train=rows(), test=rows(1, 8)), "book.xlsx")
    assert tab.go("report").numbers("LDA, test").sum() == 8


def test_a_namesake_with_other_classes_is_another_table():
    tab = uploaded(MARKED, "d.csv").go("report").enter("x", "1").click("Priors and costs")
    tab.enter("Prior of AS, typed", "0.9").go("data")
    tab.upload(MARKED.replace("EU", "cat").replace("AS", "dog"), "d.csv")
    assert "Undo brings them back" in tab.notice
    assert "differs" not in tab.notice
    assert tab.scenario.cases.typed == ()


def test_a_table_fills_in_the_rows_of_a_link_made_in_python():
    table = pd.read_csv(io.BytesIO(IRIS))
    link = Problem.fit(table.iloc[:, :2], table["Species"], priors=[2, 1, 1]).link()
    tab = Tab.following(link).go("data").upload(IRIS, "iris.csv").go("explore")
    assert tab.scenario.problem.priors == pytest.approx([0.5, 0.25, 0.25])
    assert "/150" in tab.read("apparent-lda")


def test_variables_keep_the_tables_order_so_headerless_cases_stay_matched():
    tab = with_test_and_cases()
    before = tab.cells("Decisions and posteriors")
    tab.go("data").enter("Sepal length (cm)", False).enter("Sepal length (cm)", True)
    assert tab.go("report").cells("Decisions and posteriors") == before


def test_a_rename_reaches_the_reports_messages():
    thin = "x,y,g\n0,0,A\n1,1,A\n2,2,A\n3,3,A\n5,0,B\n3,0,B\n4,1,B\n4,-1,B\n"
    tab = Tab.of_table(thin, "g", ["x", "y"], "report")
    assert "“A” is too thin" in tab.text
    assert (
        "“Oak” is too thin" in tab.go("explore").click("Classes").enter("Class name", "Oak").go("report").text
    )


def test_forgotten_rows_leave_the_server_too():
    tab = with_test_and_cases()
    tab.files.clear()
    assert "aren't in this tab" in tab.refresh().text
    assert tab.visit.files.weight == 0


def test_the_download_of_cases_has_every_row_once():
    tab = uploaded(PENGUINS, "penguins.csv").go("report").click("The table's own rows")
    cases = pd.read_csv(io.StringIO(tab.download("cases")))
    assert (len(cases), cases["Not classified because"].count()) == (344, 2)
    assert (cases["LDA decides"] == cases["Species"]).sum() == tab.numbers("LDA, apparent").trace()


@pytest.mark.parametrize(("page", "rule"), [("explore", "qda"), ("explore", "logistic"), ("report", "qda")])
def test_share_says_whether_the_script_holds_a_pasted_tables_rows(page, rule):
    tab = (
        Tab(page="data").upload(IRIS, "pasted table").refresh([{"op": "choose_rule", "value": rule}]).go(page)
    )
    said = "The script holds the rows" in tab.click("Share").text
    assert said == ("5.1,3.5,1.4" in tab.download("script")) == ((page, rule) != ("explore", "qda"))
