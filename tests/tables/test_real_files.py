import numpy as np
import pytest

from discrim_core.tables import guess_columns, match_cases, read_bytes, read_table, select

# Shape, class column, number of variables guessed, class sizes, first value of the first variable.
EXPECTED = {
    "T11-1.DAT": ((24, 3), "Column 3", 2, [12, 12], 90),
    "T11-2.DAT": ((100, 4), "Column 1", 2, [50, 50], 108),
    "T11-4.DAT": ((46, 5), "Column 5", 4, [21, 25], -0.45),
    "T11-5.DAT": ((150, 5), "Column 5", 4, [50] * 3, 5.1),
    "T11-6.DAT": ((85, 3), "Column 3", 2, [31, 28, 26], 2.96),
    "T11-7.DAT": ((56, 6), "Column 6", 5, [11, 38, 7], 3.9),
    "T11-8.DAT": ((75, 3), "Column 1", 2, [30, 45], -0.0056),
    "Default.csv": ((10000, 4), "default", 2, [9667, 333], 729.5264952072861),
    "Default.xlsx": ((10000, 5), "default", 2, [9667, 333], 729.5264952072861),
    "vowel.txt": ((528, 12), "y", 10, [48] * 11, -3.639),
    "vowel_test.txt": ((462, 12), "y", 10, [42] * 11, -1.149),
    "vowel.training.csv": ((528, 11), "y", 10, [48] * 11, -3.639),
    "vowel.test.csv": ((462, 11), "y", 10, [42] * 11, -1.149),
    "penguins.csv": ((344, 8), "species", 4, [151, 68, 123], 39.1),
    "penguins_raw.csv": ((344, 17), "Species", 6, [141, 67, 122], 39.5),
    "wine.data": ((178, 14), "Column 1", 13, [59, 71, 48], 14.23),
    "iris.data": ((150, 5), "Column 5", 4, [50] * 3, 5.1),
    "iris.sav": ((150, 5), "COL1", 4, [50] * 3, 5.1),
    "seeds_dataset.txt": ((210, 8), "Column 8", 7, [70] * 3, 15.26),
    "Temp_Tunisie.csv": ((16, 16), "Region", 14, [4, 8, 4], 12.3),
    "azodyn.csv": ((188, 20), "Variété", 18, [24, 44, 32, 44, 44], 0),
}


def guessed(path):
    frame = read_table(path)
    return select(frame, *guess_columns(frame))


@pytest.mark.parametrize("name", EXPECTED)
def test_opens_with_no_setting_touched(real_files, name):
    shape, class_column, variable_count, sizes, first = EXPECTED[name]
    frame = read_table(real_files / name)
    guess, variables = guess_columns(frame)
    assert (frame.shape, guess, len(variables)) == (shape, class_column, variable_count)
    selection = select(frame, guess, variables)
    assert np.bincount(selection.codes).tolist() == sizes
    assert selection.X[0, 0] == pytest.approx(first, rel=1e-13)


def test_formats_agree(real_files):
    np.testing.assert_array_equal(guessed(real_files / "iris.sav").X, guessed(real_files / "T11-5.DAT").X)
    np.testing.assert_allclose(guessed(real_files / "Default.xlsx").X, guessed(real_files / "Default.csv").X)
    seeds = np.loadtxt(real_files / "seeds_dataset.txt")
    np.testing.assert_array_equal(read_table(real_files / "seeds_dataset.txt"), seeds)


def test_only_penguins_without_measurements_are_dropped(real_files):
    assert set(range(1, 345)) - set(guessed(real_files / "penguins.csv").rows) == {4, 272}


def test_new_cases_by_position(real_files):
    reading = read_bytes((real_files / "T11-8B.DAT").read_bytes())
    training = guessed(real_files / "T11-8.DAT")
    cases = match_cases(reading, training, "Column 1", ["Column 1", "Column 2", "Column 3"])
    assert (cases.X.shape, cases.X[0].tolist(), cases.codes) == ((10, 2), [-0.112, -0.279], None)
