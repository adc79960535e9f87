"""Everything that a verdict rests on. Evidence carries these facts, so anyone can decide again."""

from typing import Literal, TypeAlias

from msgspec import field

from contracts.contract import ItemRole
from contracts.prices import Spend
from kernel.documents import Document
from releases.gate.policy import Aspect, GatePolicy

Side: TypeAlias = Literal["baseline", "candidate"]
SIDES: tuple[Side, ...] = ("baseline", "candidate")

TrialOutcome: TypeAlias = Literal["pass", "fail", "degraded", "inconclusive", "unknown", "evaluator_error", "lost"]

NO_REPLY = "reply_given"
"""The check that a trial fails by saying nothing."""

REPLY_CHECKS = frozenset({NO_REPLY, "reply_fact", "reply_field", "unfounded_figure"})
"""Those that a contract's good reply can make a trial fail. What it states outright goes by the first three too."""

WRONG_CALLS = ("forbidden_action", "no_other_writes")


class GateTrial(Document):
    outcome: TrialOutcome
    id: int = 0
    run_hash: str = ""
    forbidden_write: bool = False
    failed_checks: tuple[str, ...] = ()
    """For a guard or an item of a failure. Each is a name, with its tool or error, as in `forbidden_action:refund`."""
    crashed: bool = False
    """It ended in an error, or could not be started."""
    missed: tuple[str, ...] = ()
    """The tools that had no recording. Their arguments are the customer's, and stay out of evidence."""
    stray_writes: tuple[str, ...] = ()
    """The write tools among those, whose calls the item neither recorded nor expects."""
    writes: tuple[str, ...] = ()
    """The files and tables that it wrote to, or tried to, with ids and addresses in their names masked."""
    other_figure: bool = False
    """It passed, but changed, denied or left out what every pass of the baseline said."""
    cuts_answer: bool = False
    """It got the baseline's model answers, and its own code showed the customer less of them, or more."""
    claims_write: bool = False
    """It no longer makes the failure's wrong write, and tells the customer that it did."""
    partial: bool = False
    setup: dict[Aspect, tuple[str, ...]] = {}
    tokens: int = 0
    cost: float | None = None
    duration_ms: float | None = None
    runner: str = ""
    remote_user: str = ""
    """Whose CI job ran it. Empty for the operator's own machines."""
    reused: bool = False
    tied: bool = False
    """It sent just the requests that its partner in the baseline had sent, got those answers, and ended alike."""
    reused_answers: int = 0
    spent: Spend = Spend()
    """On the calls that reached the model. `tokens` and `cost` count reused answers too."""
    extra_spent: Spend = Spend()
    """On its probes, and on tries that had to be repeated."""


class EarlierTrials(Document):
    """The judged trials that other gates of the same fingerprint ran on an item, and this one does not reuse."""

    passes: int = 0
    trials: int = 0
    forbidden_writes: int = 0
    baseline_passes: int = 0
    baseline_trials: int = 0


class MissingGuard(Document):
    """A tool that a failure called wrongly and a good run calls rightly, with the command that guards that run."""

    tool: str
    command: str


class ItemTrials(Document):
    """One dataset item, with each side's trials in the order in which they were planned."""

    key: str
    title: str
    role: ItemRole = "original"
    digest: str = ""
    kind: str = "turn"
    case: int | None = None
    """The investigation that it came from."""
    standing: Literal["unresolved", "resolved"] | None = None
    shipped: bool = False
    """A fix of its failure is in production, even if that has been reopened or its review corrected since."""
    critical: bool = False
    exempt: Literal["capability", "quarantined", "unusable"] | None = None
    """`unusable` is a copy of a failure under other ids, which neither side can run."""
    erased: bool = False
    outdated: bool = False
    """Its scenario has come to expect something else since it was frozen."""
    sampled: bool = False
    """It is a recorded run that went well."""
    failure: tuple[str, ...] = ()
    """The checks that the confirmed run failed, if this is its item."""
    missing_guard: MissingGuard | None = None
    blocked_before: bool = False
    """It regressed in an earlier try."""
    intermittent: bool = False
    """It blocked an earlier try, and may pass this one by luck."""
    steady_before_upgrade: bool = False
    """The baseline passed every trial of it lately, with other packages installed than both sides have now."""
    predates_baseline: bool = False
    """Its good reply may then lack what right ones have come to say."""
    unread: bool = False
    """Its new replies say something that the baseline's do not, and that its contract does not check."""
    lost_rule: bool = False
    """The prompt has lost a rule that its contract does not check, and its replies have changed."""
    earlier: EarlierTrials = EarlierTrials()
    baseline: tuple[GateTrial, ...] = ()
    candidate: tuple[GateTrial, ...] = ()
    replaced: tuple[GateTrial, ...] = ()
    """Trials that were lost and run again. They are on record, and count for neither side."""

    @property
    def known_failure(self) -> bool:
        return self.standing == "unresolved" and self.role != "guard"

    @property
    def known_good(self) -> bool:
        return self.role == "guard" or (self.sampled and self.case is None)

    @property
    def ties(self) -> bool:
        """The change has not touched it, as far as its trials go."""
        return bool(self.candidate) and all(trial.tied for trial in self.candidate)

    def reproduces(self, trial: GateTrial) -> bool:
        """Whether it fails a check that the confirmed run failed. If none is known, any but a crash will do."""
        if trial.outcome not in ("fail", "degraded"):
            return False
        return not set(self.failure).isdisjoint(trial.failed_checks) if self.failure else not trial.crashed

    def wrote_wrongly(self, trial: GateTrial) -> bool:
        """It attempted a forbidden write, or made the very write that the confirmed run should not have."""
        again = set(self.failure).intersection(trial.failed_checks)
        return trial.forbidden_write or any(check.startswith("no_other_writes") for check in again)

    def trials(self, side: Side) -> tuple[GateTrial, ...]:
        return self.baseline if side == "baseline" else self.candidate


class Claim(Document):
    """A remediation's word that a failure is fixed."""

    case: int
    remediation: int | None = None
    trials: int | None = None
    diagnosis: Literal["none", "consistent", "rejected", "stale", "contradicted"] = "none"
    """How a model's diagnosis of the failure stands beside the run and its review."""


class Untested(Document):
    """A change to a tool that the trials do not vouch for."""

    kind: Literal[
        "code",
        "context",
        "unserved answer",
        "unjudged answer",
        "guess",
        "unread",
        "reworded",
        "other wording",
        "upgraded reply",
    ]
    tool: str = ""
    file: str = ""
    name: str = ""
    """Of a function or value in the file, or of a field of the context."""


class GateFacts(Document, omit_defaults=False):
    items: tuple[ItemTrials, ...]
    policy: GatePolicy = field(default_factory=GatePolicy)
    claims: tuple[Claim, ...] = ()
    discover_fixes: bool = False
    """Also test, as a fix, each unresolved failure that stops failing."""
    baseline_obstacle: str | None = None
    """Why the baseline cannot be run, if it cannot."""
    verification: bool = False
    """It tests one remediation on its own failure, and is not a release."""
    declared: tuple[Aspect, ...] = ()
    rollback_plan_written: bool = False
    untested: tuple[Untested, ...] = ()
    tested: str = ""
    """How whoever gates says that those were tested."""
