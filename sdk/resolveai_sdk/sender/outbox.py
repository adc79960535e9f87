"""One agent's finished runs, and the thread that sends them."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field

from resolveai_sdk.errors import log, warn_once
from resolveai_sdk.run import Document
from resolveai_sdk.sender.server import Crashed, Server, Unavailable
from resolveai_sdk.sender.spool import REFUSED, Spool, SpoolFile, encode

BATCH_RUNS, BATCH_BYTES = 100, 4 * 2**20
MAX_BATCHES = 100
"""In memory. Later ones wait in the spool alone."""
GATHER_SECONDS = 0.05
IDLE_SECONDS = 2.0
"""How often the spool is searched for what other processes left."""
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.5, 30.0


@dataclass
class Batch:
    """The runs of one POST, and the spool's files that hold them."""

    runs: list[bytes] = field(default_factory=list)
    files: list[SpoolFile] = field(default_factory=list)
    spooled: bool = True
    """False if the disk refused any of the runs."""

    @property
    def full(self) -> bool:
        return len(self.runs) >= BATCH_RUNS or sum(map(len, self.runs)) >= BATCH_BYTES

    def leave(self) -> None:
        while self.files:
            self.files.pop().leave()

    def remove(self) -> None:
        while self.files:
            self.files.pop().remove()


class Outbox:
    """A run is in the spool before its agent returns, and stays there until the server has it.

    It is sent from memory while this process lives, so that the server redacts it with the server's own key.
    """

    def __init__(self, url: str, token: str, agent: str) -> None:
        self._server, self._spool = Server(url, token), Spool(url, agent)
        self._open = Batch()
        self._closed: deque[Batch] = deque()
        self._lock = threading.RLock()
        self._wake = threading.Event()
        self._wake.set()
        self._round = threading.Condition()
        self._asked = self._answered = 0
        self._pause = self._retry_at = 0.0
        self._trouble: Exception | None = None
        self._lost = False
        """A run was refused or dropped since the last flush."""
        # Python refuses new threads while it exits. The spool has the runs.
        with suppress(RuntimeError):
            Context().run(threading.Thread(target=self._work, name="resolveai-outbox", daemon=True).start)

    def put(self, run: Document) -> None:
        encoded = encode(run)
        with self._lock:
            batch = self._open
            batch.runs.append(encoded)
            try:
                batch.files = batch.files or [self._spool.create()]
                self._spool.add(batch.files[0], encoded)
            except Exception as error:
                batch.spooled = False
                warn_once(f"ResolveAI keeps runs in memory alone. Set RESOLVEAI_SPOOL. ({type(error).__name__})")
            if batch.full:
                self._close_batch()
        self._wake.set()

    def flush(self, deadline: float) -> bool:
        """Try now, and wait for that. True if the server has every run."""
        with self._round:
            self._asked += 1
            asked = self._asked
            self._wake.set()
            in_time = self._round.wait_for(lambda: self._answered >= asked, deadline - time.monotonic())
        lost, self._lost = self._lost, False
        return in_time and not self._pause and not lost

    def _close_batch(self) -> None:
        with self._lock:
            batch, self._open = self._open, Batch()
            if len(self._closed) < MAX_BATCHES:
                self._closed.append(batch)
                return
            batch.leave()
            if not batch.spooled:
                self._lost = True
                warn_once("ResolveAI is dropping runs: it has no spool, and too many wait in memory.")

    def _work(self) -> None:
        while True:
            self._wake.wait(self._pause or IDLE_SECONDS)
            if self._asked == self._answered:
                time.sleep(GATHER_SECONDS)
            self._wake.clear()
            asked = self._asked
            if asked > self._answered:
                self._retry_at = 0.0
            try:
                self._send_own()
                self._spool.trim()
                self._send_spool()
            except Exception as error:
                self._back_off(error)
            with self._round:
                self._answered = asked
                self._round.notify_all()

    def _send_own(self) -> None:
        self._send_closed()
        if self._open.runs and not self._closed:
            self._close_batch()
            self._send_closed()

    def _send_closed(self) -> None:
        while self._closed:
            batch = self._closed[0]
            if self._try(batch.runs):
                batch.remove()
            elif batch.spooled:
                batch.leave()
            else:
                return
            self._closed.popleft()

    def _send_spool(self) -> None:
        if time.monotonic() < self._retry_at:
            return
        for batch in self._left_in_spool():
            if self._try(batch.runs):
                batch.remove()
                self._send_own()
                continue
            if isinstance(self._trouble, Crashed):
                # To the back of the line, in halves, so that one run cannot hold up the others for good.
                half = len(batch.runs) // 2
                for runs in filter(None, (batch.runs[:half], batch.runs[half:])):
                    self._spool.put(runs)
                batch.remove()
            batch.leave()
            return
        if time.monotonic() >= self._retry_at:
            self._pause, self._trouble = 0.0, None

    def _left_in_spool(self) -> Iterator[Batch]:
        """A job queue leaves one file for each run, so files are sent together, unless one may crash the server."""
        batch = Batch()
        for file in self._spool.waiting():
            batch.files.append(file)
            batch.runs += file.read()
            if batch.full or isinstance(self._trouble, Crashed):
                yield batch
                batch = Batch()
        if batch.files:
            yield batch

    def _try(self, runs: list[bytes]) -> bool:
        if time.monotonic() < self._retry_at:
            return False
        try:
            refusals = self._server.post(runs) if runs else []
        except Unavailable as error:
            self._back_off(error)
            return False
        for refusal in refusals:
            self._lost = True
            log.warning("ResolveAI refused a run (%s). It is kept in %s.", refusal.reason, self._spool.folder)
            with suppress(Exception):
                self._spool.put([refusal.run], REFUSED)
        return True

    def _back_off(self, error: Exception) -> None:
        self._trouble = error
        if not self._pause:
            log.warning("ResolveAI cannot take runs now (%s). They wait in %s.", error, self._spool.folder)
        self._pause = min(2 * self._pause or FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS)
        self._retry_at = time.monotonic() + self._pause
