"""The two long-lived processes: `serve` and `worker`."""

import signal
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from socket import socket

from django.conf import settings

from contracts.prices import load_prices
from kernel.errors import Refused
from kernel.home import address_file
from kernel.setup import ensure_database
from kernel.tasks import Queue, run_tasks_in_place
from resolveai.operations import broker, web
from resolveai.operations.forks import STOP_SIGNALS, Stop, forked, shared_metrics
from resolveai.operations.installation import holding_keys, require_own_keys
from resolveai.operations.sign_in.identities import read_grants
from resolveai.operations.workers import working
from runs.redaction import redact


def serve(listener: socket, *, ready: Callable[[str], None], processes: int = 1) -> None:
    """Serve until told to stop, and call `ready` with the address. Without Redis, each process is a worker too."""

    def run(stop: Stop, ready: Callable[[str], None] = lambda _: None) -> None:
        worker = nullcontext() if broker.is_shared() else working(settings.WORKER_SLOTS, stop)
        with worker, web.answering(listener, shared=processes > 1):
            ready(web.address(listener))
            stop.wait_for_it()

    run_tasks_in_place(False)
    with shared_metrics() if processes > 1 else nullcontext(), _installed(), _stoppable() as stop:
        with suppress(OSError):  # A full disk must not keep the server down.
            address_file().write_text(web.address(listener))
        if processes > 1 and not broker.is_shared():
            load_prices()  # once, into memory that the forks share
        web.warm_up()
        with forked([run] * (processes - 1), stop):
            run(stop, ready)


def work(slots: Mapping[Queue, int], *, ready: Callable[[], None]) -> None:
    """Take tasks from Redis until told to stop."""
    if not broker.is_shared():
        raise Refused("no_broker", "A worker needs REDIS_URL. Without Redis, `resolveai serve` does the work itself.")
    with _installed(), _stoppable() as stop, working(slots, stop):
        ready()
        stop.wait_for_it()


def check_settings() -> None:
    """Raise now what the first run or the first sign-in would."""
    redact("")
    read_grants(settings.OIDC_GROUPS)


@contextmanager
def _installed() -> Iterator[None]:
    with holding_keys():
        ensure_database()
        require_own_keys()
        check_settings()
        yield


@contextmanager
def _stoppable() -> Iterator[Stop]:
    """The first signal starts a graceful stop, and a second ends the process at once."""
    stop = Stop()

    def begin_stopping(*_: object) -> None:
        stop.signalled = True
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)

    for number in STOP_SIGNALS:
        signal.signal(number, begin_stopping)
    yield stop
    if not stop.signalled:
        raise Refused("worker_died", "A worker or a server process stopped by itself. The log above says why.")
