"""One agent's finished runs, and the thread that sends them."""

import os
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field
from pathlib import Path

from resolveai_sdk.errors import log, warn_once
from resolveai_sdk.run import Document
from resolveai_sdk.sender.server import Crashed, Server, Unavailable
from resolveai_sdk.sender.spool import DROPPED, REFUSED, Spool, SpoolFile, encode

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
    unspooled: int = 0
    """How many of the runs the disk refused."""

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
        self._server, self._spool, self._agent = Server(url, token), Spool(url, agent), agent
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
        self._id, self._dropped, self._reported = os.urandom(8).hex(), 0, 0
        """The dropped runs that the disk could not count, and how many of them the server knows of."""
        self._report_at = 0.0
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
                batch.unspooled += 1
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
            if batch.unspooled:
                self._lost = True
                self._dropped += batch.unspooled
                warn_once("ResolveAI is dropping runs: it has no spool, and too many wait in memory.")

    def _work(self) -> None:
        while True:
            self._wake.wait(self._pause or IDLE_SECONDS)
            if self._asked == self._answered:
                time.sleep(GATHER_SECONDS)
            self._wake.clear()
            asked = self._asked
            if asked > self._answered:
                self._retry_at = self._report_at = 0.0
            try:
                self._send_own()
                self._trim()
                self._send_spool()
                if time.monotonic() >= self._retry_at:
                    self._pause, self._trouble = 0.0, None
                    self._report_losses()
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
            # A rule reads a case's earlier turns, so older runs go first, unless one of them may crash the server.
            if batch.files and not isinstance(self._trouble, Crashed):
                self._send_spool(before=batch.files[0].path)
                self._retry_at = 0.0 if isinstance(self._trouble, Crashed) else self._retry_at
            if self._try(batch.runs):
                batch.remove()
            elif not batch.unspooled:
                batch.leave()
            else:
                return
            self._closed.popleft()

    def _send_spool(self, before: Path | None = None) -> None:
        if time.monotonic() < self._retry_at:
            return
        for batch in self._left_in_spool(before):
            if self._try(batch.runs):
                batch.remove()
                continue
            if isinstance(self._trouble, Crashed):
                # To the back of the line, in halves, so that one run cannot hold up the others for good.
                half = len(batch.runs) // 2
                for runs in filter(None, (batch.runs[:half], batch.runs[half:])):
                    self._spool.put(runs)
                batch.remove()
            batch.leave()
            return

    def _trim(self) -> None:
        if dropped := self._spool.trim():
            self._lost = True
            log.warning("The ResolveAI spool is full, so %s runs were dropped. Raise RESOLVEAI_SPOOL_MB.", dropped)
            try:
                self._spool.note_dropped(dropped)
            except OSError:
                with self._lock:
                    self._dropped += dropped

    def _report_losses(self) -> None:
        """A server that does not take them, such as one of an earlier release, holds back no run."""
        if time.monotonic() < self._report_at:
            return
        self._report_at = time.monotonic() + LONGEST_PAUSE_SECONDS
        if (dropped := self._dropped) > self._reported and self._server.report_loss(self._agent, self._id, dropped):
            self._reported = dropped
        for file in self._spool.waiting(DROPPED):
            file.remove() if self._server.report_loss(self._agent, file.path.stem, file.count()) else file.leave()

    def _left_in_spool(self, before: Path | None) -> Iterator[Batch]:
        """A job queue leaves one file for each run, so files are sent together, unless one may crash the server."""
        batch = Batch()
        for file in self._spool.waiting(before=before):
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
