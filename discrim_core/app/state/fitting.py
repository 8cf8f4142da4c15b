"""The scenario that pictures a table's classes."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from discrim_core.app.state.dataset import Dataset
from discrim_core.app.state.examples import example, example_choice
from discrim_core.app.state.files import Files
from discrim_core.app.state.groups import Weights, settle_colours, stored_costs
from discrim_core.app.state.presets import fresh_start
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.sources import TableChoice
from discrim_core.base.arrays import Integers
from discrim_core.base.errors import InputError
from discrim_core.plot.sight import is_thin

_FEW_VALUES = 8
_WORTH_PROJECTING = 0.03  # the fall in error for which named axes are given up
_ROWS_FOR_A_VARIABLE = 5
_MOST_CLASSES_OVERLAID = 3  # with more, three rules' boundaries would be a tangle

_Kept = dict[int, int]  # for each class that was there before, its new index and its old one


def fitted(
    files: Files,
    choice: TableChoice,
    earlier: Scenario,
    shown: Sequence[str] | None = None,
    projected: bool = False,
) -> Scenario:
    """The picture of a table's classes on the variables `shown`, or on as many of Fisher's discriminants.

    What was set in `earlier` stays as far as it still applies: names, priors and costs with their labels.
    """
    table = files.table(choice)
    dataset = table.dataset(choice)
    same_classes = earlier.source is not None and earlier.source.class_column == choice.class_column
    if shown is None:
        shown, projected = _first_picture(dataset, earlier.variables if same_classes else ())
    if projected:
        shown = [f"Discriminant {number + 1}" for number in range(len(shown))]
    labels = dataset.selection.classes
    view = earlier.view.model_dump(include={"compare", "style", "gap", "presenter", "concealed", "controls"})
    data: dict[str, Any] = {
        "classes": _groups(dataset, shown, projected),
        "variables": shown,
        "source": _source(choice, dataset) | {"read_as": table.read_as, "projected": projected},
        "rule": earlier.rule,
        "seed": earlier.seed,
        "analysis": earlier.analysis,
        "testing": earlier.testing,
        "cases": earlier.cases,
        "view": view | {"layers": earlier.view.layers_for(len(shown))},
    }
    if same_classes:
        _carry_over(earlier, labels, data)
        data["view"]["without"] = earlier.view.without
    elif len(labels) > _MOST_CLASSES_OVERLAID:
        data["view"]["compare"] = "one"
    scenario = Scenario.parse(data)
    scenario.problem.population.require_regular()
    if len(shown) == 3 and is_thin(scenario.problem):
        return scenario.changed({"view": {"axes": "principal"}})
    return scenario


def refitted(files: Files, choice: TableChoice, earlier: Scenario) -> Scenario:
    """`fitted` for the same columns after other steps. The picture stays on the columns that it had."""
    source = earlier.source
    assert source is not None
    old = source.recipe
    new = files.dataset(choice).selection.recipe
    successors: dict[str, str] = {}
    for column in new.columns:
        before = old.variables_of(column)
        after = new.variables_of(column)
        # Indicators follow a rename. Otherwise the column's first variable stands in.
        successors |= dict(zip(before, after if len(after) == len(before) else after[:1], strict=False))
    shown = [name if name in new.variables else successors.get(name) for name in earlier.axis_names]
    if source.projected:
        count = min(earlier.dimensions, len(new.classes) - 1, len(new.variables))
        scenario = fitted(files, choice, earlier, new.variables[:count], projected=True)
    else:
        distinct = list(dict.fromkeys([*filter(None, shown), *new.variables]))
        scenario = fitted(files, choice, earlier, distinct[: earlier.dimensions])
    if (scenario.names, scenario.dimensions) != (earlier.names, earlier.dimensions):
        return scenario
    rescaled = source.projected or choice.preparation.functions != source.preparation.functions
    places = {"probe": None, "slice_at": None} if rescaled else {}
    return scenario.changed({"view": earlier.view.model_dump() | {"window": None} | places})


def example_scenario(key: str, earlier: Scenario) -> Scenario:
    return fitted(Files(), example_choice(key), fresh_start(earlier), example(key).shown)


def _source(choice: TableChoice, dataset: Dataset) -> dict[str, Any]:
    selection = dataset.selection
    return choice.model_dump() | {
        "variables": selection.variables,
        "columns": () if selection.variables == choice.variables else choice.variables,
        "levels": list(selection.recipe.levels.items()),
        "labels": selection.classes,
    }


def _groups(dataset: Dataset, shown: Sequence[str], projected: bool) -> list[dict[str, Any]]:
    matrix, offset = dataset.projection(shown, projected)
    means = dataset.problem.means @ matrix + offset
    covariances = matrix.T @ dataset.problem.covariances @ matrix
    covariances = (covariances + covariances.swapaxes(1, 2)) / 2
    columns = (dataset.selection.classes, means.tolist(), covariances.tolist(), dataset.sizes.tolist())
    return [
        {"name": label, "mean": mean, "covariance": covariance, "prior": size, "size": size}
        for label, mean, covariance, size in zip(*columns, strict=True)
    ]


def _first_picture(dataset: Dataset, shown_before: Sequence[str]) -> tuple[Sequence[str], bool]:
    """The best pair of variables or, where they tell much more, as many discriminants; and which it is."""
    names = dataset.selection.variables
    if len(names) <= 3:
        return names, False
    if shown_before and set(shown_before) <= set(names):
        return shown_before, False
    # A variable with a handful of values makes a picture of stripes, however well it separates.
    smooth = [len(np.unique(column)) > _FEW_VALUES for column in dataset.drawn.points.T]
    pairs = sorted(dataset.ranked_pairs, key=lambda pair: not (smooth[pair[0]] and smooth[pair[1]]))
    if not pairs:
        return names[:2], False
    first, second, error = pairs[0]
    # With few rows for each variable, the discriminants part the classes by chance.
    if error > _WORTH_PROJECTING and dataset.sizes.sum() >= _ROWS_FOR_A_VARIABLE * len(names):
        with suppress(InputError):
            count = min(2, dataset.problem.population.discriminants.directions.shape[1])
            if count and dataset.discriminants_error(count) < error - _WORTH_PROJECTING:
                return names[:count], True
    return [names[first], names[second]], False


def _carried_weights(weights: Weights, kept: _Kept, sizes: Integers) -> dict[str, Any]:
    """A class that is new has its share of the rows, and its mistakes cost 1."""
    news = list(kept)
    olds = list(kept.values())
    costs = 1 - np.eye(len(sizes))
    costs[np.ix_(news, news)] = weights.cost_matrix[np.ix_(olds, olds)]
    priors = sizes / sizes.sum()
    old_priors = np.array(weights.priors)[olds]
    if old_priors.any():
        priors[news] = old_priors / old_priors.sum() * priors[news].sum()
    tilts = None
    if weights.tilts:
        tilts = [weights.tilts[kept[new]] if new in kept else 0 for new in range(len(sizes))]
    return {"priors": priors.tolist(), "costs": stored_costs(costs), "tilts": tilts}


def _carry_names_and_colours(earlier: Scenario, kept: _Kept, groups: list[dict[str, Any]]) -> None:
    """The labels stay as the names if a class that is new would share its name with another."""
    names = [earlier.names[kept[new]] if new in kept else group["name"] for new, group in enumerate(groups)]
    if len(set(names)) == len(names):
        for group, name in zip(groups, names, strict=True):
            group["name"] = name
    for new, old in kept.items():
        groups[new]["colour"] = earlier.palette[old]
    settle_colours(groups)


def _carry_over(earlier: Scenario, labels: Sequence[str], data: dict[str, Any]) -> None:
    assert earlier.source is not None
    old_labels = earlier.source.labels
    kept = {new: old_labels.index(label) for new, label in enumerate(labels) if label in old_labels}
    if not kept:
        return
    groups = data["classes"]
    sizes = np.array([group["size"] for group in groups])
    true = _carried_weights(earlier.true_weights, kept, sizes)
    data["costs"] = true["costs"]
    data["reject_cost"] = earlier.reject_cost
    if earlier.built_for:
        data["built_for"] = _carried_weights(earlier.built_for, kept, sizes)
    # Priors that were the sample proportions go on being so.
    if not np.allclose(earlier.problem.priors, earlier.problem.population.weights, rtol=1e-12, atol=0):
        for group, prior in zip(groups, true["priors"], strict=True):
            group["prior"] = prior
    _carry_names_and_colours(earlier, kept, groups)
    if tuple(labels) == old_labels:
        data["classroom"] = earlier.classroom
