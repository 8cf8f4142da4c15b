"""Compile or load every kernel ahead of the first visitor, in the order in which they will be needed."""

import numpy as np

from discrim_core.app.server.answer import respond
from discrim_core.app.server.visit import Visit
from discrim_core.app.state.links import encode
from discrim_core.app.state.presets import opening, preset
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.ui.request import Request
from discrim_core.model.problem import Problem
from discrim_core.regions.surfaces import Space
from discrim_core.risk.assessment import Counting

_SIZES = dict.fromkeys(("regions", "scene", "slice"), (600.0, 400.0))


def _draw(scenario: Scenario) -> None:
    respond(Request(id=0, page="explore", state=encode(scenario), sizes=_SIZES, thorough=True), Visit())


def warm_up_flat() -> None:
    for scenario in (opening(), *map(preset, ("own", "line", "middle"))):
        _draw(scenario)
    for means in ([[0, 0], [1, 1]], [[0], [1], [2]]):  # two classes, and a line, have methods of their own
        problem = Problem(means, [size * np.eye(len(means[0])) for size in range(1, len(means) + 1)])
        problem.risk(problem.rule("qda"))
    # Only many classes reach the lattice, and no preset has as many.
    problem = opening().problem
    Counting(problem.population, problem.priors, problem.costs, problem.rule("qda"), 1).risk()


def _integrate_in_space() -> None:
    problem = preset("space").problem
    problem.risk(problem.rule("qda"))


def _find_surfaces() -> None:
    scenario = preset("space")
    Space(scenario.problem.rule("qda"), scenario.framing.window).solid(0)


def warm_up() -> None:
    warm_up_flat()
    _draw(preset("space"))


# Each of the first three starts with one of the largest kernels, so that its process holds no other by then.
STAGES = {"flat": warm_up_flat, "integrals": _integrate_in_space, "surfaces": _find_surfaces, "rest": warm_up}

if __name__ == "__main__":
    warm_up()
