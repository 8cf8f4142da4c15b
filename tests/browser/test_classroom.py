"""The Fisher, Trade-offs, Sampling and Lessons pages, and presenter mode."""

import re

import numpy as np
from playwright.sync_api import expect
from scipy.stats import norm

from discrim_core.app.state.presets import opening, preset
from discrim_core.app.views.lessons.course import lessons
from tests.browser.tab import agrees


def stat(tab, name):
    return tab.page.get_by_test_id(name).inner_text()


def separation(scenario):
    """The Mahalanobis distance between two classes with one covariance."""
    first, second = scenario.classes
    gap = np.subtract(first.mean, second.mean)
    return float(np.sqrt(gap @ np.linalg.solve(first.covariance, gap)))


def test_turning_a_direction_and_snapping_to_fishers(tab):
    delta = separation(preset("shared"))
    before = stat(tab.open("fisher", preset("shared")), "ratio")
    with tab.dragging(tab.centre("Projection direction"), (-30, -90)):
        assert stat(tab, "ratio") != before
    assert float(stat(tab, "ratio")) < delta**2
    tab.label("Snap to").get_by_role("button", name="Fisher").click()
    assert agrees(stat(tab.idle(), "ratio"), delta**2)
    assert agrees(stat(tab, "projected-error"), norm.cdf(-delta / 2))
    tab.select("Example", "Iris")
    tab.click("All discriminants")
    first, second = (row[1] for row in tab.cells("Eigenvalues"))
    assert agrees(first, 32.191929)
    assert round(float(second), 6) == 0.285391


def test_thresholds(tab):
    delta = separation(preset("shared"))
    tab.open("tradeoffs", preset("shared")).click("ln k")
    tab.text("Equation, areas and bounds").click()
    tab.text("Minimax and Neyman–Pearson").click()
    assert agrees(stat(tab, "auc"), norm.cdf(delta / np.sqrt(2)))
    first, second = float(stat(tab, "first-error")), float(stat(tab, "second-error"))
    with tab.dragging(tab.centre("Threshold ln k"), (30, 0)):
        assert float(stat(tab, "first-error")) > first
        assert float(stat(tab, "second-error")) < second
    assert tab.scenario.classes == preset("shared").classes
    expect(tab.page.get_by_test_id("built-for")).to_be_in_viewport(ratio=1)
    tab.click("Minimax")
    assert agrees(stat(tab, "first-error"), norm.cdf(-delta / 2))
    tab.type("Error level α", 0.01)
    tab.click("Hold A's error at α")
    assert agrees(stat(tab.idle(), "first-error"), 0.01)
    assert agrees(stat(tab, "second-error"), norm.cdf(norm.isf(0.01) - delta))
    tab.click("No priors", "Minimax")
    assert agrees(stat(tab, "worst-cost"), norm.cdf(-delta / 2))


def test_a_cut_off_is_typed_dragged_and_undone(tab):
    tab.open("tradeoffs", preset("disease")).type("Posterior cut-off, typed", 0.2)
    typed = stat(tab, "sensitivity")
    delta = separation(preset("disease"))
    assert agrees(typed, norm.sf(np.log(0.2 / 0.8 * 0.98 / 0.02) / delta - delta / 2))
    with tab.dragging(tab.centre("Cut-off on the chart"), (60, 0)):
        assert float(stat(tab, "sensitivity")) < float(typed)
    assert float(tab.label("Posterior cut-off, typed").input_value()) > 0.2
    assert stat(tab, "prevalence") == "0.02"
    tab.reload().click("Undo")
    assert stat(tab, "sensitivity") == typed
    expect(tab.label("Posterior cut-off, typed")).to_have_value("0.2")


def test_a_cost_of_nothing_can_be_raised_where_it_was_typed(tab):
    label = "Cost of deciding B when the truth is A, typed"
    tab.open("tradeoffs", preset("shared")).text("Costs of the two mistakes").click()
    tab.type(label, 0)
    expect(tab.text("Raise those costs")).to_be_visible()
    expect(tab.label(label)).to_be_focused()
    tab.type(label, 2)
    expect(tab.page.get_by_test_id("sensitivity")).to_be_visible()
    expect(tab.label(label)).to_be_focused()


