"""Random problems, and the rows of a comparison."""

import os
import sys
import time

import numpy as np

from tests.serving import ROOT, Server

HEAD = ["Work", "Peer", "Discrim", "Peer's", "Ratio", "Target"]


def random_classes(random, count, dimensions):
    """Means, covariances and priors of classes that overlap about as much as textbook ones do."""
    roots = random.normal(size=(count, dimensions, dimensions))
    covariances = roots @ roots.swapaxes(1, 2) / dimensions + 0.3 * np.eye(dimensions)
    spread = 1.5 * (count / 3) ** (1 / dimensions) * min(1, 3 / dimensions) ** 0.5
    return spread * random.normal(size=(count, dimensions)), covariances, random.dirichlet(np.full(count, 5))


def random_costs(random, count):
    return random.uniform(1, 8, (count, count)) * (1 - np.eye(count))


def random_rows(random, rows, count, dimensions):
    means, covariances, _ = random_classes(random, count, dimensions)
    y = random.permutation(rows) % count
    X = np.empty((rows, dimensions))
    for i in range(count):
        X[y == i] = random.multivariate_normal(means[i], covariances[i], (y == i).sum())
    return X, y


def write_table(random, path, rows, count, dimensions):
    import pandas as pd

    X, y = random_rows(random, rows, count, dimensions)
    frame = pd.DataFrame(X.round(5), columns=[f"v{i + 1}" for i in range(dimensions)])
    frame.assign(group=pd.Categorical.from_codes(y, [f"c{i + 1:02}" for i in range(count)])).to_csv(
        path, index=False
    )
    return path


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def duration(value):
    return f"{value:.2f} s" if value >= 1 else f"{1000 * value:.3g} ms"


def compared(work, peer, ours, theirs, target, unit=duration, more_is_better=False):
    ratio = ours / theirs if more_is_better else theirs / ours
    return [work, peer, unit(ours), unit(theirs), f"{ratio:.1f}×", verdict(f"{target}×", ratio >= target)]


def verdict(target, met):
    return target if met else f"{target}, **missed**"


def baseline_server():
    flags = "--server.headless=true --server.port={port} --logger.hideWelcomeMessage=true"
    # The project's own settings already include the baseline's tuning, `runner.postScriptGC = false`.
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        ROOT / "benchmarks" / "baseline_app.py",
        *flags.split(),
    ]
    return Server(command, {"PYTHONPATH": os.fspath(ROOT), "OPENBLAS_NUM_THREADS": "1"})
