"""An investigation has one standing remediation."""

from typing import Any

from investigations.models import Investigation
from releases.models import Remediation
from releases.services.comparing import abandon
from resolveai.kernel.governance import automatic
from resolveai.kernel.ledger import Ledger


def add_remediation(remediation: Remediation, ledger: Ledger) -> None:
    _supersede(remediation.investigation, "A newer remediation was proposed.", ledger)
    remediation.save()
    ledger.record(
        "remediation.proposed",
        remediation,
        reason=remediation.summary,
        content_hash=remediation.revision.fingerprint,
        investigation=remediation.investigation_id,
    )


def withdraw_proof(investigation: Investigation, **_: Any) -> None:
    """Proof that rested on a review which was then corrected no longer stands."""
    with automatic() as ledger:
        _supersede(investigation, "The review was corrected.", ledger)


def _supersede(investigation: Investigation, reason: str, ledger: Ledger) -> None:
    for standing in investigation.remediations.exclude(state=Remediation.State.SUPERSEDED):
        if standing.state == Remediation.State.VERIFYING:
            abandon(standing.comparison, reason)
        standing.supersede()
        standing.save()
        ledger.record("remediation.superseded", standing, reason=reason)
