"""`Problem.plot`."""

import html
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from discrim_core import InputError, Problem
from discrim_core.plot.notebook import MOST_DRAWN
from tests.plot.helpers import nested, pieces_of_trace, points_of, sample, windings

IRIS = pd.read_csv(Path(__file__).parents[2] / "assets" / "data" / "iris.csv")
SPECIES = IRIS.iloc[:, -1]
PETALS = IRIS.iloc[:, [2, 3]]
APART = ([[0], [2]], [[[1]], [[1]]])  # the least error is Φ(−1) = 0.158655…


def filled_at(figure, points):
    """The hover text of the one region that is filled at each point."""
    regions = [trace for trace in figure.data if trace.hoveron == "fills"]
    inside = np.abs([windings(pieces_of_trace(region), points) for region in regions])
    assert (inside.sum(axis=0) == 1).all()
    return [regions[index].text for index in inside.argmax(axis=0)]


def verdicts(labels):
    return ["Don't decide" if label is None else f"Decide {label}" for label in labels]


def points_in_view(figure):
    low, high = np.transpose([figure.layout.xaxis.range, figure.layout.yaxis.range])
    return np.random.RandomState(1).uniform(low, high, (400, 2))


def legend_of(figure):
    entries = [trace for trace in figure.data if trace.showlegend]
    return [trace.name for trace in sorted(entries, key=lambda trace: trace.legendrank)]


def rows_of(figure):
    """Each drawn row's place and hover text, by its number."""
    clouds = [
        trace for trace in figure.data if isinstance(trace.hovertext, tuple) and trace.name != "Misclassified"
    ]
    drawn = [pair for trace in clouds for pair in zip(points_of(trace), trace.hovertext, strict=True)]
    return {int(re.search(r"Row (\d+)", text)[1]): (place, text) for place, text in drawn}


@pytest.mark.parametrize("name", ["qda", "lda", "fisher"])
@pytest.mark.parametrize("reject", [None, 0.3])
@pytest.mark.parametrize("dimensions", [1, 2])
def test_filled_regions_agree_with_predict(dimensions, reject, name):
    problem = nested(dimensions, reject)
    figure = problem.plot(name)
    points = points_in_view(figure)
    assert filled_at(figure, points) == verdicts(problem.rule(name).predict(points[:, :dimensions]))


def test_regions_reach_beyond_the_view_for_a_wide_container():
    problem = nested(2)
    figure = problem.plot("lda")
    points = 3 * points_in_view(figure)
    assert filled_at(figure, points) == verdicts(problem.rule("lda").predict(points))


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_several_extra_decisions_are_told_apart(dimensions):
    costs = [[0, 1, 0.05, 0.4], [1, 0, 0.4, 0.05]]
    figure = Problem(
        [np.zeros(dimensions), np.ones(dimensions)], [np.eye(dimensions)] * 2, costs=costs
    ).plot()
    assert legend_of(figure).count("Don't decide") == 1
    assert "Don't decide 1" in figure.to_json() and "Don't decide 2" in figure.to_json()


@pytest.mark.parametrize(
    ("name", "reject", "slack"), [("lda", None, 1e-5), ("qda", None, 0.08), ("qda", 0.3, 0.03)]
)
def test_boundary_meshes_lie_where_two_decisions_tie(name, reject, slack):
    problem = nested(3, reject)
    meshes = [trace for trace in problem.plot(name).data if trace.meta == "boundary"]
    assert meshes
    titles = [*problem.classes, "Don't decide"]
    for mesh in meshes:
        assert mesh.type == "mesh3d"
        pair = [
            titles.index(title) for title in mesh.hovertext.removeprefix("Boundary between ").split(" and ")
        ]
        risks = problem.rule(name).posterior(points_of(mesh)) @ problem.costs
        regrets = risks[:, pair] - risks.min(axis=1, keepdims=True)
        assert regrets.max() < slack  # a curved surface is interpolated on a grid
        assert regrets.mean() < slack / 4


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_the_legend_has_one_entry_for_each_thing(dimensions):
    problem = nested(dimensions, reject=0.5)
    figure = problem.plot("qda", *sample(problem))
    assert legend_of(figure) == ["Tight", "Wide", "Other", "Boundary", "Don't decide", "Misclassified"]
    assert {trace.legendgroup for trace in figure.data} == {
        t.legendgroup for t in figure.data if t.showlegend
    }