def test_not_deciding(tab):
    tab.open("tradeoffs").click("Don't decide")
    assert stat(tab, "undecided") == "0"
    tab.label("Allow “don't decide”").check()
    problem = tab.idle().scenario.problem
    assert agrees(stat(tab, "undecided"), problem.risk(problem.rule("qda")).undecided)
    expect(tab.go("explore").text("Undecided")).to_be_visible()


def test_sampling_stops_and_continues(tab):
    tab.open(scenario=opening().changed({"classroom": {"repeats": 1000}}))
    tab.page.get_by_role("link", name="Sampling").click()
    progress = tab.page.get_by_test_id("sampling-progress")
    expect(progress).to_have_text(re.compile("^[1-9]"))
    tab.click("Stop")
    stopped = progress.inner_text()
    assert not stopped.startswith("1000")
    tab.button("Continue").click()
    expect(progress).not_to_have_text(stopped)
    tab.label("Number of samples").fill("5")
    tab.press("Enter")
    expect(progress).to_have_text("5 of 5 samples")
    expect(tab.button("Stop")).to_have_count(0)


def test_a_clicker_steps_through_every_lesson_and_no_formula_is_cut(tab):
    tab.open("lessons").click("Present")
    cut = []
    for key, lesson in lessons().items():
        for step in lesson.steps:
            for _ in range(2 if step.question else 1):
                tab.press("PageDown")
            assert tab.page.get_by_role("heading", level=1).inner_text() == step.title
            cut += [f"{key}: {step.title}"] * tab.page.locator(".formula").evaluate_all(
                "all => all.some(f => f.scrollWidth > f.clientWidth || f.scrollHeight > f.clientHeight + 4)"
            )
            assert not tab.alert.count()
        tab.press("PageDown")  # the summary
    assert not cut


def test_predict_then_see(tab):
    tab.open("lessons").page.get_by_role("button", name="1. Regions").click()
    tab.idle().click("Next")
    before = tab.errors
    tab.button("Neither changes").focus()
    tab.press("Enter")
    expect(tab.text("Not quite.")).to_be_in_viewport()
    assert tab.errors != before
    assert tab.page.evaluate("Boolean(document.activeElement.closest('.discrim'))")
    expect(tab.reload().text("Not quite.")).to_be_visible()
    tab.press("PageUp")
    assert tab.errors == before

    tab.press("PageDown")
    tab.press("PageDown")
    tab.type("Cost of deciding B when the truth is A", 2)
    tab.press("PageDown")  # a clicker works wherever the focus is
    expect(tab.text("The dearer it is to miss a B")).to_be_in_viewport()


def test_presenter_mode_and_hidden_numbers(tab):
    errors = tab.open(scenario=preset("disease")).errors
    tab.click("Present")
    expect(tab.page.get_by_role("link", name="Data")).to_be_hidden()
    expect(tab.button("Classes")).to_have_count(0)
    expect(tab.label("Chosen cost")).to_be_in_viewport(ratio=1)
    tab.press("b")
    assert set(tab.reload().errors.values()) == {"?"}
    assert errors["lda"] not in tab.page.content()
    tab.click("Reveal numbers")
    assert tab.errors == errors
    tab.press("Escape")
    expect(tab.page.get_by_role("link", name="Data")).to_be_visible()


def test_a_lesson_leaves_the_users_work_and_history_alone(tab):
    tab.open().type("Prior of A, typed", 0.7)
    own = tab.scenario
    tab.go("lessons").page.get_by_role("button", name="1. Regions").click()
    tab.idle().click("Next", "Show me", "Next")
    tab.reload().click("Undo")
    expect(tab.text("Two kinds of error")).to_be_visible()
    assert tab.go("explore").scenario == own
    tab.shows(own)
    tab.click("Undo")
    assert tab.scenario == opening()
    expect(tab.button("Undo")).to_be_disabled()


