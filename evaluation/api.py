from typing import Annotated

from django.db import transaction
from django.urls import path
from msgspec import Meta

from contracts.rules import AgentRules, Rule
from contracts.run import Effect, Name
from contracts.statistics import Reliability
from evaluation.labels import runs_to_label
from evaluation.models import Evaluator
from evaluation.rule_trials import PolicyTrial, try_rules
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
from kernel.api.endpoint import Endpoint, Page, PageQuery, among, operation
from kernel.documents import Document, View
from kernel.ledger import Reason
from runs.selectors import agent_named, run_keyed
from runs.services.agents import set_rules, set_tool_effects

VisibleEvaluator = Annotated[Evaluator, among(visible_evaluators)]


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


class DraftPolicy(Document):
    agent: Name
    policy: Annotated[tuple[Rule, ...], Meta(max_length=200)]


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
    def get(self, query: PageQuery) -> Page[AgentSummary]:
        """List agents with their rules and tool effects."""
        return self.page(query, visible_agents(self.user), agent_summary)

    def post(self, body: AgentChange) -> AgentSummary:
        """Set an agent's rules or tool effects."""
        with transaction.atomic():
            set_tool_effects(body.name, body.effects, by=self.user)
            if body.rules is not None:
                set_rules(body.name, body.rules, by=self.user, reason=body.reason)
        return agent_summary(agent_named(body.name, self.user))


class RuleTrials(Endpoint):
    @operation(permission="evaluation.view_label")
    def post(self, body: DraftPolicy) -> PolicyTrial:
        """Try rules on an agent's past runs: which break them, and whether people agree. Nothing is stored."""
        return try_rules(agent_named(body.agent, self.user), body.policy, self.user)


class Evaluators(Endpoint):
    def get(self, query: PageQuery) -> Page[EvaluatorSummary]:
        """List functions and judges with their versions."""
        return self.page(query, visible_evaluators(self.user), evaluator_summary)

    @operation(201)
    def post(self, body: JudgeSettings) -> EvaluatorSummary:
        """Define a judge or its next version, which a worker then tries on the labelled runs."""
        return evaluator_summary(define_judge(body, by=self.user).evaluator)


class EvaluatorActivation(Endpoint):
    def post(self, evaluator: VisibleEvaluator, body: Activation) -> EvaluatorSummary:
        """Make one version the one that judges. 409 until it has been tried on the labelled runs."""
        activate(version_numbered(evaluator, body.version), by=self.user, reason=body.reason)
        return evaluator_summary(evaluator)


class EvaluatorRetirement(Endpoint):
    def post(self, evaluator: VisibleEvaluator, body: Retirement) -> EvaluatorSummary:
        """Stop an evaluator from judging."""
        retire(evaluator, by=self.user, reason=body.reason)
        return evaluator_summary(evaluator)


class Labels(Endpoint):
    @operation(201)
    def post(self, body: NewLabel) -> LabelReceipt:
        """Say whether a run failed."""
        run = run_keyed(body.run, self.user)
        evaluator = evaluator_named(run.agent, body.evaluator, self.user) if body.evaluator else None
        label = label_run(run, failed=body.failed, by=self.user, evaluator=evaluator, reason=body.reason)
        return LabelReceipt(label.pk)


class LabelSample(Endpoint):
    @operation(permission="evaluation.view_label")
    def get(self, query: SampleQuery) -> list[RunToLabel]:
        """A random sample of the runs that nothing failed and nobody ruled on."""
        runs = runs_to_label(agent_named(query.agent, self.user), self.user, query.count)
        return [RunToLabel(run.key, run.verdict) for run in runs]


class ReliabilityReport(Endpoint):
    @operation(permission="runs.view_run")
    def get(self, query: ReliabilityQuery) -> Reliability:
        """pass^k over the recorded runs that have a scenario."""
        agent = agent_named(query.agent, self.user) if query.agent else None
        return reliability_of(self.user, agent=agent, revision=query.revision)


urlpatterns = [
    path("agents/", Agents.as_view()),
    path("rules/try/", RuleTrials.as_view()),
    path("evaluators/", Evaluators.as_view()),
    path("evaluators/<int:id>/activate/", EvaluatorActivation.as_view()),
    path("evaluators/<int:id>/retire/", EvaluatorRetirement.as_view()),
    path("labels/", Labels.as_view()),
    path("labels/sample/", LabelSample.as_view()),
    path("reports/reliability/", ReliabilityReport.as_view()),
]
