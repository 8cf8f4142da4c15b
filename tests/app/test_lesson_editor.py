"""Writing a lesson, sending it, and answering its questions. Also a link's own title and note."""

import random
import tomllib

import numpy as np
import pytest

from discrim_core import InputError
from discrim_core.app.state import links
from discrim_core.app.state.presets import opening, preset, presets
from discrim_core.app.study.effort import Effort
from discrim_core.app.views import PAGE_TITLES
from discrim_core.app.views.lessons import saving
from discrim_core.app.views.lessons.course import lessons
from discrim_core.app.views.lessons.mending import to_mend
from discrim_core.app.views.lessons.scenes import every_scenario
from tests.app.monkey import FEW_SAMPLES, prod
from tests.app.teacher import Teacher, Undrawn

TABLE = "depth,width,secret\n" + "".join(
    f"{7001 + row * 3 % 7},{row * row % 5 + 4 * (row % 2)},{'pq'[row % 2]}\n" for row in range(12)
)


def three_steps():
    return Undrawn(preset("shared")).add_step("One").add_step("Two").add_step("Three")


def move(tab, mean, index=1):
    return tab.refresh([{"op": "assign", "path": ["classes", index, "mean"], "value": mean}])


def headline(tab):
    """The numbers and the plots of a page's stage."""
    ids = ("error-qda", "ratio", "sensitivity", "worst-cost", "undecided", "crossover")
    numbers = [
        tab.read(name) for name in ids if any(node[1].get("data-testid") == name for node in tab.nodes)
    ]
    return numbers, [node[1]["plot"] for node in tab.nodes if "plot" in node[1]]


@pytest.mark.parametrize(
    ("page", "key", "changes"),
    [
        ("explore", "space", {"view": {"style": "solids", "camera": None}}),
        ("fisher", "shared", {"classroom": {"angle": 40}}),
        ("fisher", "three", {"classroom": {"fisher_tab": "all"}}),
        ("tradeoffs", "disease", {}),
        ("tradeoffs", "own", {"classroom": {"tradeoff_tab": "priors"}}),
        ("tradeoffs", "own", {"classroom": {"tradeoff_tab": "reject"}, "reject_cost": 0.2}),
        ("sampling", "own", {"classroom": {"repeats": 5}}),
        ("sampling", "tails", {"classroom": {"repeats": 5}}),
        ("explore", "clusters", {}),
        ("explore", "outlier", {}),
    ],
)
def test_a_step_shows_the_view_that_it_was_made_from(page, key, changes):
    tab = Undrawn(preset(key).changed(changes), page)
    seen = headline(tab)
    student = Undrawn().follow(tab.add_step("Look").link())
    assert headline(student) == seen
    assert student.scenario.view.style == tab.scenario.view.style


def test_a_step_keeps_the_zoom_and_the_camera():
    tab = Teacher().click("Zoom in")
    zoom = tab.ui["zoom"]
    assert np.array_equal(tab.add_step("Near").scenario.framing.window, [zoom["x"], zoom["y"]])
    tab.go("explore").enter("Example", "plane").click("View from the top")
    camera = tab.scenario.framing.camera
    assert tab.add_step("Above").click("Preview").scenario.framing.camera == camera


@pytest.mark.parametrize("page", ["data", "report"])
def test_a_document_gives_its_picture_and_says_so(page):
    tab = Undrawn().enter("Example", "iris")
    apparent = tab.read("apparent-lda")
    tab.go(page).click("Add this view as a step")
    assert f"in place of the {PAGE_TITLES[page]} page" in tab.notice
    assert Undrawn().follow(tab.link()).read("apparent-lda") == apparent


def test_a_step_from_an_upload_has_no_rows_and_stays_out_of_addresses():
    tab = Undrawn.of_table(TABLE, "secret", ["depth", "width"], name="patients.csv")
    error = tab.read("error-lda")
    assert "none of the rows" in tab.click("Add this view as a step").notice
    tab.go("explore").enter("Example", "shared").add_step("Public").click("Move this step up")
    link = tab.link(with_rows=True)
    assert "#s=" in link and "?" not in link
    assert "patients" not in tab.download("lesson") and not links.decode(link.partition("s=")[2]).rows
    student = Undrawn().follow(link)
    assert student.reply["address"] is None and tab.reply["address"] is None
    assert student.press().read("error-lda") == error
    assert "holds none of its table's rows" in student.text
    from_file = Undrawn(page="lessons").upload(tab.download("lesson"), "mine.toml", "Open a lesson file")
    assert from_file.reply["address"] is None and "?" not in from_file.link()


