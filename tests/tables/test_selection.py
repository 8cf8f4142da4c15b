import csv
import io

import numpy as np
import pandas as pd
import pytest

from discrim_core.base.errors import InputError
from discrim_core.tables import (
    Dialect,
    class_candidates,
    guess_columns,
    match_cases,
    read_bytes,
    select,
    to_csv,
    variable_candidates,
)

TRAINING = "id,x,smokes,g,note\n1,1.5,yes,a,\n2,2.5,no,a,p\n3,,no,c,q\n4,4.5,no,b,r\n5,5.5,yes,b,\n"


def table(content):
    return read_bytes(content.encode()).frame


def match(content):
    frame = table(TRAINING)
    return match_cases(read_bytes(content.encode()), select(frame, "g", ["x", "smokes"]), "g", frame.columns)


def test_guesses_and_candidates():
    frame = table(TRAINING).assign(constant=7)
    assert guess_columns(frame) == ("g", ["x", "smokes"])
    assert class_candidates(frame) == ["id", "x", "smokes", "g", "note"]
    assert variable_candidates(frame) == ["id", "x", "smokes", "g", "constant"]


@pytest.mark.parametrize("labels", [("a", "b"), (99, 100), (-1, 1)])
def test_a_small_grid_is_not_taken_for_classes_or_row_numbers(labels):
    rows = "".join(f"{x},{y},{label}\n" for y, label in enumerate(labels) for x in range(3))
    frame = table("x,y,g\n" + rows)
    assert guess_columns(frame) == ("g", ["x", "y"])
    assert select(frame, "g", ["x", "y"]).classes == tuple(map(str, labels))


def test_a_lone_class_is_still_the_class_column():
    assert guess_columns(table("x,y,g\n" + "1,0,a\n-1,0,a\n0,1,a\n0,-1,a\n" * 2)) == ("g", ["x", "y"])


def test_only_rows_lacking_a_chosen_column_are_dropped():
    chosen = select(table(TRAINING), "g", ["x", "smokes"])
    assert chosen.X.tolist() == [[1.5, 1], [2.5, 0], [4.5, 0], [5.5, 1]]
    assert chosen.X.flags.c_contiguous and chosen.X.dtype == np.float64
    assert (chosen.classes, chosen.codes.tolist()) == (("a", "b"), [0, 0, 1, 1])
    assert (chosen.rows.tolist(), chosen.dropped, chosen.vanished) == ([1, 2, 4, 5], 1, ("c",))
    assert chosen.recipe.levels == {"smokes": ("no", "yes")}
    assert select(table(TRAINING)[::-1], "g", ["smokes"]).recipe.levels == chosen.recipe.levels


def test_numeric_labels_sort_as_numbers():
    assert select(table("x,g\n1,10\n2,1.0\n3,2.5\n4,NA"), "g", ["x"]).classes == ("1.0", "2.5", "10")


def test_letter_case():
    frame = table("x,s,g\n1,Yes,Cat\n2,yes,cat\n3,yes,cat\n4,No,dog")
    apart = select(frame, "g", ["x"])
    assert (apart.classes, apart.case_clashes) == (("Cat", "cat", "dog"), (("cat", "Cat"),))
    merged = select(frame, "g", ["s"], merge_case=True)
    assert (merged.classes, merged.codes.tolist()) == (("cat", "dog"), [0, 0, 0, 1])
    assert (merged.recipe.levels, merged.X.ravel().tolist()) == ({"s": ("No", "yes")}, [1, 1, 1, 0])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x,g\n1,a\n2,a", "second class"),
        ("x,g\n1,a\n2,a\n,b", "“b” lacks"),
        ("x,g\n" + "".join(f"1,c{i}\n" for i in range(31)), "limit of 30 classes"),
        ("x,g\n1,a\n-inf,a\n2,b", "“x”, row 2: “-inf” is infinite"),
        ("x;g\n1,5;a\n2,5;a\nlost;b\n3;b", "“x”, row 3: “lost” is not a number"),
        ("x,y,g\nlost,1,a\n1,2,a\n2,3,b\n3,4,b", "“x”, row 1: “lost” is not a number"),
        ("x,g\nlost,a\n1,a\n2,b\n3,b", "“x”, row 1: “lost” is not a number"),
    ],
)
def test_refusals(content, cause):
    with pytest.raises(InputError, match=cause):
        select(table(content), "g", ["x"])


def test_too_many_variables():
    with pytest.raises(InputError, match="limit of 200"):
        select(table(TRAINING), "g", [f"x{i}" for i in range(201)])


@pytest.mark.parametrize(
    ("content", "codes"),
    [("Smokes , X\nYES,9", None), ("9,yes", None), ("6,9,yes,b,p", [1]), ("6 9 yes p", None)],
)
def test_one_new_case_by_name_or_position(content, codes):
    cases = match(content)
    assert cases.X.tolist() == [[9, 1]]
    assert (None if cases.codes is None else cases.codes.tolist()) == codes


def test_a_test_file():
    cases = match("g,x,smokes\nb,1,no\na,,no\n,2,no\nA,3,yes")
    assert (cases.X.tolist(), cases.codes.tolist()) == ([[1, 0], [3, 1]], [1, 0])
    assert (cases.rows.tolist(), cases.dropped) == ([1, 4], 2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x,z\n1,2", "“smokes”"),
        ("1,2,3", "3 columns"),
        ("x,smokes\n1,maybe", "row 1: “maybe”"),
        ("x,smokes,g\n1,no,z", "row 1: “z”"),
    ],
)
def test_cases_that_do_not_match(content, cause):
    with pytest.raises(InputError, match=cause):
        match(content)


def test_a_frame_made_from_an_array_has_numbers_for_names():
    frame = pd.DataFrame([[1.5, 2, "a"], [2.5, 1, "a"], [4.5, 7, "b"], [3.5, 5, "b"]])
    assert select(frame, *guess_columns(frame)).variables == (0, 1)


def test_export_runs_no_formula_and_reads_back_as_typed():
    labels = ["=1+1", "<b>x</b>", "$a$", "-1", "@è", "-2+3"]
    frame = pd.DataFrame({"=g": labels, "x": [-1.5, 2, 3, 4, 5, 6]})
    data = to_csv(frame)
    rows = list(csv.reader(io.StringIO(data.decode("utf_8_sig"))))
    assert data.startswith(b"\xef\xbb\xbf")
    assert [row[0] for row in rows] == ["'=g", "'=1+1", "<b>x</b>", "$a$", "-1", "'@è", "'-2+3"]
    assert rows[1][1] == "-1.5"
    assert read_bytes(data).frame.iloc[:, 0].tolist() == labels
    infinite = pd.DataFrame({"x": [-np.inf, 1.5], "g": ["a.b", None]})
    assert to_csv(infinite, False, Dialect(";", ",")) == b""""'-inf";"a.b"\n"1,5";\n"""
