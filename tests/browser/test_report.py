"""The Report page: its errors, its tests and new cases."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from discrim_core import leave_one_out, read_table
from discrim_core.app.state.fitting import example_scenario
from discrim_core.app.state.presets import opening
from tests.browser.tab import agrees, blobs


def counts(tab, table):
    return [list(map(int, row[1:])) for row in tab.cells(table)]


def test_iris_and_a_seeded_split(tab):
    tab.open("report", example_scenario("iris", opening()))
    tab.text("Misclassified rows").click()
    assert [row[0] for row in tab.cells("Rows that LDA misclassifies")] == ["71", "84", "134"]
    assert agrees(tab.page.get_by_test_id("leave-one-out-qda").inner_text(), 4 / 150)
    expect(tab.page.get_by_test_id("test-lda")).to_have_count(0)
    tab.text("Test error").click()
    tab.click("A seeded split")
    expect(tab.page.get_by_test_id("test-lda")).to_be_visible()
    tab.text("Confusion matrices").click()
    assert [sum(row) for row in counts(tab, "LDA, test")] == [15, 15, 15]
    tab.idle().go("explore").reload().go("report")
    expect(tab.page.get_by_test_id("test-lda")).to_be_visible()


def test_a_test_file_and_new_cases(tab, tmp_path):
    tab.open("data").bring("base.csv", blobs(A=(0, 0), B=(4, 0))).go("report")
    tab.text("Test error").click()
    tab.page.get_by_text("A second file", exact=True).click()
    expect(tab.text("Test file, with")).to_be_visible()
    tab.upload("other.csv", "u,v,w\n1,2,A\n")
    expect(tab.alert).to_contain_text("other.csv")
    tab.idle().upload("test.csv", "group,y,x\nA,0,1\nA,0,3\nB,0,5\nB,1,4\n")
    expect(tab.page.get_by_test_id("test-lda")).to_have_text("0.2500")
    expect(tab.alert).to_have_count(0)

    tab.idle().text("New cases to classify").click()
    tab.type("x", 1.5)
    tab.type("y", 0)
    expect(tab.label("Decisions and posteriors")).to_contain_text("0.9525")
    tab.type("y", "none")
    expect(tab.alert).to_contain_text("not a number")
    tab.click("From a file")
    expect(tab.text("Matched by column name")).to_be_visible()
    tab.idle().upload("new.csv", "y,x\n0,1.5\n0,3\n")
    expect(tab.label("Decisions and posteriors").locator("tbody tr")).to_have_count(2)
    cases = pd.read_csv(tab.idle().download(tab.button("Download with posteriors and decisions"), tmp_path))
    assert cases["LDA decides"].tolist() == ["A", "B"]
    assert agrees("0.952574", cases["LDA P(A)"][0])
    expect(tab.reload().page.get_by_test_id("test-lda")).to_have_text("0.2500")
    expect(tab.label("Decisions and posteriors").locator("tbody tr")).to_have_count(2)


def test_an_analyst_sets_costs_and_sends_the_report(tab, new_tab, real_files, tmp_path):
    tab.open("data").bring(real_files / "azodyn.csv")
    tab.click("None")
    expect(tab.alert).to_be_visible()
    for variable in (variables := ["Rdt", "P1000g", "Prot"]):
        tab.idle().label(variable).check()
    expect(tab.label("Variable on axis 3")).to_be_visible()
    tab.idle().go("explore").type("Cost of deciding L when the truth is A", 5)
    tab.go("report").text("Confusion matrices").click()

    table, costs = read_table(real_files / "azodyn.csv"), 1 - np.eye(5)
    costs[0, 1] = 5
    right = leave_one_out(table[variables], table["Variété"], "qda", costs=costs).confusion.tolist()
    assert counts(tab, "QDA, leave-one-out") == right
    colleague = new_tab()
    colleague.open_offline(tab.download(tab.button("Download as HTML"), tmp_path))
    assert counts(colleague, "QDA, leave-one-out") == right


def test_a_table_is_copied_as_a_table_without_the_clipboard_api(tab):
    tab.open("report", example_scenario("iris", opening()))
    tab.page.evaluate(
        """() => {
            Object.defineProperty(navigator, "clipboard", { value: undefined });
            const pad = Object.assign(document.createElement("div"), { id: "pad", contentEditable: true });
            document.querySelector(".document").append(pad);
        }"""
    )
    tab.label("Copy the table: Errors of the rules").click()
    tab.page.locator("#pad").press("ControlOrMeta+v")
    expect(tab.page.locator("#pad table tr")).to_have_count(8)
    expect(tab.page.locator("#pad caption")).to_have_text("Errors of the rules")
    expect(tab.page.locator("#pad tbody td").first).to_contain_text("3 of 150")