def test_a_class_whose_rows_could_be_read_off_is_no_step():
    tab = Undrawn.of_table("x,g\n1,A\n2,A\n4,B\n6,B\n9,B\n", "g", ["x"])
    with pytest.raises(InputError, match="only 2 rows"):
        tab.click("Add this view as a step")


def test_steps_are_reordered_and_removed_with_their_pictures_and_undo_brings_them_back():
    tab = move(three_steps(), [3, 3]).click("Move this step up").click("Move this step up")
    assert tab.titles == ["Three", "One", "Two"]
    assert [before.classes[1].mean for before, _ in every_scenario(tab.lesson)] == [
        (3, 3),
        (1.1, 0),
        (1.1, 0),
    ]
    assert tab.click("Remove this step").titles == ["One", "Two"]
    assert tab.undo().titles == ["Three", "One", "Two"]
    tab.click("Delete…").click("Delete")
    assert tab.browser["draft"] == ""
    assert saving.unpack(tab.undo().browser["draft"]).steps[0].title == "Three"


def test_a_draft_is_in_no_other_link_and_nothing_elsewhere_changes_it():
    tab = move(Undrawn(preset("shared")), [2, 2])
    own = tab.state
    draft = tab.add_step("One", "Words").browser["draft"]
    assert tab.go("explore").state == own == tab.link().partition("s=")[2]
    tab.undo().go("lessons")
    assert tab.whole.editing
    tab.click("All lessons").click("1. Regions").press().press().click("All lessons")
    tab.follow(three_steps().link()).press().go("explore")
    assert tab.browser["draft"] == draft
    assert Undrawn(page="lessons", browser=tab.browser).click("Edit your lesson").titles == ["One"]


def test_a_link_cant_open_the_editor_over_a_draft():
    tab = Undrawn().add_step("Mine")
    draft = tab.browser["draft"]
    tab.follow(f"lessons?s={three_steps().state}")
    assert not tab.whole.editing
    assert "The words of this lesson's author" in tab.text
    assert tab.browser["draft"] == draft


def test_two_tabs_write_one_lesson():
    first = Undrawn().add_step("One")
    second = Undrawn(preset("line"), browser=first.browser).add_step("Two")
    assert first.enter("Text", "Later").titles == ["One", "Two"]
    assert second.refresh().lesson.steps[0].text == "Later"


@pytest.mark.parametrize("key", lessons())
def test_a_copy_of_a_shipped_lesson_has_its_pictures_and_its_file_reads_back(key):
    tab = Undrawn(page="lessons").refresh([{"op": "open_step", "key": key, "step": 0}]).click("Edit a copy")
    for copied, shipped in zip(every_scenario(tab.lesson), every_scenario(lessons()[key]), strict=True):
        assert [each.fingerprint for each in copied] == [each.fingerprint for each in shipped]
    assert saving.from_file("copy.toml", tab.download("lesson").encode()) == tab.lesson


@pytest.mark.parametrize(("choice", "kept"), [("Add to mine", ["Mine"]), ("Replace mine", [])])
def test_a_copy_joins_or_replaces_the_draft_as_chosen_and_is_undone(choice, kept):
    tab = Undrawn().add_step("Mine").click("All lessons").click("9. No priors").click("Edit a copy")
    draft = tab.browser["draft"]
    assert tab.click(choice).titles == [*kept, "Betting on a prior", "The worst case"]
    assert tab.undo().titles == ["Mine"] and tab.browser["draft"] == draft


@pytest.mark.parametrize("page", ["explore", "fisher"])
def test_undo_takes_back_a_step_that_was_added_from_another_page(page):
    tab = Undrawn(page=page).click("Add this view as a step")
    assert tab.browser["draft"] and not tab.undo().browser["draft"]
    draft = tab.go(page).add_step("One").add_step("Two").browser["draft"]
    assert len(tab.go(page).click("Add this view as a step").titles) == 3
    assert tab.undo().titles == ["One", "Two"] and tab.browser["draft"] == draft
    assert tab.whole.lesson.step == 1
    assert tab.undo().whole.lesson is None and tab.browser["draft"] == draft


