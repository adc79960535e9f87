"""What a caller asks of the gate, from a command or over HTTP, and what a remote runner is told."""

import re
from typing import Annotated

from msgspec import Meta

from contracts.revision import RevisionSource
from contracts.run import Name
from kernel.documents import Document, View
from kernel.ledger import Reason
from releases.changes.units import CodeChanges
from releases.gate.policy import Aspect
from replay.batches.plans import CostEstimate
from replay.runner.transcript import Assignment, Transcript

Sha256 = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$", max_length=64)]
Number = Annotated[int, Meta(ge=1, le=2**53)]


class Checkout(Document):
    """A revision as a CI job loaded it. The server gets its digests, never its files."""

    fingerprint: Sha256
    source: RevisionSource

    def __post_init__(self) -> None:
        ref, commit, tree = self.source.ref, self.source.commit, self.source.tree
        if not re.fullmatch("[0-9a-f]{64}", tree or ""):
            raise ValueError("`source.tree` must be the digest of the files that the job loaded")
        if commit is not None and not re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", commit):
            raise ValueError("`source.commit` must be a full git commit")
        if ref is not None and not ref.isprintable():
            raise ValueError("`source.ref` must be one line of text")


class Checkouts(Document):
    candidate: Checkout
    baseline: Checkout | None = None
    """None if the job cannot load the baseline that the server named."""
    changes: CodeChanges | None = None
    tool_settings: Annotated[str, Meta(max_length=64)] = ""


class GateRequest(Document):
    agent: Name
    revision: Name | None = None
    """A git ref or a name in resolveai.toml. None is the source as it stands."""
    config: dict[str, str] = {}
    dataset: Name | None = None
    tag: Name | None = None
    branch: Annotated[str, Meta(max_length=1000)] = ""
    fixes: Annotated[tuple[Number, ...], Meta(max_length=1000)] = ()
    """Investigations that this revision claims to fix, besides those already proposed for it."""
    routine: bool = False
    """Claim no fix and look for none."""
    changes: tuple[Aspect, ...] = ()
    rollback_plan: Reason = ""
    tested: Reason = ""
    """How the changes to tools that no trial can run were tested."""
    fresh: bool = False
    max_cost: Annotated[float, Meta(gt=0, le=1e12)] | None = None
    """In dollars. A gate that reaches it ends as `failed`, and the next one reuses its trials."""
    checkouts: Checkouts | None = None
    """Set by a CI job that will run the trials itself."""


class GateEstimate(View):
    """Model answers that the new revision can reuse will make it cheaper."""

    first_round: CostEstimate
    all_rounds: CostEstimate
    """If the suite stays unclear to the end. An item that needs a test of its own adds to that."""


class BaselineToLoad(View):
    name: str
    fingerprint: str
    source: RevisionSource


class BaselineAnswer(View):
    baseline: BaselineToLoad | None
    redaction: str = ""
    """A mark of the server's redaction key and settings, by which a CI job can tell that it has others."""


class LeaseRequest(Document):
    runner: Name
    limit: Annotated[int, Meta(ge=0, le=1000)]
    holding: Annotated[list[Name], Meta(max_length=1000)] | None = None
    """The tokens of the trials that it has in hand. Any other that it leased is replaced."""


class LeasedTrials(View):
    assignments: list[Assignment]
    finished: bool


class Transcripts(Document):
    transcripts: Annotated[list[Transcript], Meta(max_length=1000)]
