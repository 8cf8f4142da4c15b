import argparse
import importlib
import platform
from importlib.metadata import version
from pathlib import Path

import numpy as np

from discrim_core.base.machine import cores

PARTS = ("core", "choosing", "heavy", "tables", "painting", "rivals", "load", "memory", "waking", "waits")
DOCUMENT = Path(__file__).resolve().parents[1] / "docs" / "benchmarks.md"

parser = argparse.ArgumentParser(
    prog="python run.py benchmarks", description="Time Discrim beside its peers."
)
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
parser.add_argument("--seed", type=int, help="repeat earlier inputs (default: fresh ones)")
parser.add_argument("--write", action="store_true", help="also put the tables into docs/benchmarks.md")
options = parser.parse_args()
seed = int(np.random.default_rng().integers(10**6)) if options.seed is None else options.seed
libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scikit-learn", "streamlit"))
conditions = (
    f"Seed {seed}; {cores()} cores, {platform.machine()}; Python {platform.python_version()}, {libraries}."
)

for part in options.parts or PARTS:
    head, *rows = importlib.import_module(f"benchmarks.{part}").run(np.random.default_rng(seed))
    table = "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])
    print(f"\n## {part}\n\n{table}\n\n{conditions}", flush=True)
    if options.write:
        before, opening, rest = DOCUMENT.read_text(encoding="utf-8").partition(f"<!-- {part} -->\n")
        after = rest[rest.index("<!-- end -->") :]
        DOCUMENT.write_text(f"{before}{opening}{table}\n\n{conditions}\n{after}", encoding="utf-8")