def test_a_class_toggles_its_region_points_ellipse_mean_and_name():
    problem = nested(2)
    figure = problem.plot("qda", *sample(problem))
    (mean,) = figure.select_traces({"name": "Other", "showlegend": True})
    assert mean.hovertext == "<b>Mean of Other</b><br>x₁ = 3<br>x₂ = 0"
    modes = [trace.mode for trace in figure.select_traces({"legendgroup": mean.legendgroup})]
    assert modes == ["none", "markers", "lines", "markers", "markers+text"]


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_a_point_gives_its_row_class_and_decision(dimensions):
    X = IRIS.iloc[::-1, :dimensions]
    y = SPECIES[::-1]
    problem = Problem.fit(X, y)
    rows = rows_of(problem.plot("lda", IRIS.iloc[::-1, ::-1], y))
    assert len(rows) == 150
    for row, decision in enumerate(problem.rule("lda").predict(X)):
        place, text = rows[row + 1]
        assert place[:dimensions].tolist() == X.iloc[row].tolist()
        assert f"(index {149 - row})</b><br>Class: {y.iloc[row]}<br>Decision: {decision}<br>" in text


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_rows_without_labels_are_neutral_and_in_view(dimensions):
    figure = nested(dimensions).plot("qda", [[0] * dimensions, [80] * dimensions])
    assert legend_of(figure) == ["Tight", "Wide", "Other", "Rows", "Boundary"]
    assert ["Class:" in text for _, text in rows_of(figure).values()] == [False, False]
    axes = figure.layout.scene if dimensions == 3 else figure.layout
    assert axes.xaxis.range[1] > 80


def test_no_rows_draw_as_none_do():
    assert nested(2).plot("qda", np.empty((0, 2)), []).to_json() == nested(2).plot().to_json()


def test_very_many_rows_are_subsampled_and_the_figure_says_so():
    X = np.random.RandomState(0).standard_normal((50_000, 2))
    y = np.repeat(["Wide", "Other"], [49_995, 5])
    figure = nested(2).plot("qda", X, y)
    rows = rows_of(figure)
    assert len(rows) == pytest.approx(MOST_DRAWN, abs=5)
    assert f"{len(rows):,} of 50,000 rows" in figure.layout.title.text
    assert sum("Class: Other" in text for _, text in rows.values()) == 5
    assert all((place == X[number - 1]).all() for number, (place, _) in rows.items())


def test_the_title_gives_the_error_and_any_other_cost():
    assert Problem(*APART).plot("lda").layout.title.text == "LDA: misclassification probability 0.1587"
    assert "Expected cost 0.3173" in Problem(*APART, costs=[[0, 2], [2, 0]]).plot().layout.title.text
    assert "plug-in misclassification" in Problem.fit(PETALS, SPECIES).plot().layout.title.text


def test_the_title_claims_no_digits_of_an_error_too_small_to_integrate():
    problem = Problem([[0, 0], [30, 0], [0, 30]], [np.eye(2), 2 * np.eye(2), 3 * np.eye(2)])
    assert "probability &lt; 1e" in problem.plot().layout.title.text


def test_a_rule_is_matched_by_its_variables_names_and_its_classes_labels():
    problem = Problem.fit(PETALS, SPECIES, priors=[0.1, 0.2, 0.7])
    swapped = Problem.fit(PETALS.iloc[::2, ::-1], SPECIES[::2])
    order = [2, 0, 1]
    rule = Problem(
        swapped.means[order],
        swapped.covariances[order],
        classes=[swapped.classes[index] for index in order],
        variables=swapped.population.variables,
    ).rule("qda")
    figure = problem.plot(rule, PETALS, SPECIES)

    points = points_in_view(figure)
    assert filled_at(figure, points) == verdicts(rule.predict(pd.DataFrame(points, columns=PETALS.columns)))
    assert float(figure.layout.title.text.split()[-1]) == pytest.approx(problem.risk(rule).error, rel=1e-3)
    for label in problem.classes:
        (ours,) = figure.select_traces({"name": label, "showlegend": True})
        (usual,) = problem.plot().select_traces({"name": label, "showlegend": True})
        assert (ours.marker, ours.legendrank, ours.hovertext) == (
            usual.marker,
            usual.legendrank,
            usual.hovertext,
        )
    for row, decision in enumerate(rule.predict(PETALS)):
        if row % 10 == 0:
            assert f"Class: {SPECIES[row]}<br>Decision: {decision}<" in rows_of(figure)[row + 1][1]


def test_a_rule_with_other_labels_is_matched_by_position():
    figure = Problem(*APART, classes=["Low", "High"]).plot(Problem(*APART).rule("lda"))
    assert filled_at(figure, np.array([[0, 0.1], [2, 0.1]])) == ["Decide Low", "Decide High"]


