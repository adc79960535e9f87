"""A worker: slots for each queue, the clock that sends periodic tasks, and the assembler of traces."""

import logging
import os
import socket
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from threading import Event, Thread

from celery.worker import state
from django.conf import settings
from django.db import Error, close_old_connections, connections
from django.utils import timezone

from ingest.services.assembly import assemble_next
from kernel.celery import app, send_due
from kernel.tasks import Queue, run_tasks_in_place
from replay.tasks import stopping
from resolveai.operations import broker
from resolveai.operations.models import WorkerProcess
from resolveai.operations.slots import Slot
from runs.admission import is_receiving
from runs.tasks import index_runs

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.5
_POLL_SECONDS = 0.25
_YIELD_SECONDS = 1
_RETRY_SECONDS = 2
_IDLE_EXIT_SECONDS = 3  # an idle slot looks up every 2 s, unless it is waiting for the broker to return


@contextmanager
def working(slots: Mapping[Queue, int], stop: Event) -> Iterator[None]:
    """Run tasks in the background. Sets `stop` if a slot dies, so that the process ends and is started again."""
    run_tasks_in_place(False)
    app.finalize()
    app.set_default()
    stopping.clear()
    name = f"{socket.gethostname()}:{os.getpid()}"
    running = [Slot(queue, f"{queue}-{number}@{name}") for queue, count in slots.items() for number in range(count)]
    clock = Thread(target=_keep_time, args=(name, slots, running, stop), name="clock", daemon=True)
    assemblers = [Thread(target=_assemble, args=(stop,), name="assembler", daemon=True)] if "ingest" in slots else []
    for thread in (*running, clock, *assemblers):
        thread.start()
    try:
        yield
    finally:
        stop.set()
        stopping.set()  # a replay hands its trials back, rather than see a long batch out
        _finish(running)
        for thread in (clock, *assemblers):
            thread.join(_IDLE_EXIT_SECONDS)


def live_slots() -> Counter[str]:
    """How many tasks of each queue the living workers can run at once."""
    alive = WorkerProcess.objects.filter(seen_at__gt=timezone.now() - WorkerProcess.PRESUMED_DEAD_AFTER)
    return sum(map(Counter, alive.values_list("slots", flat=True)), Counter())


def _assemble(stop: Event) -> None:
    """It asks the database, since a task in memory would stay in the one process that received the spans."""
    while not stop.is_set():
        try:
            _let_senders_go_first()
            close_old_connections()
            if assemble_next():
                index_runs()
            else:
                stop.wait(_POLL_SECONDS)
        except Exception:
            log.warning("Traces could not be assembled.", exc_info=True)
            stop.wait(_RETRY_SECONDS)
    connections.close_all()


def _let_senders_go_first() -> None:
    """Two threads of one process slow each other down, also while one of them holds the database's lock."""
    deadline = time.monotonic() + _YIELD_SECONDS
    while is_receiving() and time.monotonic() < deadline:
        time.sleep(0.02)


def _keep_time(name: str, slots: Mapping[Queue, int], running: list[Slot], stop: Event) -> None:
    report_at = timezone.now()
    while not stop.is_set():
        try:
            close_old_connections()
            if report_at <= timezone.now():
                _report(name, slots)
                report_at = timezone.now() + WorkerProcess.REPORTS_EVERY
            send_due()
        except Exception:
            log.warning("Periodic tasks could not be sent.", exc_info=True)
            stop.wait(_RETRY_SECONDS)
        if not stop.wait(_TICK_SECONDS) and not all(slot.is_alive() for slot in running):
            log.critical("A slot has died, so this process stops.")
            stop.set()
    with suppress(Error):
        WorkerProcess.objects.filter(name=name).delete()
    connections.close_all()


def _report(name: str, slots: Mapping[Queue, int]) -> None:
    """Raises if the broker is out of reach: such a worker must not count as alive, or claim the periodic tasks."""
    broker.backlog(next(iter(slots)))
    now = timezone.now()
    WorkerProcess.objects.filter(seen_at__lt=now - WorkerProcess.PRESUMED_DEAD_AFTER).delete()
    WorkerProcess(name, dict(slots), now).save()


def _finish(running: list[Slot]) -> None:
    """Wait for the tasks in hand. One that outlasts the grace period is sent again by its sweep."""
    began = time.monotonic()
    idle_seconds = _IDLE_EXIT_SECONDS if broker.is_shared() else 0.1  # only Redis must be told what was not taken
    while any(slot.is_alive() for slot in running):
        if time.monotonic() - began > (settings.SHUTDOWN_SECONDS if state.active_requests else idle_seconds):
            return
        # Again each time round: a slot that was still connecting has since set its own state.
        for slot in running:
            slot.close()
        time.sleep(0.02)
