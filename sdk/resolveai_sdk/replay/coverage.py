"""Which lines of the agent's own source ran inside its tools."""

import os
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

from resolveai_sdk.run import ReadAttempt, place

_PATIENCE = 20_000
"""Lines that one function may run with no new one among them, before it is left to run at full speed."""


class _Lines:
    def __init__(self) -> None:
        self.seen: dict[CodeType, set[int]] = defaultdict(set)
        self.repeats: dict[CodeType, int] = defaultdict(int)

    def __call__(self, frame: FrameType, event: str, _: object) -> Any:
        code = frame.f_code
        if event == "line" and frame.f_lineno not in self.seen[code]:
            self.seen[code].add(frame.f_lineno)
            self.repeats[code] = 0
        self.repeats[code] += 1
        frame.f_trace_lines = self.repeats[code] < _PATIENCE
        return self


class Coverage:
    """Tracing is slow, so the main thread is traced only while a tool's body runs."""

    def __init__(self, source: str | None) -> None:
        """With no `source`, nothing is measured."""
        self._source = source and source + os.sep
        self._lines: dict[ReadAttempt | None, _Lines] = defaultdict(_Lines)
        """Those of each attempt are kept apart, since they count only if its answer does."""
        self._bodies = 0
        if source:  # Frameworks hand a tool to a pool's thread, which can only be traced from its start.
            threading.settrace(self._on_call)

    def start(self) -> None:
        self._bodies += 1
        if self._source:
            sys.settrace(self._on_call)

    @contextmanager
    def measured(self) -> Iterator[None]:
        self.start()
        try:
            yield
        finally:
            self._bodies -= 1
            if self._source and not self._bodies and threading.current_thread() is threading.main_thread():
                sys.settrace(None)

    def take(self, attempt: ReadAttempt | None = None) -> dict[str, list[int]]:
        """By file: the lines of an attempt, or those that ran outside any."""
        files: dict[str, set[int]] = defaultdict(set)
        for code, lines in tuple(self._lines.pop(attempt, _Lines()).seen.items()):
            files[code.co_filename.removeprefix(self._source or "")] |= lines
        return {name: sorted(lines) for name, lines in files.items()}

    def _on_call(self, frame: FrameType, *_: object) -> Any:
        if not (self._bodies and frame.f_code.co_filename.startswith(self._source or "")):
            return None
        lines = self._lines[place.get().attempt]
        return lines if lines.repeats[frame.f_code] < _PATIENCE else None
