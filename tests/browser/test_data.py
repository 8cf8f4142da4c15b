"""From a file to its regions, and what the Data page does on the way."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.tab import PAGES, agrees, blobs
from tests.serving import ROOT

FITS = json.loads((ROOT / "tests" / "core" / "fits.json").read_text("utf-8"))
BASE = blobs(A=(0, 0), B=(4, 0))


@pytest.mark.parametrize(
    ("name", "unwanted"), [("T11-2.DAT", []), ("penguins.csv", ["flipper_length_mm", "body_mass_g"])]
)
def test_upload_to_regions(tab, real_files, name, unwanted):
    tab.open("data").bring(real_files / name)
    for variable in unwanted:
        tab.idle().label(variable).uncheck()
    expect(tab.text("the full model")).to_be_visible()
    tab.go("explore").click("Rule")
    fits = [fit for fit in FITS if fit["file"] == name and fit["columns"] == [2, 3]]
    assert len(fits) == 2
    for fit in fits:
        tab.select("Rule", fit["rule"].upper())
        counts = [list(map(int, row[1:])) for row in tab.cells("Apparent confusion matrix")]
        assert counts == fit["confusion"]
    for label in fit["classes"]:
        expect(tab.label(f"Mean of {label}")).to_be_visible()
    assert tab.points == fit["rows_used"]


def test_what_if_and_revert(tab):
    tab.open("data").bring("base.csv", BASE).go("explore")
    fitted = tab.errors
    expect(tab.text("What if")).to_have_count(0)
    with tab.dragging(tab.centre("Mean of A"), (80, 0)):
        assert tab.errors != fitted
        assert tab.points == 8
    expect(tab.text("What if")).to_be_visible()
    tab.click("Revert to the fit")
    assert tab.errors == fitted
    expect(tab.text("What if")).to_have_count(0)


def test_a_thin_class_stops_only_qda(tab):
    tab.open("data").bring("thin.csv", blobs(B=(4, 0)) + "0,0,A\n1,1,A\n2,2,A\n3,3,A\n").go("explore")
    errors = tab.errors
    assert re.search("“A”.*regularis", errors["qda"])
    assert 0 < float(errors["lda"]) == float(errors["fisher"]) < 0.5
    expect(tab.page.get_by_test_id("apparent-lda")).to_contain_text("(0/8)")
    expect(tab.page.get_by_role("img", name="LDA decision regions")).to_be_visible()


def test_a_failed_upload_keeps_the_data(tab):
    tab.open("data").bring("base.csv", BASE)
    for name, text in [("empty.csv", ""), ("lonely.csv", blobs(A=(0, 0)))]:
        tab.upload(name, text)
        expect(tab.text(f"base.csv stays in use until {name}")).to_be_visible()
        expect(tab.idle().alert).to_have_count(1)
    tab.idle().go("explore")
    expect(tab.text("base.csv, 8 rows")).to_be_visible()
    assert tab.points == 8
    tab.go("data")
    expect(tab.page.locator("strong", has_text="base.csv")).to_be_visible()
    expect(tab.alert).to_have_count(0)


def test_a_guess_can_be_changed(tab):
    rows = "".join(
        f"{x},5{x};{y},25;{g}\n" for x, y, g in zip("12347896", "31425867", "aaaabbbb", strict=True)
    )
    tab.open("data").bring("commas.csv", "x;y;g\n" + rows)
    assert tab.cells("The first rows")[0] == ["1.51", "3.25", "a"]
    tab.text("Change how the file is read").click()
    tab.select("Header row", "No")
    expect(tab.text("9 rows, 3 columns")).to_be_visible()
    tab.select("Header row", "Yes")
    expect(tab.text("8 rows are used")).to_be_visible()
    expect(tab.alert).to_have_count(0)


def test_labels_that_differ_in_case_can_be_merged(tab):
    tab.open("data").bring("cases.csv", blobs(Oak=(0, 0), oak=(1, 0), Elm=(5, 0)))
    expect(tab.text("Oak / oak")).to_be_visible()
    tab.text("Merge labels").click()
    expect(tab.text("Elm (4) and Oak (8)")).to_be_visible()
    tab.idle().click("Undo")
    expect(tab.text("Elm (4), Oak (4) and oak (4)")).to_be_visible()


def test_na_is_missing_until_made_a_class(tab):
    tab.open("data").bring("marks.csv", blobs(**{"None": (0, 0), "Some": (4, 0), "NA": (0, 4)}))
    expect(tab.text("“NA” (4 rows)")).to_be_visible()
    expect(tab.text("None (4) and Some (4)")).to_be_visible()
    tab.label("Treat “NA” as a class").check()
    expect(tab.text("NA (4), None (4) and Some (4)")).to_be_visible()
    expect(tab.text("counted as missing")).to_have_count(0)


def test_pasted_cells(tab):
    tab.open("data").page.get_by_role("button", name="Paste").click()
    tab.page.get_by_label("Cells copied").fill(BASE.replace(",", "\t"))
    tab.button("Read these cells").click()
    expect(tab.text("8 rows are used")).to_be_visible()


def test_priors_stay_when_the_variables_change(tab):
    tab.open().select("Example", "Iris")
    tab.type("Prior of setosa, typed", 0.8)
    tab.go("data").label("Petal length (cm)").uncheck()
    expect(tab.text("150 rows: the full model")).to_be_visible()
    assert tab.idle().scenario.problem.priors == pytest.approx([0.8, 0.1, 0.1])


def test_an_upload_survives_pages_and_reloads_and_stays_out_of_the_address(tab, new_tab):
    tab.open("data").bring("secret.csv", BASE).go("explore")
    tab.type("Prior of A, typed", 0.9)
    errors = tab.errors
    for name in [*list(PAGES)[1:], "explore"]:
        tab.go(name)
        assert not re.search("[?#]", tab.page.url)
    assert (tab.errors, tab.points) == (errors, 8)
    expect(new_tab().open("data").text("secret.csv")).to_have_count(0)

    assert (tab.reload().errors, tab.points) == (errors, 8)
    assert not re.search("[?#]", tab.page.url)
    assert "secret" not in tab.page.evaluate("JSON.stringify(localStorage) + document.cookie")


def test_undo_and_a_reload_bring_back_an_earlier_files_rows(tab):
    tab.open("data").bring("first.csv", BASE).bring("second.csv", blobs(A=(0, 0), B=(3, 0), C=(0, 3)))
    tab.reload().click("Undo")
    expect(tab.text("8 rows are used")).to_be_visible()
    tab.reload().click("Redo")
    expect(tab.text("12 rows are used")).to_be_visible()


def test_forgetting_the_rows(tab):
    tab.open("data").bring("base.csv", BASE)
    stored = "Object.values(sessionStorage).some(text => text.includes('x,y,group'))"
    assert tab.page.evaluate(stored)
    tab.click("Forget the rows")
    expect(tab.text("The rows of base.csv aren't in this tab")).to_be_visible()
    assert not tab.page.evaluate(stored)
    assert tab.reload().go("explore").points == 0
    assert tab.go("data").bring("base.csv", BASE).go("explore").points == 8


def test_two_megabytes_outlast_a_reload_and_more_are_asked_for_again(tab):
    def padded(size):
        header, rows = BASE.split("\n", 1)
        return f"{header}\n{rows * (size // len(rows))}"

    tab.open("data").bring("fits.csv", padded(2**21 - 100))
    expect(tab.reload().text("rows are used")).to_be_visible()
    tab.bring("large.csv", large := padded(2**21 + 1000))
    expect(tab.text("a reload will ask for large.csv again")).to_be_visible()
    tab.click("Undo", "Redo")
    expect(tab.text("rows are used")).to_be_visible()
    expect(tab.reload().text("The rows of large.csv aren't in this tab")).to_be_visible()
    expect(tab.bring("large.csv", large).text("rows are used")).to_be_visible()


def test_a_corrected_file_is_announced_until_the_next_edit(tab):
    tab.open("data").bring("base.csv", BASE).bring("base.csv", BASE + "9,9,B\n")
    expect(tab.text("differs from the last")).to_be_visible()
    tab.click("1-D")
    expect(tab.text("differs from the last")).to_have_count(0)
    tab.click("See the report")
    expect(tab.text("Discriminant analysis of base.csv")).to_be_visible()


def test_a_student_checks_the_admissions_example_on_a_phone(phone, real_files):
    phone.open("data").bring(real_files / "T11-6.DAT").go("explore")
    phone.click("Equal", "Point")
    phone.type("Point's Column 1", 3.21)
    phone.type("Point's Column 2", 497)
    assert agrees(phone.cells("Posteriors and risks at the point")[0][1], 0.909192)
    phone.page.get_by_test_id("error-lda").tap()
    expect(phone.page.get_by_test_id("decision")).to_have_text(re.compile("LDA decides: .*3"))
    assert [row[1] for row in phone.cells("Densities at the point")] == ["2.633", "16.99", "2.427"]


@pytest.mark.parametrize(("device", "page"), [("tab", "explore"), ("phone", "data")])
def test_a_point_is_picked_by_mouse_or_finger_and_its_row_left_out(request, device, page):
    tab = request.getfixturevalue(device)
    tab.open("data").click("Iris")
    tab.go(page).page.locator(".plot").first.scroll_into_view_if_needed()
    place = tab.page.locator(".dots").evaluate(
        """({ action, parentElement }) => {
            const { x, y } = parentElement.getBoundingClientRect();
            return [x + action.dots[2 * 118], y + action.dots[2 * 118 + 1]];
        }"""
    )
    (tab.page.touchscreen.tap if device == "phone" else tab.page.mouse.click)(*place)
    expect(tab.text("Row 119 is")).to_be_visible()
    tab.click("Leave this row out")
    expect(tab.page.get_by_test_id("about")).to_contain_text("149 rows (1 left out)")
    assert (tab.scenario.source.preparation.left_out, tab.scenario.view.probe) == ((119,), None)
