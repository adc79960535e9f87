"""One page for an approver. It loads nothing and runs nothing, so it can be attached to a ticket."""

from collections.abc import Iterable, Sequence
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from msgspec.structs import asdict

from releases.evidence.package import Package
from releases.evidence.statement import GateRecord
from releases.reports.wording import (
    ITEM_HEADINGS,
    bindings,
    caveats,
    headline,
    item_row,
    items_by_concern,
    one_line,
    spaced,
)

_Content = Element | str


def render(package: Package) -> str:
    record = package.record
    style = Element("style")
    style.text = files(__package__).joinpath("report.css").read_text()
    head = _tag(
        "head",
        Element("meta", charset="utf-8"),
        Element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", headline(record)),
        style,
    )
    body = _tag("body", _tag("main", *_summary(record), *_results(record), *_provenance(package)))
    return "<!doctype html>\n" + tostring(_tag("html", head, body, lang="en"), encoding="unicode", method="html")


def _summary(record: GateRecord) -> list[Element]:
    dates = f"Decided on {record.decided_at:%Y-%m-%d at %H:%M} UTC, and good until {record.expires_at:%Y-%m-%d}."
    notes = caveats(record)
    if record.in_both_roles:
        notes.append(f"{', '.join(record.in_both_roles)} both put this change forward and had a say in what judges it.")
    return [
        _tag("h1", headline(record), **{"class": record.verdict.state}),
        _tag("p", f"{dates} The gate does not approve: that decision is yours."),
        *_list("Why it is blocked", record.verdict.reasons),
        *_list("Before you decide", notes),
        _pairs([*bindings(record), ("Rollback plan", record.rollback_plan)]),
    ]


def _results(record: GateRecord) -> list[Element]:
    reviewers = {case.investigation: case.reviewed_by for case in record.cases}
    fixes = [
        (
            f"#{fix.case} {', '.join(fix.titles)}",
            _status(fix.status),
            spaced(fix.generalization or "-"),
            reviewers.get(fix.case, "-"),
        )
        for fix in record.verdict.fixes
    ]
    conditions = [(spaced(each.name), _status(each.status), each.reason) for each in record.verdict.conditions]
    items: list[Sequence[_Content]] = [
        (*item_row(item)[:-1], _status(item.status)) for item in items_by_concern(record)
    ]
    return [
        *_table("Fixes", ("Case", "Result", "Shown to reach", "Confirmed by"), fixes),
        *_table("Conditions", ("Condition", "Status", "Reason"), conditions),
        *_table("Items, with trials passed", ITEM_HEADINGS, items),
    ]


def _provenance(package: Package) -> list[Element]:
    record = package.record
    runners = {
        trial.remote_user or "the operator" for item in record.facts.items for trial in item.baseline + item.candidate
    }
    facts = [
        ("Evidence digest", package.digest),
        ("Signing key", package.envelope.signatures[0].keyid),
        ("Revision", record.revision.fingerprint),
        ("Commit", record.revision.commit or "none"),
        ("Dataset", record.dataset.digest),
        ("Policy", f"v{record.policy.version}, {record.policy.digest}"),
        ("Evaluators", ", ".join(f"{name} {version}" for name, version in record.evaluators.items())),
        ("Ledger head", f"entry {record.ledger_head.sequence}, {record.ledger_head.hash}"),
        ("Put forward by", record.created_by),
        ("Reviewers", ", ".join(record.reviewers)),
        ("Trials run by", ", ".join(sorted(runners))),
    ]
    policy = [
        (name, "not set" if value in (None, ()) else str(value)) for name, value in asdict(record.facts.policy).items()
    ]
    return [
        _tag("h2", "What the evidence is bound to"),
        _pairs(facts),
        _tag("details", _tag("summary", "Gate policy"), _pairs(policy)),
        _tag("p", "This page is not signed. To check the package that it was made from, and make it again:"),
        _tag("pre", "resolveai verify evidence.json --key public.pem --html report.html"),
    ]


def _status(status: str) -> Element:
    return _tag("span", spaced(status), **{"class": f"status {status}"})


def _list(heading: str, lines: Sequence[str]) -> list[Element]:
    return [_tag("h2", heading), _tag("ul", *(_tag("li", line) for line in lines))] if lines else []


def _pairs(pairs: Iterable[tuple[str, str]]) -> Element:
    return _tag("dl", *(part for name, value in pairs for part in (_tag("dt", name), _tag("dd", value))))


def _table(heading: str, columns: Sequence[str], rows: Sequence[Sequence[_Content]]) -> list[Element]:
    head = _tag("thead", _tag("tr", *(_tag("th", column) for column in columns)))
    body = _tag("tbody", *(_tag("tr", *(_tag("td", cell) for cell in row)) for row in rows))
    return [_tag("h2", heading), _tag("table", head, body)] if rows else []


def _tag(name: str, *content: _Content, **attributes: str) -> Element:
    """Text goes in as text, and the serializer escapes it."""
    element = Element(name, attributes)
    element.text = one_line("".join(part for part in content if isinstance(part, str)))
    element.extend(part for part in content if isinstance(part, Element))
    return element