def test_editing_ones_own_file_doesnt_double_it():
    tab = Undrawn().add_step("Mine")
    file = tab.download("lesson")
    tab.click("All lessons").upload(file, "mine.toml", "Open a lesson file")
    assert tab.click("Edit a copy").titles == ["Mine"]


def test_a_task_has_a_control_and_its_author_is_told_what_it_lacks():
    tab = Undrawn().add_step("One", "[[eror]]").ask_question("A task", "Lower it.").enter("Under", "0.05")
    assert tab.lesson.steps[0].controls == ("priors",)
    told = tab.click("Get the link").read("Share")
    assert all(words in told for words in ("Step 1: There is no live", "no solution"))
    student = Undrawn().follow(tab.link())
    assert "Part of this step can't be shown" in student.text
    assert "Skipped" in student.click("Skip").press().text and "You got" not in student.text


def test_a_task_is_checked_against_its_own_solution():
    tab = Undrawn(preset("shared")).add_step("One").ask_question("A task", "Lower it.").enter("Under", "0.1")
    assert "before the student has done anything" in tab.text
    tab.enter("Under", "0.05").click("After it").refresh([{"op": "prior", "index": 0, "value": 0.6}])
    assert "which doesn't meet the goal" in tab.text
    assert "The task's" not in tab.refresh([{"op": "prior", "index": 0, "value": 0.9}]).text
    assert "priors, which the student must leave alone" in tab.enter("The priors", True).text
    tab.undo().enter("Priors", False).enter("Costs", True).click("Text").add_step("Two")
    told = tab.click("Get the link").read("Share")
    assert "Step 1: The task's solution changes the priors, and the student has no control" in told


def test_a_task_that_is_done_by_dragging_needs_no_control():
    tab = Undrawn(preset("shared")).add_step("One").ask_question("A task", "Lower it.").enter("Under", "0.05")
    assert "The task" not in move(tab.enter("Priors", False).click("After it"), [3, 0]).text


def test_an_author_is_told_of_a_number_that_the_picture_lacks():
    tab = Undrawn().add_step("One").ask_question("A number", "How much?").enter("The answer is", "left_out")
    assert "Step 1: The answer can't be checked." in tab.click("Get the link").read("Share")


@pytest.mark.parametrize("name", ["error_neighbours", "posterior.1", "prior.4", "mean_lda"])
def test_an_author_is_told_of_a_live_number_that_is_empty(name):
    tab = Undrawn().add_step("One", f"It is [[{name}]].")
    assert f"Step 1: [[{name}]] is empty. " in tab.click("Get the link").read("Share")


def test_an_explanations_numbers_are_looked_for_in_the_picture_after_the_answer():
    tab = Undrawn().add_step("One").ask_question("A choice", "Which?", "[[error_logistic]]", ["a", "b"])
    assert "is empty" in to_mend(Effort(), tab.lesson, 0)[0]
    tab.click("After it").refresh([{"op": "choose_rule", "value": "logistic"}])
    assert not to_mend(Effort(), tab.lesson, 0)


@pytest.mark.parametrize(("typed", "verdict"), [("8.9%", "Yes."), ("8,9 % ", "Yes."), ("8.9", "Not quite.")])
def test_an_answer_can_be_a_percentage(typed, verdict):
    tab = Undrawn(preset("shared")).add_step("One").ask_question("A number", "How much?").click("Preview")
    assert "not a number" in tab.refusal("Your answer", "many%")
    assert f"{verdict} You said" in tab.enter("Your answer", typed).text


@pytest.mark.parametrize("key", lessons())
def test_no_shipped_step_needs_mending(key):
    lesson = lessons()[key]
    assert not [told for place in range(len(lesson.steps)) for told in to_mend(Effort(), lesson, place)]


def test_hidden_numbers_are_hidden_in_the_words_too():
    tab = Undrawn(preset("shared")).add_step("One", "[[error]] at [[delta]], or [[worst]]")
    tab.ask_question("A choice", "Which?", choices=["a", "b"]).enter("Hide the picture", True)
    assert "? at 2.694, or ?" in tab.click("Preview").text
    assert "0.08895 at 2.694" in tab.press().text


def test_a_full_box_and_markup_are_pointed_out():
    tab = Undrawn().add_step("One", "It costs $5 or $6.")
    assert "plain text" not in tab.text and "is full" not in tab.text
    assert "plain text" in tab.enter("Text", "So $x^2$").text
    assert "past 2,000 characters" in tab.enter("Text", "a" * 2000).text


