"""The API of remediations, releases and their standards, and what `resolveai gate --server` calls."""

from datetime import datetime
from typing import Annotated, Literal

from django.urls import path
from msgspec import Meta
from msgspec.structs import asdict

from contracts.run import Name
from evaluation.api import AgentQuery
from investigations.selectors import investigation_numbered
from kernel.api.endpoint import Endpoint, Id, Page, PageQuery, Reasoned, operation
from kernel.documents import Document, View, printable
from kernel.ledger import Reason
from kernel.redaction import settings_mark
from kernel.rows import where
from releases.baselines import baseline_for
from releases.evidence.dsse import Envelope
from releases.gate.policy import GatePolicy
from releases.models import ReleaseCandidate, Remediation, SigningKey, WriteBack
from releases.requests import (
    BaselineAnswer,
    BaselineToLoad,
    GateEstimate,
    GateRequest,
    LeasedTrials,
    LeaseRequest,
    Transcripts,
)
from releases.selectors import (
    evidence_of,
    policy_of,
    release_numbered,
    remediation_numbered,
    visible_releases,
    visible_remediations,
)
from releases.services.acceptances import accept_replies
from releases.services.exits import reject_release
from releases.services.gates import estimate_gate, gate
from releases.services.releases import update_release
from releases.services.remediations import propose_remediation, verify_remediation
from releases.services.remote import lease_trials, submit_transcripts
from releases.services.standards import current_key, pin_baseline, set_policy
from releases.services.write_backs import write_back
from releases.summaries import (
    AcceptanceView,
    ReleaseSummary,
    ReleaseView,
    RemediationView,
    WriteBackView,
    show_acceptance,
    show_release,
    show_remediation,
    show_write_back,
    summarize_release,
)
from replay.sources.revisions import resolve_revision
from runs.models import Revision
from runs.selectors import agent_named

VisibleRemediation = Annotated[Remediation, remediation_numbered]
VisibleRelease = Annotated[ReleaseCandidate, release_numbered]


class RemediationProposal(Document):
    investigation: Id
    summary: Reason
    revision: Name | None = None
    config: dict[str, str] = {}
    trials: int | None = None


class RemediationQuery(PageQuery):
    investigation: Id | None = None


class RemediationsEndpoint(Endpoint):
    def get(self, query: RemediationQuery) -> Page[RemediationView]:
        """List remediations."""
        rows = where(visible_remediations(self.user), investigation=query.investigation)
        return self.page(query, rows, show_remediation)

    @operation(201, permission="releases.remediate")
    def post(self, body: RemediationProposal) -> RemediationView:
        """Claim that a revision fixes a confirmed investigation."""
        investigation = investigation_numbered(body.investigation, self.user)
        revision = resolve_revision(investigation.agent, by=self.user, name=body.revision, config=body.config)
        proposed = propose_remediation(investigation, revision, by=self.user, summary=body.summary, trials=body.trials)
        return show_remediation(proposed)


class RemediationEndpoint(Endpoint):
    def get(self, remediation: VisibleRemediation) -> RemediationView:
        """One remediation, with the verdict of its latest verification."""
        return show_remediation(remediation)


class VerificationEndpoint(Endpoint):
    @operation(202)
    def post(self, remediation: VisibleRemediation) -> RemediationView:
        """Replay the failure's items on the baseline and on the remediation's revision."""
        return show_remediation(verify_remediation(remediation, by=self.user))


class ReleaseQuery(PageQuery):
    agent: Name | None = None
    state: ReleaseCandidate.State | None = None


class WriteBackReport(Document):
    kind: Literal["approval", "rejection", "deployment", "rollback"]
    evidence_digest: Annotated[str, Meta(max_length=200)] = ""
    reference: Annotated[str, Meta(max_length=500)] = ""
    reason: Reason = ""


class ReleasesEndpoint(Endpoint):
    def get(self, query: ReleaseQuery) -> Page[ReleaseSummary]:
        """List release candidates."""
        rows = where(visible_releases(self.user), agent__name=query.agent, state=query.state)
        return self.page(query, rows, summarize_release)

    @operation(202, permission="releases.gate_release")
    def post(self, body: GateRequest) -> ReleaseView:
        """Create a release candidate and put it to the gate."""
        return show_release(gate(body, by=self.user), self.user)


class GateEstimateEndpoint(Endpoint):
    @operation(permission="releases.gate_release")
    def post(self, body: GateRequest) -> GateEstimate:
        """What that gate would take. It creates no release and runs nothing."""
        return estimate_gate(body, by=self.user)


class ReleaseEndpoint(Endpoint):
    def get(self, release: VisibleRelease) -> ReleaseView:
        """One release candidate, with its verdict."""
        return show_release(release, self.user)


class ReleaseEvidenceEndpoint(Endpoint):
    def get(self, release: VisibleRelease) -> Envelope:
        """The signed evidence package."""
        return evidence_of(release).package.envelope


class ReleaseUpdateEndpoint(Endpoint):
    @operation(202)
    def post(self, release: VisibleRelease) -> ReleaseView:
        """Gate the same revision on today's dataset, policy and baseline, as a new release candidate."""
        return show_release(update_release(release, by=self.user), self.user)


