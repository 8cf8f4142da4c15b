"""Tables for the report's tests."""

import numpy as np

from tests.app.tab import Tab

TEST_FILE = "Test file, with the same columns"
TUNE = "Choose λ, γ and Fisher's rank"


def overlapping(size, variables, gap=2.0, seed=0):
    """Two classes of `size` rows, taking turns, whose means are `gap` apart along the first variable."""
    X = np.random.RandomState(seed).normal(size=(2 * size, variables))
    X[1::2, 0] += gap
    return X.round(4), np.array(["a", "b"] * size)


def written(X, y):
    header = [*(f"v{column}" for column in range(X.shape[1])), "class"]
    rows = ([*(f"{value:.4f}" for value in row), label] for row, label in zip(X, y, strict=True))
    return "\n".join(map(",".join, [header, *rows]))


def noise():
    return written(*overlapping(15, 40, gap=0, seed=4))


def birds(visit=0):
    """Eight birds measured four times each. They differ from each other, and their classes don't."""
    subjects = np.repeat(np.arange(8), 4)
    own = np.random.RandomState(3).normal(size=(8, 5))[subjects] * 3
    X = (own + np.random.RandomState(visit).normal(size=own.shape) * 0.2).round(4)
    y = np.array(["east", "west"])[subjects % 2]
    names = ["bird", *(f"b{subject}" for subject in subjects)]
    lines = (f"{name},{line}" for name, line in zip(names, written(X, y).split("\n"), strict=True))
    return "\n".join(lines), X, y, subjects


def opened(data, name="table.csv"):
    return Tab(page="data").upload(data, name).go("report")


def iris():
    return Tab().enter("Example", "iris").go("report")
