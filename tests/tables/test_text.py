import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_FILE_BYTES, MAX_ROWS
from discrim_core.tables import (
    ReadOptions,
    guess_columns,
    long_text,
    passed_over,
    read_as_written,
    read_bytes,
    read_table,
    select,
    text,
    to_csv,
)

CLEAN = "x,y,g\n1.5,1200.25,a\n-3.5,4,a\n2,16000,b\n0.25,8.5,b\n"
TABLE = {"x": [1.5, -3.5, 2, 0.25], "y": [1200.25, 4, 16000, 8.5], "g": list("aabb")}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
TABBED = CLEAN.replace(",", "\t")
MESSY = {
    "clean": CLEAN,
    "decimal commas": EUROPEAN,
    "pasted decimal commas": EUROPEAN.replace(";", "\t"),
    "spaced decimal commas": EUROPEAN.replace(";", "  "),
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"').replace("16000", '"16,000"'),
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("16000", "16.000"),
    "thousands spaces": EUROPEAN.replace("1200", "1\u202f200").replace("16000", "16 000"),
    "titles": "Survey of 2024, second wave\n\nRows,4\n" + CLEAN,
    "title with decimal commas": "Relevé, 2024\n" + EUROPEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "title over spaces": "Growth of fish\n" + CLEAN.replace(",", " "),
    "sep line": "sep=;\n" + EUROPEAN,
    "units": CLEAN.replace("g\n", "g\n(cm),(kg),\n"),
    "footnotes": CLEAN + "Total,17212.75,\n\nSource: a survey\n",
    "repeated header": CLEAN.replace("2,16", "x,y,g\n2,16"),
    "empty rows": "\n" + CLEAN.replace("a\n", "a\n\n,,\n   \n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators on data only": CLEAN.replace("a\n", "a,\n").replace("b\n", "b,\n"),
    "repeated tabs": TABBED.replace("\t4", "\t\t\t4"),
    "tabs repeated on most lines": TABBED.replace("5\t", "5\t\t"),
    "tabs that align": "x\t\ty\tg\n1.5\t\t1200.25\ta\n-3.5\t4\t\ta\n2\t\t16000\tb\n0.25\t8.5\t\tb\n",
    "aligned": "  " + CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "spaces and tabs": CLEAN.replace(",", " ").replace(" a", "\ta").replace(" b", "\tb"),
    "bars": CLEAN.replace(",", " | "),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM": "\ufeff" + CLEAN,
    "spaces round values": CLEAN.replace(",", " , "),
    "spaces round quotes": CLEAN.replace(",a", ', "a" '),
    "typographic minus": CLEAN.replace("-", "−"),
    "accountant's minus": CLEAN.replace("-3.5", "(3.5)"),
}


def read(content, **options):
    return read_bytes(content.encode(), ReadOptions(**options))


def cells(content, **options):
    return read(content, **options).frame.to_dict("list")


@pytest.mark.parametrize("kind", MESSY)
def test_messy_files_read_as_the_clean_one(kind):
    reading = read(MESSY[kind])
    assert reading.frame.to_dict("list") == TABLE
    assert [dtype.name for dtype in reading.frame.dtypes] == ["float64", "float64", "category"]
    assert read_bytes(MESSY[kind].encode(), reading.options).frame.to_dict("list") == TABLE


@pytest.mark.parametrize("encoding", ["cp1252", "utf_8", "utf_8_sig", "utf_16"])
def test_accents_survive(encoding):
    frame = read_table(io.BytesIO("size µm,g\n1,Gabès".encode(encoding)))
    assert frame.to_dict("list") == {"size µm": [1], "g": ["Gabès"]}


@pytest.mark.parametrize("name", ["BASE.CSV", "T11-2.DAT", "really-text.xls"])
def test_names_play_no_part(tmp_path, name):
    (tmp_path / name).write_text(CLEAN)
    assert read_table(tmp_path / name).to_dict("list") == TABLE


@pytest.mark.parametrize("separator", ["\t", ",", ", ", ";", " | "])
def test_labels_with_spaces_and_digits_stay_whole(separator):
    content = "1,Group 100\n2,Group 200\n".replace(",", separator)
    assert cells(content) == {"Column 1": [1, 2], "Column 2": ["Group 100", "Group 200"]}


def test_guesses_are_reported_and_can_be_changed():
    reading = read("Title\n" + EUROPEAN)
    assert reading.options == ReadOptions(None, "utf_8", ";", ",", "", 1, True)
    changed = replace(reading.options, skip_rows=4, header=False)
    assert read_bytes(("Title\n" + EUROPEAN).encode(), changed).frame["Column 1"].tolist() == [2, 0.25]
    assert read_table(io.BytesIO("x,вид\n1,а".encode("cp1251")), encoding="cp1251").columns[1] == "вид"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("x;y;g\n1,5;2,5;a\n3,5;4,5;b", {"x": [1.5, 3.5], "y": [2.5, 4.5], "g": ["a", "b"]}),
        ("1.5 2 a", {"Column 1": [1.5], "Column 2": [2], "Column 3": ["a"]}),
        ("1,2,a\n3,4,b\n5,6,b", {"Column 1": [1, 3, 5], "Column 2": [2, 4, 6], "Column 3": list("abb")}),
        ("0,1,kind\n.5,2,0\n3,4,1", {"0": [0.5, 3], "1": [2, 4], "kind": [0, 1]}),
        ("7", {"Column 1": [7]}),
        ("petal length\n1,5\n2,25\n", {"petal length": [1.5, 2.25]}),
        ("x,x,,x (2)\n1,2,3,4", {"x": [1], "x (3)": [2], "Column 3": [3], "x (2)": [4]}),
        ("g,400,410\na,1.5,2\na,3,4", {"g": ["a", "a"], "400": [1.5, 3], "410": [2, 4]}),
        ('"x" "g"\n"1" 2.5 "a b"\n"2" 3 "c"', {"Column 1": [1, 2], "x": [2.5, 3], "g": ["a b", "c"]}),
        ('x,g\n1,"a\nb"\n2,5" nail', {"x": [1, 2], "g": ["a\nb", '5" nail']}),
        ("x,y\n$1.50,12%\n$2,7.5%", {"x": [1.5, 2], "y": [12, 7.5]}),
        ("x,g\n5.1 cm,a\n6 cm,b\n7 cm,b", {"x": [5.1, 6, 7], "g": list("abb")}),
        ("1,5 a\n2,5 b", {"Column 1": [1.5, 2.5], "Column 2": ["a", "b"]}),
        ("x,g\n1,+\n2,-", {"x": [1, 2], "g": ["+", "-"]}),
        ("m,g\n1,a\n2,b", {"m": [1, 2], "g": ["a", "b"]}),
    ],
)
def test_small_tables(content, expected):
    assert cells(content) == expected