def test_axes_are_named_and_only_stated_classes_have_equal_scales():
    assert nested(1).plot().layout.xaxis.title.text == "x"
    assert nested(3).plot("lda").layout.scene.zaxis.title.text == "x₃"
    stated = nested(2).plot().layout.yaxis
    assert (stated.title.text, stated.scaleanchor) == ("x₂", "x")
    fitted = Problem.fit(PETALS, SPECIES).plot().layout.yaxis
    assert (fitted.title.text, fitted.scaleanchor) == (PETALS.columns[1], None)


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_users_text_stays_text(dimensions):
    label = "<i>$a$ %{x} &lt;"
    X = (
        IRIS.iloc[:, :dimensions]
        .set_axis(["<u>R&D", "b", "c"][:dimensions], axis=1)
        .rename(index={0: "<sup>"})
    )
    y = SPECIES.replace("setosa", label)
    figure = Problem.fit(X, y).plot("lda", X, y)
    texts = str(figure.to_dict())
    assert not [markup for markup in ("<i>", "<u>", "<sup>", "$", "%{") if markup in texts]
    assert html.unescape(legend_of(figure)[0]) == label
    if dimensions == 3:  # where Plotly would show an entity as it is written
        assert figure.layout.scene.xaxis.title.text.endswith("R&D")


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_it_is_an_ordinary_figure(dimensions):
    problem = nested(dimensions)
    figure = problem.plot("lda", *sample(problem))
    assert type(figure) is go.Figure
    assert (figure.layout.width, figure.layout.height, figure.layout.shapes) == (None, None, ())
    figure.update_layout(title="Mine", height=300)
    figure.add_trace(go.Scatter3d(x=[0], y=[0], z=[0]) if dimensions == 3 else go.Scatter(x=[0], y=[0]))
    assert len(go.Figure(json.loads(figure.to_json())).data) == len(figure.data)
    assert "Mine" in figure.to_html(include_plotlyjs=False)


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_a_class_with_one_row_or_no_region_is_still_in_the_legend(dimensions):
    X = IRIS.iloc[:101, :dimensions]
    figure = Problem.fit(X, SPECIES[:101], priors=[1, 1, 0]).plot("lda", X, SPECIES[:101])
    assert legend_of(figure)[:3] == ["setosa", "versicolor", "virginica"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"y": ["Wide"]}, "y was given without X"),
        ({"X": np.zeros((2, 2)), "y": ["Wide", "wide"]}, "Row 2 of y has the label 'wide'"),
        ({"X": np.zeros((2, 2)), "y": ["Wide"]}, "one label for each of the 2 rows"),
        ({"X": np.zeros((2, 3))}, "2 columns"),
        ({"X": [[0, np.nan]]}, "Row 1 has a missing"),
        ({"rule": "forest"}, "no rule “forest”"),
        ({"rule": Problem(*APART).rule("lda")}, "must agree"),
    ],
)
def test_a_refusal_names_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        nested(2).plot(**arguments)


def test_more_than_three_variables_are_refused_with_advice():
    with pytest.raises(InputError, match=r"this problem has 4\. Choose up to three"):
        Problem.fit(IRIS.iloc[:, :4], SPECIES).plot()


@pytest.mark.parametrize("model", [LogisticRegression(), KNeighborsClassifier(9)], ids=str)
@pytest.mark.parametrize("dimensions", [1, 2])
def test_a_users_classifier_is_drawn_as_it_predicts(dimensions, model):
    X = IRIS.iloc[:, :dimensions]
    model.fit(X.iloc[:, ::-1], SPECIES)
    figure = Problem.fit(X, SPECIES).plot(model, X, SPECIES)
    points = points_in_view(figure)
    predicted = model.predict(pd.DataFrame(points[:, :dimensions], columns=X.columns).iloc[:, ::-1])
    assert np.mean(np.array(filled_at(figure, points)) == verdicts(predicted)) > 0.99
    title = figure.layout.title.text
    assert title.startswith(type(model).__name__) and "built for" not in title
    assert ("±" in title) == isinstance(model, KNeighborsClassifier)


def test_a_classifier_with_labels_of_its_own_has_surfaces_in_three_dimensions():
    problem = Problem([[0, 0, 0], [2, 2, 2]], [np.eye(3)] * 2, df=5)
    stump = DecisionTreeClassifier().fit([[0, 0, 0], [0, 0, 2]], ["low", "upper"])
    (surface,) = [trace for trace in problem.plot(stump).data if trace.meta == "boundary"]
    assert np.abs(np.array(surface.z) - 1).max() < 0.01
