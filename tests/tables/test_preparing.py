import io

import numpy as np
import pandas as pd
import pytest

from discrim_core import InputError
from discrim_core.tables import (
    Keep,
    LeaveOut,
    Rename,
    Transform,
    match_cases,
    prepare_cases,
    read_bytes,
    read_table,
    select,
)

TREES = """id,girth,soil,year,tree
001,4,clay,2001,oak
002,9,sand,2002,oak
003,0,loam,1999,oak
004,16,loam,2003,elm
005,25,clay,,elm
006,,peat,2004,elm
007,36,sand,2005,
008,49,sand,2006,yew
"""


def table(text=TREES):
    return read_table(io.BytesIO(text.encode()))


def trees(*steps, variables=("girth", "soil")):
    return select(table(), "tree", variables, steps=steps)


def test_text_gives_the_indicators_that_pandas_does_for_the_rows_used():
    chosen = trees()
    expected = pd.get_dummies(pd.read_csv(io.StringIO(TREES))["soil"][chosen.rows - 1], drop_first=True)
    assert chosen.variables == ("girth", "soil = loam", "soil = sand")
    assert chosen.X[:, 1:].tolist() == expected.to_numpy(float).tolist()


def test_a_number_and_a_word_are_two_categories():
    assert select(table("n,g\n2,a\n2,a\n2,b\n3+,b\n"), "g", ["n"]).recipe.levels == {"n": ("2", "3+")}


def test_numbers_can_be_categories_in_the_order_of_their_values():
    frame = table("plot,g\n10,a\n2,a\n9,b\n2,b\n")
    assert select(frame, "g", ["plot"], steps=[Transform("plot", "categories")]).variables == (
        "plot = 9",
        "plot = 10",
    )


@pytest.mark.parametrize(
    ("function", "name", "values"),
    [
        ("log", "log(size)", np.log([4, 9])),
        ("sqrt", "√size", [2, 3]),
        ("reciprocal", "1/size", [1 / 4, 1 / 9]),
    ],
)
def test_functions_in_any_order_of_steps(function, name, values):
    steps = [Transform("girth", function), Rename("girth", "size"), Keep("girth", ">", 0)]
    for order in (steps, steps[::-1]):
        chosen = trees(*order)
        assert chosen.variables[0] == name
        assert chosen.X[:2, 0] == pytest.approx(values)


def test_every_row_is_accounted_for_once_and_keeps_its_number():
    chosen = trees(Keep("year", ">=", 2000), LeaveOut([2, 3]))
    assert chosen.rows.tolist() == [1, 4, 8]
    assert (chosen.filtered, chosen.left_out, chosen.dropped, chosen.unlabelled.tolist()) == (2, 1, 2, [7])


def test_a_filter_on_text_compares_it_as_written_and_a_filtered_class_has_not_vanished():
    assert trees(Keep("id", "!=", "001")).rows.tolist() == [2, 3, 4, 5, 8]
    chosen = trees(Keep("tree", "!=", "yew"))
    assert (chosen.classes, chosen.vanished, chosen.unlabelled.tolist()) == (("elm", "oak"), (), [7])


def test_a_word_among_numbers_can_be_filtered_out():
    frame = table("x,g\n1.5,a\n<0.1,a\n2.5,b\n3.5,b\n")
    assert select(frame, "g", ["x"], steps=[Keep("x", "!=", "<0.1")]).X.ravel().tolist() == [1.5, 2.5, 3.5]


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([Transform("girth", "log")], "row 3: “0.0” has no natural log"),
        ([Transform("girth", "reciprocal"), LeaveOut([1])], "row 3: “0.0” has no reciprocal"),
        ([Transform("soil", "sqrt")], "row 1: “clay” is not a number"),
        ([Transform("girth", "sqrt"), Transform("girth", "log")], "transformed twice"),
        ([Rename("girth", "tree")], "a column “tree” already"),
        ([Rename("girth", "soil = sand")], "Two columns would be called"),
        ([Rename("grith", "size")], "no column “grith”"),
        ([Keep("year", ">", 3000)], "No row is left where “year” is above 3000"),
        ([Keep("tree", "==", "oak")], "leaves only one class"),
        ([LeaveOut([0])], "no row 0"),
        ([LeaveOut(range(1, 9))], "Every row is left out"),
    ],
)
def test_refusals(steps, cause):
    with pytest.raises(InputError, match=cause):
        trees(*steps)


def test_a_test_file_takes_every_step_but_leaving_out():
    steps = [Rename("girth", "size"), Rename("tree", "kind"), Transform("girth", "sqrt"), LeaveOut([1])]
    chosen = trees(*steps, Keep("tree", "!=", "yew"))
    test = read_bytes(b"kind,soil,Size\noak,sand,100\nyew,peat,-1\nelm,clay,\nelm,clay,4\n")
    cases = match_cases(test, chosen, "tree", list(table()))
    assert (cases.X.tolist(), cases.codes.tolist()) == ([[10, 0, 1], [2, 0, 0]], [1, 0])
    assert (cases.rows.tolist(), cases.filtered, cases.dropped) == ([1, 4], 1, 1)


def test_new_cases_keep_every_row_with_the_reason_for_any_that_cant_be_used():
    recipe = trees(Transform("girth", "log"), Keep("year", ">=", 2000), Keep("tree", "!=", "yew")).recipe
    rows = ["1,SAND,,yew", "0,clay,2001,?", "big,clay,2001,", ",clay,2001,", "1,peat,2001,", "1,clay,1990,"]
    cases = prepare_cases(table("\n".join(["girth,soil,year,tree", *rows])), recipe)
    assert cases.X[0].tolist() == [0, 0, 1]
    causes = [
        "",
        "no natural log",
        "“big” is not a number",
        "has no value",
        "“peat” is not among",
        "at least 2000",
    ]
    assert all(cause in reason for cause, reason in zip(causes, cases.reasons, strict=True))
    assert cases.usable.tolist() == [True] + [False] * 5


def test_position_never_contradicts_a_name():
    frame = table("1,5,a\n2,7,a\n3,4,b\n4,9,b\n")
    chosen = select(frame, "Column 3", ["Column 1", "Column 2"], steps=[Rename("Column 1", "iron")])
    assert match_cases(read_bytes(b"iron,tin\n1,2\n"), chosen, "Column 3", list(frame)).X.tolist() == [[1, 2]]
    with pytest.raises(InputError, match="Column 2"):
        match_cases(read_bytes(b"tin,iron\n1,2\n"), chosen, "Column 3", list(frame))