@pytest.mark.parametrize("mark", ["", "NA", "n/a", "NaN", "?", ".", "-", "#N/A", "NULL", "None", " "])
def test_missing_numbers(mark):
    np.testing.assert_array_equal(cells(f"x,g\n{mark},a\n1.5,a\n2,b")["x"], [np.nan, 1.5, 2])


def test_none_is_a_class_and_na_can_be_made_one():
    content = "x,g\n1,None\n2,NA\n3,Some\n4,NA\n"
    reading = read(content)
    assert reading.missing_marks == {"g": {"NA": 2}}
    assert select(reading.frame, "g", ["x"]).classes == ("None", "Some")
    assert select(read(content, keep_marks=("NA",)).frame, "g", ["x"]).classes == ("NA", "None", "Some")


def test_ambiguous_numbers_are_settled_by_other_columns_or_refused():
    assert cells("x\ty\n1,234\t0,5\n")["x"] == [1.234]
    assert cells("x\ty\n1,234\t0.5\n")["x"] == [1234]
    with pytest.raises(InputError, match=r"“x”, “1,234”.*decimal mark"):
        read("x\tg\n1,234\ta\n")
    assert cells("x\tg\n1,234\ta\n", thousands=",")["x"] == [1234]
    assert "decimal mark" in read("x;g\n1,234;a\n").notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("x,y,g\n", "no rows"),
        (CLEAN + "1,2,a,extra\n" + "1,2,a\n" * 4, "Line 6 has 4 cells"),
        ("x,y,g\n1,5,2,5,a\n3,5,4,5,b\n", "Line 2 has 5 cells"),
        ("1 2 a\n3 b\n4 5 b\n6 7 b\n", "Line 2 has 2 cells"),
        (CLEAN + '1,2,"a\n3,4,b\n', "Line 6 has a quotation mark"),
        ("\0\1\2\3", "not a table"),
        ("<html><table>", "web page"),
    ],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_oddities_far_down_a_file(monkeypatch):
    monkeypatch.setattr(text, "BLOCK_CHARACTERS", 1000)
    top = "x;y;g\n" + "1.234;2;a\n" * 3000
    fractions = []
    frame = read_bytes((top + '1.234,5;NA;"è\nb";\n').encode("cp1252"), progress=fractions.append).frame
    assert frame["x"].iloc[[0, -1]].tolist() == [1234, 1234.5]
    assert (frame["y"].isna().sum(), frame["g"].iloc[-1]) == (1, "è\nb")
    assert fractions == sorted(fractions) and fractions[-1] == 1
    reading = read(top + "2,5;oops;b\n")
    assert reading.notes == ("“.” in “x” was read as a thousands mark.",)
    assert passed_over(reading.frame, "g") == {"y": "“y” has numbers, but row 3,001 holds “oops”."}
    with pytest.raises(InputError, match="Line 3,002 has 4"):
        read(top + "1;2;3;4\n")


