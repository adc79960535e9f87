from rest_framework.request import Request
from rest_framework.response import Response

from contracts.run import Name
from investigations.selectors import investigation_numbered
from kernel.api.endpoint import Endpoint, Id, Page, PageQuery
from kernel.api.schema import operation
from kernel.documents import Document
from kernel.ledger import Reason
from releases.selectors import remediation_numbered, visible_remediations
from releases.services.remediations import PERMISSION, propose_remediation, verify_remediation
from releases.summaries import RemediationView, show_remediation
from replay.sources.revisions import resolve_revision


class RemediationProposal(Document):
    investigation: Id
    summary: Reason
    revision: Name | None = None
    config: dict[str, str] = {}
    trials: int | None = None


class RemediationQuery(PageQuery):
    investigation: Id | None = None


class RemediationsEndpoint(Endpoint):
    @operation({200: Page[RemediationView]}, query=RemediationQuery)
    def get(self, request: Request) -> Response:
        """List remediations."""
        rows, investigation = visible_remediations(self.user), self.query(RemediationQuery).investigation
        return self.page(rows if investigation is None else rows.filter(investigation=investigation), show_remediation)

    @operation({201: RemediationView}, body=RemediationProposal)
    def post(self, request: Request) -> Response:
        """Claim that a revision fixes a confirmed investigation."""
        self.user.require(PERMISSION)
        body = self.body(RemediationProposal)
        investigation = investigation_numbered(body.investigation, self.user)
        revision = resolve_revision(investigation.agent, by=self.user, name=body.revision, config=body.config)
        proposed = propose_remediation(investigation, revision, by=self.user, summary=body.summary, trials=body.trials)
        return Response(show_remediation(proposed), 201)


class RemediationEndpoint(Endpoint):
    @operation({200: RemediationView})
    def get(self, request: Request, id: int) -> Response:
        """One remediation, with the verdict of its latest verification."""
        return Response(show_remediation(remediation_numbered(id, self.user)))


class VerificationEndpoint(Endpoint):
    @operation({202: RemediationView})
    def post(self, request: Request, id: int) -> Response:
        """Replay the failure's items on the baseline and on the remediation's revision."""
        return Response(show_remediation(verify_remediation(remediation_numbered(id, self.user), by=self.user)), 202)
