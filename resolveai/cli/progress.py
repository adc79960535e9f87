"""A progress bar for the batches that a command runs, and the way back after an interruption."""

import shlex
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

from contracts.prices import dollars
from kernel.errors import Refused
from replay.events import batch_advanced, batch_finished
from replay.models import Batch
from resolveai.cli.output import notes

_QUIET_SECONDS = 10


class Ticker:
    """A line of progress now and then, for a log, which cannot show a bar."""

    def __init__(self) -> None:
        self._trials, self._cost, self._told_at = 0, 0.0, time.monotonic()

    def add(self, trials: int, cost: float = 0) -> None:
        self._trials, self._cost = self._trials + trials, self._cost + cost
        if time.monotonic() - self._told_at >= _QUIET_SECONDS:
            self._told_at = time.monotonic()
            notes.print(f"Trials so far: {self._trials:,}" + (f", for {dollars(self._cost)}." if self._cost else "."))


@contextmanager
def batch_progress(*, resumable: bool = True) -> Iterator[None]:
    """Show progress for the batches run inside. A gate's are not `resumable`: it is run again instead."""
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    progress = Progress(*columns, console=notes, transient=True, disable=not notes.is_terminal, redirect_stdout=False)
    bars: dict[int, TaskID] = {}
    ended: list[Batch] = []
    ticker = Ticker()
    seen: dict[int, tuple[int, float]] = {}

    def advance(batch: Batch, **_: object) -> None:
        if batch.pk not in bars:
            bars[batch.pk] = progress.add_task(str(batch), total=batch.size)
        spent = f", {dollars(batch.cost)}" if batch.cost else ""
        progress.update(bars[batch.pk], completed=batch.done, description=f"{batch}{spent}")
        (done, cost), seen[batch.pk] = seen.get(batch.pk, (0, 0)), (batch.done, batch.cost)
        if not notes.is_terminal:
            ticker.add(batch.done - done, batch.cost - cost)

    def note_end(batch: Batch, **_: object) -> None:
        ended.append(batch)

    batch_advanced.connect(advance)
    batch_finished.connect(note_end)
    terminate = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with progress:
            yield
    except KeyboardInterrupt:
        if resumable and ended and (last := ended[-1]).state == Batch.State.INTERRUPTED:
            message = f"Stopped after {last.done} of {last.size} trials. Go on with `{resume_command(last)}`."
            raise Refused("interrupted", message) from None
        raise
    finally:
        signal.signal(signal.SIGTERM, terminate)
        batch_finished.disconnect(note_end)
        batch_advanced.disconnect(advance)


def resume_command(batch: Batch) -> str:
    return f"resolveai replay --agent {shlex.quote(batch.agent.name)} --resume {batch.pk}"
