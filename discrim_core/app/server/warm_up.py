"""Compile or load every kernel ahead of the first visitor, in the order in which they will be needed."""

import os
import sys
import threading

import numpy as np

from discrim_core.app.server.answer import respond
from discrim_core.app.server.visit import Visit
from discrim_core.app.state.links import encode
from discrim_core.app.state.presets import opening, preset
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.ui.request import Request
from discrim_core.model.problem import Problem
from discrim_core.risk.assessment import Counting

_SIZES = dict.fromkeys(("regions", "scene", "slice"), (600.0, 400.0))


def warm_up(spatial: bool = True) -> None:
    for scenario in (opening(), *map(preset, ("own", "line", "middle"))):
        _draw(scenario)
    for means in ([[0, 0], [1, 1]], [[0], [1], [2]]):  # two classes, and a line, have methods of their own
        problem = Problem(means, [size * np.eye(len(means[0])) for size in range(1, len(means) + 1)])
        problem.risk(problem.rule("qda"))
    if spatial:
        _draw(preset("space"))
    # Only many classes reach the lattice, and no preset has as many.
    problem = opening().problem
    Counting(problem.population, problem.priors, problem.costs, problem.rule("qda"), 1).risk()


def _draw(scenario: Scenario) -> None:
    respond(Request(id=0, page="explore", state=encode(scenario), sizes=_SIZES, thorough=True), Visit())


def _end_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)  # nothing comes, but the pipe closes however the server ends
    os._exit(0)


if __name__ == "__main__":
    server_stage = sys.argv[1:]
    if server_stage:
        threading.Thread(target=_end_with_the_server, daemon=True).start()
    if server_stage == ["integrals"]:
        in_space = preset("space").problem
        in_space.risk(in_space.rule("qda"))
    else:
        warm_up(spatial=server_stage != ["flat"])
