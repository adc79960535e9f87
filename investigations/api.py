from typing import Annotated, Literal

from django.urls import path

from contracts.contract import Contract
from contracts.run import Name
from evaluation.services.standings import Standing
from investigations.drafts import draft_contract
from investigations.evidence.package import CaseEvidencePackage, InvestigationSummary
from investigations.evidence.projection import evidence_package, summarize
from investigations.models import Investigation
from investigations.selectors import investigation_numbered, listed_investigations
from investigations.services.intake import flag_run, request_facts
from investigations.services.reviews import PERMISSION, Decision, correct_review, judge_standings, reopen, review
from kernel.api.endpoint import Endpoint, Page, PageQuery, Reasoned, operation
from runs.selectors import run_keyed

VisibleInvestigation = Annotated[Investigation, investigation_numbered]


class InvestigationQuery(PageQuery):
    agent: Name | None = None
    state: Literal["open", "confirmed", "resolved", "dismissed"] | None = None


class Flag(Reasoned, kw_only=True):
    run: Name


class Investigations(Endpoint):
    def get(self, query: InvestigationQuery) -> Page[InvestigationSummary]:
        """List investigations, newest first."""
        return self.page(query, listed_investigations(self.user, agent=query.agent, state=query.state), summarize)

    @operation(201)
    def post(self, body: Flag) -> InvestigationSummary:
        """Flag a run that no check caught."""
        return summarize(flag_run(run_keyed(body.run, self.user), by=self.user, reason=body.reason))


class InvestigationEndpoint(Endpoint):
    def get(self, investigation: VisibleInvestigation) -> InvestigationSummary:
        """One investigation, without its evidence."""
        return summarize(investigation)


class CaseEvidence(Endpoint):
    def get(self, investigation: VisibleInvestigation) -> CaseEvidencePackage:
        """The `case-evidence-package-v1` projection."""
        return evidence_package(investigation)


class DraftContract(Endpoint):
    def get(self, investigation: VisibleInvestigation) -> Contract:
        """The contract that a review approves unless it sends changes."""
        return draft_contract(investigation)


class JudgeStandings(Endpoint):
    def post(self, investigation: VisibleInvestigation) -> list[Standing]:
        """Whether each judge that the confirmed item needs counts for it. One that is untested is tested now."""
        self.user.require(PERMISSION, agent=investigation.agent.name)
        return judge_standings(investigation)


class ReviewEndpoint(Endpoint):
    def post(self, investigation: VisibleInvestigation, body: Decision) -> InvestigationSummary:
        """Confirm or dismiss. 409 if the investigation is already reviewed."""
        review(investigation, body, by=self.user)
        return summarize(investigation)


class Correction(Endpoint):
    def post(self, investigation: VisibleInvestigation, body: Decision) -> InvestigationSummary:
        """Replace the standing review with a new one."""
        correct_review(investigation, body, by=self.user)
        return summarize(investigation)


class FactRequest(Endpoint):
    def post(self, investigation: VisibleInvestigation, body: Reasoned) -> InvestigationSummary:
        """Say which facts are missing. The investigation stays open."""
        request_facts(investigation, by=self.user, reason=body.reason)
        return summarize(investigation)


class Reopening(Endpoint):
    def post(self, investigation: VisibleInvestigation, body: Reasoned) -> InvestigationSummary:
        """Put a dismissed investigation back in the queue."""
        reopen(investigation, by=self.user, reason=body.reason)
        return summarize(investigation)


urlpatterns = [
    path("investigations/", Investigations.as_view()),
    path("investigations/<int:id>/", InvestigationEndpoint.as_view()),
    path("investigations/<int:id>/evidence/", CaseEvidence.as_view()),
    path("investigations/<int:id>/contract/", DraftContract.as_view()),
    path("investigations/<int:id>/judges/", JudgeStandings.as_view()),
    path("investigations/<int:id>/review/", ReviewEndpoint.as_view()),
    path("investigations/<int:id>/correct/", Correction.as_view()),
    path("investigations/<int:id>/request-facts/", FactRequest.as_view()),
    path("investigations/<int:id>/reopen/", Reopening.as_view()),
]
