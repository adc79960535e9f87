"""Storing runs: once each, judged on arrival, with whatever they open in the same transaction."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from django.db import DatabaseError, connection
from django.utils import timezone
from msgspec.structs import replace

from contracts.assessment import assess
from contracts.findings import Findings
from contracts.run import RunDocument, is_partial, replay_obstacles
from kernel.documents import dumps
from kernel.errors import Refused
from kernel.fields import Compressed
from kernel.hashes import digest
from kernel.models import User
from runs.events import Assessed, runs_assessed
from runs.locks import beside_other_stores, lost_a_race, without_other_stores
from runs.models import Assessment, Case, HiddenRun, Payload, Run, ScenarioVersion
from runs.redaction import redact_run
from runs.selectors import customer_hash
from runs.services.identities import Identities

OnConflict: TypeAlias = Literal["refuse", "skip", "supersede"]
Status: TypeAlias = Literal["created", "duplicate", "conflict"]

_FORMAT = "run-v1"


class Receipt(NamedTuple):
    run: Run
    status: Status


@dataclass(frozen=True)
class Judged:
    """A run that is ready to be stored. Making one is the slow part, and needs no lock."""

    document: RunDocument
    findings: Findings
    scenario_version: ScenarioVersion | None = None

    @cached_property
    def payload(self) -> Compressed:
        return Compressed.of(self.document)

    def payload_row(self, salt: bytes) -> Payload:
        return Payload(document=self.payload, salt=salt)  # type: ignore[misc]  # the field takes either form


def record_runs(documents: Sequence[RunDocument], *, by: User, on_conflict: OnConflict = "refuse") -> list[Receipt]:
    """Redact, judge and store runs from outside. A conflict is a known id with other content."""
    for agent in {document.agent for document in documents}:
        by.require("runs.post_run", agent=agent)
    identities = Identities()
    judged = judge([redact_run(_as_posted(document)) for document in documents], identities)
    return store(judged, identities, on_conflict=on_conflict)


def judge(documents: Sequence[RunDocument], identities: Identities) -> list[Judged]:
    """Check redacted runs against their scenarios and their agents' rules, as these are now."""
    judged = []
    for document in documents:
        version = identities.scenario_version(document)
        compared = redact_run(document, like=version.truth) if version and _expects_secret(version) else document
        judged.append(Judged(document, assess(compared, identities.criteria(document, version, documents)), version))
    return judged


def store(
    judged: Sequence[Judged],
    identities: Identities | None = None,
    *,
    origin: Run.Origin = Run.Origin.RECORDED,
    on_conflict: OnConflict = "refuse",
    before: Callable[[Mapping[str, Run]], None] = lambda _: None,
    after: Callable[[list[Receipt]], None] = lambda _: None,
) -> list[Receipt]:
    """Store runs that are already redacted and judged, all or none.

    `before` and `after` run in that transaction. `before` is given the newest run of each id that is known.
    """
    salts = [os.urandom(16) for _ in judged]
    hashes = [digest(each.document, salt=salt) for each, salt in zip(judged, salts, strict=True)]
    payloads = [each.payload_row(salt) for each, salt in zip(judged, salts, strict=True)]
    keys, names = [each.document.id for each in judged], identities or Identities()

    def write(newest: dict[str, Run]) -> list[Receipt]:
        before(newest)
        receipts, created = [], []
        for each, payload, content_hash in zip(judged, payloads, hashes, strict=True):
            earlier = newest.get(each.document.id)
            if earlier and (status := _repeats(earlier, each.document, on_conflict)):
                receipts.append(Receipt(earlier, status))
                continue
            run = newest[each.document.id] = _header(each, content_hash, origin, earlier, names)
            run.payload = Payload(document=each.document, salt=payload.salt)
            receipts.append(Receipt(run, "created"))
            created.append((Assessed(run, each.findings), payload))
        if created:
            _insert(*zip(*created, strict=True))
        after(receipts)
        return receipts

    is_routine = names.are_known(each.document for each in judged) and not connection.in_atomic_block
    if is_routine and (not (known := _newest(keys)) or on_conflict != "supersede"):
        try:
            with beside_other_stores():
                return write(known)
        except DatabaseError as error:
            if not lost_a_race(error):
                raise
    with without_other_stores():
        return write(_newest(keys))


def _expects_secret(version: ScenarioVersion) -> bool:
    """If so, its placeholder may be opaque where a new run's keeps the shape."""
    return "[redacted:" in dumps(version.truth.expect)


