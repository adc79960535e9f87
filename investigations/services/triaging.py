"""Looking after an investigation without deciding it."""

from collections.abc import Sequence

from investigations.models import Investigation, Severity
from resolveai.kernel.documents import printable
from resolveai.kernel.errors import Invalid, Refused
from resolveai.kernel.governance import governed, require_reason
from resolveai.kernel.models import User

_PERMISSION = "investigations.triage_investigation"


def request_facts(investigation: Investigation, *, by: User, reason: str) -> None:
    """Too little evidence: say what is missing, and leave the investigation open."""
    require_reason(reason)
    with governed(by, _PERMISSION, lock=investigation) as ledger:
        if investigation.state != Investigation.State.OPEN:
            raise Refused("illegal_transition", f"This investigation is `{investigation.state}`, no longer `open`.")
        investigation.facts_requested = printable(reason)
        investigation.save(update_fields=["facts_requested"])
        ledger.record("investigation.facts_requested", investigation, reason=reason)


def assign(investigations: Sequence[Investigation], assignee: User | None, *, by: User) -> None:
    if assignee and not assignee.has_perm("investigations.view_investigation"):
        raise Invalid("invalid_field", f"`assignee`: {assignee} cannot see investigations. Choose someone who can.")
    with governed(by, _PERMISSION) as ledger:
        for investigation in investigations:
            by.require(_PERMISSION, agent=investigation.agent.name)
            investigation.refresh_from_db()
            investigation.assignee = assignee
            investigation.save(update_fields=["assignee"])
            ledger.record("investigation.assigned", investigation, assignee=assignee and assignee.username)


def set_severity(investigation: Investigation, severity: Severity, *, by: User) -> None:
    with governed(by, _PERMISSION, lock=investigation) as ledger:
        investigation.severity = severity
        investigation.save(update_fields=["severity"])
        ledger.record("investigation.severity_set", investigation, severity=severity.name.lower())
