"""Turning the spans that have arrived into runs, once their trace has gone quiet.

Any number of workers do so at once, each in the lanes whose locks it holds. The traces of one case share a lane, so
that its turns are judged in order.
"""

import zlib
from collections import defaultdict
from collections.abc import Collection
from contextlib import ExitStack
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, Sum
from django.utils import timezone

from ingest.fragments import unpack
from ingest.mapping.spans import Fragment
from ingest.mapping.traces import names_in, shows_an_agent
from ingest.models import Arrival
from ingest.services.traces import BATCH_TRACES, batches, known_traces, store_traces
from kernel.documents import Json
from kernel.locks import unless_busy

QUIET = timedelta(seconds=0.8)
"""A root ends last, but requests overtake one another. This long after the last, the trace is taken as whole."""

LANES = 16

_LOOKED_AT = 8 * BATCH_TRACES
"""How many of the oldest arrivals the workers share out."""


def assemble_due(now: datetime | None = None) -> int:
    """Store each trace that is due, and say how many there were."""
    return sum(iter(lambda: assemble_next(now), 0))


def assemble_next(now: datetime | None = None) -> int:
    """One batch of them, from lanes that nobody else is in."""
    now, chosen = now or timezone.now(), list[str]()
    with ExitStack() as locks:
        for lane, traces in _due_by_lane(now).items():
            if len(chosen) < BATCH_TRACES and locks.enter_context(unless_busy(f"assembly-{lane}")):
                chosen += traces
        if batch := chosen and _first_batch(chosen, now):
            assemble(batch)
    return len(batch)


def lane_of(name: Json) -> int:
    return zlib.crc32(ascii(name).encode()) % LANES


def assemble(traces: Collection[str]) -> None:
    """The arrivals go in the transaction in which their runs come, so a crash loses none and repeats none."""
    arrivals = Arrival.objects.filter(trace__in=traces)
    rows = list(arrivals.order_by("pk").values_list("pk", "trace", "spans", "set_aside"))
    fragments: dict[str, list[Fragment]] = defaultdict(list)
    for _, trace, spans, _ in rows:
        fragments[trace] += unpack(spans)
    # An agent may work on after the request that started it, so such a trace gets the timeout before it is dropped.
    fresh = {trace for _, trace, _, set_aside in rows if not set_aside}
    idle = {trace for trace in fresh if not shows_an_agent(fragments[trace])}
    idle -= known_traces(idle)[0].keys() if idle else set()

    def claim() -> bool:
        now, read = timezone.now(), arrivals.filter(pk__lte=rows[-1][0])
        claimed, _ = read.exclude(trace__in=idle).delete()
        # A span that came meanwhile found no run to join, and would wait for a root that has been and gone.
        arrivals.update(due_at=now)
        if idle:
            claimed += read.update(set_aside=True, due_at=now + timedelta(seconds=settings.TRACE_TIMEOUT))
        return claimed == len(rows)

    if rows:
        store_traces(fragments, claim=claim)


def assemble_named(names: set[str], **_: object) -> None:
    """Before an erasure, so that it also takes the spans that are not a run yet."""
    arrivals = Arrival.objects.values_list("trace", "spans").iterator(chunk_size=100)
    for trace in {trace for trace, spans in arrivals if names & {trace, *names_in(unpack(spans))}}:
        assemble([trace])


def _due_by_lane(now: datetime) -> dict[int, list[str]]:
    """Oldest first. A trace that names no case has the lane of its own id."""
    named = Arrival.objects.filter(trace=OuterRef("trace"), lane__isnull=False).order_by("pk").values("lane")[:1]
    oldest = _due(now).order_by("due_at", "pk").values_list("trace", Subquery(named))[:_LOOKED_AT]
    lanes = defaultdict(list)
    for trace, lane in dict(oldest).items():
        lanes[lane_of(trace) if lane is None else lane].append(trace)
    return lanes


def _first_batch(traces: list[str], now: datetime) -> list[str]:
    """Of those that are still due: their lane may have had another worker until a moment ago."""
    still_due = _due(now).filter(trace__in=traces).values("trace")
    sizes = dict(Arrival.objects.filter(trace__in=still_due).values_list("trace").annotate(Sum("size")))
    return next(batches((trace, sizes[trace]) for trace in traces if trace in sizes), [])


def _due(now: datetime) -> QuerySet[Arrival]:
    same_trace = Arrival.objects.filter(trace=OuterRef("trace"))
    just_heard = Exists(same_trace.filter(received_at__gt=now - QUIET))
    # An agent may work for longer than the timeout. What counts is the silence since its last span.
    timed_out = Q(received_at__lte=now - timedelta(seconds=settings.TRACE_TIMEOUT))
    still_running = timed_out & Q(Exists(same_trace.filter(due_at__gt=now)))
    return Arrival.objects.filter(~just_heard, ~still_running, due_at__lte=now)