def test_a_failed_thorough_pass_doesnt_stop_later_ones(tab):
    tab.open("fisher")
    tab.page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        addEventListener("unhandledrejection", (event) => event.preventDefault());
        WebSocket.prototype.send = function (text) {
            if (!text.includes?.('"thorough":true')) return send.call(this, text);
            WebSocket.prototype.send = send;
            throw new Error("once");
        };
    }""")
    tab.select("Example", "Wine")
    tab.click("All discriminants", "Share", "Close")
    expect(tab.label("Errors at each rank")).to_contain_text("/178")


def test_a_link_to_a_lesson_holds_none_of_the_senders_work_and_keeps_the_recipients(tab, new_tab):
    tab.open().type("Prior of A, typed", 0.7)
    tab.go("lessons").page.get_by_role("button", name="1. Regions").click()
    link = tab.idle().page.url
    assert tab.scenario.classes == opening().classes
    assert tab.reload().go("explore").scenario.problem.priors[0] == 0.7
    other = new_tab().open(scenario=preset("disease")).follow(link)
    expect(other.text("A rule is a set of regions")).to_be_visible()
    assert other.go("explore").scenario == preset("disease")


def start_writing(tab):
    tab.open(scenario=preset("shared")).button("Add this view as a step").click()
    expect(tab.label("Step title")).to_be_visible()
    return tab.idle()


def test_a_lesson_is_written_outlasts_everything_and_is_played_from_its_link(tab, new_tab):
    page = start_writing(tab).page
    tab.label("Text").click()
    page.keyboard.type("The error is . Move")
    page.wait_for_function("!document.activeElement.typing")  # a pause
    page.keyboard.type(" on.")
    for _ in ". Move on.":
        page.keyboard.press("ArrowLeft")
    tab.label("Put a live number in the text").select_option(label="Error")
    page.keyboard.type(" now")
    tab.reload()  # before the pause
    expect(tab.label("Text")).to_have_value("The error is [[error]] now. Move on.")

    tab.idle().click("Question", "A number")
    tab.label("Question").fill("How large is it?")
    tab.go("explore").select("Example", "Circle")
    tab.click("Undo")
    assert tab.scenario == preset("shared")
    tab.open("lessons", preset("line")).page.get_by_role("button", name="Edit your lesson").click()
    tab.idle().click("Get the link")

    student = new_tab().follow(tab.label("Link").input_value())
    expect(student.text("The error is ? now.")).to_be_visible()
    student.label("Your answer").fill("0.089")
    student.drag(student.centre("Mean of A"), (0, 0))  # leaving the box gives no answer
    student.click("Check")
    expect(student.text("Yes. You said 0.089")).to_be_visible()
    student.press("PageDown")
    student.go("explore").page.go_back()
    expect(student.text("You got 1 of 1 question right.")).to_be_visible()


def test_a_note_typed_just_before_copying_is_in_the_link_and_leaves_the_page_in_view(tab, new_tab):
    tab.page.context.grant_permissions(["clipboard-read"])
    tab.open().click("Share", "Add a title and a note")
    tab.label("Note").fill("Drag A.\n<b>Why?</b>")
    tab.click("Copy the link")
    reader = new_tab().follow(tab.page.evaluate("navigator.clipboard.readText()"))
    expect(reader.label("The author's note")).to_contain_text("<b>Why?</b>")
    expect(reader.page.get_by_test_id("about")).to_be_in_viewport(ratio=1)
    plot = reader.page.locator(".plot").bounding_box()
    with reader.dragging(reader.centre("Mean of A"), (40, 0)):
        expect(reader.text("from before the scenario was changed")).to_be_visible()
        assert reader.page.locator(".plot").bounding_box() == plot


def test_on_a_phone_a_step_starts_at_its_title_with_its_question_before_the_plot(new_tab):
    tab = new_tab("phone").open("lessons")
    tab.page.get_by_role("button", name="1. Regions").click()
    tab.idle().click("Next", "Show me", "Next")
    expect(tab.page.get_by_role("heading", level=1)).to_be_in_viewport(ratio=1)
    expect(tab.page.locator(".question")).to_be_in_viewport(ratio=1)
