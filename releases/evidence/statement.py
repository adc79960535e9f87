"""What is signed: an in-toto Statement v1, whose subject is the revision and whose predicate is the gate's record."""

from datetime import datetime

from msgspec import field

from kernel.documents import View
from releases.gate.facts import GateFacts
from releases.gate.verdict import GateVerdict

PAYLOAD_TYPE = "application/vnd.in-toto+json"


class RevisionRecord(View):
    name: str
    fingerprint: str
    commit: str | None
    overridden: tuple[str, ...] = ()
    """Settings that the caller chose. With any, the trials do not speak for a commit, and none is named."""


class DatasetRecord(View):
    name: str
    version: int
    digest: str
    tag: str | None
    """Set if only the items with this tag were run."""
    published_by: str
    others: tuple[str, ...] = ()
    """The agent's other published datasets, which were not run."""
    deciding: str | None = None
    """Set if releases are judged by another dataset than this one."""

    @property
    def approval_obstacle(self) -> str | None:
        """Whoever asks for a gate picks its dataset and tag, and must not pick what an approval rests on."""
        if self.deciding:
            return f"Releases are judged by the dataset “{self.deciding}”, so this evidence cannot be approved."
        return self.tag and f"Only items tagged “{self.tag}” were run, so this evidence cannot be approved."


class PolicyRecord(View):
    version: int
    """0 is the default policy."""
    digest: str


class InvestigationRecord(View):
    investigation: int
    reviewed_by: str
    scenario: str | None
    scenario_digest: str | None
    remediation: int
    proposed_by: str


class EarlierBlock(View):
    """A try that was blocked, or that ended without a verdict after trials had failed."""

    release: int | None
    """None for a remediation's verification."""
    revision: str
    at: datetime
    reasons: tuple[str, ...]
    branch: str = ""
    elsewhere: bool = False
    """It shares no source, failure or branch with this release, and may be someone else's change."""


class LedgerHead(View):
    sequence: int
    hash: str


class GateRecord(View):
    release: int
    agent: str
    branch: str
    revision: RevisionRecord
    baseline: RevisionRecord | None
    dataset: DatasetRecord
    evaluators: dict[str, str]
    policy: PolicyRecord
    cases: tuple[InvestigationRecord, ...]
    created_by: str
    reviewers: tuple[str, ...]
    """Everyone who approved an item or published the dataset."""
    in_both_roles: tuple[str, ...]
    """Who put this change forward and also reviewed, published, set the policy or pinned the baseline."""
    earlier_blocks: tuple[EarlierBlock, ...]
    rollback_plan: str
    decided_at: datetime
    expires_at: datetime
    ledger_head: LedgerHead
    verdict: GateVerdict
    facts: GateFacts


class Subject(View):
    name: str
    digest: dict[str, str]


class Statement(View):
    """in-toto has readers ignore the fields that they do not know."""

    type: str = field(name="_type")
    subject: tuple[Subject, ...]
    predicate_type: str = field(name="predicateType")
    predicate: GateRecord


def statement_of(record: GateRecord) -> Statement:
    revision = record.revision
    digest = {"sha256": revision.fingerprint} | ({"gitCommit": revision.commit} if revision.commit else {})
    subject = Subject(f"{record.agent}@{revision.name}", digest)
    return Statement("https://in-toto.io/Statement/v1", (subject,), "urn:resolveai:gate:v1", record)
