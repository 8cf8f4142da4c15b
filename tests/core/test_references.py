"""Confusion matrices integrated by other means, and fits by R's MASS."""

import json
from pathlib import Path

import numpy as np
import pytest

from discrim_core import Problem, leave_one_out, read_table
from tests.core.helpers import close

CASES, FITS = (
    json.loads(Path(__file__).with_name(name).read_text("utf-8")) for name in ("confusion.json", "fits.json")
)


def promised_accuracy(case):
    costs = np.array(case["costs"])
    count, dimensions = np.shape(case["means"])
    general = case["rule"] != "fisher" and any(len(set(row)) > 2 for row in costs)
    if count == 2:
        return 1e-9
    return (1e-6 if general else 1e-9) if dimensions < 3 else (1e-4 if general else 1e-5)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_confusion_matrix(case):
    problem = Problem(case["means"], case["covariances"], case["priors"], case["costs"])
    risk = problem.risk(problem.rule(case["rule"], rank=case.get("rank")))
    close(risk.confusion, case["confusion"], min(risk.tolerance, promised_accuracy(case)) + case["accuracy"])
    assert risk.tolerance <= 10 * promised_accuracy(case)
    expected_cost = problem.priors @ (np.array(case["confusion"]) * case["costs"]).sum(axis=1)
    close(risk.expected_cost, expected_cost, (risk.tolerance + case["accuracy"]) * np.sum(case["costs"]))


@pytest.mark.parametrize("fit", FITS, ids=lambda fit: f"{fit['file']}-{len(fit['columns'])}-{fit['rule']}")
def test_fit(fit, real_files):
    table = read_table(real_files / fit["file"]).iloc[:, [fit["class_column"], *fit["columns"]]].dropna()
    X, y = table.iloc[:, 1:], table.iloc[:, 0]
    assert len(X) == fit["rows_used"]
    classes = sorted(set(y))
    names = [label if isinstance(label, str) else f"{label:g}" for label in classes]
    order = [names.index(name) for name in fit["classes"]]
    priors = fit["priors"] and np.array(fit["priors"])[np.argsort(order)]

    rule = Problem.fit(X, y, priors).rule(fit["rule"])
    predicted = rule.predict(X)
    counts = [[np.sum((y == classes[i]) & (predicted == classes[k])) for k in order] for i in order]
    assert counts == fit["confusion"]
    close(rule.posterior(X)[np.ix_(fit["rows"], order)], fit["posterior"], 1e-8)

    held = leave_one_out(X, y, fit["rule"], priors)
    assert held.confusion[np.ix_(order, order)].tolist() == fit["leave_one_out_confusion"]
    close(held.posterior[np.ix_(fit["rows"], order)], fit["leave_one_out_posterior"], 1e-8)