def _as_posted(document: RunDocument) -> RunDocument:
    """An export spells the default format out. The run that comes back is still the same run."""
    if document.source.get("format") != _FORMAT:
        return document
    return replace(document, source={key: value for key, value in document.source.items() if key != "format"})


def _newest(keys: Sequence[str]) -> dict[str, Run]:
    known = Run.objects.filter(key__in=keys)
    if not known.exists():  # as is usual, and this query is several times cheaper to build than the next
        return {}
    rows = known.select_related("agent", "payload").defer("payload__document").order_by("generation")
    return {run.key: run for run in rows}


def _repeats(earlier: Run, document: RunDocument, on_conflict: OnConflict) -> Status | None:
    """What a run with a known id amounts to. None if it supersedes the earlier one."""
    salt, same_agent = earlier.payload.salt, earlier.agent.name == document.agent
    # A run that 0.1.0 stored has its task in its header alone.
    forms = [document, replace(document, task=None)] if document.task == earlier.task else [document]
    # Sending an erased run again must not bring its content back.
    if same_agent and (salt is None or any(digest(each, salt=bytes(salt)) == earlier.content_hash for each in forms)):
        return "duplicate"
    if on_conflict == "refuse":
        raise Refused("run_conflict", f"The run {document.id!r} is stored with other content. Use a new `id`.")
    return "conflict" if on_conflict == "skip" or not same_agent else None


def _header(judged: Judged, content_hash: str, origin: str, earlier: Run | None, identities: Identities) -> Run:
    document = judged.document
    usages = [step.usage for step in document.steps if step.usage]
    return Run(
        key=document.id,
        generation=earlier.generation + 1 if earlier else 0,
        supersedes=earlier,
        agent=identities.agent(document.agent),
        revision=identities.revision(document),
        scenario_version=judged.scenario_version,
        task=document.task or "",
        customer_hash=customer_hash(document.customer) if document.customer else "",
        content_hash=content_hash,
        origin=Run.Origin.REPLAY if document.source.get("format") == "replay" else origin,  # one from an export
        source={"format": _FORMAT} | document.source,
        verdict=judged.findings.verdict,
        kept_rules=judged.findings.kept_rules,
        fault_injected=document.fault_injected,
        partial=is_partial(document),
        replayable=not replay_obstacles(document),
        step_count=len(document.steps),
        tokens=sum(usage.input_tokens + usage.output_tokens for usage in usages),
        duration_ms=document.duration_ms,
        started_at=document.started_at or timezone.now(),
    )


def _insert(created: Sequence[Assessed], payloads: Sequence[Payload]) -> None:
    _join_cases([run for run, _ in created])
    # A run that supersedes another needs that one's key, so generations go in one after the other.
    for generation in sorted({run.generation for run, _ in created}):
        Run.objects.bulk_create(run for run, _ in created if run.generation == generation)
    for (run, _), payload in zip(created, payloads, strict=True):
        payload.run_id = run.payload.run_id = run.pk
    Payload.objects.bulk_create(payloads)
    Assessment.objects.bulk_create(Assessment(run=run, findings=findings) for run, findings in created)
    for run, _ in created:
        if run.supersedes_id:
            _carry_feedback(run)
            _stay_hidden(run)
    runs_assessed.send(Run, assessed=created)


def _carry_feedback(run: Run) -> None:
    """What people said of a run holds for the fuller record of it too."""
    given = Assessment.objects.filter(run=run.supersedes_id, occasion=Assessment.Occasion.FEEDBACK).order_by("pk")
    Assessment.objects.bulk_create(
        Assessment(run=run, **fields) for fields in given.values("occasion", "findings", "created_by_id", "created_at")
    )


def _stay_hidden(run: Run) -> None:
    if HiddenRun.objects.filter(run=run.supersedes_id).exists():
        HiddenRun.objects.create(run=run)


def _join_cases(runs: Sequence[Run]) -> None:
    named = [(run, key) for run in runs if run.document and (key := run.document.case)]
    if not named:
        return
    agents, keys = {run.agent_id for run, _ in named}, {key for _, key in named}
    cases = {(case.agent_id, case.key): case for case in Case.objects.filter(agent__in=agents, key__in=keys)}
    for run, key in named:
        if (run.agent_id, key) not in cases:
            cases[run.agent_id, key] = Case(agent_id=run.agent_id, key=key)
    Case.objects.bulk_create(case for case in cases.values() if case.pk is None)
    for run, key in named:
        run.case = cases[run.agent_id, key]
