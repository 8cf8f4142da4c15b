"""Headers of many kinds, and rows that are not cases."""

import pytest

from discrim_core.tables import read_bytes
from tests.tables.twelve import CLASS_FIRST, HEADER, ROWS, TREES, assert_is_twelve, written

separators = pytest.mark.parametrize("separator", [",", ";", "\t"])


def frame_of(rows, separator=","):
    return read_bytes(written(rows, separator).encode()).frame


@separators
@pytest.mark.parametrize("names", [(950.5, 1002.25), (1800, 1750), (2019, 2020), (1, 2), (10.5, 20.5)])
@pytest.mark.parametrize("title", ["tree", ""])
def test_numbers_as_names(separator, names, title):
    variables = written([names], separator).strip().split(separator)
    assert_is_twelve(written([[title, *names], *CLASS_FIRST], separator), variables)
    assert_is_twelve(written([[*names, title], *ROWS], separator), variables)


def test_numbers_as_names_over_coded_classes():
    rows = [[1 + (tree == "elm"), length, width, length] for tree, length, width in CLASS_FIRST]
    assert list(frame_of([["kind", 400.5, 401.5, 402.5], *rows])) == ["kind", "400.5", "401.5", "402.5"]


@pytest.mark.parametrize("first", [["yew", 4.4, 2.9], ["yew", 9.1, 6.1], ["oak", 410, 220], ["", 4.4, 2.9]])
def test_an_odd_first_case_is_no_header(first):
    assert len(frame_of([first, *CLASS_FIRST])) == 13


@separators
@pytest.mark.parametrize(
    "closing",
    [
        [["Mean", 6.03, 3.5], ["SD", 1.17, 0.99]],
        [["n", 12, 12], ["Min", 4.1, 1.8], ["Average", 6, 3.5], ["Max", 8, 5.1]],
        [["Keskiarvo", 6.033, 3.5], ["Hajonta", 1.2, 1]],
        [[], ["Yhteensä", 72.4, 42], ["Source: a survey", "", ""]],
        [["", 6.0333, 3.5]],
        [["Écart-type", 1.17, 1.001]],
    ],
)
def test_closing_summaries(separator, closing):
    reading = assert_is_twelve(written([["tree", "length", "width"], *CLASS_FIRST, *closing], separator))
    assert "close the table" in reading.notes[0]
    at_the_right = [[*row[1:], *row[:1]] for row in closing if row[1:] != ["", ""]]
    assert_is_twelve(written([HEADER, *ROWS, *at_the_right], separator))


def test_a_stray_word_in_the_first_case_makes_no_header():
    assert list(frame_of([HEADER[:2], ["lost", 3], [4, 5]])) == HEADER[:2]
    assert list(frame_of([HEADER, ["about 4", 2.5, "yew"], *ROWS])) == HEADER


def test_summaries_among_the_rows():
    header = ["tree", "length", "width"]
    oaks = [*CLASS_FIRST[:6], ["oak mean", 5.22, 2.72], ["SD", 0.84, 0.65]]
    assert_is_twelve(written([header, *oaks, *CLASS_FIRST[6:], ["elm mean", 6.85, 4.28]]))
    assert_is_twelve(written([header, ["Mean", 6.03, 3.5], *CLASS_FIRST]))
    grades = ["low"] * 4 + ["average"] * 4 + ["high"] * 4
    rows = [[grade, *row[:2]] for grade, row in zip(grades, ROWS, strict=True)]
    assert_is_twelve(written([header, *rows]), trees=grades)


def test_a_summary_under_row_numbers():
    rows = [[number, *row] for number, row in enumerate(ROWS, 1)]
    assert_is_twelve(written([["id", *HEADER], *rows, ["Mean", 6.03, 3.5, ""], ["SD", 1.17, 0.99, ""]]))


@pytest.mark.parametrize("last", [["yew", 6.2, 3.1], ["SD", 6.2, 3.1], ["Max", 8, 5.1], ["", 4.8, 2.4]])
def test_a_last_case_of_its_own_stays(last):
    assert len(frame_of([["tree", "length", "width"], *CLASS_FIRST, last])) == 13


@separators
@pytest.mark.parametrize(
    "under",
    [
        [["c", "c", "d"], ["", "", "class"]],
        [["continuous", "continuous", "oak elm"], ["", "", "class"]],
        [["cm", "cm", ""], ["<dbl>", "<dbl>", "<chr>"]],
        [["Zahl", "Zahl", "Text"]],
    ],
)
def test_types_and_roles_under_the_header(separator, under):
    assert list(assert_is_twelve(written([HEADER, *under, *ROWS], separator)).frame) == HEADER


@separators
def test_a_header_in_two_rows(separator):
    text = written([["tree", "Leaf", ""], ["", "length", "width"], *CLASS_FIRST], separator)
    reading = assert_is_twelve("A survey\n\n" + text)
    assert list(reading.frame) == ["tree", "length", "width"]
    assert read_bytes(("A survey\n\n" + text).encode(), reading.options).frame.equals(reading.frame)
    rows = [["Leaf", "", "Bud", "", ""], [*HEADER[:2], *HEADER], *([*row[:2], *row] for row in ROWS)]
    assert list(frame_of(rows, separator)) == ["Leaf length", "Leaf width", "Bud length", "Bud width", "tree"]


@pytest.mark.parametrize("title", ["Survey, 2nd wave", "Survey,,", "Site,Park,"])
def test_a_title_is_no_part_of_the_header(title):
    rows = [[number, *row] for number, row in enumerate(ROWS, 1)]
    assert list(assert_is_twelve(title + "\n" + written([["", *HEADER], *rows])).frame)[1:] == HEADER


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_a_header_one_cell_short(separator):
    assert_is_twelve(written([HEADER[:2], *CLASS_FIRST], separator))
    assert_is_twelve(written([HEADER[:2], *ROWS], separator))
    coded = [1] * 6 + [2] * 6
    rows = [[code, *row[:2]] for code, row in zip(coded, ROWS, strict=True)]
    assert_is_twelve(written([HEADER[:2], *rows], separator), trees=list(map(str, coded)))
    shuffled = [[f'"{7 * place % 31}"', *row] for place, row in enumerate(ROWS, 1)]
    assert_is_twelve(written([HEADER, *shuffled], separator))


@separators
@pytest.mark.parametrize("gap", [[], [""]])
def test_classes_side_by_side(separator, gap):
    top = [["oak", "", *gap, "elm", ""], [*HEADER[:2], *gap, *HEADER[:2]]]
    rows = [[*oak[:2], *gap, *elm[:2]] for oak, elm in zip(ROWS[:6], ROWS[6:], strict=True)]
    assert_is_twelve(written([*top, *rows], separator))
    rows[-1][:2] = ["", ""]
    assert frame_of([*top, *rows], separator)["Class"].tolist() == TREES[1:]


def test_a_label_written_once_for_its_group():
    rows = [[tree if place % 6 == 0 else "", *rest] for place, (tree, *rest) in enumerate(CLASS_FIRST)]
    assert "filled down" in assert_is_twelve(written([["tree", "length", "width"], *rows])).notes[0]
    rows[3][0] = "oak"
    assert frame_of([["tree", "length", "width"], *rows])["tree"].count() == 3


@pytest.mark.parametrize("separator", ",; \t")
@pytest.mark.parametrize("comment", ["# the elms were measured later", "# elms, a day later"])
def test_a_comment_among_the_rows_is_skipped(separator, comment):
    assert_is_twelve(written([HEADER, *ROWS[:6], [comment], *ROWS[6:]], separator))
