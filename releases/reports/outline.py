"""The sections of an approver's report. Each format only decides how they look."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from msgspec.structs import asdict

from evaluation.performance import HEADINGS
from releases.evidence.package import Package
from releases.evidence.statement import GateRecord
from releases.gate.conditions.fixes import SHOWN_ON
from releases.gate.verdict import ItemResult
from releases.reports.phrases import bindings, caveats, cost, spaced, untested

_MOST_CONCERNING_FIRST = ("blocking", "still_failing", "failing", "unknown", "fixed", "flaky", "passing")


class Bullets(NamedTuple):
    rows: Sequence[str]


class Pairs(NamedTuple):
    rows: Sequence[tuple[str, str]]


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


Content: TypeAlias = Bullets | Pairs | Table


class Section(NamedTuple):
    heading: str
    content: Content
    folded: bool = False


class Status(str):
    """A cell that a format may colour."""


def lead(record: GateRecord) -> list[Section]:
    """What every report says first, under its verdict."""
    found = [
        Section("Why it is blocked", Bullets(record.verdict.reasons)),
        Section("Not tested", Bullets(untested(record))),
        Section("Cost", Bullets([cost(record)])),
        Section("Before you decide", Bullets(caveats(record))),
    ]
    return [section for section in found if section.content.rows]


def sections(package: Package) -> list[Section]:
    record = package.record
    policy = [(name, _setting(value)) for name, value in asdict(record.facts.policy).items()]
    conditions = sorted(record.verdict.conditions, key=lambda each: (not each.blocks, each.status != "pass"))
    rows = [(spaced(each.name), Status(spaced(each.status)), each.reason) for each in conditions]
    passing = item_table(record, passing=True)
    found = [
        *lead(record),
        Section("Both sides", sides_table(record)),
        Section("What was gated", Pairs(_overview(package))),
        Section("Fixes", _fix_table(record)),
        Section("Items, with trials passed", item_table(record, passing=False)),
        Section(f"Passing items ({len(passing.rows)})", passing, folded=True),
        Section("Conditions", Table(("Condition", "Status", "Reason"), rows), folded=True),
        Section("What the evidence is bound to", Pairs(_provenance(package)), folded=True),
        Section("Gate policy", Pairs(policy), folded=True),
    ]
    return [section for section in found if section.content.rows]


def sides_table(record: GateRecord) -> Table:
    names = {"baseline": "Baseline", "candidate": "New revision"}
    return Table(("Revision", *HEADINGS), [(names[side], *each.cells()) for side, each in record.verdict.sides.items()])


def item_table(record: GateRecord, *, passing: bool) -> Table:
    items = sorted(record.verdict.items, key=lambda item: _MOST_CONCERNING_FIRST.index(item.status))
    rows = [_item_row(item) for item in items if (item.status == "passing") == passing]
    return Table(("Item", "Role", "Baseline", "New revision", "Result"), rows)


def _item_row(item: ItemResult) -> tuple[str, ...]:
    traits = [item.role, *(["conversation"] if item.kind == "conversation" else []), *filter(None, [item.exempt])]
    return (
        item.title,
        spaced(", ".join(traits)),
        f"{item.baseline_passes}/{item.baseline_trials}" if item.baseline_trials else "-",
        f"{item.candidate_passes}/{item.candidate_trials}",
        Status(spaced(item.status)),
    )


def _overview(package: Package) -> list[tuple[str, str]]:
    record = package.record
    return [
        *bindings(record),
        ("Rollback plan", record.rollback_plan),
        ("Decided", f"{record.decided_at:%Y-%m-%d %H:%M} UTC, and expires on {record.expires_at:%Y-%m-%d}"),
        ("Evidence digest", package.digest),
    ]


def _fix_table(record: GateRecord) -> Table:
    reviewers = {each.investigation: each.reviewed_by for each in record.cases}
    rows = [
        (
            f"Investigation {fix.case}: {', '.join(fix.titles)}",
            Status(spaced(fix.status)),
            SHOWN_ON[fix.generalization] if fix.generalization else "-",
            reviewers.get(fix.case, "-"),
        )
        for fix in record.verdict.fixes
    ]
    return Table(("Failure", "Result", "Shown on", "Confirmed by"), rows)


def _provenance(package: Package) -> list[tuple[str, str]]:
    record = package.record
    trials = (trial for item in record.facts.items for trial in item.baseline + item.candidate)
    return [
        ("Signing key", package.envelope.signatures[0].keyid),
        ("Revision", record.revision.fingerprint),
        ("Commit", record.revision.commit or "none"),
        ("Dataset", record.dataset.digest),
        ("Policy", f"v{record.policy.version}, {record.policy.digest}"),
        ("Evaluators", ", ".join(f"{name} {version}" for name, version in record.evaluators.items())),
        ("Ledger head", f"entry {record.ledger_head.sequence}, {record.ledger_head.hash}"),
        ("Put forward by", record.created_by),
        ("Reviewers", ", ".join(record.reviewers)),
        ("Trials run by", ", ".join(sorted({trial.remote_user or "the operator" for trial in trials}))),
    ]


def _setting(value: object) -> str:
    text = ", ".join(value) if isinstance(value, tuple) else "" if value is None else str(value)
    return text or "not set"
