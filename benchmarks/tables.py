"""From a CSV file to a fitted rule, and to the app's picture: time and peak memory, in fresh processes."""

import io
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import duration, seconds, verdict, write_table
from tests.serving import ROOT

_VARIABLES = 6


def ours(data):
    """The same job as `theirs`, except that the format and the columns have to be guessed."""
    from discrim_core import Problem
    from discrim_core.tables import guess_columns, read_table, select

    table = read_table(io.BytesIO(data))
    chosen = select(table, *guess_columns(table))
    rule = Problem.fit(chosen.X, chosen.codes).rule("qda")
    return np.mean(rule.predict(chosen.X) == chosen.codes)


def app(data):
    """It also takes the file's digest and ranks the pairs of variables, to choose the picture."""
    from discrim_core.app.state.files import Files
    from discrim_core.app.state.fitting import fitted
    from discrim_core.app.state.presets import opening
    from discrim_core.app.state.sources import TableChoice, TableFile
    from discrim_core.app.study.study import Study
    from discrim_core.tables import guess_columns

    files = Files()
    file = TableFile(name="table.csv", digest=files.add(data))
    class_column, variables = guess_columns(files.table(file).reading.frame)
    choice = TableChoice(name=file.name, digest=file.digest, class_column=class_column, variables=variables)
    study = Study(fitted(files, choice, opening()), files)
    return study.apparent(study.shown).missed


def theirs(data):
    import pandas as pd
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

    frame = pd.read_csv(io.BytesIO(data))
    y = pd.factorize(frame.pop("group"))[0]  # scikit-learn is far slower on text labels
    return QuadraticDiscriminantAnalysis().fit(frame, y).score(frame, y)


def _memory(name):
    return 1024 * int(re.search(rf"{name}:\s+(\d+)", Path("/proc/self/status").read_text())[1])


def _measure(which, small, path):
    """A small file first, so that importing libraries counts as neither time nor memory."""
    work = {"ours": ours, "theirs": theirs, "app": app}[which]
    work(Path(small).read_bytes())
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = _memory("VmRSS")
    print(json.dumps([seconds(work, Path(path).read_bytes()), _memory("VmHWM") - before]))


def run(random):
    rows = [
        [
            "Rows",
            "File",
            "Discrim",
            "pandas and scikit-learn",
            "Ratio",
            "The app, to its picture",
            "The app's peak memory",
            "Peer's",
            "3× file + 5× table",
        ]
    ]
    with tempfile.TemporaryDirectory() as folder:
        small = write_table(random, Path(folder) / "small.csv", 3000, 3, _VARIABLES)
        for count in (100_000, 1_000_000):
            path = write_table(random, Path(folder) / "large.csv", count, 3, _VARIABLES)
            commands = [
                [sys.executable, "-m", "benchmarks.tables", which, small, path]
                for which in ("ours", "theirs", "app")
            ]
            runs = [
                [json.loads(subprocess.check_output(command, cwd=ROOT)) for command in commands]
                for _ in range(3)
            ]
            (time, _), (peer_time, peer_peak), (app_time, peak) = np.median(runs, axis=0)
            size = path.stat().st_size
            allowed = 3 * size + 5 * 8 * count * _VARIABLES
            memory = [f"{value / 1e6:.0f} MB" for value in (size, peak, peer_peak, allowed)]
            ratio = f"{peer_time / time:.1f}×"
            if count == 100_000:
                ratio += f" (target {verdict('2×', peer_time / time >= 2)})"
            times = [duration(time), duration(peer_time), ratio, duration(app_time)]
            rows.append([f"{count:,}", memory[0], *times, *memory[1:3], verdict(memory[3], peak <= allowed)])
    return rows


if __name__ == "__main__":
    _measure(*sys.argv[1:])
