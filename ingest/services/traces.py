"""Storing traces as runs. More spans, or a better mapping, give a superseding run and never an edit."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from django.db import models
from django.db.models.functions import Cast
from msgspec.structs import replace

from contracts.run import RunDocument
from ingest.fragments import Packed, pack, unpack
from ingest.mapping.scores import trace_scores
from ingest.mapping.spans import Fragment, without_repeats
from ingest.mapping.traces import service_of, shows_an_agent, trace_run
from ingest.models import Source
from ingest.services.feedback import insert_scores
from ingest.services.tools import learn_tools
from kernel.compression import decompress
from kernel.ledger import governed
from kernel.models import User
from runs.models import Agent, Payload, Run
from runs.services.identities import Identities
from runs.services.runs import Receipt, judge, store

log = logging.getLogger(__name__)

BATCH_TRACES = 200
BATCH_BYTES = 4 * 2**20


class Known(NamedTuple):
    """The newest run under a trace's id."""

    run_id: int
    key: str
    agent: str
    span_count: int
    size: int


class Remapped(NamedTuple):
    traces: int
    superseded: int


def store_traces(
    traces: Mapping[str, list[Fragment]],
    *,
    agent: str | None = None,
    replacing: bool = False,
    claim: Callable[[], bool] = lambda: True,
) -> list[Receipt]:
    """Add redacted spans to what is kept of their traces. `replacing` lets a span stand in for one with its id.

    `claim` runs in the storing transaction. If it says no, another process has stored these spans.
    """
    while True:
        try:
            return _store(traces, agent, replacing, claim)
        except _Overtaken as overtaken:
            if overtaken.spans_are_stored:
                return []


def batches(sizes: Iterable[tuple[str, int]]) -> Iterator[list[str]]:
    """Group traces, given with their sizes, so that a group fits in memory."""
    batch, total = [], 0
    for trace, size in sizes:
        batch.append(trace)
        if (total := total + size) > BATCH_BYTES or len(batch) == BATCH_TRACES:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def remap(agent: Agent, *, by: User) -> Remapped:
    """Apply today's mapping to the spans that were kept."""
    by.require("ingest.remap_traces", agent=agent.name)
    kept = Source.objects.filter(run__agent=agent).order_by("pk").values_list("run__source", "size")
    sizes = [(str(source["trace_id"]), size) for source, size in kept.iterator()]
    receipts = (receipt for batch in batches(sizes) for receipt in store_traces({trace: [] for trace in batch}))
    result = Remapped(len(sizes), sum(receipt.status == "created" for receipt in receipts))
    with governed(by, "ingest.remap_traces", agent=agent.name) as ledger:
        ledger.record("traces.remapped", agent, **result._asdict())
    return result


def erase_spans(run_ids: Sequence[int], **_: object) -> None:
    Source.objects.filter(run__in=run_ids).delete()


class _Overtaken(Exception):
    """Another process stored a run of one of these traces meanwhile."""

    def __init__(self, *, spans_are_stored: bool) -> None:
        self.spans_are_stored = spans_are_stored


def _store(
    traces: Mapping[str, list[Fragment]], agent: str | None, replacing: bool, claim: Callable[[], bool]
) -> list[Receipt]:
    known, taken = known_traces(traces)
    kept = kept_spans([each.run_id for each in known.values()])
    documents, sources = [], []
    for trace, new in traces.items():
        earlier = known.get(trace)
        if not earlier and not shows_an_agent(new):
            continue
        old = kept.get(earlier.run_id, []) if earlier else []
        sources.append(without_repeats([*(_not_in(old, new) if replacing else old), *new]))
        key = earlier.key if earlier else _other_key(trace) if trace in taken else trace
        documents.append(_mapped(sources[-1], key, earlier.agent if earlier else agent))
    learn_tools(documents)
    identities = Identities()
    judged = judge(documents, identities)
    packed = [pack(source, each.payload.text) for source, each in zip(sources, judged, strict=True)]

    def before(stored: Mapping[str, Run]) -> None:
        if stored and known_traces(traces) != (known, taken):
            raise _Overtaken(spans_are_stored=False)
        if not claim():
            raise _Overtaken(spans_are_stored=True)

    def after(receipts: list[Receipt]) -> None:
        erase_spans(list(kept))
        _keep(receipts, sources, packed)

    return store(judged, identities, on_conflict="supersede", before=before, after=after)


def known_traces(traces: Collection[str]) -> tuple[dict[str, Known], set[str]]:
    """The traces that have a run, and the ids that a run of another origin has taken."""
    if not Run.objects.filter(key__in=traces).exists():  # as is usual
        return {}, set()
    keys = {key: trace for trace in traces for key in (trace, _other_key(trace))}
    rows = list(Run.objects.filter(key__in=keys).order_by("pk").values_list("pk", "key", "agent__name", "source"))
    sizes = Source.objects.filter(run__in=[row[0] for row in rows]).values_list("run", "span_count", "size")
    size_of = {run: size for run, *size in sizes}
    known, taken = {}, set()
    for pk, key, agent, source in rows:
        if source.get("trace_id") == keys[key]:
            known[keys[key]] = Known(pk, key, agent, *size_of.get(pk, (0, 0)))
        else:
            taken.add(key)
    return known, taken


def kept_spans(run_ids: Sequence[int]) -> dict[int, list[Fragment]]:
    payloads = _payloads(run_ids)
    kept = Source.objects.filter(run__in=list(payloads)).values_list("run", "spans")
    return {run: unpack(spans, payloads[run]) for run, spans in kept}


def _keep(receipts: Sequence[Receipt], sources: Sequence[list[Fragment]], packed: Sequence[Packed]) -> None:
    """`packed` are the sources against the payloads of new runs. Another run's payload is read back."""
    stored, rows = _payloads([run.pk for run, status in receipts if status != "created"]), []
    for (run, status), source, ready in zip(receipts, sources, packed, strict=True):
        # An erased run has no payload, and a late span must not bring its content back.
        if status == "created" or run.pk in stored:
            spans = ready if status == "created" else pack(source, stored[run.pk])
            rows.append(Source(run_id=run.pk, **spans._asdict()))
            insert_scores(run, list(trace_scores(source)))
    Source.objects.bulk_create(rows)


def _payloads(run_ids: Sequence[int]) -> dict[int, bytes]:
    """The very bytes that were stored, which no later change to the run's type can alter."""
    stored = Payload.objects.filter(run__in=run_ids).values_list("run", Cast("document", models.BinaryField()))
    return {run: decompress(payload) for run, payload in stored if payload is not None}


def _mapped(fragments: list[Fragment], key: str, agent: str | None) -> RunDocument:
    try:
        return trace_run(fragments, key, agent)
    except Exception:
        # The sender was told that these spans are safe, and the traces behind them must not wait.
        log.exception("A trace could not be mapped.", extra={"facts": {"trace": key}})
        first = fragments[0]
        return RunDocument(
            id=key,
            agent=agent or service_of(first.resource),
            input=None,
            partial=True,
            not_captured=("Its spans could not be read. They are kept: run `resolveai remap` after an upgrade.",),
            source={"format": first.format, "trace_id": first.trace},
        )


def _not_in(old: Iterable[Fragment], new: Iterable[Fragment]) -> list[Fragment]:
    ids = {span.id for fragment in new for span in fragment.spans if span.start}
    return [replace(fragment, spans=[span for span in fragment.spans if span.id not in ids]) for fragment in old]


def _other_key(trace: str) -> str:
    return f"{trace[:190]}-trace"