LONG = "x,y,g\n" + "".join(f"{row / 7:.2f},{1 + row % 3}.250,{'aé'[row % 2]}\n" for row in range(600))
REGULAR = {
    "plain": LONG.encode(),
    "European": LONG.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("cp1252"),
    "titled, with CR": ("Survey\n\n" + LONG).replace("\n", "\r").encode(),
    "no header, with a mark": LONG.removeprefix("x,y,g\n").encode("utf_8_sig"),
    "quoted": LONG.replace(",a", ',"a"').replace("\n", "\r\n").encode(),
    "spaces round quotes": LONG.replace(",a", ', "a" ').encode(),
    "aligned": LONG.replace(",", "  ").replace("\n", " \r\n").encode(),
    **{
        repr(ending): (LONG + ending).encode()
        for ending in (",,\n,1,a\n", "3.5,7,Total\n", "\n2,1,a", "2,1,a\x1a")
    },
}
IRREGULAR = {
    "UTF-16": LONG.encode("utf_16"),
    "a bad byte": LONG.encode() + b"2,1,\xff\n",
    **{
        repr(ending): (LONG + ending).encode()
        for ending in ("NA,1,a\n", "lost,1,a\n", "x,y,g\n2,1,a\n", "Source\n", "1,2\n", '2,1,"a\nb"\n')
    },
}


@pytest.mark.parametrize("kind", REGULAR | IRREGULAR)
def test_parsing_straight_to_floats_changes_nothing(monkeypatch, kind):
    data = (REGULAR | IRREGULAR)[kind]
    options = ReadOptions(encoding="utf_8" if kind == "a bad byte" else None)
    expected = read_bytes(data, options)
    monkeypatch.setattr(text, "_LONG", 1)
    monkeypatch.setattr(long_text, "BLOCK_BYTES", 2000)
    assert read_as_written(data, options).iloc[0, 0].strip() in ("0.00", "0,00")
    if kind in REGULAR:
        monkeypatch.delattr(text, "_parse_to_strings")
    reading = read_bytes(data, options)
    pd.testing.assert_frame_equal(reading.frame, expected.frame)
    assert (reading.options, reading.notes) == (expected.options, expected.notes)


def test_floats_round_trip_exactly_into_a_frame_that_can_be_edited():
    random = np.random.default_rng(0)
    values = random.normal(size=(2000, 2)) * 10.0 ** random.integers(-300, 300, (2000, 2))
    frame = read_bytes(to_csv(pd.DataFrame(values, columns=["x", "y"]))).frame
    np.testing.assert_array_equal(frame, values)
    frame.loc[0, "x"] = 1.0


def test_limits():
    with pytest.raises(InputError, match="100 MB"):
        read_bytes(bytes(MAX_FILE_BYTES + 1))
    with pytest.raises(InputError, match="2,000,000 rows"):
        read_bytes(b"1\n" * (MAX_ROWS + 1))
    with pytest.raises(InputError, match="16,384 columns"):
        read_bytes(b"1," * 20_000)
    with pytest.raises(InputError, match="1,000,000 characters"):
        read_bytes(b"1," * 600_000)


PIECES = [*',;\t |"\n\n\r.-', "1", "234", "a", "NA", "é", "inf", "1e999", "Total", "\ufeff", "\xa0", "²", "%"]


def table_or_refusal(data):
    try:
        frame = read_bytes(data).frame
        assert frame.size and frame.columns.is_unique
        class_column, variables = guess_columns(frame)
        select(frame, class_column, variables)
    except InputError:
        pass


@given(st.binary(max_size=200))
def test_any_bytes_give_a_table_or_a_refusal(data):
    table_or_refusal(data)


def test_any_text_gives_a_table_or_a_refusal():
    random = np.random.default_rng(1)
    for _ in range(150):
        table_or_refusal("".join(random.choice(PIECES, random.integers(1, 30))).encode())
