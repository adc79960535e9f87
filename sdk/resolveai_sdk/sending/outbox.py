"""One agent's finished runs, and the thread that sends them."""

import json
import logging
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from contextvars import Context
from itertools import islice

from resolveai_sdk.recording import Document
from resolveai_sdk.sending import spool
from resolveai_sdk.sending.server import Away, Crashed, Server

MAX_IN_MEMORY = 10_000
BATCH_RUNS, BATCH_BYTES = 100, 4 * 2**20
GATHER_SECONDS = 0.05
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.5, 30.0

log = logging.getLogger("resolveai")


class Outbox:
    """A run stays in the queue until the server or the disk has it."""

    def __init__(self, server: Server, disk: spool.Spool) -> None:
        self._server, self._spool = server, disk
        self._queue: deque[Document] = deque()
        self._saved: set[str] = set()
        self._wake = threading.Event()
        self._round = threading.Condition()
        self._asked = self._answered = 0
        self._pause = self._retry_at = 0.0
        self._trouble: Exception | None = None
        self._overflowed = False
        self._mishap = False
        """A run was refused or dropped since the last flush."""
        self._thread = threading.Thread(target=self._work, name="resolveai-outbox", daemon=True)
        # Python refuses new threads while it exits. `save` then takes the runs to disk.
        with suppress(RuntimeError):
            Context().run(self._thread.start)

    def put(self, run: Document) -> None:
        if len(self._queue) < MAX_IN_MEMORY:
            self._queue.append(run)
            self._wake.set()
            return
        self._mishap = True
        if not self._overflowed:
            self._overflowed = True
            log.warning("ResolveAI is dropping runs: %s are waiting in memory already.", MAX_IN_MEMORY)

    def flush(self, deadline: float) -> bool:
        """Try now, and wait for that. True if the server has every run."""
        with self._round:
            self._asked += 1
            asked = self._asked
            self._wake.set()
            in_time = self._round.wait_for(lambda: self._answered >= asked, deadline - time.monotonic())
        mishap, self._mishap = self._mishap, False
        return in_time and not self._pause and not mishap

    def save(self) -> None:
        """Put what is in memory on disk, from the caller's thread."""
        unsaved = [run for run in self._queue.copy() if run["id"] not in self._saved]
        try:
            for batch in _batches(_encoded(unsaved)):
                self._spool.put(batch)
        except Exception as error:
            log.warning("ResolveAI can neither send nor spool %s runs: %s", len(unsaved), error)
        else:
            self._saved.update(run["id"] for run in unsaved)
            self._wake.set()

    def _work(self) -> None:
        while True:
            self._wake.wait(self._pause or None)
            if self._asked == self._answered:
                time.sleep(GATHER_SECONDS)
            self._wake.clear()
            asked = self._asked
            if asked > self._answered:
                self._retry_at = 0.0
            try:
                self._send_queue()
                self._send_spool()
            except Exception as error:
                self._back_off(error)
            with self._round:
                self._answered = asked
                self._round.notify_all()

    def _send_queue(self) -> None:
        while taken := list(islice(self._queue.copy(), BATCH_RUNS)):
            for batch in _batches(_encoded(run for run in taken if run["id"] not in self._saved)):
                if not self._try(batch):
                    self._spool.put(batch)
            for _ in taken:
                self._saved.discard(self._queue.popleft()["id"])

    def _send_spool(self) -> None:
        if time.monotonic() < self._retry_at:
            return
        for path in self._spool.waiting():
            runs = spool.read(path)
            if self._try(runs):
                path.unlink(missing_ok=True)
                self._send_queue()
                continue
            if isinstance(self._trouble, Crashed):
                # To the back of the line, in halves, so that one run cannot hold up the others for good.
                for half in filter(None, (runs[: len(runs) // 2], runs[len(runs) // 2 :])):
                    self._spool.put(half)
                path.unlink(missing_ok=True)
            return
        if time.monotonic() >= self._retry_at:
            self._pause, self._overflowed = 0.0, False

    def _try(self, batch: list[bytes]) -> bool:
        if time.monotonic() < self._retry_at:
            return False
        try:
            refusals = self._server.post(batch) if batch else []
        except Away as error:
            self._back_off(error)
            return False
        for refusal in refusals:
            self._mishap = True
            log.warning("ResolveAI refused a run (%s). It is kept in %s.", refusal.reason, self._spool.folder)
            with suppress(Exception):
                self._spool.put([refusal.run], spool.REFUSED)
        return True

    def _back_off(self, error: Exception) -> None:
        self._trouble = error
        if not self._pause:
            log.warning("ResolveAI cannot take runs now (%s). They wait in %s.", error, self._spool.folder)
        self._pause = min(2 * self._pause or FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS)
        self._retry_at = time.monotonic() + self._pause


def _encoded(runs: Iterable[Document]) -> Iterator[bytes]:
    for run in runs:
        try:
            yield json.dumps(run, separators=(",", ":")).encode()
        except ValueError as error:
            log.warning("ResolveAI dropped the run %s, which JSON cannot hold: %s", run["id"], error)


def _batches(runs: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch: list[bytes] = []
    size = 0
    for run in runs:
        if batch and (len(batch) == BATCH_RUNS or size + len(run) > BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(run)
        size += len(run)
    if batch:
        yield batch
