"""An investigation has one standing remediation."""

from typing import Any

from investigations.drafts import scenario_version_for
from investigations.models import Investigation
from kernel.documents import printable
from kernel.errors import Refused
from kernel.ledger import Ledger, automatic
from kernel.models import User
from releases.models import Remediation
from releases.services.comparisons import abandon
from runs.models import Revision


def claim(
    investigation: Investigation,
    revision: Revision,
    ledger: Ledger,
    *,
    by: User,
    summary: str,
    trials: int | None = None,
) -> Remediation:
    require_confirmed(investigation)
    _supersede(investigation, "A newer remediation was proposed.", ledger)
    remediation = investigation.remediations.create(
        agent=investigation.agent,
        revision=revision,
        scenario_version=scenario_version_for(investigation.run),
        summary=printable(summary),
        trials=trials,
        created_by=by,
    )
    ledger.record(
        "remediation.proposed",
        remediation,
        reason=remediation.summary,
        content_hash=revision.fingerprint,
        investigation=investigation.pk,
    )
    return remediation


def require_confirmed(investigation: Investigation) -> None:
    if investigation.state != Investigation.State.CONFIRMED:
        raise Refused(
            "not_confirmed",
            f"Investigation {investigation.pk} is `{investigation.state}`. Confirm it first.",
        )
    if investigation.representative_id:
        raise Refused("grouped", f"Remediate investigation {investigation.representative_id}, which leads its group.")


def withdraw_proof(investigation: Investigation, **_: Any) -> None:
    """Supersede the remediation of an investigation whose review was corrected."""
    with automatic() as ledger:
        _supersede(investigation, "The review was corrected.", ledger)


def _supersede(investigation: Investigation, reason: str, ledger: Ledger) -> None:
    for standing in investigation.remediations.exclude(state=Remediation.State.SUPERSEDED):
        if standing.state == Remediation.State.VERIFYING:
            abandon(standing.comparison, reason)
        standing.supersede()
        standing.save()
        ledger.record("remediation.superseded", standing, reason=reason)
