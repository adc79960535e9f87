"""Noticing a failure that returns after the release that fixed it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Q

from investigations.models import Investigation
from investigations.services.groups import unresolve
from kernel.ledger import automatic
from releases.baselines import names_of
from releases.models import Recurrence, ReleaseCandidate, Remediation, WriteBack
from runs.models import Revision, Run


def link_recurrences(investigations: Sequence[Investigation], **_: Any) -> None:
    """Link each new investigation to the fixed failure with its signature, and reopen that failure."""
    released = Q(carriers__state=ReleaseCandidate.State.READY) | Q(carriers__production_release="deployed")
    fixes = Remediation.objects.filter(
        released,
        state=Remediation.State.VERIFIED,
        investigation__signature__in={each.signature for each in investigations},
    )
    by_signature = defaultdict(list)
    for signature, fixed, number in fixes.values_list("investigation__signature", "investigation", "carriers"):
        by_signature[signature].append((fixed, ReleaseCandidate.objects.get(pk=number)))
    for new in investigations:
        for fixed, release in by_signature[new.signature]:
            if release.agent_id == new.agent_id and _ran_after(new.run, release):
                _link(new, Investigation.objects.get(pk=fixed), release)
                break


def _ran_after(run: Run, release: ReleaseCandidate) -> bool:
    """A straggler from the old revision says nothing of the fix."""
    if _same(run.revision, release.revision):
        return True
    if release.production_release != ReleaseCandidate.Production.DEPLOYED:
        return False
    deployed = release.write_backs.filter(kind=WriteBack.Kind.DEPLOYMENT, created_at__lte=run.started_at)
    return deployed.exists() and not _same(run.revision, release.comparison.baseline if release.comparison else None)


def _same(recorded: Revision | None, gated: Revision | None) -> bool:
    if recorded is None or gated is None:
        return False
    return not {recorded.name, recorded.fingerprint}.isdisjoint(names_of(gated.fingerprint, gated.source))


def _link(new: Investigation, fixed: Investigation, release: ReleaseCandidate) -> None:
    with automatic(lock=fixed) as ledger:
        Recurrence.objects.create(investigation=new, repeats=fixed, release=release)
        ledger.record("investigation.recurred", new, repeats=fixed.pk, release=release.pk)
        if fixed.state == Investigation.State.RESOLVED:
            unresolve(fixed, ledger, reason=f"It returned after release {release.pk}, as investigation {new.pk}.")
