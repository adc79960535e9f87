"""Taking runs from files. Memory does not grow with the files, and importing one again adds nothing."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import IO

from contracts.run import parse_run
from ingest.files import Found, read_file
from ingest.formats.base import ImportedRun
from ingest.fragments import Spill, check_trace_size
from ingest.mapping.scores import trace_scores
from ingest.mapping.spans import Fragment
from ingest.records import Rejected
from ingest.redaction import redact_fragment
from ingest.services.feedback import add_scores
from ingest.services.tools import learn_tools
from ingest.services.traces import batches, store_traces
from kernel.documents import View, plain
from kernel.errors import NotFound, Problem, Refused
from kernel.models import User
from runs.services.runs import Receipt, record_runs
from runs.services.scenarios import add_missing_scenarios, require_checks

MAX_LISTED = 1000
"""Rejections past this many are only counted."""

_BATCH_RUNS = 200
_BATCH_SECONDS = 0.05
"""Of reading, which bounds a batch's memory whatever the size of its runs."""


class Rejection(View):
    file: str
    position: str
    code: str
    message: str


@dataclass
class ImportCounts:
    runs: int = 0
    duplicates: int = 0
    failed: int = 0
    without_agent: int = 0
    """Traces that are no runs."""
    rejections: int = 0
    rejected: list[Rejection] = field(default_factory=list)
    run_ids: list[int] = field(default_factory=list)


class Import:
    """Give it each file, then call `assemble`: the spans of one trace may be anywhere in any of them."""

    def __init__(self, *, by: User, agent: str | None = None, supersede: bool = False) -> None:
        by.require("runs.post_run", agent=agent)
        self.tally, self.spill = ImportCounts(), Spill()
        self._by, self._agent, self._supersede = by, agent, supersede

    def read(self, name: str, stream: IO[bytes]) -> None:
        batch: list[tuple[str, ImportedRun]] = []
        started = time.monotonic()
        for position, imported in self._sound(name, read_file(stream, self._agent)):
            if isinstance(imported, Fragment):
                self.spill.add(redact_fragment(imported), name, position)
                continue
            batch.append((position, imported))
            if len(batch) >= _BATCH_RUNS or time.monotonic() - started > _BATCH_SECONDS:
                self._store(name, batch)
                batch, started = [], time.monotonic()
        self._store(name, batch)

    def assemble(self) -> Iterator[int]:
        """Store the traces, giving the number done at each step."""
        for batch in batches(self._traces_within_limits()):
            traces = {trace: self.spill.fragments(trace) for trace in batch}
            receipts = store_traces(traces, agent=self._agent, replacing=True)
            self._count(receipts)
            stored = {receipt.run.source["trace_id"] for receipt in receipts}
            for trace in (trace for trace in batch if trace not in stored):
                self._leave_out(trace, traces[trace])
            yield len(batch)
        self.spill.close()

    def reject(self, name: str, position: str, problem: Problem) -> None:
        self.tally.rejections += 1
        if len(self.tally.rejected) < MAX_LISTED:
            self.tally.rejected.append(Rejection(name, position, problem.code, problem.message))

    def _sound(self, name: str, results: Iterable[Found | Rejected]) -> Iterator[Found]:
        for result in results:
            if isinstance(result, Rejected):
                self.reject(name, *result)
                continue
            try:
                if isinstance(result.imported, ImportedRun):
                    parse_run(plain(result.imported.run))  # what an importer builds meets the limits too
                    if result.imported.truth:
                        require_checks(result.imported.truth)
            except Problem as problem:
                self.reject(name, result.position, problem)
            else:
                yield result

    def _store(self, name: str, batch: list[tuple[str, ImportedRun]]) -> None:
        if not batch:
            return
        runs = [each.run for _, each in batch]
        truths = [each.truth for _, each in batch if each.truth]
        add_missing_scenarios(truths, by=self._by, reason="Stated by an imported task.")
        learn_tools([run for run in runs if run.source.get("format", "run-v1") != "run-v1"])
        receipts = record_runs(runs, by=self._by, on_conflict="supersede" if self._supersede else "skip")
        self._count(receipts)
        for (position, imported), (run, status) in zip(batch, receipts, strict=True):
            if status == "conflict":
                message = f"The run {run.key!r} is stored with other content. Use a new `id`, or --supersede."
                self.reject(name, position, Refused("run_conflict", message))
            elif run.payload.salt is not None:
                add_scores(run, imported.scores, by=self._by)

    def _traces_within_limits(self) -> Iterator[tuple[str, int]]:
        for trace, span_count, size, name, position in self.spill.traces():
            try:
                check_trace_size(trace, span_count, size)
            except Problem as problem:
                self.reject(name, position, problem)
            else:
                yield trace, size

    def _leave_out(self, trace: str, fragments: list[Fragment]) -> None:
        if any(trace_scores(fragments)):
            message = f"This score is for the trace {trace}, which has no run. Import the two together."
            self.reject(*self.spill.place(trace), NotFound("unknown_run", message))
        else:
            self.tally.without_agent += 1

    def _count(self, receipts: Iterable[Receipt]) -> None:
        for run, status in receipts:
            self.tally.runs += status == "created"
            self.tally.duplicates += status == "duplicate"
            self.tally.failed += status == "created" and run.verdict == "fail"
            self.tally.run_ids.append(run.pk)