def test_ten_wordy_steps_with_ten_pictures_fit_in_a_link():
    tab = Undrawn()
    shipped = [
        step for lesson in lessons().values() for step in lesson.steps if step.choices and step.formula
    ]
    for key, step in zip(list(presets())[::-1][:10], shipped, strict=False):
        tab.go("explore").enter("Example", key)
        tab.add_step(step.title, step.text, formula=step.formula)
        tab.ask_question("A choice", step.question, step.because, step.choices, step.answer).click("After it")
        move(tab, [1.234, 0.567, 0.891][: tab.scenario.dimensions])
    assert Undrawn().follow(tab.link()).lesson == tab.lesson
    assert len(tab.titles) == 10


def test_a_lesson_too_long_for_a_link_goes_in_a_file():
    chance = random.Random(1)
    tab = Undrawn()
    for number in range(6):
        tab.add_step(str(number), "".join(chance.choices("abcdefghijklmnopqrstuvwxyz ", k=1900)))
    assert "too large for a link" in tab.click("Get the link").text
    student = Undrawn(page="lessons").upload(tab.download("lesson"), "long.toml", "Open a lesson file")
    assert student.lesson == tab.lesson and student.reply["address"] is None


def test_any_words_are_kept_and_their_faults_pointed_out():
    words = "A \"quote\", \\e, \x1b, ''' and\n[[eror]] <b>"
    tab = Undrawn().add_step("One", words, formula=r"\frac{1")
    assert "Did you mean [[error]]?" in tab.text and "don't match" in tab.text
    assert tomllib.loads(tab.download("lesson"))["steps"][0]["text"] == words


def test_the_picture_after_an_answer_follows_the_one_before_or_goes():
    tab = Undrawn(preset("shared")).add_step("One").ask_question("A choice", "?", choices=["a", "b"])
    tab.click("After it").refresh([{"op": "prior", "index": 0, "value": 0.9}])
    assert list(tab.lesson.steps[0].then) == ["priors"]
    move(tab.click("Before the answer"), [3, 0]).click("After it")
    assert (tab.scenario.classes[1].mean, tab.scenario.problem.priors[0]) == ((3, 0), pytest.approx(0.9))
    tab.click("Before the answer").refresh([{"op": "load", "value": "three"}])
    assert "no longer fits" in tab.notice and not tab.lesson.steps[0].then


@pytest.fixture(scope="module")
def quiz():
    """The error of these classes is Φ(−√7.26 / 2) = 0.08895."""
    tab = Undrawn(preset("shared")).add_step("Choose")
    tab.ask_question("A choice", "Which?", "The second.", ["First", "Second"], 2).click("Text")
    tab.add_step("Compute", "It is [[error]], as Δ is [[delta]].").ask_question(
        "A number", "How much?", "Why."
    )
    tab.enter("Right within", "0.002").click("Text").add_step("Do")
    tab.ask_question("A task", "Lower it.", "Well done.").enter("The goal is to get", "cost")
    return tab.enter("Under", "0.05").enter("The classes", True).link()


@pytest.mark.parametrize(
    ("typed", "verdict"), [("0.09", "Yes."), ("0,087", "Yes."), ("0.0911", "Not quite.")]
)
def test_a_number_is_hidden_until_tried_and_checked_within_its_tolerance(quiz, typed, verdict):
    tab = Undrawn().follow(quiz).click("Second").press()
    assert "It is ?, as Δ is 2.694." in tab.text
    assert "0.0889" not in str(tab.reply["view"]) and "Why." not in tab.text
    assert "is not a number" in tab.refusal("Your answer", "low")
    assert f"{verdict} You said" in tab.enter("Your answer", typed).text
    assert "and it came to 0.08895. Why." in tab.text


def test_a_number_is_checked_against_the_picture_as_it_now_is(quiz):
    tab = move(Undrawn().follow(quiz).press().press(), [-1.1, 0])
    assert "Yes. You said 0.5" in tab.enter("Your answer", "1/2").text


def test_feedback_says_when_the_picture_has_changed_since_the_answer(quiz):
    tab = Undrawn().follow(quiz).press().press().enter("Your answer", "0.09")
    assert "changed since" not in tab.text
    assert "came to 0.08895. The picture has changed since." in move(tab, [3, 0]).text


def test_undo_doesnt_give_a_second_first_try(quiz):
    tab = Undrawn().follow(quiz).click("First").undo().click("Second")
    assert tab.whole.lesson.marks == ((0, "wrong"),)


