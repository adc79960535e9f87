"""How a release candidate ends, other than by a verdict."""

from django.utils import timezone

from investigations.models import Investigation
from investigations.services.groups import unresolve
from kernel.documents import printable
from kernel.ledger import Ledger, automatic, governed, require_reason
from kernel.models import User
from releases.models import ReleaseCandidate, Remediation
from releases.selectors import deciding_dataset
from releases.services.comparisons import abandon

_OPEN = {"state__in": ReleaseCandidate.LIVE, "production_release": ReleaseCandidate.Production.WAITING}


def reject_release(release: ReleaseCandidate, *, by: User, reason: str) -> None:
    with governed(by, "releases.manage_release", lock=release) as ledger:
        require_reason(reason)
        release.reject(printable(reason))
        leave(release, ledger)


def supersede_earlier(release: ReleaseCandidate, ledger: Ledger) -> None:
    """Supersede the branch's open releases. A check replaces only its like.

    With no branch, a colleague's release is not known to be an earlier try, and stays.
    """
    earlier = release.agent.releases.filter(branch=release.branch, pk__lt=release.pk, **_OPEN)
    earlier = earlier if release.branch else earlier.filter(created_by=release.created_by)
    if release.tag or release.dataset_version.dataset.name != deciding_dataset(release.agent):
        earlier = earlier.filter(tag=release.tag, dataset_version__dataset=release.dataset_version.dataset)
    for each in earlier.exclude(external_approval=ReleaseCandidate.Approval.APPROVED):
        each.supersede(f"Release {release.pk} took its place.")
        leave(each, ledger)


def expire_overdue() -> None:
    overdue = ReleaseCandidate.objects.filter(expires_at__lte=timezone.now(), **_OPEN)
    if overdue.exists():
        with automatic() as ledger:
            for release in overdue:
                release.expire("It was not deployed in time. Bring it up to date.")
                leave(release, ledger)


def leave(release: ReleaseCandidate, ledger: Ledger) -> None:
    release.save()
    abandon(release.comparison, release.exit_reason)
    ledger.record(f"release.{release.state}", release, reason=release.exit_reason)
    if release.state == ReleaseCandidate.State.REJECTED:
        reopen_investigations(release, ledger)


def reopen_investigations(release: ReleaseCandidate, ledger: Ledger) -> None:
    """Unresolve what a release claimed to fix, unless an earlier release shipped the fix."""
    claimed = release.remediations.exclude(state=Remediation.State.SUPERSEDED)
    unshipped = claimed.exclude(carriers__production_release=ReleaseCandidate.Production.DEPLOYED)
    for remediation in unshipped.filter(investigation__state=Investigation.State.RESOLVED):
        unresolve(remediation.investigation, ledger, reason=f"Release {release.pk} was {release.state}.")
