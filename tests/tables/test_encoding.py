import pytest

from discrim_core.tables import ReadOptions, read_bytes
from tests.tables.twelve import ROWS, assert_is_twelve, written

# Two variables, the class column and its two labels.
WORDS = {
    "cp1252": [
        "longueur largeur variété chêne orme",
        "Länge Breite Größe Eiche Rüster",
        "año peso clase niño niña",
        "length area_m² g a b",
        "°C µm town Gabès Tunis",
        "x y g naïve treated",
        "altezza età esito così però",
        "lengde høyde sted Bodø Værøy",
        "x y região Goiânia Maceió",
        "cost_£ cost_€ g a b",
    ],
    "cp1250": ["długość szerokość drzewo dąb wiąz", "výška hmotnost pohlaví muž žena"],
    "cp1251": ["длина ширина порода дуб вяз", "x y g здоров болен"],
    "cp1253": ["ύψος βάρος φύλο άνδρας γυναίκα"],
    "cp1254": ["yükseklik ağırlık sınıf sağlıklı hasta"],
    "cp1255": ["גובה משקל קבוצה בריא חולה"],
    "cp1256": ["الطول الوزن الفئة سليم مريض"],
    "gbk": ["长度 宽度 树种 橡树 榆树", "身高 体重 性别 男 女"],
    "cp932": ["長さ 幅 樹種 ナラ ニレ", "身長 体重 種類 ポプラ サクラ"],
    "big5": ["身高 體重 類別 健康 患病"],
    "cp949": ["키 몸무게 성별 남자 여자"],
}
CASES = [(encoding, words) for encoding, lines in WORDS.items() for words in lines]


def table(words, separator=","):
    *header, oak, elm = words.split()
    trees = [oak] * 6 + [elm] * 6
    rows = [[*row[:2], tree] for row, tree in zip(ROWS, trees, strict=True)]
    return written([header, *rows], separator), header[:2], trees


@pytest.mark.parametrize(("encoding", "words"), CASES)
def test_a_table_in_its_own_encoding_and_in_unicode(encoding, words):
    for separator in ",;":
        text, variables, trees = table(words, separator)
        assert_is_twelve(text.encode(encoding), variables, trees)
    for unicode in ("utf_8", "utf_8_sig", "utf_16", "utf_16_be"):
        assert_is_twelve(text.encode(unicode), variables, trees)


@pytest.mark.parametrize("words", [words for _, words in CASES])
def test_in_utf_8_one_bad_byte_spoils_only_its_cell(words):
    text, variables, trees = table(words)
    damaged = text.encode().replace(b"7.4,4.2,", b"7.4,4.2,\xe9")
    reading = read_bytes(damaged, ReadOptions(encoding="utf_8"))
    assert list(reading.frame)[:2] == variables
    assert reading.frame.iloc[:, 2].tolist() == [*trees[:7], "\ufffd" + trees[7], *trees[8:]]
    assert "line 9" in reading.notes[0]


@pytest.mark.parametrize("encoding", ["utf_8", "cp1252"])
def test_the_only_accent_is_far_down(encoding):
    data = ("x,g\n" + "1.5,oak\n" * 40_000 + "2,chêne\n").encode(encoding)
    assert read_bytes(data).frame["g"].iloc[-1] == "chêne"


def test_a_chosen_encoding_is_obeyed():
    data = "x,g\n1,chêne\n".encode("mac_roman")
    assert read_bytes(data, ReadOptions(encoding="mac_roman")).frame["g"][0] == "chêne"
