"""Triage: opening an investigation, by its findings or by a flag, and looking after it until it is decided."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from django.utils.translation import gettext_noop
from simple_history.utils import bulk_create_with_history

from contracts.findings import Check, Findings
from investigations.events import investigations_opened
from investigations.models import Investigation, Severity, Trigger
from kernel.documents import printable
from kernel.errors import Invalid, Refused
from kernel.hashes import digest
from kernel.ledger import automatic, governed, record_without_waiting, require_reason
from kernel.models import User
from kernel.redaction import redact_text
from runs.events import Assessed
from runs.models import Run

PERMISSION = "investigations.triage_investigation"

_ADVISORY = {
    "sla": (Trigger.SLA, Severity.LOW),
    "feedback": (Trigger.FEEDBACK, Severity.MEDIUM),
    "screening": (Trigger.SCREENING, Severity.LOW),
    "judge": (Trigger.SCREENING, Severity.LOW),
}
_FLAG_LENGTH = 70
_VAGUE = {"no_other_writes"}
_FAULTS = {
    "call_order": gettext_noop("Calls out of order"),
    "no_other_writes": gettext_noop("Unexpected write"),
    "outcome": gettext_noop("Wrong outcome"),
    "reply_fact": gettext_noop("Fact missing from the reply"),
    "required_action": gettext_noop("Missing action"),
    "sla": gettext_noop("Over the time limit"),
    "state": gettext_noop("Wrong state"),
    "token_budget": gettext_noop("Over the token budget"),
}
"""For checks that are named after what should hold. A summary is stored in English, and translated when shown."""


class Triage(NamedTuple):
    trigger: Trigger
    severity: Severity
    signature: str
    summary: str
    layer: str


def triage(agent: str, findings: Findings) -> Triage | None:
    """None if nothing is wrong."""
    if not findings.failed and findings.verdict not in {"fail", "degraded"}:
        return None
    check, divergence = _leading_check(findings), findings.first_divergence
    layer = divergence.layer if divergence else ""
    trigger, severity = _urgency(findings, check)
    name, tool, argument = (check.name, check.tool, check.argument) if check else (findings.verdict, None, None)
    where = f"{tool}({argument})" if tool and argument else tool or argument
    summary = _fault(name, argument) + (f": {where}" if where else "")
    return Triage(trigger, severity, digest([agent, name, layer, tool, argument]), printable(summary)[:400], layer)


def flag_summary(reason: str) -> str:
    words = " ".join(reason.split())
    return f"{gettext_noop('Flagged')}: {words[:_FLAG_LENGTH]}{'…' if len(words) > _FLAG_LENGTH else ''}"


def _fault(check: str, argument: str | None) -> str:
    if check == "required_action" and argument:
        return gettext_noop("Wrong argument")
    return _FAULTS.get(check) or check.replace("_", " ").replace("-", " ").capitalize()


def _leading_check(findings: Findings) -> Check | None:
    """The failed check that says most: a decisive one, at the divergence if any is, about a tool if any is."""
    step = findings.first_divergence.step if findings.first_divergence else -1
    return min(
        findings.failed,
        key=lambda check: (check.kind in _ADVISORY, check.step != step, check.tool is None, check.name in _VAGUE),
        default=None,
    )


def _urgency(findings: Findings, check: Check | None) -> tuple[Trigger, Severity]:
    if findings.verdict == "degraded":
        return Trigger.DEGRADED, Severity.MEDIUM
    if check and findings.verdict != "fail" and check.kind in _ADVISORY:
        return _ADVISORY[check.kind]
    breaks_truth = any(failed.kind in {"contract", "rule"} for failed in findings.failed)
    return Trigger.FAILED, Severity.HIGH if breaks_truth else Severity.MEDIUM


def open_investigations(assessed: Sequence[Assessed], **_: Any) -> None:
    """Give each bad run of real traffic one investigation, which follows the run when a fuller one supersedes it."""
    newest = {run.key: (run, triage(run.agent.name, findings)) for run, findings in assessed if _is_real(run)}
    concerned = {key: (run, found) for key, (run, found) in newest.items() if found or run.supersedes_id}
    if not concerned:
        return
    for investigation in Investigation.objects.filter(run__key__in=concerned).select_related("run"):
        run, found = concerned.pop(investigation.run.key)
        if run.generation > investigation.run.generation:
            _follow(investigation, run, found)
    new = [Investigation(agent=run.agent, run=run, **found._asdict()) for run, found in concerned.values() if found]
    _insert(new, record_without_waiting)


def flag_run(run: Run, *, by: User, reason: str) -> Investigation:
    """Open an investigation on a run that no check caught. Its contract is written during review."""
    require_reason(reason)
    with governed(by, PERMISSION, lock=run) as ledger:
        if not _is_real(run):
            raise Refused("not_real_traffic", "Replays and runs with an injected fault are not investigated.")
        if known := Investigation.objects.filter(run__key=run.key).first():
            raise Refused("already_open", f"Investigation {known.pk} already covers this run.")
        investigation = Investigation(
            agent=run.agent,
            run=Run.objects.filter(key=run.key).latest("generation"),
            trigger=Trigger.FLAGGED,
            severity=Severity.MEDIUM,
            signature=digest([Trigger.FLAGGED, run.key]),
            summary=flag_summary(redact_text(reason)),
            flag_reason=reason,
        )
        _insert([investigation], partial(ledger.record_each, reason=reason))
    return investigation


def _is_real(run: Run) -> bool:
    return run.origin == Run.Origin.RECORDED and not run.fault_injected


def _follow(investigation: Investigation, run: Run, found: Triage | None) -> None:
    with automatic(lock=investigation) as ledger:
        investigation.run = run
        investigation.facts_requested = ""
        if found and investigation.state == Investigation.State.OPEN:
            # A reviewer may have raised the severity.
            severity = max(found.severity, investigation.severity)
            for field, value in (found._asdict() | {"severity": severity}).items():
                setattr(investigation, field, value)
        investigation.save()
        ledger.record("investigation.run_superseded", investigation, content_hash=run.content_hash, verdict=run.verdict)


def _insert(
    investigations: list[Investigation], record: Callable[[str, list[tuple[Investigation, str]]], None]
) -> None:
    if investigations:
        bulk_create_with_history(investigations, Investigation)
        record("investigation.opened", [(each, each.run.content_hash) for each in investigations])
        investigations_opened.send(Investigation, investigations=investigations)


def request_facts(investigation: Investigation, *, by: User, reason: str) -> None:
    """Too little evidence: say what is missing, and leave the investigation open."""
    require_reason(reason)
    with governed(by, PERMISSION, lock=investigation) as ledger:
        if investigation.state != Investigation.State.OPEN:
            raise Refused("illegal_transition", f"This investigation is `{investigation.state}`, no longer `open`.")
        investigation.facts_requested = printable(reason)
        investigation.save(update_fields=["facts_requested"])
        ledger.record("investigation.facts_requested", investigation, reason=reason)


def assign(investigations: Sequence[Investigation], assignee: User | None, *, by: User) -> None:
    if assignee and not assignee.has_perm("investigations.view_investigation"):
        raise Invalid("invalid_field", f"`assignee`: {assignee} cannot see investigations. Choose someone who can.")
    with governed(by, PERMISSION) as ledger:
        for investigation in investigations:
            by.require(PERMISSION, agent=investigation.agent.name)
            investigation.refresh_from_db()
            investigation.assignee = assignee
            investigation.save(update_fields=["assignee"])
            ledger.record("investigation.assigned", investigation, assignee=assignee and assignee.username)


def set_severity(investigation: Investigation, severity: Severity, *, by: User) -> None:
    with governed(by, PERMISSION, lock=investigation) as ledger:
        investigation.severity = severity
        investigation.save(update_fields=["severity"])
        ledger.record("investigation.severity_set", investigation, severity=severity.name.lower())
