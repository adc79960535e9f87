"""Keeping a revision's trials apart when they write files."""

import threading
from collections.abc import Callable

from msgspec.structs import replace

from runs.replay.config import AgentSettings
from runs.replay.runner import reserve
from runs.replay.runner.host import Host, Program
from runs.replay.transcript import Transcript

_DISTURBED = "A trial wrote to the copy of the source that this one shared. From now on each has its own."


class Hosts:
    """Trials share one warm host and its copy of the source, until one writes there. Then each gets its own."""

    def __init__(self, settings: AgentSettings, program: Program) -> None:
        self._settings, self._program = settings, program
        self._shared = reserve.warm_or(Host(settings, program))
        self._apart = self._shared.source_changed()
        self._own: set[Host] = set()
        self._aborted = False
        self._lock = threading.Lock()
        self._begun = self._ended = 0

    def play(self, trial: Callable[[Host], Transcript]) -> Transcript:
        return self._on_its_own(trial) if self._apart else self._in_company(trial)

    def abort(self) -> None:
        self._aborted = True
        for host in (self._shared, *self._own):
            host.abort()

    def close(self) -> None:
        reserve.keep(self._shared)

    def _in_company(self, trial: Callable[[Host], Transcript]) -> Transcript:
        """Nothing tells which trial wrote, so only one that had the copy to itself can stand."""
        with self._lock:
            alone = self._begun == self._ended and not self._apart
            ticket = self._begun = self._begun + 1
        transcript = trial(self._shared)
        changed = self._shared.source_changed()
        with self._lock:
            self._ended += 1
            self._apart |= changed
            alone &= ticket == self._begun
        return replace(transcript, ending="disturbed", error=_DISTURBED) if changed and not alone else transcript

    def _on_its_own(self, trial: Callable[[Host], Transcript]) -> Transcript:
        host = Host(self._settings, self._program)
        self._own.add(host)
        if self._aborted:
            host.abort()
        try:
            return trial(host)
        finally:
            self._own.remove(host)
            host.close()
