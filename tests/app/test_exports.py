import html
import io
import itertools
import json
import re
from contextlib import redirect_stdout
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from discrim_core import Problem
from discrim_core.app.export.colours import colours_in, rgb_of
from discrim_core.app.export.tree import of_tag, words_of
from discrim_core.app.export.wide_tables import with_whole_tables
from discrim_core.app.server import answer
from discrim_core.app.state import links
from discrim_core.app.state.presets import opening, preset
from discrim_core.app.ui.numbers import error_of, number, within
from discrim_core.app.ui.parts import matrix_table
from discrim_core.app.views import PAGE_TITLES
from discrim_core.app.views.lessons.course import lessons
from discrim_core.plot.style import Look
from discrim_core.risk import Risk
from discrim_core.risk.integrals import Method
from tests.app.tab import Tab, as_number, stated, text_of, walk
from tests.app.test_shapes import cluster, shaped, two
from tests.tables.twelve import HEADER, ROWS, written

RIVALS = {"name": "neighbours", "rivals": ["logistic"], "k": 7}
HOSTILE = ["<b>x</b>", "=1+1", "'''\"\"\"\\n</script>$a$"]


def output_of(script):
    with redirect_stdout(io.StringIO()) as printed:
        exec(script, {})
    return printed.getvalue()


def hostile(**changes):
    classes = [
        group.model_dump() | {"name": name} for group, name in zip(opening().classes, HOSTILE, strict=True)
    ]
    return opening().changed({"classes": classes, **changes})


def of_every_shape(**changes):
    """Heavy tails, a second cluster and a moved point, with the rivals."""
    shapes = [{"df": 4}, {"clusters": [cluster(0.3, (3, 3))], "moved": [{"index": 5, "to": [-9, 6]}]}]
    return Tab(shaped(two(from_sample=True, rule=RIVALS, **changes), *shapes))


def with_rivals(tab):
    state = links.encode(tab.scenario.changed({"rule": RIVALS}))
    return Tab(state=state, files=tab.files)


def prepared_file():
    """One class is called NA, and the picture is of the discriminant."""
    X = np.random.default_rng(0).normal(size=(200, 3))
    X[:100] += 0.7
    text = pd.DataFrame(X.round(3)).add_prefix("v").assign(group=["NA"] * 100 + ["EU"] * 100).to_csv(sep=";")
    Path("table.csv").write_text(text)
    tab = Tab(page="data").upload(text).enter("Treat “NA” as a class", True).enter("Rows to leave out", "3-9")
    return with_rivals(tab.click("Fisher's discriminants"))


SCRIPTED = {
    "hostile names": lambda: Tab(
        hostile(from_sample=True, reject_cost=0.3, rule={"name": "regularised", "blend": 0.2})
    ),
    "a threshold": lambda: Tab(hostile(), "tradeoffs").click("ln k").enter("Threshold", "2").go("explore"),
    "every shape": lambda: of_every_shape(reject_cost=0.3, built_for={"priors": [3, 1]}),
    "an example": lambda: Tab().enter("Example", "wine"),
    "an example with rivals": lambda: with_rivals(Tab().enter("Example", "penguins")),
    "a file with rivals": prepared_file,
    "shared rows with rivals": lambda: Tab.following(prepared_file().link(with_rows=True)),
    "rivals without the rows": lambda: Tab.following(prepared_file().link()),
}


