"""The first choice of class and variables, and what is said of the columns passed over."""

import numpy as np
import pandas as pd
import pytest

from discrim_core.tables import guess_columns, passed_over, read_bytes, rival_classes, variable_candidates
from tests.tables.twelve import HEADER, ROWS, TREES, assert_is_twelve, columns, written

BOTH = ["length", "width"]
ZINC = [10, 17, 15, 13, 11, 18, 16, 14, 12, 10, 17, 15]


@pytest.mark.parametrize("name", ["Classes", "labels", "Gruppen", "Varieties", "tree_species", "Класс"])
def test_a_name_settles_the_class(name):
    frame = columns(**{name: TREES, "Region": ["north", "south"] * 6}).frame
    assert guess_columns(frame) == (name, BOTH)
    assert rival_classes(frame, name) == []


@pytest.mark.parametrize("flag", ["is_test", "isTrain", "fold", "wet"])
def test_y_is_the_class_unless_it_is_a_coordinate(flag):
    frame = columns(**{flag: [0, 1] * 6, "y": [1] * 4 + [2] * 4 + [3] * 4}).frame
    assert guess_columns(frame[[flag, "y", *BOTH]]) == ("y", BOTH)
    grid = pd.DataFrame({"x": [0, 1, 2] * 4, "y": [0, 0, 1, 1, 2, 2] * 2, "sick": [0] * 6 + [1] * 6})
    assert guess_columns(grid) == ("sick", ["x", "y"])


@pytest.mark.parametrize("size", [20, 80])
@pytest.mark.parametrize("is_sorted", [True, False])
def test_few_codes_beat_whole_scores(size, is_sorted):
    random = np.random.default_rng(size)
    jobs = np.repeat([1, 2, 3], size)
    scores = {"calm": random.integers(8, 24, 3 * size), "social": random.integers(10, 45, 3 * size)}
    frame = pd.DataFrame(scores | {"job": jobs if is_sorted else random.permutation(jobs)})
    assert guess_columns(frame.assign(jid=np.tile(np.arange(size), 3))) == ("job", ["calm", "social"])


def test_a_doubt_about_the_class_is_shown():
    frame = columns(shaded=["yes", "no"] * 6, sick=[0] * 6 + [1] * 6).frame
    guess = guess_columns(frame)[0]
    assert {guess, *rival_classes(frame, guess)} == {"shaded", "sick"}


@pytest.mark.parametrize("birds", [[f"b{n // 2}" for n in range(12)], [1 + n // 2 for n in range(12)]])
@pytest.mark.parametrize("sides", [TREES, ["east", "east", "west", "west"] * 3])
def test_a_grouping_column_is_neither_class_nor_variable(birds, sides):
    frame = columns(bird=birds, side=sides).frame
    for order in (["bird", *BOTH, "side"], ["side", *BOTH, "bird"]):
        assert guess_columns(frame[order]) == ("side", BOTH)


def test_text_of_a_few_values_is_offered_but_not_chosen():
    frame = columns(soil=["clay", "sand", "loam"] * 4, remark=list("abcdefghijkl"), tree=TREES).frame
    assert guess_columns(frame) == ("tree", BOTH)
    assert variable_candidates(frame) == [*BOTH, "soil", "tree"]


@pytest.mark.parametrize(
    ("zinc", "reason"),
    [
        ([*ZINC[:9], "", "", ""], "no value in 3 of the 12"),
        ([10, 17, 15, *["NA"] * 9], "no value in 9 of the 12"),
        ([10, "< LOD", *ZINC[2:]], "row 2 holds “< LOD”"),
        ([*ZINC[:5], *["<0.5"] * 7], "row 6 holds “<0.5”, one of 7"),
        ([f"{value} {'mg' if value % 2 else 'g'}" for value in ZINC], "units in its cells, as in “10 g”"),
    ],
)
def test_the_first_guess_does_without_a_faulty_column(zinc, reason):
    frame = columns(Cu=ZINC, Zn=zinc, tree=TREES).frame
    assert guess_columns(frame) == ("tree", [*BOTH, "Cu"])
    assert list(passed_over(frame, "tree")) == ["Zn"]
    assert reason in passed_over(frame, "tree")["Zn"]


def test_a_few_gaps_cost_rows_and_not_columns():
    random = np.random.default_rng(0)
    values = random.normal(size=(500, 40))
    values[random.random(values.shape) < 0.03] = np.nan
    frame = pd.DataFrame(values).add_prefix("v").assign(g=["a", "b"] * 250)
    assert len(guess_columns(frame.iloc[:, 30:])[1]) == 10
    variables = guess_columns(frame)[1]
    assert len(frame[variables].dropna()) >= 240
    assert len(variables) + len(passed_over(frame, "g")) == 40


@pytest.mark.parametrize("unit", [" cm", "mm", "\xa0µg/L", " °C"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_one_unit_throughout_is_read_past(unit, separator):
    rows = [[f"{length}{unit}", *rest] for length, *rest in ROWS]
    reading = assert_is_twelve(written([HEADER, *rows], separator))
    assert reading.notes == (f"The unit “{unit.strip()}” in every cell of “length” was ignored.",)


@pytest.mark.parametrize(
    "error", ["#N/A", "#NV", "#WERT!", "#¡VALOR!", "#N/D", "#ДЕЛ/0!", "#NOM?", "Err:502"]
)
def test_spreadsheet_errors_are_missing(error):
    reading = columns(Zn=[error, *ZINC[1:]], tree=[*TREES[1:], error])
    assert reading.frame.isna().sum().tolist() == [0, 0, 1, 1]
    assert reading.frame["Zn"].dtype == float
    assert reading.missing_marks == {"tree": {error: 1}}


def test_labels_that_start_with_a_hash_are_kept():
    labels = ["#1", "#FF0000", "#tag"]
    assert read_bytes(written([["x", "g"], *enumerate(labels)]).encode()).frame["g"].tolist() == labels
