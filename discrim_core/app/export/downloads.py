"""Each kind of download, as a file's name and its contents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from discrim_core.app.export.html import html_page
from discrim_core.app.export.names import file_name
from discrim_core.app.export.pictures import picture
from discrim_core.app.export.report_script import report_script
from discrim_core.app.export.script import model_script, script
from discrim_core.app.state import sharing
from discrim_core.app.state.dataset import Dataset
from discrim_core.app.state.saved_model import Conditions, SavedModel
from discrim_core.app.study.absent import Missing
from discrim_core.app.study.full import FullStudy, ModelStudy, reported_study
from discrim_core.app.study.grouping import telling_columns
from discrim_core.app.study.study import Study
from discrim_core.app.ui.frame import Frame
from discrim_core.app.ui.request import Download
from discrim_core.app.views import PAGE_TITLES
from discrim_core.app.views.lessons.course import as_file
from discrim_core.app.views.report.batch import Batch, batch_of
from discrim_core.app.views.report.classified import classified_blocks
from discrim_core.app.views.report.reported import fit_of, on_columns, report_of
from discrim_core.app.views.report.wording import Report
from discrim_core.base.errors import InputError
from discrim_core.model.registry import RULES
from discrim_core.tables import Dialect, to_csv

_SAMPLE_BLOCK = 50_000  # rows
_LONGEST_PART = 6 * 2**20  # characters, well within what one of Streamlit's messages may hold


@dataclass(frozen=True)
class File:
    """Text, made a part at a time since it may be very long; or a figure for the browser to render."""

    name: str
    type: str
    parts: Iterator[str] | None = None
    figure: dict[str, Any] | None = None


def _in_parts(text: str) -> Iterator[str]:
    return (text[start : start + _LONGEST_PART] for start in range(0, len(text), _LONGEST_PART))


def _csv(name: str, blocks: Iterable[pd.DataFrame], dialect: Dialect) -> File:
    parts = (to_csv(block, index == 0, dialect).decode() for index, block in enumerate(blocks))
    return File(name, "text/csv", parts)


def _sample_blocks(study: Study) -> Iterator[pd.DataFrame]:
    scenario = study.scenario
    if scenario.source or isinstance(study.sample, Missing):
        raise InputError("Only stated classes have a simulated sample.")
    rows = study.sample.rows
    columns = [name.translate(str.maketrans("₁₂₃", "123")) for name in scenario.axis_names]
    frame = pd.DataFrame(rows.points, columns=columns)
    label = "true class" if "class" in columns else "class"
    frame[label] = pd.Categorical.from_codes(rows.codes.astype(int), pd.Index(scenario.names))
    return (frame.iloc[start : start + _SAMPLE_BLOCK] for start in range(0, len(frame), _SAMPLE_BLOCK))


def _reported(study: Study) -> FullStudy:
    full = reported_study(study)
    if isinstance(full, Missing):
        raise InputError(full.reason)
    return full


def _dialect_of_cases(study: FullStudy) -> Dialect:
    """That of the cases' own file or, for a typed case, of the training table."""
    if isinstance(batch := batch_of(study), Batch):
        return Dialect.like(batch.table.reading)
    source = study.scenario.source
    if source and isinstance(study.dataset, Dataset):
        return Dialect.like(study.files.table(source).reading)
    return Dialect()


def _cases(frame: Frame) -> File:
    study = _reported(frame.study)
    name = file_name(frame, "classified", extension="csv")
    return _csv(name, classified_blocks(study), _dialect_of_cases(study))


def _picture(frame: Frame, wanted: Download) -> File:
    drawn = picture(frame, wanted.figure)
    shade = "grey" if frame.ui.greyscale else ""
    name = file_name(frame, drawn.title, frame.ui.picture_size, shade, extension=wanted.kind)
    return File(name, wanted.kind, figure=drawn.figure)


def _html(frame: Frame) -> File:
    page = "" if frame.whole.lesson else PAGE_TITLES[frame.request.page]
    return File(file_name(frame, page, extension="html"), "text/html", _in_parts(html_page(frame)))


def _report(study: Study) -> Report:
    report = report_of(_reported(study))
    assert isinstance(report, Report)  # a download leaves nothing pending
    return report


def _script_text(frame: Frame) -> str:
    if frame.request.page != "report":
        return script(frame.study)
    report = _report(frame.study)
    study = report.study
    if not isinstance(study, ModelStudy):
        return report_script(report, file_name(frame, "regions", extension="html"))
    fits = {name: fit_of(study, report.summary, name) for name in report.summary.fits if name in RULES}
    rules = {name: fit.options for name, fit in fits.items() if fit.columns}
    return model_script(study, on_columns(study.truth, report.columns), rules)


def _script(frame: Frame) -> File:
    name = file_name(frame, "report" if frame.request.page == "report" else "errors", extension="py")
    importable = name.replace("-", "_")
    return File(importable, "text/x-python", _in_parts(_script_text(frame)))


def _saved_model(study: Study) -> SavedModel:
    source = study.scenario.source
    if source is None:
        raise InputError("Stated classes are all in the scenario file already.")
    report = _report(study)
    if isinstance(report.study, ModelStudy):
        return report.study.saved
    return SavedModel(
        source=source.changed({"original": None}),
        means=report.study.truth.means.tolist(),
        covariances=report.study.truth.covariances.tolist(),
        conditions=Conditions.of(study.scenario),
        summary=report.summary,
    )


def _scenario(frame: Frame, kind: str) -> File:
    study = frame.study
    rows = (
        sharing.carried_tables(study.scenario, study.files, telling_columns(study))
        if kind == "scenario with rows"
        else {}
    )
    model = _saved_model(study) if kind == "scenario with model" else None
    contents = sharing.scenario_file(frame.whole, rows, model)
    return File(file_name(frame, kind, extension="json"), "application/json", _in_parts(contents.decode()))


def download(frame: Frame, wanted: Download) -> File:
    study = frame.study
    match wanted.kind:
        case "png" | "svg":
            return _picture(frame, wanted)
        case "html":
            return _html(frame)
        case "script":
            return _script(frame)
        case "lesson":
            text = as_file(frame.whole.lesson)
            return File(file_name(frame, extension="toml"), "application/toml", _in_parts(text))
        case "sample":
            name = file_name(frame, f"sample seed {frame.scenario.seed}", extension="csv")
            return _csv(name, _sample_blocks(study), Dialect())
        case "cases":
            return _cases(frame)
        case "scenario" | "scenario with rows" | "scenario with model":
            return _scenario(frame, wanted.kind)
