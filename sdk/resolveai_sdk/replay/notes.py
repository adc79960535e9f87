"""What the processes of one revision tell each other, as files: the hosts that are open, and what was stopped."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from resolveai_sdk.values import Json


class Notes:
    def __init__(self, scratch: str) -> None:
        self.scratch = scratch
        self._open, self._stops = Path(scratch, ".resolveai", "open"), Path(scratch, ".resolveai", "stops")
        for folder in (self._open, self._stops):
            folder.mkdir(parents=True, exist_ok=True)

    def open(self, hosts: Iterable[tuple[str, int]]) -> None:
        for host, port in hosts:
            (self._open / f"{port} {host}").touch()

    def is_open(self, host: str, port: int) -> bool:
        return (self._open / f"{port} {host}").exists()

    def open_hosts(self, port: int) -> list[str]:
        return [path.name.partition(" ")[2] for path in self._open.glob(f"{port} *")]

    def stop(self, trial: int, **message: str) -> None:
        """Leave a message for the worker, which the process `trial` passes on at the end of its turn."""
        with (self._stops / str(trial)).open("a") as file:
            file.write(json.dumps(message) + "\n")

    def take_stops(self, trial: int | None = None) -> list[Json]:
        """Those of one trial, or all."""
        messages = []
        for path in [self._stops / str(trial)] if trial else list(self._stops.iterdir()):
            with suppress(FileNotFoundError):
                messages += [json.loads(line) for line in dict.fromkeys(path.read_text().splitlines())]
                path.unlink()
        return messages
