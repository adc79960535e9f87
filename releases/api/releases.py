"""Release candidates, and what `resolveai gate --server` calls while it runs their trials."""

from typing import Annotated, Literal

from msgspec import Meta
from rest_framework.request import Request
from rest_framework.response import Response

from contracts.run import Name
from kernel.api.endpoint import Endpoint, Page, PageQuery, Reasoned
from kernel.api.schema import operation
from kernel.documents import Document
from kernel.ledger import Reason
from releases.evidence.dsse import Envelope
from releases.models import ReleaseCandidate, WriteBack
from releases.requests import GateEstimate, GateRequest, LeasedTrials, LeaseRequest, Transcripts
from releases.selectors import evidence_of, release_numbered, visible_releases
from releases.services.exits import reject_release
from releases.services.gates import estimate_gate, gate
from releases.services.releases import PERMISSION, update_release
from releases.services.remote import lease_trials, submit_transcripts
from releases.services.write_backs import write_back
from releases.summaries import (
    ReleaseSummary,
    ReleaseView,
    WriteBackView,
    show_release,
    show_write_back,
    summarize_release,
)


class ReleaseQuery(PageQuery):
    agent: Name | None = None
    state: ReleaseCandidate.State | None = None


class WriteBackReport(Document):
    kind: Literal["approval", "rejection", "deployment", "rollback"]
    evidence_digest: Annotated[str, Meta(max_length=200)] = ""
    reference: Annotated[str, Meta(max_length=500)] = ""
    reason: Reason = ""


class ReleasesEndpoint(Endpoint):
    @operation({200: Page[ReleaseSummary]}, query=ReleaseQuery)
    def get(self, request: Request) -> Response:
        """List release candidates."""
        rows, query = visible_releases(self.user), self.query(ReleaseQuery)
        filters = {"agent__name": query.agent, "state": query.state}
        return self.page(rows.filter(**{name: value for name, value in filters.items() if value}), summarize_release)

    @operation({202: ReleaseView}, body=GateRequest)
    def post(self, request: Request) -> Response:
        """Create a release candidate and put it to the gate."""
        self.user.require(PERMISSION)
        return Response(show_release(gate(self.body(GateRequest), by=self.user), self.user), 202)


class GateEstimateEndpoint(Endpoint):
    @operation({200: GateEstimate}, body=GateRequest)
    def post(self, request: Request) -> Response:
        """What that gate would take. It creates no release and runs nothing."""
        self.user.require(PERMISSION)
        return Response(estimate_gate(self.body(GateRequest), by=self.user))


class ReleaseEndpoint(Endpoint):
    @operation({200: ReleaseView})
    def get(self, request: Request, id: int) -> Response:
        """One release candidate, with its verdict."""
        return Response(show_release(release_numbered(id, self.user), self.user))


class ReleaseEvidenceEndpoint(Endpoint):
    @operation({200: Envelope})
    def get(self, request: Request, id: int) -> Response:
        """The signed evidence package."""
        return Response(evidence_of(release_numbered(id, self.user)).package.envelope)


class ReleaseUpdateEndpoint(Endpoint):
    @operation({202: ReleaseView})
    def post(self, request: Request, id: int) -> Response:
        """Gate the same revision on today's dataset, policy and baseline, as a new release candidate."""
        successor = update_release(release_numbered(id, self.user), by=self.user)
        return Response(show_release(successor, self.user), 202)


class ReleaseRejectionEndpoint(Endpoint):
    @operation({200: ReleaseView}, body=Reasoned)
    def post(self, request: Request, id: int) -> Response:
        """Withdraw a release candidate."""
        release = release_numbered(id, self.user)
        reject_release(release, by=self.user, reason=self.body(Reasoned).reason)
        return Response(show_release(release, self.user))


class WriteBacksEndpoint(Endpoint):
    @operation({201: WriteBackView}, body=WriteBackReport)
    def post(self, request: Request, id: int) -> Response:
        """Report an approval, rejection, deployment or rollback that took place in another system."""
        release, body = release_numbered(id, self.user), self.body(WriteBackReport)
        fact = write_back(
            release,
            WriteBack.Kind(body.kind),
            by=self.user,
            evidence_digest=body.evidence_digest,
            reference=body.reference,
            reason=body.reason,
        )
        return Response(show_write_back(fact), 201)


class LeaseEndpoint(Endpoint):
    @operation({200: LeasedTrials}, body=LeaseRequest)
    def post(self, request: Request, id: int) -> Response:
        """Renew this runner's leases and take more trials. They come without their contracts."""
        return Response(lease_trials(release_numbered(id, self.user), self.body(LeaseRequest), by=self.user))


class TranscriptsEndpoint(Endpoint):
    @operation({204: None}, body=Transcripts)
    def post(self, request: Request, id: int) -> Response:
        """Hand in what happened in leased trials, for the server to judge."""
        submit_transcripts(release_numbered(id, self.user), self.body(Transcripts).transcripts, by=self.user)
        return Response(status=204)
