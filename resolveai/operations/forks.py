"""Copies of the server on one socket, since one Python process uses one core."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.connection import wait
from tempfile import TemporaryDirectory
from threading import Event, Thread

from django.db import connections

from kernel.errors import Refused

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"

_MOST_BY_DEFAULT = 4
"""Each takes up to 200 MB and 18 connections, of PostgreSQL's usual 100."""


class Stop(Event):
    signalled = False

    def wait_for_it(self) -> None:
        connections.close_all()
        # A signal handler must not take the event's lock, which this very thread may hold.
        while not self.signalled and not self.wait(0.1):
            pass


def usual_count() -> int:
    """The default number of server processes. Forking is safe on Linux alone."""
    return min(len(os.sched_getaffinity(0)), _MOST_BY_DEFAULT) if sys.platform == "linux" else 1


@contextmanager
def shared_metrics() -> Iterator[None]:
    """Any copy may be scraped, so they count in one folder. Enter it before prometheus_client is imported."""
    with TemporaryDirectory(prefix="resolveai-metrics-") as folder:
        os.environ[METRICS_FOLDER] = folder
        yield


@contextmanager
def forked(jobs: Sequence[Callable[[Stop], None]], stop: Stop) -> Iterator[None]:
    """Run each job in a child, forked before any thread starts. They stop with `stop`, and set it if one ends."""
    if jobs and sys.platform != "linux":
        raise Refused("cannot_fork", "More than one process needs Linux. Start several servers instead.")
    connections.close_all()
    children = [multiprocessing.get_context("fork").Process(target=_child, args=(job, stop)) for job in jobs]
    for child in children:
        child.start()

    def watch() -> None:
        while not (stop.signalled or stop.is_set() or wait([child.sentinel for child in children], 0.05)):
            pass
        stop.set()
        for child in children:
            child.terminate()

    if children:
        Thread(target=watch, name="forks", daemon=True).start()
    try:
        yield
    finally:
        stop.set()
        for child in children:
            child.join()


def _child(run: Callable[[Stop], None], stop: Stop) -> None:
    """Ctrl-C reaches it too, so no second signal hurries it. It ends at once if its parent does."""
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: setattr(stop, "signalled", True))
    Thread(target=_end_with_parent, name="parent", daemon=True).start()
    run(stop)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
