from typing import Annotated

from django.db import transaction
from django.urls import path
from msgspec import Meta
from rest_framework.request import Request
from rest_framework.response import Response

from contracts.reliability import Reliability
from contracts.rules import AgentRules
from contracts.run import Effect, Name
from evaluation.labels import runs_to_label
from evaluation.selectors import (
    AgentSummary,
    EvaluatorSummary,
    RunToLabel,
    agent_summary,
    evaluator_named,
    evaluator_summary,
    reliability_of,
    version_numbered,
    visible_agents,
    visible_evaluators,
)
from evaluation.services.evaluators import JudgeSettings, activate, define_judge, retire
from evaluation.services.labels import label_run
from kernel.api.endpoint import Endpoint, Page, PageQuery
from kernel.api.schema import operation
from kernel.documents import Document, View
from kernel.ledger import Reason
from kernel.rows import row_numbered
from runs.selectors import agent_named, run_keyed
from runs.services.agents import set_rules, set_tool_effects


class AgentQuery(Document, forbid_unknown_fields=False):
    agent: Name


class SampleQuery(AgentQuery):
    count: Annotated[int, Meta(ge=1, le=1000)] = 20


class ReliabilityQuery(Document, forbid_unknown_fields=False):
    agent: Name | None = None
    revision: Name | None = None


class AgentChange(Document):
    name: Name
    rules: AgentRules | None = None
    """Replaces all of the agent's rules."""
    effects: dict[Name, Effect] = {}
    reason: Reason = ""


class Activation(Document):
    version: Annotated[int, Meta(ge=1, le=10**9)]
    reason: Reason = ""


class Retirement(Document):
    reason: Reason = ""


class NewLabel(Document):
    run: Name
    failed: bool
    evaluator: Name | None = None
    reason: Reason = ""


class LabelReceipt(View):
    id: int


class Agents(Endpoint):
    @operation({200: Page[AgentSummary]}, query=PageQuery)
    def get(self, request: Request) -> Response:
        """List agents with their rules and tool effects."""
        return self.page(visible_agents(self.user), agent_summary)

    @operation({200: AgentSummary}, body=AgentChange)
    def post(self, request: Request) -> Response:
        """Set an agent's rules or tool effects."""
        change = self.body(AgentChange)
        with transaction.atomic():
            set_tool_effects(change.name, change.effects, by=self.user)
            if change.rules is not None:
                set_rules(change.name, change.rules, by=self.user, reason=change.reason)
        return Response(agent_summary(agent_named(change.name, self.user)))


class Evaluators(Endpoint):
    @operation({200: Page[EvaluatorSummary]}, query=PageQuery)
    def get(self, request: Request) -> Response:
        """List functions and judges with their versions."""
        return self.page(visible_evaluators(self.user), evaluator_summary)

    @operation({201: EvaluatorSummary}, body=JudgeSettings)
    def post(self, request: Request) -> Response:
        """Define a judge or its next version, which a worker then tries on the labelled runs."""
        return Response(evaluator_summary(define_judge(self.body(JudgeSettings), by=self.user).evaluator), 201)


class EvaluatorActivation(Endpoint):
    @operation({200: EvaluatorSummary}, body=Activation)
    def post(self, request: Request, id: int) -> Response:
        """Make one version the one that judges. 409 until it has been tried on the labelled runs."""
        evaluator, body = row_numbered(visible_evaluators(self.user), id), self.body(Activation)
        activate(version_numbered(evaluator, body.version), by=self.user, reason=body.reason)
        return Response(evaluator_summary(evaluator))


class EvaluatorRetirement(Endpoint):
    @operation({200: EvaluatorSummary}, body=Retirement)
    def post(self, request: Request, id: int) -> Response:
        """Stop an evaluator from judging."""
        evaluator = row_numbered(visible_evaluators(self.user), id)
        retire(evaluator, by=self.user, reason=self.body(Retirement).reason)
        return Response(evaluator_summary(evaluator))


class Labels(Endpoint):
    @operation({201: LabelReceipt}, body=NewLabel)
    def post(self, request: Request) -> Response:
        """Say whether a run failed."""
        body = self.body(NewLabel)
        run = run_keyed(body.run, self.user)
        evaluator = evaluator_named(run.agent, body.evaluator, self.user) if body.evaluator else None
        label = label_run(run, failed=body.failed, by=self.user, evaluator=evaluator, reason=body.reason)
        return Response(LabelReceipt(label.pk), 201)


class LabelSample(Endpoint):
    @operation({200: list[RunToLabel]}, query=SampleQuery)
    def get(self, request: Request) -> Response:
        """A random sample of the runs that nothing failed and nobody ruled on."""
        self.user.require("evaluation.view_label")
        query = self.query(SampleQuery)
        runs = runs_to_label(agent_named(query.agent, self.user), self.user, query.count)
        return Response([RunToLabel(run.key, run.verdict) for run in runs])


class ReliabilityReport(Endpoint):
    @operation({200: Reliability}, query=ReliabilityQuery)
    def get(self, request: Request) -> Response:
        """pass^k over the recorded runs that have a scenario."""
        self.user.require("runs.view_run")
        query = self.query(ReliabilityQuery)
        agent = agent_named(query.agent, self.user) if query.agent else None
        return Response(reliability_of(self.user, agent=agent, revision=query.revision))


urlpatterns = [
    path("agents/", Agents.as_view()),
    path("evaluators/", Evaluators.as_view()),
    path("evaluators/<int:id>/activate/", EvaluatorActivation.as_view()),
    path("evaluators/<int:id>/retire/", EvaluatorRetirement.as_view()),
    path("labels/", Labels.as_view()),
    path("labels/sample/", LabelSample.as_view()),
    path("reports/reliability/", ReliabilityReport.as_view()),
]