def test_a_task_is_tried_until_done_and_the_summary_counts_first_tries(quiz):
    tab = Undrawn().follow(quiz)
    assert "The second." not in tab.text
    tab.click("First").press("PageUp").click("Second").press().press().press()
    assert "Not yet: it was 0.08895" in tab.click("Check").text and "Well done" not in tab.text
    with pytest.raises(InputError, match="without changing the classes"):
        move(tab, [9, 0]).click("Check")
    tab.click("Reset").refresh([{"op": "assign", "path": ["classes", 0, "df"], "value": 2.1}])
    with pytest.raises(InputError, match="without changing the classes"):
        tab.click("Check")
    tab.click("Reset").refresh([{"op": "prior", "index": 0, "value": 0.9}])
    assert "Done: you reached 0.0435. Well done." in tab.click("Check").text
    summary = tab.press().go("explore").go("lessons").text
    assert "You got 1 of 3 questions right.✗ChooseNot right–ComputeAnswer shown✓DoRight" in summary
    assert "not a secure exam" in summary
    assert tab.link() == quiz
    assert tab.click("All lessons").click("Go on with My lesson").whole.lesson.marks
    assert not tab.click("Start again").whole.lesson.marks


def test_a_clicker_plays_a_linked_lesson_in_presenter_mode_and_cant_run_off_its_end(quiz):
    tab = Undrawn().follow(quiz).click("Present")
    for _ in range(6):
        assert tab.press().reply["presenting"]
    assert "These were its questions" in tab.text
    assert not any("PageDown" in node[1].get("data-keys", "") for node in tab.nodes)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_whatever_is_done_in_the_editor_leaves_a_lesson_that_saves_and_plays(seed):
    chance = random.Random(seed)
    tab = Undrawn(preset("shared")).refresh([FEW_SAMPLES]).add_step("One")
    tab.ask_question("A task", "Do it.")
    for _ in range(60):
        if not tab.whole.editing:
            tab.refresh([{"op": "edit_lesson"}])
        tab.ui |= {"sharing": False, "writing": chance.choice(["text", "question", "picture"])}
        tab.refresh()
        try:
            prod(tab, chance, ["", "0", "0.3", "-1", "1e300", "[[w.3]]", r"\sqrt{"])
        except InputError as refusal:
            assert "no longer matches" not in str(refusal)
    lesson = tab.refresh([{"op": "edit_lesson"}]).lesson
    assert saving.from_file("mine.toml", tab.download("lesson").encode()) == lesson


def noted(tab, title="Week <b>3</b>", text="Drag **A** to [[error]]."):
    tab.click("Share").click("Add a title and a note").enter("Title", title).enter("Note", text)
    tab.ui.clear()
    return tab.refresh()


@pytest.mark.parametrize("page", PAGE_TITLES)
def test_a_links_note_is_above_every_page_as_its_authors_plain_text(page):
    link = noted(Undrawn().refresh([FEW_SAMPLES])).link()
    tab = Undrawn().follow(link).go(page).refresh([{"op": "present", "value": True}])
    assert tab.read("The author's note").startswith(
        "Week <b>3</b>Drag **A** to [[error]].The words of this link's"
    )
    assert tab.reply["view"][2][1][0] == "aside"


def test_a_note_says_when_its_scenario_has_changed_and_goes_with_its_example():
    tab = noted(Undrawn())
    assert "was changed" not in tab.click("3-D").undo().click("View").enter("Sample points", False).text
    assert "from before the scenario was changed" in move(tab, [0, 0]).text
    assert "Week" in tab.click("Reset").text and "was changed" not in tab.text
    assert "was changed" not in move(tab, [0, 0]).click("Share").click("They still hold").text
    assert "Week" not in Undrawn().follow(tab.go("lessons").click("3. Disc").link()).whole.model_dump_json()
    assert tab.click("All lessons").go("explore").enter("Example", "line").whole.note is None
    assert noted(Undrawn(), "", " ").whole == opening()


def test_a_note_is_in_the_downloads_as_text():
    tab = noted(Teacher())
    assert "Week &lt;b&gt;3&lt;/b&gt;" in tab.download("html")
    lettering = [note["text"] for note in tab.download("png")["layout"]["annotations"]]
    assert any("Week" in text and "<b>3" not in text for text in lettering)
    assert links.from_file(tab.download("scenario").encode()).scenario.note == tab.scenario.note
