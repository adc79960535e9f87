"""How a failure's run failed and how each of its trials did, in names that hold nothing of the customer's."""

from collections.abc import Iterable, Sequence

from django.db.models import F
from msgspec.structs import replace

from contracts.activity import Activity
from contracts.checks.reply import has_reply
from contracts.findings import Findings
from contracts.run import RunDocument
from datasets.models import Item
from investigations.drafts import one_turn, try_contract
from investigations.models import Origin
from kernel.documents import Json
from releases.gate.facts import NO_REPLY, GateTrial, ItemTrials
from runs.models import Run
from runs.selectors import findings_of

_SHOWN_BY_A_CRASHED_RUN = {"crash", "cut_off", "forbidden_action", "no_other_writes", "loop", "tool_error", "sla"}
"""A crash fails most other checks too, by ending the run before it could pass them."""


def confirmed_failures(items: Sequence[Item]) -> dict[int, tuple[str, ...]]:
    """By investigation: the checks of its own item that the recorded run fails."""
    own = Item.objects.filter(pk__in=[item.pk for item in items if item.origin == Origin.FAILURE])
    own = own.select_related("frozen", "candidate__review", "investigation__run__payload", "investigation__run__agent")
    own = own.prefetch_related("investigation__run__assessments")
    return {item.investigation_id: _failure(item) for item in own if item.investigation_id}


def with_failed_checks(items: Iterable[ItemTrials]) -> tuple[ItemTrials, ...]:
    """Add to the trials of each failure's items, and of each guard, the checks that they failed."""
    items = tuple(items)
    trials = (trial for item in items if item.case or item.known_good for trial in item.baseline + item.candidate)
    runs = Run.objects.filter(trial__in=[trial.id for trial in trials if trial.outcome in ("fail", "degraded")])
    runs = runs.annotate(of=F("trial")).select_related("payload").prefetch_related("assessments")
    failed = {run.of: _shown_by_trial(findings_of(run), run.document) for run in runs if run.document}

    def named(trials: Sequence[GateTrial]) -> tuple[GateTrial, ...]:
        return tuple(replace(trial, failed_checks=tuple(sorted(failed.get(trial.id, ())))) for trial in trials)

    explained = (replace(item, baseline=named(item.baseline), candidate=named(item.candidate)) for item in items)
    return tuple(_without_silent_passes(item) if item.known_failure and item.failure else item for item in explained)


def _without_silent_passes(item: ItemTrials) -> ItemTrials:
    """Saying nothing is no fix where the baseline replies, even under a contract that asks for no reply."""
    passes = [trial.id for trial in item.candidate if trial.outcome == "pass"]
    silent = {trial for trial, replied in _replies(passes).items() if not replied}
    if not silent or not any(_replies([trial.id for trial in item.baseline]).values()):
        return item
    failed = {"outcome": "fail", "failed_checks": (NO_REPLY,)}
    return replace(item, candidate=tuple(replace(t, **failed) if t.id in silent else t for t in item.candidate))


def _replies(trials: Sequence[int]) -> dict[int, bool]:
    documents = Run.objects.filter(trial__in=trials).values_list("trial", "payload__document")
    return {trial: has_reply(Activity(document, {})) for trial, document in documents if document}


def _failure(item: Item) -> tuple[str, ...]:
    run, review = item.investigation.run if item.investigation else None, item.candidate.review
    contract = item.frozen.spec.contract if item.frozen.spec else None
    if not (run and run.document and review and contract):
        return ()
    findings = try_contract(run, contract, review.turn, locate=False)
    # Trying a contract runs no function or judge.
    evaluated = [check for check in findings_of(run).failed if check.kind in ("function", "judge")]
    findings = replace(findings, checks=(*findings.checks, *evaluated))
    return tuple(sorted(_names(findings, one_turn(run.document, review.turn))))


def _shown_by_trial(findings: Findings, run: RunDocument) -> set[str]:
    names = _names(findings, run)
    if run.error is None:
        return names
    # A recorded crash whose error has no type is reproduced by any crash.
    return {"crash", *(name for name in names if name.partition(":")[0] in _SHOWN_BY_A_CRASHED_RUN)}


def _names(findings: Findings, run: RunDocument) -> set[str]:
    """Each check with its tool, and a crash with its type of error."""
    names = {"fallback"} if findings.verdict == "degraded" else set()
    for check in findings.failed:
        if check.kind != "screening":
            detail = _type_of(run.error) if check.name == "crash" else check.tool
            names.add(f"{check.name}:{detail}" if detail else check.name)
    return names


def _type_of(error: Json) -> str:
    name = str(error.get("type", "")).rpartition(".")[2] if isinstance(error, dict) else ""
    return name if name.isidentifier() else ""
