"""The topic "All discriminants"."""

from discrim_core.app.study.absent import Absent, Missing
from discrim_core.app.study.full import FullStudy, full_study
from discrim_core.app.study.study import Study
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.glossary import term
from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.app.ui.numbers import error_of, number
from discrim_core.app.ui.parts import awaited, dash_sample, note, section, table
from discrim_core.app.views.fisher import charts
from discrim_core.app.views.fisher.projection import seen_through
from discrim_core.app.views.fisher.ranks import AtRank, by_rank
from discrim_core.app.views.shared.about import about
from discrim_core.app.views.shared.class_key import class_key
from discrim_core.app.views.shared.dots import drawn_numbers, row_dots
from discrim_core.app.views.shared.stages import board, concealable, empty_stage, stage
from discrim_core.base.wording import counted
from discrim_core.plot.figure import Figure
from discrim_core.samples.rows import Rows
from discrim_core.samples.tally import Tally

_FITTED_CURVES = " The curves are Gaussians fitted to the sample, not the true densities."
_FOR_A_TEST = "For test errors, choose a test on the Report page."


def _subject(whole: Study) -> Study:
    """All the chosen variables of a table, unless its rows are missing."""
    full = full_study(whole) if whole.scenario.source else whole
    return whole if isinstance(full, Missing) else full


def _ranks(study: Study) -> list[AtRank] | Absent:
    if isinstance(study.sample, Missing):
        return study.sample
    test = study.test if isinstance(study, FullStudy) else None
    usable = None if isinstance(test, Missing) else test
    weighted = study.scenario.rule.weighted
    return study.effort.later(by_rank, study.truth, study.basis, weighted, study.sample, usable)


def _counts(tally: Tally) -> str:
    return f"{tally.missed:,}/{tally.rows:,}"


def _errors(study: Study, found: list[AtRank], integrated: str) -> Child:
    tested = found[0].test is not None
    head = ["Rank", integrated, "Apparent"]
    rows = [(str(rank), [error_of(at.risk), _counts(at.apparent)]) for rank, at in enumerate(found, 1)]
    for (_, cells), at in zip(rows, found, strict=True):
        if at.test:
            cells.append(_counts(at.test))
    advice = None
    if isinstance(study, FullStudy) and not tested:
        missing = isinstance(study.test, Missing) and study.test.reason
        advice = note(missing) if missing else h("p.note.invitation", _FOR_A_TEST)
    return table([*head, "Test"] if tested else head, rows, "Errors at each rank"), advice


def _errors_plot(frame: Frame, found: list[AtRank] | Absent, integrated: str) -> Child:
    curves = [] if isinstance(found, Absent) else charts.error_curves(found, integrated, frame.look)

    def draw(figure: Figure) -> None:
        if curves:
            charts.draw_errors_by_rank(figure, curves)

    entries = (
        h("span", dash_sample(curve.dashes, curve.colour), term(f"{curve.name.lower()} error", curve.name))
        for curve in curves
    )
    key = h("p.key", entries, data_plot="ranks", stale=not curves)
    return frame.plot("ranks", "Error against rank", draw), key


def _coordinates(frame: Frame, study: Study, figure: Figure) -> Child:
    population = study.basis.population
    directions = population.discriminants.directions[:, :2]
    scores = seen_through(study.basis, directions, population.centre)
    drawn = study.drawn
    rows = drawn and Rows((drawn.points - population.centre) @ directions, drawn.codes)
    panel = charts.draw_coordinates(figure, scores, study.scenario.rule.weighted, rows)
    # On one discriminant, only the densities are drawn.
    if not rows or isinstance(study.sample, Missing) or directions.shape[1] == 1:
        return None
    return row_dots(frame, "coordinates", panel.area.to_pixels(rows.points), drawn_numbers(study.sample))


def topic(frame: Frame) -> tuple[Node, Child]:
    """The stage and the controls."""
    study = _subject(frame.study)
    rule = study.rule("fisher")
    if isinstance(rule, Missing):
        return empty_stage(frame, rule.reason), None
    eigenvalues = study.basis.population.discriminants.eigenvalues
    shares = eigenvalues / eigenvalues.sum()
    found = _ranks(study)
    integrated = "Plug-in" if frame.scenario.source else "True"
    coordinates = frame.plot(
        "coordinates",
        "The classes in discriminant coordinates",
        lambda figure: _coordinates(frame, study, figure),
    )
    plots = board(
        frame,
        h("div.picture", coordinates),
        frame.plot("shares", "Each discriminant's share", lambda figure: charts.draw_shares(figure, shares)),
        not isinstance(found, Missing) and _errors_plot(frame, found, integrated),
    )
    words = (
        "The classes are shown in a ",
        term("projection"),
        f" of {counted(study.truth.means.shape[1], 'variable')} onto ",
        term("Fisher's discriminant", counted(min(len(eigenvalues), 2), "discriminant")),
        ", with Fisher's regions at that rank.",
        study.estimate is not study.truth and len(eigenvalues) == 1 and _FITTED_CURVES,
    )
    spectrum = (
        (str(rank), (number(value, 7), f"{share:.1%}"))
        for rank, (value, share) in enumerate(zip(eigenvalues, shares, strict=True), 1)
    )
    controls = h(
        "div.field",
        section("Errors", awaited(found, lambda ranks: _errors(study, ranks, integrated), "div.field")),
        section("Discriminants", table(["", "Eigenvalue", "Share"], spectrum, "Eigenvalues")),
        key="ranks",
    )
    return stage(class_key(frame), plots, about(study, words)), concealable(frame, controls)
