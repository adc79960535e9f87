"""A summary for a pull request or a CI job's page."""

import re
from collections.abc import Iterable, Sequence

from releases.evidence.package import Package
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

_ITEMS_SHOWN = 100


def render(package: Package) -> str:
    record = package.record
    items = items_by_concern(record)
    conditions = [(spaced(each.name), spaced(each.status), each.reason) for each in record.verdict.conditions]
    blocks = [
        f"## {_text(headline(record))}",
        "\n".join(
            f"- **{spaced(each.name)}**: {_text(f'{each.reason} {each.next_step}')}" for each in record.verdict.blocking
        ),
        "\n>\n".join(f"> {_text(caveat)}" for caveat in caveats(record)),
        "\n".join(f"- {name}: {_text(value)}" for name, value in bindings(record)),
        _table(ITEM_HEADINGS, map(item_row, items[:_ITEMS_SHOWN])),
        f"{len(items) - _ITEMS_SHOWN} more items are in the evidence." if len(items) > _ITEMS_SHOWN else "",
        "<details><summary>All conditions</summary>",
        _table(("Condition", "Status", "Reason"), conditions),
        "</details>",
        f"Evidence: `{package.digest}`",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *([_text(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _text(text: str) -> str:
    """No markup, link or mention comes out of a title. A word joiner breaks what escaping would not."""
    escaped = re.sub(r"([\\`*_\[\]<>|&~!$#])", r"\\\1", one_line(text))
    return re.sub(r"(@|://|www\.)", lambda found: f"{found[1][:-1]}\u2060{found[1][-1]}\u2060", escaped)
