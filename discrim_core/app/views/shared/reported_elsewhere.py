"""What the other pages say about the selecting and tuning that only the report does."""

from discrim_core.app.study.full import FullStudy
from discrim_core.app.study.study import Study


def is_the_reports(study: Study) -> bool:
    return isinstance(study, FullStudy) and study.is_reported


def left_to_the_report(study: Study) -> str:
    settings = study.scenario.analysis
    if is_the_reports(study):
        return ""
    done = {"stepwise selection": settings.stepwise, "tuning": settings.tune}
    words = " and ".join(name for name, is_on in done.items() if is_on)
    return f" Without the Report's {words}." if words else ""
