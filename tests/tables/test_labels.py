"""A label is the text in the file."""

import io

import numpy as np
import pandas as pd
import pytest

from discrim_core.tables import ReadOptions, guess_columns, read_as_written, read_bytes, select
from discrim_core.tables.values import as_labels, find_label, numbers_and_words
from tests.tables.twelve import HEADER, ROWS, assert_is_twelve, columns, written


@pytest.mark.parametrize(
    "pair",
    [
        ("1.1", "1.10"),
        ("01", "1"),
        ("007", "010"),
        ("1-", "2-"),
        ("1-", "1+"),
        ("(1)", "(2)"),
        ("-1", "+1"),
        ("1.0", "2.0"),
        ("0.50", "1.25"),
        ("1e3", "2E3"),
        ("5%", "10%"),
        ("10 mg", "20 mg"),
        ("12345678901234567", "12345678901234568"),
    ],
)
@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize("copies", [1, 300])
def test_labels_are_as_written(pair, quote, copies):
    labels = [pair[0]] * 6 * copies + [pair[1]] * 6 * copies
    rows = [[*ROWS[place % 12][:2], quote + label + quote] for place, label in enumerate(labels)]
    frame = read_bytes(written([["length", "width", "group"], *rows]).encode()).frame
    chosen = select(frame, *guess_columns(frame))
    assert [chosen.classes[code] for code in chosen.codes] == labels


def test_labels_that_look_the_same_are_one():
    frame = columns(g=["red oak", "red\xa0oak", "chêne", "che\u0302ne"] * 3).frame
    assert select(frame, "g", ["length"]).classes == ("chêne", "red oak")


def test_plain_numbers_stay_numbers_in_order():
    frame = columns(g=[10, 9, -1] * 4).frame
    assert frame["g"].dtype == np.int64
    assert select(frame, "g", ["length"]).classes == ("-1", "9", "10")


def test_any_column_keeps_its_spelling_through_filtering():
    frame = read_bytes(b"x;dose\n1;0,50\n2;10,0\n3;2,5\n4;0,50\n").frame
    assert frame["dose"].tolist() == [0.5, 10, 2.5, 0.5]
    assert select(frame, "dose", ["x"]).classes == ("0,50", "2,5", "10,0")
    changed = frame[frame["x"] > 1].reset_index(drop=True)
    assert as_labels(changed["dose"])[1] == ["10,0", "2,5", "0,50"]
    assert as_labels(frame["dose"])[1] == ["0,50", "10,0", "2,5"]
    assert pd.read_parquet(io.BytesIO(frame.to_parquet())).equals(frame)


def test_measurements_spelt_two_ways_are_still_numbers():
    frame = columns(depth=["5", "5.0", *range(10, 20)]).frame
    assert frame["depth"].tolist()[:3] == [5, 5, 10]


def test_codes_can_still_be_variables():
    assert numbers_and_words(columns(dose=["01", "02", "10"] * 4).frame["dose"])[0][:3].tolist() == [1, 2, 10]


def test_ids_stay_whole_and_are_no_variables():
    for ids in ([f"{3 * n:04}" for n in range(12)], [str(10**17 + n) for n in range(12)]):
        rows = [[*row, name] for name, row in zip(ids, ROWS, strict=True)]
        assert assert_is_twelve(written([[*HEADER, "tag"], *rows])).frame["tag"].tolist() == ids
    stored = pd.DataFrame({"g": [10**17, 10**17 + 1]}).to_parquet()
    assert read_bytes(stored).frame["g"].tolist() == [str(10**17), str(10**17 + 1)]


def test_numbers_beside_a_word_take_the_files_decimal_mark():
    for text, expected in (("x;y\n1,250;0,5\nlost;1\n", 1.25), ("x\ty\n1,250\t0.5\nlost\t1\n", 1250)):
        cells = read_bytes(text.encode(), ReadOptions(header=True)).frame["x"][:1]
        assert numbers_and_words(cells)[0] == [expected]


def test_finding_a_label():
    assert [find_label(label, ["1.0", "2.0", "Oak"]) for label in ("2", "oak ", "3")] == [1, 2, None]
    assert [find_label(label, ["1.1", "1.10"]) for label in ("1.10", "1.100")] == [1, None]
    assert find_label("12345678901234567", ["12345678901234568"]) is None


def test_cells_as_written():
    data = b'Title\nid,x,x,class,\n007,5.10,"$1,200",,\n\n008,NA,3,,\n009,1,2,,\nTotal,6.1,1205,,\n'
    frame = read_as_written(data)
    assert list(frame) == ["id", "x", "x", "class"]
    assert frame.fillna("").to_numpy().tolist()[:2] == [["007", "5.10", "$1,200", ""], ["008", "NA", "3", ""]]
    assert len(frame) == len(read_bytes(data).frame) == 3
