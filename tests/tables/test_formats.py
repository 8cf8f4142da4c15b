"""Archives, ARFF, SAS, and formats that are refused by name."""

import bz2
import gzip
import io
import lzma
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import scipy.io

from discrim_core.base.errors import InputError
from discrim_core.tables import archives, read_bytes
from tests.tables.test_packed import xlsx
from tests.tables.twelve import HEADER, ROWS, assert_is_twelve, written

CSV = written([HEADER, *ROWS]).encode()
ARFF = (
    "@relation leaves\n\n@attribute length numeric\n@attribute width real\n@attribute tree {oak,elm}\n@data\n"
)


def zipped(members):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return output.getvalue()


def saved(save, *arguments):
    save(output := io.BytesIO(), *arguments)
    return output.getvalue()


def in_a_zip(data):
    return zipped({"README.txt": "About", "xl data/": "", "xl data/t.csv": data, "__MACOSX/._t.csv": "\0"})


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, in_a_zip])
def test_archives(pack, monkeypatch):
    assert_is_twelve(pack(CSV))
    with pytest.raises(InputError, match="damaged"):
        read_bytes(pack(CSV)[:-30])
    with pytest.raises(InputError, match="empty"):
        read_bytes(pack(b""))
    with pytest.raises(InputError, match="archive within an archive"):
        read_bytes(pack(pack(CSV)))
    monkeypatch.setattr(archives, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
        read_bytes(pack(bytes(2**20 + 1)))


def test_a_zipped_workbook():
    assert_is_twelve(zipped({"book.xlsx": xlsx(Data=[HEADER, *ROWS])}))


def test_arff():
    assert_is_twelve("% Leaves, by hand, twice\n\n" + ARFF + written(ROWS) + "%\n")
    text = (
        "@RELATION 'a b'\r\n@ATTRIBUTE 'größe cm' REAL\r\n@ATTRIBUTE tree {'red oak', 'R&D', chêne}\r\n"
        "@DATA\r\n1.5, 'red oak'\r\n?, chêne\r\n2, ?\r\n3, 'R&D'\r\n"
    )
    frame = read_bytes(text.encode()).frame
    np.testing.assert_array_equal(frame["größe cm"], [1.5, np.nan, 2, 3])
    assert frame["tree"].dropna().tolist() == ["red oak", "chêne", "R&D"]


def test_sas_transport(tmp_path):
    pyreadstat.write_xport(pd.DataFrame(ROWS, columns=HEADER), str(tmp_path / "file"), file_format_version=5)
    assert assert_is_twelve((tmp_path / "file").read_bytes()).format == "SAS transport file"


def test_sas_data_set():
    """The file was written by ReadStat's converter, since no Python package writes this format."""
    assert assert_is_twelve(Path(__file__).with_name("twelve.sas7bdat.gz").read_bytes()).format == "SAS file"


REFUSED = {
    "MATLAB file.*writetable": saved(scipy.io.savemat, {"x": np.eye(2)}),
    "R data file.*write.csv": gzip.compress(b"X\n\0\0\0\3\0\4\3\1"),
    "R data file": lzma.compress(b"RDX3\nX\n\0\0\0\3"),
    "jamovi.*CSV": zipped({"meta": "", "metadata.json": "{}", "xdata.json": "{}", "data.bin": "\0"}),
    "NumPy": saved(np.savez, np.eye(2)),
    "Word": zipped({"word/document.xml": "<a/>"}),
    "2 files: train.csv, test.csv": zipped({"train.csv": CSV, "test.csv": CSV}),
    "SAS file is damaged": bytes(12) + bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011") + bytes(99),
    "ARFF.*doesn't fit": (ARFF + "1,2,yew\n").encode(),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_format(cause):
    with pytest.raises(InputError, match=cause):
        read_bytes(REFUSED[cause])


def test_a_parquet_period_is_named_for_what_it_is():
    frame = pd.DataFrame({"x": [1.5, 2], "month": pd.period_range("2024-01", periods=2, freq="M")})
    assert read_bytes(frame.to_parquet()).notes == (
        "Left out “month”, which holds values of the type “period”.",
    )
