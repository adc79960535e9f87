"""A progress bar for the batches that a command runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

from resolveai.cli.output import notes
from runs.replay.events import batch_advanced
from runs.replay.models import Batch


@contextmanager
def batch_progress() -> Iterator[None]:
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    progress = Progress(*columns, console=notes, transient=True, disable=not notes.is_terminal, redirect_stdout=False)
    bars: dict[int, TaskID] = {}

    def advance(batch: Batch, **_: object) -> None:
        if batch.pk not in bars:
            bars[batch.pk] = progress.add_task(str(batch), total=batch.size)
        progress.update(bars[batch.pk], completed=batch.done)

    batch_advanced.connect(advance)
    try:
        with progress:
            yield
    finally:
        batch_advanced.disconnect(advance)
