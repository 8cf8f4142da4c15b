"""Textbook examples, entered through the controls and read off the screen."""

import numpy as np
import pytest

from discrim_core.app.state.presets import preset
from tests.app.tab import Tab, as_number


def entered(means, covariances, priors=()):
    tab = Tab(preset("own"))
    tab.click(f"{len(means[0])}-D")
    tab.ui |= {"tab": "classes", "as_matrix": True}
    axes = tab.scenario.axis_names
    for index, (name, mean, covariance) in enumerate(zip("AB", means, covariances, strict=True)):
        tab.ui["selected"] = index
        tab.refresh()
        for axis, value in zip(axes, mean, strict=True):
            tab.enter(f"{name}'s mean along {axis}, typed", str(value))
        cells = [(row, column) for row in range(len(axes)) for column in range(row, len(axes))]
        # The browser sends a field's refused values again with each new one.
        tab.refresh(
            [
                tab.find(f"Covariance of {name}, row {row + 1}, column {column + 1}")[1]["on"]["edit"]
                | {"value": str(covariance[row][column])}
                for row, column in cells
            ]
        )
    tab.click("Priors, costs")
    for name, prior in zip("AB", priors, strict=False):
        tab.enter(f"Prior of {name}, typed", str(prior))
    return tab


def probe(tab, point):
    for axis, value in zip(tab.scenario.axis_names, point, strict=True):
        tab.enter(f"Point's {axis}", str(value))
    return tab


def small_sample(*classes):
    rows = [f"{x},{y},{index + 1}" for index, points in enumerate(classes) for x, y in points]
    return Tab.of_table("\n".join(["a,b,g", *rows]), "g", ["a", "b"])


def test_duda_hart_and_stork():
    tab = Tab(preset("parabola")).click("Rule")
    assert "x₂ = 3.5142132 − 1.125x₁ + 0.1875x₁²" in tab.text
    assert "(a parabola)" in tab.text
    assert "True error0.002073162" in tab.text
    tab.go("tradeoffs")
    assert "Bhattacharyya0.0081910" in tab.text
    assert "Bhattacharyya distance4.1115718" in tab.text


def test_haemophilia_with_its_matrix_inverted():
    covariance = np.linalg.inv([[131.158, -90.423], [-90.423, 108.147]])
    tab = probe(
        entered([(-0.0065, -0.039), (-0.2483, 0.0262)], [covariance] * 2).go("fisher"), (-0.21, -0.044)
    )
    for shown in ("37.60958x₁ − 28.91547x₂", "m = −4.606402", "y₀ = −6.625732decide B", "Δ² = 10.97929"):
        assert shown in tab.text


def test_error_from_the_distance_alone():
    assert "True error0.2118553" in entered([(0,), (1.6,)], [[[1]]] * 2).click("Rule").text


def test_a_posterior_in_one_variable():
    tab = probe(entered([(10,), (0,)], [[[36]]] * 2, (0.8, 0.2)).click("Point"), (4,))
    assert tab.numbers("Posteriors and risks at the point")[0, 0] == pytest.approx(0.752, abs=5e-4)


@pytest.mark.parametrize(
    ("means", "covariances", "shown"),
    [
        ([(0,), (2.5,)], [[[1]], [[1.5]]], ["0.129608106", "−11.22225;", "1.22225"]),
        ([(4, 5), (4, 5)], [[[2, 1], [1, 1]], [[6, -3], [-3, 3]]], ["0.197910319"]),
        ([(0, 0, 0), (2, 1, 1)], [np.eye(3), 2 * np.eye(3)], ["0.138893245"]),
    ],
)
def test_das_and_geisler(means, covariances, shown):
    text = entered(means, covariances).click("Rule").text
    assert [part for part in shown if part not in text] == []


def test_means_forty_apart():
    assert entered([(0, 0), (40, 0)], [np.eye(2)] * 2).read("error-lda") == "2.754e-89"


