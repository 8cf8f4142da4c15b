"""Who goes next, on a clock that moves only when a test says so."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from discrim_core.app.server import turns
from discrim_core.app.study.jobs import Cancelled, Job
from discrim_core.base.pausing import checkpoint
from tests.hosting.visitor import PATIENCE, eventually


class Queue:
    """One place, and jobs that each end at their first checkpoint."""

    def __init__(self, threads):
        self.now = 0.0
        self.own_time = threading.local()
        self.turns = turns.Turns(places=1)
        self.served = []
        self._threads = threads

    def work_for(self, seconds):
        self.now += seconds
        self.own_time.seconds = self.thread_time() + seconds

    def thread_time(self):
        return getattr(self.own_time, "seconds", 0.0)

    def usage(self, turns_had):
        usage = turns.Usage()
        for _ in range(turns_had):
            usage.charge(self.now)
        return usage

    def join(self, name, turns_had, job=None):
        """Queue a job that is past its free turn."""

        def work():
            self.now -= 1  # it began a while ago
            with self.turns.taken_by(job or Job(), self.usage(turns_had)):
                self.work_for(1)
                checkpoint()
                self.served.append(name)

        waiting = len(self.turns._waiting)
        future = self._threads.submit(work)
        eventually(lambda: len(self.turns._waiting) > waiting)
        return future


@pytest.fixture
def queue(monkeypatch):
    """The test's own thread holds the place, until the clock moves."""
    with ThreadPoolExecutor() as threads:
        queue = Queue(threads)
        clock = SimpleNamespace(monotonic=lambda: queue.now, thread_time=queue.thread_time)
        monkeypatch.setattr(turns, "time", clock)
        with queue.turns.taken_by(Job(), turns.Usage()):
            queue.work_for(1)
            checkpoint()
            yield queue


def test_whoever_has_had_the_least_time_goes_first(queue):
    jobs = [queue.join(name, had) for name, had in {"most": 9, "least": 0, "some": 4}.items()]
    assert queue.served == []
    queue.now += 1  # the holder's turn ends, though it has reached no checkpoint
    for job in jobs:
        job.result(PATIENCE)
    assert queue.served == ["least", "some", "most"]


def test_when_memory_is_short_the_oldest_job_goes_first(queue, monkeypatch):
    jobs = []
    for name, had in {"first": 9, "second": 0, "third": 4}.items():
        jobs.append(queue.join(name, had))
        queue.now += 0.001
    monkeypatch.setattr(turns.budget, "is_short", lambda: True)
    queue.now += 1
    for job in jobs:
        job.result(PATIENCE)
    assert queue.served == ["first", "second", "third"]


def test_short_work_never_queues_however_long_others_delay_it(queue):
    usage = queue.usage(turns_had=0)
    with queue.turns.taken_by(Job(), usage):
        queue.now += 1
        checkpoint()
    assert usage.recent(queue.now) == 0  # it was given no turn


def test_a_job_that_is_cancelled_leaves_the_queue(queue):
    job = Job()
    waiting = queue.join("cancelled", 0, job)
    job.cancel()
    assert isinstance(waiting.exception(PATIENCE), Cancelled)
    assert not queue.turns._waiting


def test_old_turns_are_forgotten(queue):
    earlier = queue.usage(turns_had=100)
    queue.now += 120
    assert earlier.recent(queue.now) < queue.usage(turns_had=1).recent(queue.now)
