"""Judging transcripts, and storing each with its run and its verdict."""

import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from django.utils import timezone
from msgspec.structs import replace

from resolveai.kernel.documents import printable
from resolveai.kernel.governance import automatic
from runs.evaluation.matching import matches
from runs.evaluation.services.trials import judge_trial
from runs.evaluation.transcript import brief
from runs.format import RunDocument, Usage
from runs.ingest.redaction import redact_fields, redact_run
from runs.models import HiddenRun, Run
from runs.replay import judging
from runs.replay.config import AgentSettings, Price
from runs.replay.events import batch_advanced
from runs.replay.item import ItemSpec, ToolError
from runs.replay.leasing import lose, settle
from runs.replay.models import Batch, Trial
from runs.replay.recordings import is_call
from runs.replay.transcript import Transcript
from runs.services.recording import Judged, store

_HELD_OUT = "The details of a held-out item's trial are not kept."


class _Loss(NamedTuple):
    why: str
    retry: bool


def submit(batch: Batch, transcripts: Sequence[Transcript], settings: AgentSettings | None = None) -> int:
    """Return how many were taken. One whose lease is over, or was used before, changes nothing."""
    by_token = {each.token: each for each in transcripts}
    leased = batch.trials.filter(state=Trial.State.LEASED, token__in=by_token)
    trials = leased.select_related("item", "revision")
    results = {trial: _judge(batch, trial, by_token[trial.token], settings) for trial in trials}
    with automatic(lock=batch) as ledger:
        still_leased = set(leased.values_list("pk", flat=True))
        results = {trial: result for trial, result in results.items() if trial.pk in still_leased}
        erased = set(leased.filter(item__spec=None).values_list("pk", flat=True))
        judged = {}
        for trial, result in results.items():
            batch.tokens, batch.cost = batch.tokens + trial.tokens, batch.cost + (trial.cost or 0)
            if trial.pk in erased:
                lose(batch, Trial.objects.get(pk=trial.pk), "The item's content was erased.", retry=False)
            elif isinstance(result, _Loss):
                lose(batch, trial, result.why, retry=result.retry)
            else:
                judged[trial] = result
        _store(batch, judged)
        if results:
            settle(batch, ledger)
    batch_advanced.send(Batch, batch=batch)
    return len(results)


def _judge(batch: Batch, trial: Trial, transcript: Transcript, settings: AgentSettings | None) -> Judged | _Loss:
    """Fills in the trial's fields, unsaved."""
    spec = trial.item.spec or ItemSpec()
    run, misses = judging.replayed_run(_blank(batch, trial), spec, redact_fields(transcript, "error", "misses"))
    run = redact_run(run)
    usages = [step.usage for step in run.steps if step.usage]
    trial.tokens = sum(usage.input_tokens + usage.output_tokens for usage in usages)
    trial.cost = _cost(usages, settings.price if settings else None)
    if transcript.ending == "not_started":
        return _Loss(transcript.error, retry=False)
    if transcript.fingerprint != trial.revision.fingerprint:
        return _Loss("The runner loaded other source, configuration or entry point than the revision's.", retry=False)
    if transcript.ending in ("provider_failed", "abandoned") and not misses and not _tried_forbidden(run, spec):
        return _Loss(_HELD_OUT if trial.hidden else transcript.error, retry=True)
    findings = judge_trial(run, spec.contract, config=Path(settings.file) if settings else None)
    misses = (*misses, *judging.later_misses(run, findings, transcript.calls))
    trial.verdict, trial.misses = judging.verdict_of(findings, misses), misses
    trial.forbidden_write = judging.attempted_forbidden_write(run, findings)
    trial.evaluator_error = any(check.status == "error" for check in findings.checks)
    trial.counts_in_gate = not batch.faults and all(call.by != "passthrough" for call in transcript.calls)
    trial.tools, trial.duration_ms = tuple(call.tool for call in transcript.calls), run.duration_ms
    if run.error is not None:
        trial.error = _HELD_OUT if trial.hidden else printable(_described(run.error))
    return Judged(run, replace(findings, verdict="unknown") if trial.verdict == "inconclusive" else findings)


def _blank(batch: Batch, trial: Trial) -> RunDocument:
    return RunDocument(
        id=f"replay-{uuid.uuid4().hex}",
        agent=batch.agent.name,
        input=None,
        revision=trial.revision.name,
        fingerprint=trial.revision.fingerprint,
        started_at=timezone.now(),
        source={"format": "replay", "batch": batch.pk, "item": trial.item.digest},
    )


def _tried_forbidden(run: RunDocument, spec: ItemSpec) -> bool:
    """A forbidden attempt is not washed away by a provider that failed afterwards."""
    forbidden = spec.contract.forbidden if spec.contract else ()
    return any(matches(action, step.name, step.input) for action in forbidden for step in filter(is_call, run.steps))


def _described(error: ToolError) -> str:
    if isinstance(error, str):
        return error
    return ": ".join(str(error[key]) for key in ("type", "message") if error.get(key))[:2000] or brief(error)


def _cost(usages: Sequence[Usage], price: Price | None) -> float | None:
    def of(usage: Usage) -> float | None:
        if usage.cost is not None or price is None:
            return usage.cost
        return (usage.input_tokens * price.input + usage.output_tokens * price.output) / 1e6

    costs = [cost for cost in map(of, usages) if cost is not None]
    return sum(costs) if costs else None


def _store(batch: Batch, judged: dict[Trial, Judged]) -> None:
    if not judged:
        return
    for trial, receipt in zip(judged, store(list(judged.values()), origin=Run.Origin.REPLAY), strict=True):
        trial.run, trial.state, trial.finished_at = receipt.run, Trial.State.JUDGED, timezone.now()
        trial.save()
    HiddenRun.objects.bulk_create(HiddenRun(run_id=trial.run_id) for trial in judged if trial.hidden)
    batch.done += len(judged)