class ReleaseRejectionEndpoint(Endpoint):
    def post(self, release: VisibleRelease, body: Reasoned) -> ReleaseView:
        """Withdraw a release candidate."""
        reject_release(release, by=self.user, reason=body.reason)
        return show_release(release, self.user)


class ReplyAcceptance(Reasoned):
    items: tuple[Name, ...] = ()
    """Their keys. By default, every item that can be accepted."""


class ReplyAcceptanceEndpoint(Endpoint):
    @operation(201)
    def post(self, release: VisibleRelease, body: ReplyAcceptance) -> AcceptanceView:
        """Make the new reply the good one of each item that was stopped only over its reply, and publish that."""
        return show_acceptance(*accept_replies(release, by=self.user, reason=body.reason, keys=body.items))


class WriteBacksEndpoint(Endpoint):
    @operation(201)
    def post(self, release: VisibleRelease, body: WriteBackReport) -> WriteBackView:
        """Report an approval, rejection, deployment or rollback that took place in another system."""
        return show_write_back(write_back(release, by=self.user, **asdict(body) | {"kind": WriteBack.Kind(body.kind)}))


class LeaseEndpoint(Endpoint):
    def post(self, release: VisibleRelease, body: LeaseRequest) -> LeasedTrials:
        """Renew this runner's leases and take more trials. They come without their contracts."""
        return lease_trials(release, body, by=self.user)


class TranscriptsEndpoint(Endpoint):
    @operation(204)
    def post(self, release: VisibleRelease, body: Transcripts) -> None:
        """Hand in what happened in leased trials, for the server to judge."""
        submit_transcripts(release, body.transcripts, by=self.user)


class BaselineQuery(AgentQuery):
    candidate: str = ""
    """Its fingerprint, commit and name, with spaces between them."""


class BaselinePin(Document):
    agent: Name
    reason: Reason
    revision: Name
    """`current` is the source as it stands on the server."""


class PolicyChange(Document):
    agent: Name
    policy: GatePolicy
    reason: Reason


class PolicyInForce(View):
    version: int
    policy: GatePolicy


class PublicKey(View):
    key_id: str
    pem: str
    created_at: datetime


class BaselineEndpoint(Endpoint):
    @operation(permission="releases.view_baseline")
    def get(self, query: BaselineQuery) -> BaselineAnswer:
        """The revision that this new revision would be compared with."""
        return _answer(baseline_for(agent_named(query.agent, self.user), printable(query.candidate).split()))

    @operation(permission="releases.manage_release")
    def post(self, body: BaselinePin) -> BaselineAnswer:
        """Pin a baseline, until the next pin or deployment."""
        revision = resolve_revision(agent_named(body.agent, self.user), by=self.user, name=body.revision)
        return _answer(pin_baseline(revision, by=self.user, reason=body.reason).revision)


class GatePolicyEndpoint(Endpoint):
    @operation(permission="releases.view_policyversion")
    def get(self, query: AgentQuery) -> PolicyInForce:
        """The agent's gate policy. Version 0 is the default."""
        return PolicyInForce(*policy_of(agent_named(query.agent, self.user)))

    @operation(permission="releases.manage_release")
    def post(self, body: PolicyChange) -> PolicyInForce:
        """Set the next version of the policy. What it leaves out takes its default."""
        version = set_policy(agent_named(body.agent, self.user), body.policy, by=self.user, reason=body.reason)
        return PolicyInForce(version.number, version.policy)


class SigningKeysEndpoint(Endpoint):
    @operation(permission="releases.view_signingkey")
    def get(self) -> list[PublicKey]:
        """The public keys that evidence was signed with, the current one first."""
        keys = list(SigningKey.objects.order_by("-pk")) or [current_key()]
        return [PublicKey(key.key_id, key.public_pem, key.created_at) for key in keys]


def _answer(revision: Revision | None) -> BaselineAnswer:
    baseline = BaselineToLoad(revision.name, revision.fingerprint, revision.source) if revision else None
    return BaselineAnswer(baseline, settings_mark())


urlpatterns = [
    path("remediations/", RemediationsEndpoint.as_view()),
    path("remediations/<int:id>/", RemediationEndpoint.as_view()),
    path("remediations/<int:id>/verify/", VerificationEndpoint.as_view()),
    path("releases/", ReleasesEndpoint.as_view()),
    path("releases/<int:id>/", ReleaseEndpoint.as_view()),
    path("releases/<int:id>/evidence/", ReleaseEvidenceEndpoint.as_view()),
    path("releases/<int:id>/update/", ReleaseUpdateEndpoint.as_view()),
    path("releases/<int:id>/reject/", ReleaseRejectionEndpoint.as_view()),
    path("releases/<int:id>/accept-replies/", ReplyAcceptanceEndpoint.as_view()),
    path("releases/<int:id>/write-backs/", WriteBacksEndpoint.as_view()),
    path("releases/<int:id>/lease/", LeaseEndpoint.as_view()),
    path("releases/<int:id>/transcripts/", TranscriptsEndpoint.as_view()),
    path("gate/estimate/", GateEstimateEndpoint.as_view()),
    path("gate/baseline/", BaselineEndpoint.as_view()),
    path("gate/policy/", GatePolicyEndpoint.as_view()),
    path("gate/keys/", SigningKeysEndpoint.as_view()),
]
