from datetime import timedelta

from kernel.locks import unless_busy
from kernel.tasks import enqueue, periodic
from runs.search.index import index_next_batch, purge


@periodic("ingest", every=timedelta(seconds=5))
def index_runs() -> None:
    """A few seconds' work at a time, so that traces are assembled in between."""
    with unless_busy("indexing") as is_free:
        is_behind = is_free and all(index_next_batch() for _ in range(8))
    if is_behind:
        enqueue(index_runs)


@periodic("ingest", every=timedelta(hours=1))
def purge_index() -> None:
    with unless_busy("purging") as is_free:
        while is_free and purge():
            pass
