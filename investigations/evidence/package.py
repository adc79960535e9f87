"""The shape of the projection."""

from datetime import datetime
from typing import Literal, TypeAlias

from contracts.contract import Contract
from contracts.findings import Check, Suspect, Verdict
from contracts.run import Coverage, Layer, Outcome, Step
from kernel.documents import Json, View

Standing: TypeAlias = Literal["pending_review", "confirmed_issue", "false_positive"]
Progress: TypeAlias = Literal[
    "awaiting_review",
    "awaiting_dataset",
    "awaiting_verification",
    "verifying",
    "blocked",
    "ready_for_external_approval",
    "not_applicable",
]


class InvestigationSummary(View):
    id: int
    state: str
    agent: str
    run: str
    trigger: str
    severity: str
    summary: str
    flag_reason: str | None
    signature: str
    assignee: str | None
    facts_requested: str | None
    reviewed_by: str | None
    grouped_under: int | None
    """The investigation whose review decided this one. Nobody read this run."""
    opened_at: datetime
    version: str


class ReviewRecord(View):
    id: int
    verdict: str
    reason: str
    divergence_step: int | None
    reviewed_by: str
    reviewed_at: datetime
    standing: bool
    stale: bool


class BusinessTruth(View):
    judgment: Standing
    scenario: str | None
    scenario_version: int | None
    goal: str
    business_owner: str
    source: str
    eval_owner: str
    contract: Contract | None
    checked_by_review: bool
    """The review changed the contract, so the verdict, the checks and the suspects are by the reviewed one."""
    verdict: Verdict
    checks: tuple[Check, ...]
    reviews: list[ReviewRecord]


class Identities(View):
    content_hash: str
    input_hash: str | None
    revision: str | None
    fingerprint: str | None
    models: list[str]
    prompts: list[str]
    provider_attempts: int


class ExecutionEvidence(View):
    run: str
    case: str | None
    verdict: str
    """What the run was found to be on arrival."""
    started_at: datetime
    completeness: Literal["complete", "partial", "erased"]
    layers: dict[Layer, Coverage]
    identities: Identities
    replayable: bool
    not_replayable_because: tuple[str, ...]
    first_divergence: Suspect | None
    """The reviewer's step, if one was recorded. Otherwise the likeliest suspect."""
    suspects: tuple[Suspect, ...]
    input: Json
    steps: tuple[Step, ...]
    outcome: Outcome | None
    error: Json


class CandidatePart(View):
    id: int
    title: str
    state: str
    dataset: str
    digest: str


class DatasetPart(View):
    id: int
    dataset: str
    number: int
    state: str
    digest: str


class VerificationPart(View):
    id: int
    """The remediation's."""
    state: str
    revision: str
    summary: str


class ReleasePart(View):
    id: int
    state: str
    revision: str
    reasons: list[str]
    external_approval: str
    production_release: str
    standing: str
    """Its state today, which may also be stale, not_for_approval, approved, deployed(_unproven) or rolled_back."""


class ImprovementEvidence(View):
    improvement: Progress
    next_action: str
    candidate: CandidatePart | None = None
    dataset_version: DatasetPart | None = None
    verification: VerificationPart | None = None
    release: ReleasePart | None = None


class DiagnosisPart(View):
    """A model's draft. It decides nothing."""

    id: int
    state: str
    model: str
    stale: bool
    explanation: str
    step: int | None = None
    layer: str | None = None


class TimelineEntry(View):
    sequence: int
    at: datetime
    actor: str
    event: str
    reason: str


class CaseEvidencePackage(View):
    schema: Literal["case-evidence-package-v1"]
    investigation: InvestigationSummary
    business_truth: BusinessTruth
    execution_evidence: ExecutionEvidence
    improvement_evidence: ImprovementEvidence
    diagnosis: DiagnosisPart | None
    timeline: list[TimelineEntry]
