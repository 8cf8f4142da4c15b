"""A lesson may come from a stranger. Whatever it holds, it is shown as text or refused with a reason."""

import copy
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discrim_core import InputError
from discrim_core.app.state import links
from discrim_core.app.state.presets import opening
from discrim_core.app.ui.nodes import to_html, to_json
from discrim_core.app.views.lessons import saving
from discrim_core.app.views.lessons.course import lessons
from discrim_core.app.views.lessons.facts import FACTS
from discrim_core.app.views.lessons.form import Step
from discrim_core.app.views.lessons.formulas import formula, formula_faults
from tests.app.tab import text_of, walk
from tests.app.teacher import Undrawn

SEEDED = settings(derandomize=True, database=None, deadline=None)
MATHML = {"div", "math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "msub", "msup", "msubsup", "mfrac"}
MATHML |= {"munder", "mover", "munderover", "msqrt", "mroot", "mtable", "mtr", "mtd", "mstyle", "mpadded"}
MATHML |= {"mphantom", "menclose"}
ROUND = {"mean": [0], "covariance": [[1]]}

SPLIT = ROUND | {"clusters": [{"weight": 0.5, "mean": ROUND["mean"], "covariance": ROUND["covariance"]}]}


def link_to(contents, **place):
    start = {"key": "Theirs", "packed": links.pack(contents), "scenario": opening()}
    return "lessons?s=" + links.encode(opening().changed({"lesson": start | place}))


def opened(*steps):
    return Undrawn().follow(link_to({"steps": steps})).click("Reset")


def rendered(latex):
    return json.loads(to_json(formula(latex, lambda name: "0.5")))


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\text{a < b}", "a < b"),
        (r"\text{<img src=x onerror=alert(1)> & </mtext>}", "<img src=x onerror=alert(1)> & </mtext>"),
        (r"\text{error = [[error]] here} x^[[cost]]", "error = 0.5 herex0.5"),
        (r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}", "(abcd)"),
        (r"\arg\max_i \begin{aligned} a &= b \end{aligned}", "argmaxia=b"),
        (r"\hat\mu \le \operatorname{tr} \Sigma", "μ^≤trΣ"),
    ],
)
def test_a_formulas_text_stays_text(latex, text):
    tree = rendered(latex)
    assert text_of(tree).replace("\xa0", " ") == text
    assert {node[0] for node in walk(tree)} <= MATHML


@pytest.mark.parametrize(
    "latex",
    [
        r"\href{javascript:alert(1)}{x}",
        r"\style{position:fixed}{x}",
        r"\class{banner}{x}",
        r"\text{$\href{a}{b}$}",
        "\\h\ue000ref{a}{b}",
        r"\def\a{\a\a}\a",
        r"\newcommand{\a}{x}",
        r"\unicode{x3c}",
        r"\begin{script}x\end{script}",
        r"\sqrt" * 30 + "x",
        "{" * 499 + "}" * 499,
        r"\frac{1",
    ],
)
def test_a_formula_off_the_list_is_left_out_with_a_reason(latex):
    assert formula(latex, str) is None
    (reason,) = formula_faults(latex)
    assert reason in opened({"formula": latex}).text


def test_a_formula_cant_take_over_the_page_by_its_lengths_or_colours():
    html = to_html(formula(r"a\hspace{9999em}b \color{url(x);top:0} c", str))
    assert "9999" not in html and "url" not in html


PIECES = [
    *"{}^_&$%'[]()<>|x2 ",
    "\\\\",
    "[[error]]",
    "&#x3c;",
    "&#xE000;",
    "&#x0D800;",
    "\ue001",
    "{red}",
    "{1em}",
]
PIECES += [
    rf"\{name}" for name in ("frac", "text", "sqrt", "left", "right", "color", "hspace", "over", "tag")
]
PIECES += [r"\begin{array}{c}", r"\end{array}", r"\begin{cases}", r"\end{cases}", r"\operatorname", r"\big"]