def test_a_sample_of_six():
    tab = small_sample([(2, 12), (4, 10), (3, 8)], [(5, 7), (3, 9), (4, 5)]).go("report")
    assert tab.numbers("Pooled covariance").tolist() == [[1, -1], [-1, 4]]
    assert tab.numbers("LDA, apparent").tolist() == [[2, 1], [1, 2]]
    assert tab.numbers("LDA, leave-one-out").tolist() == [[1, 2], [1, 2]]


def test_three_small_classes():
    tab = small_sample([(-2, 5), (0, 3), (-1, 1)], [(0, 6), (2, 4), (1, 2)], [(1, -2), (0, 0), (-1, -4)])
    tab.enter("Prior of 1, typed", "0.25").enter("Prior of 2, typed", "1/4").click("LDA").click("Point")
    scores = probe(tab, (-2, -1)).numbers("Densities at the point, in full")[:, 2]
    assert scores == pytest.approx([-1.943437, -8.157723, -0.350290], abs=1e-6)
    distances = probe(tab.click("Fisher"), (1, 3)).numbers("Densities at the point, in full")[:, 0]
    assert distances == pytest.approx([4.114286, 0.257143, 8.314286], abs=1e-6)
    raw = np.abs(tab.go("report").numbers("Raw coefficients")[:2])
    assert raw.T.ravel() == pytest.approx([0.385609, 0.494583, 0.938018, 0.111940], abs=1e-6)


def opened(path, class_column, variables, page="explore"):
    return Tab.of_table(path.read_bytes(), class_column, variables, page)


def test_salmon(real_files):
    tab = opened(real_files / "T11-2.DAT", "Column 1", ["Column 3", "Column 4"], "report")
    assert tab.numbers("LDA, apparent").tolist() == [[44, 6], [1, 49]]
    functions = tab.numbers("Classification functions")[:3].T.ravel()
    assert functions == pytest.approx(
        [0.371069, 0.383701, -100.683367, 0.499456, 0.331758, -95.142162], abs=1e-6
    )
    assert tab.numbers("Squared distances")[0, 1] == pytest.approx(8.291868, abs=1e-6)


def test_admissions(real_files):
    tab = opened(real_files / "T11-6.DAT", "Column 3", ["Column 1", "Column 2"])
    probe(tab.click("Equal").click("Point"), (3.21, 497))
    posteriors = tab.numbers("Posteriors and risks at the point, in full")[:, 0]
    assert posteriors[0] == pytest.approx(0.909192, abs=1e-6)
    distances = tab.click("LDA").numbers("Densities at the point, in full")[:, 0]
    assert distances == pytest.approx([2.633025, 16.993135, 2.427123], abs=1e-5)
    assert tab.read("decision").endswith("3")
    assert tab.go("report").numbers("LDA, leave-one-out").tolist() == [[26, 0, 5], [0, 26, 2], [1, 1, 24]]


def test_vowels_by_rank(real_files):
    tab = opened(real_files / "vowel.txt", "y", [f"x.{number}" for number in range(1, 11)], "report")
    held = (real_files / "vowel_test.txt").read_bytes()
    tab.click("A second file").upload(held, "vowel_test.txt", "Test file, with the same columns").go("fisher")
    rows = tab.click("All discriminants").cells("Errors at each rank")
    assert [row[2] for row in rows] == [
        f"{n}/462" for n in (323, 227, 229, 236, 238, 256, 256, 257, 255, 257)
    ]
    assert rows[-1][1] == "167/528"


def test_iris_from_the_examples():
    tab = Tab().enter("Example", "iris").go("report")
    assert tab.numbers("Eigenvalues")[:, 0] == pytest.approx([32.191929, 0.285391], abs=1e-6)
    assert as_number(tab.read("leave-one-out-qda")) == pytest.approx(4 / 150, abs=1e-5)
