"""What happened to a row: its ledger entries, the earlier values of its fields, and diffs of its documents."""

from collections.abc import Iterable
from difflib import unified_diff
from itertools import islice, pairwise
from typing import Any, Protocol

import yaml
from django.db.models import Model
from django.utils.translation import gettext as _

from kernel.console.cells import Code, clipped
from kernel.console.panels import Custom, Table
from kernel.documents import Document, plain

SHOWN = 100
_MAX_LINES = 400
_MARKS = {"+": "added", "-": "removed", "@": "gap"}


class Happening(Protocol):
    @property
    def event(self) -> str: ...


def timeline_panel(entries: Iterable[Happening]) -> Custom:
    return Custom(_("Timeline"), {"entries": list(entries)}, aside=True, template="console/panels/timeline.html")


def field_history(row: Model) -> Table:
    """Documents are not editable fields, so simple-history's `diff_against` would leave their changes out."""
    history: Any = getattr(row, "history", None)
    records = history.select_related("history_user")[: SHOWN + 1] if history else ()
    changes = [
        {
            _("When"): after.history_date,
            _("Who"): str(after.history_user or ""),
            _("Field"): field.name,
            _("Before"): _value(before, field.attname),
            _("After"): _value(after, field.attname),
        }
        for after, before in pairwise(records)
        for field in row._meta.concrete_fields
        if getattr(before, field.attname, None) != getattr(after, field.attname, None)
    ]
    return Table(_("Field history"), changes, empty=_("No field has changed."))


def _value(record: Model, name: str) -> object:
    value = getattr(record, name)
    return Code(value) if isinstance(value, (Document, dict, list)) else value


def as_yaml(document: object) -> str:
    return yaml.safe_dump(plain(document), sort_keys=False, allow_unicode=True, width=100)


def diff_panel(title: str, before: object, after: object, *, note: str = "") -> Custom:
    old, new = (as_yaml(each).splitlines()[: _MAX_LINES * 10] for each in (before, after))
    changed = islice(unified_diff(old, new, lineterm=""), 3, _MAX_LINES)
    lines = [(_MARKS.get(line[0], "same"), "⋯" if line[0] == "@" else clipped(line, 300)) for line in changed]
    return Custom(title, {"lines": lines}, note=note, template="console/panels/diff.html")
