"""What the server holds for one connection. The tab can rebuild all of it on another."""

from collections.abc import Iterator
from functools import cache

from discrim_core.app.server.memory import return_memory_soon
from discrim_core.app.server.turns import Usage
from discrim_core.app.state import budget
from discrim_core.app.state.files import Files
from discrim_core.app.state.scenario import Scenario
from discrim_core.app.state.sources import TableFile
from discrim_core.app.study.cache import Cache
from discrim_core.app.study.jobs import Job
from discrim_core.app.ui.request import Request
from discrim_core.base.errors import InputError

_LARGE_FILES = 2**22  # bytes; less isn't worth a collection


@cache
def everyones_cache() -> Cache:
    return Cache(budget.shared_cache() // budget.MB)


class Visit:
    def __init__(self) -> None:
        self.files = Files()
        self.usage = Usage()
        self.download: Iterator[str] | None = None  # the parts that the tab has yet to fetch
        self._cache = Cache(budget.private_cache() // budget.MB)
        self._jobs: dict[str, Job] = {}
        self._on_screen: object = None

    def cache_for(self, scenario: Scenario) -> Cache:
        """Work on anything from an upload is never shared."""
        return self._cache if scenario.private else everyones_cache()

    def begin(self, request: Request) -> Job:
        """Cancels what this request makes needless: its lane's last job, and work on another screen."""
        superseded = {request.lane}
        if request.lane != "download":
            on_screen = (request.page, request.state, request.ui.stopped)
            if request.edits or on_screen != self._on_screen:
                superseded.add("thorough")
            self._on_screen = on_screen
        for lane in superseded & self._jobs.keys():
            self._jobs[lane].cancel()
        job = self._jobs[request.lane] = Job()
        return job

    def keep_only(self, files: list[TableFile]) -> None:
        """Results may quote rows, so they go when a file does."""
        if self.files.keep_only(files):
            self._cache.clear()
            self.download = None

    def next_part(self) -> str | None:
        """None once the download is whole."""
        if self.download is None:
            raise InputError("The download was interrupted. Try again.")
        part = next(self.download, None)
        if part is None:
            self.download = None
        return part

    def close(self) -> None:
        for job in self._jobs.values():
            job.cancel()
        if self.files.weight > _LARGE_FILES:
            return_memory_soon()
        self.keep_only([])
        self.files.abandon_arrival()
