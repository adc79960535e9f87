"""Taking spans from a sender: redacted and on disk before the reply."""

from collections import defaultdict
from datetime import timedelta

from django.conf import settings
from django.db.models import Count, Q, Sum
from django.utils import timezone

from ingest.fragments import check_trace_size, pack
from ingest.mapping.spans import Fragment, identifier
from ingest.mapping.traces import SERVICE, UNKNOWN_SERVICE, case_in, service_of
from ingest.models import Arrival
from ingest.otlp import Export
from ingest.redaction import redact_fragment
from ingest.services.assembly import QUIET, lane_of
from ingest.services.traces import known_traces
from kernel.errors import Busy, Forbidden, TooLarge
from kernel.models import User

MAX_TRACES = 10_000
"""In one request."""

_UPSTREAM_WAIT = timedelta(seconds=5)
"""For a span whose parent is in another service, which may or may not send its spans here."""


def receive(export: Export, *, by: User) -> None:
    """Spans that cannot be taken are counted in `export`, and the rest go in."""
    traces = _by_trace(export.fragments, by)
    _refuse_if_behind()
    known, _ = known_traces(traces)
    waiting = Arrival.objects.filter(trace__in=traces).values_list("trace")
    totals = waiting.annotate(Sum("span_count"), Sum("size"), ended=Count("pk", filter=Q(set_aside=True)))
    held = {trace: facts for trace, *facts in totals}
    arrivals, now = [], timezone.now()
    for trace, fragments in traces.items():
        redacted = [redact_fragment(fragment) for fragment in fragments]
        packed, earlier = pack(redacted), known.get(trace)
        count, size, ended = held.get(trace, (0, 0, 0))
        try:
            if earlier:
                by.require("runs.post_run", agent=earlier.agent)
                count, size = count + earlier.span_count, size + earlier.size
            check_trace_size(trace, count + packed.span_count, size + packed.size)
        except (Forbidden, TooLarge) as problem:
            export.reject(packed.span_count, problem.message)
        else:
            arrival = Arrival(trace=trace, agent=service_of(fragments[0].resource), received_at=now, **packed._asdict())
            arrival.due_at = now + (QUIET if earlier or ended else _patience(fragments))
            arrival.lane = lane_of(case) if (case := case_in(redacted)) else None
            arrivals.append(arrival)
    Arrival.objects.bulk_create(arrivals)


def _by_trace(fragments: list[Fragment], by: User) -> dict[str, list[Fragment]]:
    """A token may not add to the trace of an agent beyond its reach, so its part becomes a run of its own."""
    ids = {fragment.trace for fragment in fragments}
    if len(ids) > MAX_TRACES:
        raise TooLarge("too_large", f"A request may hold {MAX_TRACES} traces. Send smaller batches.")
    foreign = set() if by.reach is None else {trace for trace, agent in _owners(ids).items() if agent not in by.reach}
    traces = defaultdict(list)
    for fragment in fragments:
        _name_agent(fragment, by)
        if fragment.trace in foreign:
            fragment.trace = identifier(f"{fragment.trace}-{service_of(fragment.resource)}")
        traces[fragment.trace].append(fragment)
    return traces


def _owners(traces: set[str]) -> dict[str, str]:
    """The agent of each trace's run or, until it has one, of its first spans."""
    waiting = dict(Arrival.objects.filter(trace__in=traces).order_by("-pk").values_list("trace", "agent"))
    return waiting | {trace: run.agent for trace, run in known_traces(traces)[0].items()}


def _name_agent(fragment: Fragment, by: User) -> None:
    """A token for one agent names it, where the sender names no service."""
    service = service_of(fragment.resource)
    if service.startswith(UNKNOWN_SERVICE) and by.reach and len(by.reach) == 1:
        service = fragment.resource[SERVICE] = next(iter(by.reach))
    by.require("runs.post_run", agent=service)


def _patience(fragments: list[Fragment]) -> timedelta:
    """How long the trace may go without a span before it is taken as whole."""
    spans = [span for fragment in fragments for span in fragment.spans]
    if any(span.is_root for span in spans):
        return QUIET
    timeout = timedelta(seconds=settings.TRACE_TIMEOUT)
    return min(_UPSTREAM_WAIT, timeout) if any(span.remote_parent for span in spans) else timeout


def _refuse_if_behind() -> None:
    most = settings.INGEST_MAX_BACKLOG
    if Arrival.objects.filter(due_at__lte=timezone.now()).values_list("pk")[most : most + 1]:
        raise Busy("overloaded", "Traces are arriving faster than they are assembled. Send this again shortly.", 5)