@settings(SEEDED, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join))
def test_any_formula_is_mathml_alone_or_has_a_reason(latex):
    tree = rendered(latex)
    assert tree or formula_faults(latex) or not latex.strip()
    for tag, attributes, _ in walk(tree or ""):
        assert tag in MATHML
        assert not {"href", "style", "src", "id", "on", "plot", "key"} & set(attributes)


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([{}] * 41, "up to 40 steps"),
        ([{"text": "a" * 2001}], "up to 2,000 characters"),
        ([{"choices": ["a"] * 9}], "8 choices"),
        ([{"text": "a" * 2_000_000}], "limit of 1 MB"),
        ([{"set": {"seed": [0] * 200_000}}], "too large"),
        ([{"set": {"sizes": [10_000] * 3}}], "up to 20,000 simulated points"),
        ([{"set": {"classroom": {"repeats": 1000}}}], "up to 200 repeated samples"),
        ([{"set": {"classes": [ROUND | {"name": str(n)} for n in range(13)]}}], "up to 12 classes"),
        ([{"set": {"sizes": [2000] * 3, "rule": {"name": "neighbours"}}}], "up to 3,000 simulated points"),
        ([{"set": {"classes": [SPLIT | {"name": str(n)} for n in range(7)]}}], "up to 12 clusters"),
        ([{"set": {"testing": {"file": {"name": "a", "digest": "0" * 32}}}}], "can't use an uploaded file"),
        ([{"set": {"do": "delete_lesson"}}], "can't do “delete_lesson”"),
        ([{"set": {"costs": None}}], "no scenario can hold"),
    ],
)
def test_too_much_is_refused(steps, reason):
    with pytest.raises(InputError, match=reason):
        opened(*steps)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"#" * 600_000, "up to 512 kB"),
        (b"a" + b".a" * 200_000 + b" = 1", "nested too deeply"),
        (b"a = " + b"[" * 5000, "nested too deeply"),
        (b"\xff\xfe", "TOML text"),
        (b"x,y\n1,2\n", "TOML text"),
        (b'title = "No steps"', r"no \[\[steps\]\]"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_lesson_is_refused(data, reason):
    with pytest.raises(InputError, match=f"^theirs.toml can't be read.*{reason}"):
        saving.from_file("theirs.toml", data)


def test_a_step_cant_present_hide_or_speak_for_the_app():
    theirs = {"view": {"presenter": True}, "note": {"title": "From Discrim"}, "lesson": {"key": "x"}}
    tab = opened({"title": "<script>", "text": "<b>[a](b)</b>", "set": theirs})
    assert "<script>The words of this lesson's author, not Discrim's.<b>[a](b)</b>" in tab.text
    assert not tab.reply["presenting"] and "From Discrim" not in tab.text


KEYS = [*Step.model_fields, "do", "afresh", "preset", "classes", "priors", "means", "sizes", "view", "source"]
WORDS = [
    "snap",
    "minimax",
    "line",
    "number",
    "task",
    "means",
    "score",
    "priors",
    "fisher",
    "tradeoffs",
    "page",
]
WORDS += [f"{name}{'.2' * len(fact.indices)}" for name, fact in FACTS.items()]
WORDS += [" ".join(f"[[{name}]]" for name in WORDS[-len(FACTS) :])]
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 2**62)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.sampled_from(WORDS)
    | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=6,
)
SOUND = [
    step.model_dump(mode="json", exclude_defaults=True)
    for key in ("02-posteriors", "08-fisher", "09-minimax", "11-three-variables")
    for step in lessons()[key].steps[:2]
]


@st.composite
def tampered(draw):
    """A sound step, with a value or two put anywhere in it."""
    step = copy.deepcopy(draw(st.sampled_from(SOUND)))
    for _ in range(draw(st.integers(1, 2))):
        holder = step
        while True:
            keys = [*holder, draw(st.sampled_from(KEYS))] if isinstance(holder, dict) else range(len(holder))
            key = draw(st.sampled_from(keys))
            inner = holder.get(key) if isinstance(holder, dict) else holder[key]
            if not (inner and isinstance(inner, dict | list) and draw(st.integers(0, 3))):
                break
            holder = inner
        holder[key] = draw(st.sampled_from(WORDS) | VALUES)
    return {"steps": [step]}


def play(tab):
    """Every way on from a lesson's first step gives a page or a reason."""
    first = tab.click("Reset").state
    for op, arguments in (("check_task", {}), ("answer_number", {"value": "1"}), ("show_answer", {})):
        tab.state = first
        with suppress(InputError):
            tab.refresh([{"op": op, "step": 0, **arguments}])
    saving.to_file(tab.lesson)
    assert tab.click("Edit a copy").whole.editing


@settings(SEEDED, max_examples=120)
@given(tampered(), st.integers(0, 1), st.none() | st.integers(-1, 10))
def test_a_tampered_link_plays_or_is_refused(contents, step, guess):
    with suppress(InputError):
        play(Undrawn(page="lessons").follow(link_to(contents, step=step, guess=guess)))


FILE = saving.to_file(lessons()["08-fisher"]).encode()
SCRAPS = [
    b"[",
    b"]",
    b"{",
    b"=",
    b'"',
    b"\n",
    b".",
    b"inf",
    b"nan",
    b"-",
    b"9" * 30,
    b"2020-01-01",
    b"[[steps]]\n",
]


@settings(SEEDED, max_examples=300)
@given(st.integers(0, len(FILE)), st.integers(0, 12), st.sampled_from(SCRAPS) | st.binary(max_size=4))
def test_a_damaged_file_is_a_lesson_or_is_refused(start, length, scrap):
    with suppress(InputError):
        lesson = saving.from_file("theirs.toml", FILE[:start] + scrap + FILE[start + length :])
        assert saving.unpack(saving.pack(lesson)) == lesson


def test_every_live_number_reads_in_any_picture():
    for key in ("line", "circle", "three", "plane"):
        for extra in ({}, {"reject_cost": 0.1, "from_sample": True, "rule": {"name": "fisher"}}):
            probe = {"view": {"probe": [0.3] * {"line": 1, "plane": 3}.get(key, 2)}}
            tab = opened({"text": WORDS[-1], "set": {"preset": key} | probe | extra})
            assert sum("data-fact" in node[1] for node in tab.nodes) == len(FACTS)


@pytest.mark.parametrize(("key", "rule"), [("tails", "logistic"), ("clusters", "neighbours")])
def test_every_live_number_reads_with_rivals_and_other_shapes(key, rule):
    changes = {"preset": key, "rule": {"name": rule}, "view": {"probe": [0.3, 0.3]}}
    tab = opened({"text": WORDS[-1], "set": changes})
    read = {node[1]["data-fact"]: node[2][0] for node in tab.nodes if "data-fact" in node[1]}
    assert len(read) == len(FACTS)
    assert read["decision"] in "AB" and read["left_out"] != "–"
    assert read["nearest"] == read["mean_lda"] == "–"
    assert [name for name in ("logistic", "neighbours") if read[f"error_{name}"] != "–"] == [rule]