@pytest.mark.parametrize("start", SCRIPTED)
def test_the_script_prints_the_numbers_on_screen(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tab = SCRIPTED[start]()
    printed = output_of(tab.download("script"))
    found = re.findall(r"^(\w+): error (\S+), expected cost (\S+),", printed, re.M)
    tiles = [tile[1]["data-testid"] for tile in of_class(tab.reply["view"], "error")]
    assert [f"error-{name}" for name, *_ in found] == tiles
    costly = "Cost" in tab.read("Rules and their errors")
    for name, error, cost in found:
        assert_rounds_to(error, tab.read(f"error-{name}"))
        assert_rounds_to(cost, tab.read(f"cost-{name}" if costly else f"error-{name}"))
    for (name, *_), missed in zip(found, re.findall(r"\((\d+) of", printed), strict=False):
        assert f"{missed}/" in tab.read(f"apparent-{name}")


def assert_rounds_to(printed, tile):
    shown = tile.partition(" ± ")[0]
    assert float(printed) == pytest.approx(as_number(shown), abs=0.6 * 10 ** -len(shown.partition(".")[2]))


def test_a_tables_script_needs_its_file_only_for_the_rivals():
    tab = Tab(page="data").upload(written([HEADER, *ROWS]), "trees.csv").go("explore")
    assert "trees.csv" not in tab.download("script")
    script = with_rivals(tab).download("script")
    assert "read_table('trees.csv')" in script
    assert "7.4" not in script


@pytest.mark.parametrize("page", ["explore", "report"])
def test_names_stay_text_in_the_html(page):
    text = Tab(hostile(), page).download("html")
    assert "&lt;b&gt;x&lt;/b&gt;" in text
    assert "<b>x</b>" not in text
    assert "</script>$a$" not in text


def test_the_csv_is_the_sample_and_runs_no_formula():
    scenario = hostile(from_sample=True)
    frame = pd.read_csv(io.StringIO(Tab(scenario).download("sample")))
    assert list(frame["class"].unique()) == ["<b>x</b>", "'=1+1", HOSTILE[2]]
    fitted = Problem.fit(frame[["x1", "x2"]], pd.factorize(frame["class"])[0], scenario.problem.priors)
    assert f"{scenario.problem.risk(fitted.rule('qda')).error:#.4g}" == Tab(scenario).read("error-qda")


@pytest.mark.parametrize(
    ("given", "decimal", "separator"),
    [(";", ",", ";"), (";", ".", ";"), ("\t", ",", ";"), ("\t", ".", ","), (",", ",", ",")],
)
def test_classified_cases_open_in_the_spreadsheet_that_their_file_came_from(given, decimal, separator):
    trees = pd.DataFrame(ROWS, columns=HEADER)
    cases = pd.DataFrame({"id": ["v1.2", "v1.3"], "length": [6.0, -5.5], "width": [3.5, None]})
    tab = Tab(page="data").upload(trees.to_csv(index=False)).go("report").click("From a file")
    tab.upload(cases.to_csv(index=False, sep=given, decimal=decimal), "new.csv", "New cases")
    saved = pd.read_csv(io.StringIO(tab.download("cases")), sep=separator, decimal=decimal)
    assert saved[list(cases)].equals(cases)
    assert saved["LDA P(elm)"][0] == pytest.approx(0.485999, abs=1e-6)


def test_a_typed_case_is_written_as_the_training_table_is():
    tab = Tab(page="data").upload(written([HEADER, *ROWS], ";")).go("report")
    saved = tab.enter("length", "6").enter("width", "3.5").download("cases")
    assert pd.read_csv(io.StringIO(saved), sep=";", decimal=",")["width"].tolist() == [3.5]


def test_a_long_csv_has_one_header():
    classes = [group.model_dump() | {"size": 40_000} for group in preset("line").classes]
    frame = pd.read_csv(io.StringIO(Tab(preset("line").changed({"classes": classes})).download("sample")))
    assert frame.shape == (80_000, 2)
    assert frame["x"].dtype == float


@pytest.mark.parametrize(
    ("value", "tolerance", "text"),
    [(0.051234, 1e-9, "0.05123"), (0.051234, 1e-4, "0.051"), (0.5, 1e-9, "0.5000"), (3e-10, 1e-9, "< 1e-8")],
)
def test_only_the_right_digits_are_shown(value, tolerance, text):
    assert within(value, tolerance) == text


def test_a_sampled_error_has_its_margin():
    confusion = np.array([[0.87654, 0.12346], [0.12346, 0.87654]])
    risk = Risk(confusion, np.full(2, 0.5), 1 - np.eye(2), 0.0023, Method.SAMPLED)
    assert error_of(risk) == "0.123 ± 0.003"


def test_plain_numbers():
    assert [number(value, 4) for value in (-0.0, -1.5, 123456.0, 2.5e-7)] == ["0", "−1.5", "123500", "2.5e-7"]


class Saved(HTMLParser):
    """An HTML download: its text without spaces, its tags and its figures."""

    def __init__(self, tab):
        super().__init__()
        whole = tab.download("html")
        self.text, self.tags = "", []
        self.feed(whole[whole.index("<main") : whole.index("</main>")])
        figures = whole.rpartition("of Object.entries(")[2]
        self.figures = json.JSONDecoder().raw_decode(figures)[0]

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += squeezed(data)


def squeezed(text):
    return "".join(text.split())


def of_class(node, *names):
    return [found for found in walk(node) if set(names) & set(found[1].get("class", "").split())]


def words_in(figure):
    return [html.unescape(note["text"]) for note in figure["layout"]["annotations"]]


def drawing(figure):
    """What is drawn, apart from the legend, the labels, and the marks that stand in for handles."""
    shapes = [shape for shape in figure["layout"]["shapes"] if shape["xref"] != "paper" and "path" in shape]
    shapes = [shape for shape in shapes if shape.get("name") not in ("moved", "overall mean")]
    return [shape["path"] for shape in shapes], figure["data"], figure["layout"].get("scene")


def screen_at_the_size_of(tab, plot, figure, monkeypatch):
    """The screen's own figure, were it as large as a download's and had it the same type."""
    layout = figure["layout"]
    margin = layout["margin"]
    size = (layout["width"] - margin["l"] - margin["r"], layout["height"] - margin["t"] - margin["b"])
    scale = layout["font"]["size"] / 13
    with monkeypatch.context() as patch:
        patch.setattr(answer, "Look", lambda *given: replace(Look(*given), scale=round(scale, 6)))
        return tab.ask(thorough=True, sizes={plot: size})["figures"][plot]


def at_a_step(showing):
    key, step = next(
        (key, place)
        for key, lesson in lessons().items()
        for place, step in enumerate(lesson.steps)
        if step.figure == showing
    )
    return Tab(page="lessons").refresh([{"op": "open_step", "key": key, "step": step, "guess": None}])


def zoomed():
    return Tab().click("Zoom in").click("Rule")


def turned():
    scenario = stated([(0, 0, 0), (2, 1, 0)], [np.eye(3), 2 * np.eye(3)])
    tab = Tab(scenario)
    turning = next(node[1]["on"]["camera"] for node in tab.nodes if "camera" in node[1].get("on", {}))
    place = {"picture": scenario.framing.picture_name, "eye": [-1, 2, 0.5], "center": [0, 0, 0]}
    return tab.refresh([turning | place])


def short_run(**classroom):
    return Tab(preset("own").changed({"classroom": {"repeats": 5, **classroom}}), "sampling")


def iris(page):
    return Tab().enter("Example", "iris").go(page)


SCREENS = {
    "explore, zoomed": zoomed,
    "explore, turned": turned,
    "explore, a table": lambda: iris("explore"),
    "explore, every shape": lambda: of_every_shape(view={"compare": "overlay"}),
    "data": lambda: iris("data"),
    "report": lambda: iris("report"),
    "fisher": lambda: Tab(preset("disease"), "fisher").enter("Angle, typed", "40"),
    "fisher, all": lambda: iris("fisher").click("All discriminants"),
    "tradeoffs": lambda: Tab(preset("disease"), "tradeoffs"),
    "tradeoffs, no priors": lambda: Tab(preset("disease"), "tradeoffs").click("No priors"),
    "sampling": lambda: short_run(sampling_plot="apparent"),
    "lessons, a projection": lambda: at_a_step("projection"),
    "lessons, a score": lambda: at_a_step("score"),
}


def test_every_page_is_among_the_screens():
    assert {name.partition(",")[0] for name in SCREENS} == set(PAGE_TITLES)


@pytest.mark.parametrize("screen", SCREENS)
def test_every_download_is_of_the_screen(screen, monkeypatch):
    tab = SCREENS[screen]()
    view = tab.reply["view"]
    stats = [item for group in of_class(view, "stats") for item in group[2]]
    headlines = [*stats, *of_class(view, "headline", "verdict", "subject")]
    results = [squeezed(text_of(node)) for node in headlines]
    plots = [node[1]["plot"] for node in tab.nodes if "plot" in node[1]]
    assert results
    assert plots

    saved = Saved(tab)
    beside = [
        node for side in of_class(view, "side") for node in of_class(side, "formula", "readings", "scroll")
    ]
    # A paragraph of that class is the line under a phone's plot, which no download has.
    answers = of_class(view, "answer", "comparison")
    for node in [*headlines, *answers, *beside]:
        if not of_class(node, "entries"):
            assert squeezed(text_of(node)) in saved.text
    for slider in (node for page in of_class(view, "wide") for node in of_class(page, "slider")):
        title, _, box = slider[2]
        assert squeezed(text_of(title) + box[1]["value"]) in saved.text
    assert not {"button", "input", "select"} & set(saved.tags)
    assert not re.search("Drag|Click", saved.text)
    assert list(saved.figures) == plots

    for plot, kind in zip(plots, itertools.cycle(("png", "svg"))):
        file = tab.ask(download={"kind": kind, "figure": plot})["file"]
        figure = file["figure"]
        words = squeezed("".join(words_in(figure)))
        assert [result for result in results if result not in words] == []
        assert "Drag" not in words
        assert re.fullmatch(rf"discrim(-\w+){{3,}}-slide\.{kind}", file["name"])
        assert drawing(figure) == drawing(screen_at_the_size_of(tab, plot, figure, monkeypatch))
        if plot in ("regions", "scene", "direction", "coordinates", "fan", "matrix"):
            assert set(tab.scenario.names) <= set(words_in(figure))

    assert links.from_file(tab.download("scenario").encode()).scenario.shown == tab.scenario
    printed = dict(re.findall(r"^(\w+): error (\S+),", output_of(tab.download("script")), re.M))
    for tile in of_class(view, "error"):
        rule = tile[1]["data-testid"].removeprefix("error-")
        assert_rounds_to(printed[rule], text_of(tile))
    if tab.scenario.source is None:
        assert len(pd.read_csv(io.StringIO(tab.download("sample")))) == sum(tab.scenario.sizes)


def test_a_legend_lists_the_series_of_its_own_plot():
    tab = short_run()
    errors, fan = (set(words_in(tab.download("png", plot))) for plot in ("learning", "fan"))
    assert {"LDA", "QDA", "Fisher"} <= errors - fan
    assert {"A", "B", "Bayes boundary"} <= fan - errors


def test_a_legend_gives_each_boundary_its_own_colour():
    shapes = of_every_shape(view={"compare": "overlay"}).download("png")["layout"]["shapes"]
    drawn = {shape["line"]["color"] for shape in shapes if shape.get("name", "").startswith("boundary ")}
    listed = {shape["line"].get("color") for shape in shapes if shape.get("name") == "legend"}
    assert len(drawn) >= 5
    assert drawn <= listed


def test_the_switch_chooses_the_one_error_plot_and_is_in_the_link():
    tab = short_run()
    true = drawing(tab.reply["figures"]["learning"])
    other = Tab.following(tab.click("Leave-one-out").link())
    figure = other.reply["figures"]["learning"]
    assert figure["layout"]["yaxis"]["title"]["text"] == "Leave-one-out error"
    assert drawing(figure) != true
    assert set(other.click("Pooling").reply["figures"]) == {"learning", "fan"}


def test_a_download_takes_a_run_no_further():
    tab = short_run()
    tab.state = tab.ask(edits=[tab.find("Number of samples")[1]["on"]["edit"] | {"value": "500"}])["state"]
    assert "over5samples" in squeezed("".join(words_in(tab.download("svg"))))


def test_fishers_picture_has_the_test_curve():
    tab = iris("report").click("A seeded split").go("fisher").click("All discriminants")
    figure = tab.download("png", "ranks")
    assert {"Plug-in", "Apparent", "Test"} <= set(words_in(figure))


def test_equal_means_give_fisher_no_function():
    tab = Tab(stated([(0, 0), (0, 0)], [np.eye(2), 2 * np.eye(2)]), "fisher")
    assert "Fisher has no rule" in tab.text
    assert "where y ≥ m" not in tab.text


def test_greyscale_has_no_colour_and_tells_classes_apart():
    scenario = stated([(2 * place,) for place in range(8)], [[[1]]] * 8)
    figure = Tab(scenario, ui={"greyscale": True, "picture_size": "paper"}).download("svg")
    assert (figure["layout"]["width"], figure["layout"]["height"]) == (960, 720)
    assert {len(set(colour)) for colour in colours_in(figure)} == {1}
    lines = [shape["line"] for shape in figure["layout"]["shapes"] if shape.get("name") == "legend"]
    styles = [(line["color"], line["dash"]) for line in lines if "dash" in line]
    assert len(set(styles[:8])) == 8


def test_names_stay_text_in_a_picture_and_in_its_file_name():
    names = ["../<b>x</b>.exe", "#0072b2"]
    classes = [
        group.model_dump() | {"name": name} for group, name in zip(preset("own").classes, names, strict=True)
    ]
    tab = Tab(preset("own").changed({"classes": classes}), ui={"greyscale": True})
    file = tab.ask(download={"kind": "png"})["file"]
    assert re.fullmatch(r"discrim-b-x-b-exe-and-0072b2-[\w-]+-grey\.png", file["name"])
    texts = {note["text"] for note in file["figure"]["layout"]["annotations"]}
    assert {"../&lt;b&gt;x&lt;/b&gt;.exe", "#0072b2"} <= texts


def test_a_table_too_wide_for_paper_is_continued_with_its_row_names():
    values = np.arange(60).reshape(2, 30) + 0.123456
    wide = matrix_table(["first", "second"], [f"v{place}" for place in range(30)], values, "Wide")
    parts = of_tag(with_whole_tables(wide), "table")
    last_rows = [[words_of(cell) for cell in of_tag(part, "tr")[-1].children] for part in parts]
    assert len(parts) > 1
    assert {row[0] for row in last_rows} == {"second"}
    assert [float(cell) for row in last_rows for cell in row[1:]] == pytest.approx(values[1], abs=1e-4)


def test_a_chart_has_the_legend_of_its_own_curves():
    tab = Tab(preset("disease"), "tradeoffs")
    words = words_in(tab.download("png", "errors"))
    assert "False negative rate: P(decide Healthy | Ill)" in words
    assert "False positive rate: P(decide Ill | Healthy)" in words
    assert not {"Ill", "Healthy", "a sample point", "a class's spread"} & set(words)
    assert "a sample point" in words_in(tab.download("png", "regions"))


def greys_of_means(figure):
    means = [shape for shape in figure["layout"]["shapes"] if shape.get("name") == "mean"]
    return [rgb_of(shape["fillcolor"])[0] for shape in means]


def test_a_picked_class_stands_out_in_greyscale_and_the_others_keep_their_names():
    tab = Tab(opening().changed({"view": {"picked": "B"}}), ui={"greyscale": True})
    figure = tab.download("png")
    first, picked, third = greys_of_means(figure)
    assert picked + 100 < min(first, third)
    assert {"A", "B", "C"} <= set(words_in(figure))


def test_any_pair_of_classes_has_two_greys():
    scenario = stated([(2 * place, 0) for place in range(4)], [np.eye(2)] * 4, classroom={"pair": (0, 3)})
    figure = Tab(scenario, "tradeoffs", ui={"greyscale": True}).download("png", "regions")
    assert np.ptp(greys_of_means(figure)) > 100


def test_downloads_carry_the_authors_note_as_text_and_say_whose_it_is():
    scenario = opening()
    note = {"title": "<b>Week 3</b>", "text": "Move A.\nWhat happens?", "written_for": scenario.fingerprint}
    tab = Tab(scenario.changed({"note": note}))
    saved = Saved(tab)
    assert "b" not in saved.tags
    for text in (saved.text, squeezed("".join(words_in(tab.download("png"))))):
        assert text.startswith(
            squeezed("<b>Week 3</b> Move A. What happens? The words of this link's author")
        )
