import io
import struct
import zipfile
from contextlib import suppress

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from discrim_core.base.errors import InputError
from discrim_core.base.limits import MAX_ROWS
from discrim_core.tables import ReadOptions, guess_columns, read_bytes, select
from tests.tables import twelve

TABLE = {"x": [1.234, 2.5, 3], "g": ["low", "high", "low"]}
ROWS = [list(TABLE), *zip(*TABLE.values(), strict=True)]


def xlsx(far_cell=None, merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
        if far_cell:
            sheet[far_cell] = 1
    book.save(output := io.BytesIO())
    return output.getvalue()


def ods(rows, row_repeats=1, cell_repeats=1):
    def cell(value):
        start = f'<table:table-cell table:number-columns-repeated="{cell_repeats}" office:value-type='
        if isinstance(value, str):
            return f'{start}"string"><text:p>{value}</text:p></table:table-cell>'
        return f'{start}"float" office:value="{value}"/>'

    start = f'<table:table-row table:number-rows-repeated="{row_repeats}">'
    body = "".join(f"{start}{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<doc><table:table table:name="Data">{body}</table:table></doc>')
    return output.getvalue()


def xls(rows):
    """A one-sheet BIFF8 stream in the smallest compound file that holds it."""

    def record(kind, layout="", *fields, tail=b""):
        body = struct.pack("<" + layout, *fields) + tail
        return struct.pack("<HH", kind, len(body)) + body

    stream = record(0x809, "HH12x", 0x600, 5) + record(0x85, "IHBB", 40, 0, 4, 0, tail=b"Data") + record(0xA)
    stream += record(0x809, "HH12x", 0x600, 16)
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            if isinstance(value, str):
                stream += record(0x204, "4HB", row, column, 0, len(value), 0, tail=value.encode())
            else:
                stream += record(0x203, "3Hd", row, column, 0, value)
    stream = (stream + record(0xA)).ljust(4096, b"\0")

    def entry(name, kind, child, start, size):
        name = (name + "\0").encode("utf_16_le")
        return struct.pack("<64sHBB3i36xiQ", name, len(name), kind, 1, -1, -1, child, start, size)

    header = bytes.fromhex("d0cf11e0a1b11ae1")
    header += struct.pack("<16x5H6x10i", 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, -2, 0, -2, 0, 0)
    sectors = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    directory = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)
    padded = header.ljust(512, b"\xff") + sectors.ljust(512, b"\xff") + directory.ljust(512, b"\0")
    return padded + stream


@pytest.mark.parametrize("data", [xlsx(Data=ROWS), ods(ROWS), xls(ROWS)], ids=["xlsx", "ods", "xls"])
def test_workbooks(data):
    reading = read_bytes(data)
    assert reading.frame.to_dict("list") == TABLE
    assert (reading.sheets, reading.options.sheet) == (("Data",), "Data")


@pytest.mark.parametrize("x", [["1.234", " 2.5", "3"], [1.234, "2,5", 3]])
def test_numbers_stored_as_text_in_a_titled_table_away_from_the_corner(x):
    rows = [[], [None, "Title"], [], [None, "x", "g"], *zip([None] * 3, x, TABLE["g"], strict=True)]
    assert read_bytes(xlsx(Data=rows)).frame.to_dict("list") == TABLE


def test_choice_of_sheet():
    data = xlsx(Cover=[["About"], ["A survey"]], Data=ROWS, More=[["z"], [7]])
    assert read_bytes(data).options.sheet == "Data"
    assert read_bytes(data, ReadOptions(sheet="More")).frame.to_dict("list") == {"z": [7]}
    with pytest.raises(InputError, match="Cover, Data, More"):
        read_bytes(data, ReadOptions(sheet="Other"))


def test_a_codebook_is_passed_over_but_a_small_table_is_not():
    codebook = [["Variable", "Min", "Max", "Missing"], *([name, 1, 9, 0] for name in twelve.HEADER)]
    table = [twelve.HEADER, *twelve.ROWS]
    reading = twelve.assert_is_twelve(
        xlsx(About=codebook, Empty=[], Train=table, Test=table + twelve.ROWS * 9)
    )
    assert (reading.options.sheet, reading.notes) == ("Train", ())


def test_a_sheet_for_each_class_is_pointed_out():
    rows = [row[:2] for row in twelve.ROWS]
    data = xlsx(oak=[twelve.HEADER[:2], *rows[:6]], elm=[twelve.HEADER[:2], *rows[6:]])
    frame = read_bytes(data).frame
    with pytest.raises(InputError, match=r"own sheet.*stack them"):
        select(frame, *guess_columns(frame))


def test_merged_cells_away_from_the_corner():
    rows = [
        [],
        [None, "Leaf", None, "tree"],
        [None, "length", "width"],
        *([None, *row] for row in twelve.ROWS),
    ]
    reading = twelve.assert_is_twelve(
        xlsx(merged=["B2:C2", "D2:D3", "D4:D9", "D10:D12", "D13:D15"], Data=rows)
    )
    assert list(reading.frame) == twelve.HEADER


def test_labels_in_a_workbook_are_as_shown():
    frame = read_bytes(xlsx(Data=[["x", "dose", "code"], [1, 0.125, "01"], [2, 1, "1"]])).frame
    assert select(frame, "dose", ["x"]).classes == ("0.125", "1")
    assert select(frame, "code", ["x"]).classes == ("01", "1")


@pytest.mark.parametrize(
    ("write", "options"),
    [(pyreadstat.write_sav, {}), (pyreadstat.write_sav, {"compress": True}), (pyreadstat.write_dta, {})],
)
def test_value_labels(tmp_path, write, options):
    frame = pd.DataFrame({"x": TABLE["x"], "g": [1, 2, 1], "scale": [1, 4, 5]})
    labels = {"g": {1: "low", 2: "high"}, "scale": {1: "never", 7: "always"}}
    write(frame, str(tmp_path / "file"), variable_value_labels=labels, **options)
    assert read_bytes((tmp_path / "file").read_bytes()).frame.to_dict("list") == TABLE | {"scale": [1, 4, 5]}


def test_parquet():
    frame = pd.DataFrame(TABLE | {"flag": [True, False, True], "lists": [[1], [], [2]]})
    reading = read_bytes(frame.astype({"g": "category"}).to_parquet(row_group_size=2))
    assert reading.frame.to_dict("list") == TABLE | {"flag": ["TRUE", "FALSE", "TRUE"]}
    assert "lists" in reading.notes[0]


def test_small_files_that_unpack_to_something_huge(tmp_path):
    with pytest.raises(InputError, match="20,000,000 cells"):
        read_bytes(xlsx("XFD1048576", Data=ROWS))
    with pytest.raises(InputError, match="limit of"):
        read_bytes(ods([[1]], row_repeats=1_000_000, cell_repeats=16_000))
    with pytest.raises(InputError, match="2,000,000 rows"):
        read_bytes(pd.DataFrame({"x": np.zeros(MAX_ROWS + 1, np.int8)}).to_parquet())

    workbook = bytearray(xlsx(Data=ROWS))
    struct.pack_into("<I", workbook, workbook.index(b"PK\x01\x02") + 24, 2**30)  # a member's unpacked size
    with pytest.raises(InputError, match="400 MB"):
        read_bytes(bytes(workbook))

    pyreadstat.write_sav(pd.DataFrame({"x": [1.0]}), str(tmp_path / "file"), compress=True)
    zsav = bytearray((tmp_path / "file").read_bytes())
    struct.pack_into("<i", zsav, 80, 10**9)  # the count of cases
    with pytest.raises(InputError, match="2,000,000 rows"):
        read_bytes(bytes(zsav))


def test_damaged_files_give_a_table_or_a_refusal(tmp_path, capfd):
    pyreadstat.write_sav(pd.DataFrame(TABLE), str(tmp_path / "file"))
    random = np.random.default_rng(0)
    samples = [(xls(ROWS), 4), (xlsx(Data=ROWS), 4), ((tmp_path / "file").read_bytes(), 2)]
    for data, tries in [*samples, (pd.DataFrame(TABLE).to_parquet(), 100)]:
        with pytest.raises(InputError, match="damaged"):
            read_bytes(data[:100])
        for _ in range(tries):
            damaged = np.frombuffer(data, np.uint8).copy()
            damaged[random.integers(8, len(data), 3)] = random.integers(0, 256, 3)
            with suppress(InputError):
                assert read_bytes(damaged.tobytes()).frame.size
    assert capfd.readouterr() == ("", "")
