"""What the processes of one revision tell each other, as files: the open hosts, and what was stopped or written."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from resolveai_sdk.replay.protocol import Area, Stopped
from resolveai_sdk.values import Json

LATE, AGAIN = " (after the reply)", " (again after a timeout)"
"""Among a trial's writes, these follow the name of a call that is no part of its run."""


class Notes:
    def __init__(self, scratch: str) -> None:
        self.scratch = scratch
        self._open, self._stops = Path(scratch, ".resolveai", "open"), Path(scratch, ".resolveai", "stops")
        self._writes, self.shared = Path(scratch, ".resolveai", "writes"), Path(scratch, ".resolveai", "shared")
        for folder in (self._open, self._stops, self._writes):
            folder.mkdir(parents=True, exist_ok=True)

    def open(self, hosts: Iterable[tuple[str, int]]) -> None:
        for host, port in hosts:
            (self._open / f"{port} {host}").touch()

    def is_open(self, host: str, port: int) -> bool:
        return (self._open / f"{port} {host}").exists()

    def open_hosts(self, port: int) -> list[str]:
        return [path.name.partition(" ")[2] for path in self._open.glob(f"{port} *")]

    def mark_idle(self, threads: Iterable[int | None]) -> None:
        """Note the threads that the import started, which work for no turn."""
        for thread in threads:
            (self._open / f"thread {thread}").touch()

    def is_idle(self, thread: int) -> bool:
        return (self._open / f"thread {thread}").exists()

    def stop(self, trial: int, stop: Stopped) -> None:
        """Leave a message for the worker, which the process `trial` passes on at the end of its turn."""
        _leave(self._stops, trial, [stop.kind, stop.reason])

    def take_stops(self, trial: int | None = None) -> list[Stopped]:
        """Remove and return the stops of one trial, or of all."""
        return [Stopped(*each) for each in _take(self._stops, trial)]

    def write(self, trial: int, area: Area, path: str) -> None:
        """An attempt that the sandbox's own files will not show. The worker reads these when the trial is over."""
        _leave(self._writes, trial, [area, path])

    def take_writes(self, trial: int | None = None) -> list[Json]:
        return _take(self._writes, trial)


def _leave(folder: Path, trial: int, message: Json) -> None:
    with (folder / str(trial)).open("a") as file:
        file.write(json.dumps(message) + "\n")


def _take(folder: Path, trial: int | None) -> list[Json]:
    messages = []
    for path in [folder / str(trial)] if trial else list(folder.iterdir()):
        with suppress(FileNotFoundError):
            messages += [json.loads(line) for line in dict.fromkeys(path.read_text().split("\n")[:-1])]
            path.unlink()
    return messages
