from datetime import timedelta

from resolveai.kernel.tasks import enqueue, periodic
from runs.tallying import keep_next_block


@periodic("ingest", every=timedelta(seconds=15))
def tally_runs() -> None:
    if keep_next_block():
        enqueue(tally_runs)
