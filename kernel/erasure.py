"""Erasing what people wrote about a row: its free text, that of its history, and its reasons in the ledger."""

import re
from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import connection
from django.db.models import Model, QuerySet

from kernel.fields import FreeText
from kernel.immutability import ERASED
from kernel.ledger import REASONS_ERASED, automatic
from kernel.models import LedgerEntry
from kernel.rows import in_chunks

_AT_ONCE = 500


def erase_text(rows: QuerySet[Any], **cleared: object) -> None:
    """Erase the rows' free text. `cleared` gives the erased values of further fields."""
    model = rows.model
    for keys in in_chunks(list(rows.values_list("pk", flat=True).distinct()), _AT_ONCE):
        stored = [model._base_manager.filter(pk__in=keys)]
        if hasattr(model, "history"):
            stored.append(model.history.filter(id__in=keys))
        for each in stored:
            for field in _free_text(model):
                each.exclude(**{field: ""}).update(**{field: ERASED})
            if cleared:
                each.update(**cleared)
        _erase_reasons(LedgerEntry.objects.filter(subject__in=[f"{model._meta.label_lower}:{key}" for key in keys]))


def erase_mentions(name: str) -> None:
    """Erase each free text that holds this id, whatever it was written about."""
    for model in apps.get_models():
        for field in _free_text(model):
            for rows in _mentioning(model, field, name):
                rows.update(**{field: ERASED})
    for entries in _mentioning(LedgerEntry, "reason", name):
        _erase_reasons(entries)


def empty_write_ahead_log() -> None:
    """Truncate SQLite's log, which still holds erased pages as they were."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w.@-]){re.escape(name)}(?![\w@]|[.-]\w)", text, re.IGNORECASE | re.ASCII))


def _mentioning(model: type[Model], field: str, name: str) -> Iterator[QuerySet[Any]]:
    texts = model._base_manager.filter(**{f"{field}__icontains": name}).values_list("pk", field)
    for keys in in_chunks([key for key, text in texts if mentions(text, name)], _AT_ONCE):
        yield model._base_manager.filter(pk__in=keys)


def _erase_reasons(entries: QuerySet[LedgerEntry]) -> None:
    """An entry of release 0.1.0 has no salt: its hash covers the reason itself, which therefore stays."""
    erasable = entries.filter(reason_salt__isnull=False)
    if sequences := sorted(erasable.values_list("sequence", flat=True)):
        erasable.update(reason=ERASED, reason_salt=None)
        with automatic() as ledger:
            ledger.record(REASONS_ERASED, LedgerEntry.objects.get(pk=sequences[0]), entries=sequences)


def _free_text(model: type[Model]) -> list[str]:
    return [field.name for field in model._meta.concrete_fields if isinstance(field, FreeText)]
