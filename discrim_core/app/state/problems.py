"""Between the library's problems and the app's links."""

from typing import Any
from urllib.parse import parse_qs, urlsplit

import numpy as np

from discrim_core.app.state import links
from discrim_core.app.state.groups import stored_costs
from discrim_core.app.state.scenario import Scenario, plain_axis_names
from discrim_core.base.errors import InputError
from discrim_core.model.problem import Problem
from discrim_core.model.variables import Variables

_NO_FILE = "python"  # in place of a digest: no file has it, so the rows show as missing


def link_to(problem: Problem, address: str) -> str:
    """See `Problem.link`."""
    parts = urlsplit(str(address).strip())
    if parts.scheme not in ("http", "https") or not parts.netloc:
        raise InputError(f"“{address}” is not an address. Give the app's, such as http://localhost:8501/.")
    page = parts._replace(path=parts.path or "/", query="", fragment="").geturl()
    scenario = _scenario_of(problem)
    code = links.encode(scenario)
    # Proxies refuse a long query string, but never see a fragment.
    return links.address_of(page, code, scenario.private or not links.fits_a_link(code))


def _shape_of(problem: Problem, index: int) -> dict[str, Any]:
    own = problem.clusters.of_classes([index])
    columns = (own.weights.tolist(), own.means.tolist(), own.covariances.tolist())
    first, *further = (
        {"weight": weight, "mean": mean, "covariance": covariance}
        for weight, mean, covariance in zip(*columns, strict=True)
    )
    df = float(own.df[0]) if own.heavy else None
    return {"mean": first["mean"], "covariance": first["covariance"], "clusters": further, "df": df}


def _scenario_of(problem: Problem) -> Scenario:
    count, dimensions = problem.means.shape
    if dimensions > 3:
        raise InputError(
            f"A link holds up to 3 variables, and this problem has {dimensions}. "
            "Fit it to fewer, or upload its table in the app."
        )
    extra = problem.costs[:, count:]
    if extra.shape[1] > 1 or (extra.size and np.ptp(extra)):
        raise InputError(
            "A link holds one extra decision at most, and it must cost the same for all classes."
        )
    names = [str(label) for label in problem.classes]
    groups = [
        {"name": name, "prior": prior, **_shape_of(problem, index)}
        for index, (name, prior) in enumerate(zip(names, problem.priors.tolist(), strict=True))
    ]
    variables = [str(name) for name in problem.population.variables.names or ()]
    data: dict[str, Any] = {
        "classes": groups,
        "variables": variables,
        "costs": stored_costs(problem.costs[:, :count]),
        "reject_cost": float(extra[0, 0]) if extra.size else None,
    }
    if problem.sizes is not None:
        for group, size in zip(groups, problem.sizes.tolist(), strict=True):
            group["size"] = size
        data["source"] = {
            "name": "data from Python",
            "digest": _NO_FILE,
            "class_column": "class",
            "variables": variables or plain_axis_names(dimensions),
            "labels": names,
        }
    return Scenario.parse(data)


def problem_in(link: str) -> Problem:
    """See `Problem.from_link`."""
    text = str(link).strip()
    parts = urlsplit(text)
    codes = parse_qs(parts.fragment).get("s") or parse_qs(parts.query).get("s")
    if not codes and parts.netloc:
        raise InputError("That address holds no scenario. Copy the link that the app's Share button gives.")
    page = parts.path.rstrip("/").rpartition("/")[2]
    scenario = links.decode(codes[0] if codes else text).scenario.on_page(page).shown
    pictured = scenario.problem
    numbered = scenario.names == [str(index) for index in range(len(scenario.names))]
    return Problem(
        pictured.means,
        pictured.covariances,
        pictured.priors,
        pictured.costs,
        classes=None if numbered else scenario.names,
        sizes=pictured.sizes,
        variables=Variables(scenario.dimensions, scenario.variables or None),
        clusters=None if pictured.gaussian else pictured.clusters,
    )
