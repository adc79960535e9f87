"""Judging transcripts, and storing each with its run and its verdict."""

import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from django.utils import timezone
from msgspec.structs import replace

from contracts.activity import brief, is_call
from contracts.findings import Findings
from contracts.matchers import falls_under
from contracts.prices import spend_of, total
from contracts.run import RunDocument
from evaluation.execution import model_is_set
from evaluation.services.trials import Played, judge_trials
from kernel.documents import printable
from kernel.ledger import automatic
from replay.batches import verdicts
from replay.batches.leases import lease_time, lose, renew, settle
from replay.config import AgentSettings
from replay.events import batch_advanced
from replay.items.spec import ItemSpec, ToolError
from replay.items.turns import example_of
from replay.models import Batch, KeptAnswers, Trial
from replay.runner.transcript import ModelAnswer, Transcript
from runs.models import HiddenRun, Run
from runs.redaction import redact, redact_fields, redact_run
from runs.services.runs import Judged, store

_HELD_OUT = "The details of a held-out item's trial are not kept."


class _Loss(NamedTuple):
    why: str
    retry: bool


def submit(batch: Batch, transcripts: Sequence[Transcript], settings: AgentSettings | None = None) -> int:
    """Return how many were taken. One whose lease is over, or was used before, changes nothing."""
    by_token = {each.token: each for each in transcripts}
    leased = batch.trials.filter(state=Trial.State.LEASED, token__in=by_token)
    trials = leased.prefetch_related("item", "revision")
    played = [_Played(batch, trial, by_token[trial.token], settings) for trial in trials]
    results = dict(_judge(batch, played, settings)) | {each.trial: each.loss for each in played if each.loss}
    with automatic(lock=batch) as ledger:
        still_leased = set(leased.values_list("pk", flat=True))
        results = {trial: result for trial, result in results.items() if trial.pk in still_leased}
        erased = set(leased.filter(item__spec=None).values_list("pk", flat=True))
        judged = {}
        for trial, result in results.items():
            for spent in (trial.spent, trial.extra_spent):
                batch.tokens, batch.cost = batch.tokens + spent.tokens, batch.cost + (spent.cost or 0)
            if trial.pk in erased:
                lose(batch, Trial.objects.get(pk=trial.pk), "The item's content was erased.", retry=False)
            elif isinstance(result, _Loss):
                lose(batch, trial, result.why, retry=result.retry)
            else:
                judged[trial] = result
        _store(batch, judged)
        _keep_answers({trial: by_token[trial.token].answers for trial in judged})
        if results:
            settle(batch, ledger)
    batch_advanced.send(Batch, batch=batch)
    return len(results)


class _Played:
    """A transcript, as a run. It fills in its trial's fields, unsaved."""

    def __init__(self, batch: Batch, trial: Trial, transcript: Transcript, settings: AgentSettings | None) -> None:
        self.trial, self.spec = trial, trial.item.spec or ItemSpec()
        self._transcript = redact_fields(transcript, "error", "misses")
        run, self._misses = verdicts.replayed_run(_blank(batch, trial), self.spec, self._transcript)
        self.run = redact_run(run, like=self.spec)
        self.loss = self._loss()
        prices = settings.own_prices if settings else {}
        self._reused = [step for step in run.steps if step.attributes.get("reused")]
        trial.spent = spend_of((step for step in run.steps if not step.attributes.get("reused")), prices)
        trial.extra_spent = spend_of(transcript.extra_calls, prices)
        used = total([trial.spent, spend_of(self._reused, prices)])
        trial.tokens, trial.cost = used.tokens, used.cost if used.calls else None
        trial.reused_answers = len(self._reused)
        trial.counts_in_gate = not batch.faults and all(call.by != "passthrough" for call in transcript.calls)

    def judged(self, findings: Findings) -> Judged:
        trial, run, calls = self.trial, self.run, self._transcript.calls
        trial.misses = (*verdicts.with_blame(self._misses, findings), *verdicts.later_misses(run, findings, calls))
        trial.verdict = verdicts.verdict_of(findings, trial.misses)
        trial.forbidden_write = verdicts.attempted_forbidden_write(run, findings)
        trial.evaluator_error = any(check.status == "error" for check in findings.checks)
        trial.tools = tuple(call.tool for call in calls)
        trial.duration_ms = (run.duration_ms or 0) + sum(step.duration_ms or 0 for step in self._reused)
        trial.writes = self._transcript.writes
        trial.tool_uses, trial.lines = self._transcript.tool_uses, self._transcript.lines
        if run.error is not None:
            trial.error = _HELD_OUT if trial.hidden else printable(_described(run.error))
        return Judged(run, replace(findings, verdict="unknown") if trial.verdict == "inconclusive" else findings)

    def _loss(self) -> _Loss | None:
        transcript = self._transcript
        if transcript.ending == "not_started":
            return _Loss(transcript.error, retry=False)
        if transcript.fingerprint != self.trial.revision.fingerprint:
            return _Loss("The runner loaded other source, configuration or entry point than this.", retry=False)
        unlucky = transcript.ending in ("provider_failed", "abandoned") and not self._misses
        if unlucky and not _tried_forbidden(self.run, self.spec):
            return _Loss(_HELD_OUT if self.trial.hidden else transcript.error, retry=True)
        return None


def _judge(
    batch: Batch, played: Sequence[_Played], settings: AgentSettings | None
) -> Iterator[tuple[Trial, Judged | _Loss]]:
    """A model judge can take longer than a lease, so its trials go one at a time, with the leases renewed between."""
    due = [each for each in played if not each.loss]
    config, renewed = Path(settings.file) if settings else None, time.monotonic()
    for part in [[each] for each in due] if model_is_set() else [due]:
        asked = [
            Played(
                _at_its_own_time(each, settings), each.spec.contract, partial(example_of, each.spec), each.spec.earlier
            )
            for each in part
        ]
        for each, findings in zip(part, judge_trials(asked, config=config), strict=True):
            yield each.trial, each.judged(findings)
        if part and time.monotonic() - renewed > lease_time().total_seconds() / 10:
            renew(batch, part[0].trial.runner)
            renewed = time.monotonic()


def _at_its_own_time(played: _Played, settings: AgentSettings | None) -> RunDocument:
    """A rule's `now` must be the time that the agent saw, or a refund that was in time would be late a month on."""
    is_live = settings is not None and settings.clock == "live"
    return played.run if is_live or played.spec.clock is None else replace(played.run, started_at=played.spec.clock)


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
    return any(
        falls_under(action, step.name, step.input) for action in forbidden for step in filter(is_call, run.steps)
    )


def _described(error: ToolError) -> str:
    if isinstance(error, str):
        return error
    return ": ".join(str(error[key]) for key in ("type", "message") if error.get(key))[:2000] or brief(error)


def _store(batch: Batch, judged: dict[Trial, Judged]) -> None:
    if not judged:
        return
    for trial, receipt in zip(judged, store(list(judged.values()), origin=Run.Origin.REPLAY), strict=True):
        trial.judge(receipt.run)
        trial.save()
    HiddenRun.objects.bulk_create(HiddenRun(run_id=trial.run_id) for trial in judged if trial.hidden)
    batch.done += len(judged)


def _keep_answers(answers: Mapping[Trial, Sequence[ModelAnswer]]) -> None:
    """For each trial's partner to reuse. One with a secret is left out: with a placeholder it is not the model's."""
    clean = {
        trial: tuple(each for each in own if redact(each.content) == each.content) for trial, own in answers.items()
    }
    KeptAnswers.objects.bulk_create(KeptAnswers(trial=trial, answers=own) for trial, own in clean.items() if own)
