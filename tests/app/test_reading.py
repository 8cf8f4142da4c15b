"""What the page says of how a file was read."""

from tests.app.tab import Tab
from tests.tables.test_encoding import table
from tests.tables.twelve import HEADER, ROWS, written


def test_a_guessed_encoding_is_named_and_can_be_corrected_by_eye():
    text, _, _ = table("length width tree chêne orme")
    tab = Tab(page="data").upload(text.encode("mac_roman"))
    assert "its encoding is a guess" in tab.text
    assert "chêne · Western (Mac)" in tab.text
    tab.enter("Encoding", "mac_roman")
    assert tab.scenario.source.labels == ("chêne", "orme")
    assert "its encoding is a guess" not in tab.text


def test_unicode_is_no_guess():
    text, _, _ = table("length width tree chêne orme")
    for encoding in ("utf_8", "utf_16"):
        assert "is a guess" not in Tab(page="data").upload(text.encode(encoding)).text


def test_the_preview_keeps_a_labels_zero():
    rows = [[*row[:2], "7.10" if row[2] == "oak" else "7.20"] for row in ROWS]
    tab = Tab(page="data").upload(written([[*HEADER[:2], "group"], *rows]))
    assert tab.scenario.source.labels == ("7.10", "7.20")
    assert tab.text.count("7.10") > 5


def test_a_stray_byte_in_utf_8_is_not_garbled_in_silence():
    text, _, _ = table("length width tree chêne orme")
    tab = Tab(page="data").upload(text.encode().replace(b"7.4,4.2,", b"7.4,4.2,\xe9"))
    assert "its encoding is a guess" in tab.text
    assert "chêne" in tab.enter("Encoding", "utf_8").scenario.source.labels
