"""What a backup holds: a manifest, and rows as they are stored. No document is decoded, so no hash can change."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import IO, Any, Literal

from django.apps.registry import Apps
from django.db import DEFAULT_DB_ALIAS, connection, connections, models

from kernel.documents import Document, dumps
from kernel.fields import CompressedDocumentField, DocumentField
from kernel.ledger import Head
from kernel.rows import in_chunks

Tables = dict[str, type[models.Model]]

_LEFT_OUT_APPS = {"sessions", "account", "socialaccount"}  # who is signed in; allauth's tables, which stay empty
_LEFT_OUT_TABLES = {"kernel_schedule", "operations_workerprocess", "operations_signinattempt"}
_LEFT_OUT_TABLES |= {"runs_indexentry", "runs_tally"}  # made again from the runs
_ROWS_AT_ONCE = 200
MANIFEST = "manifest.json"


class BackedUpTable(Document):
    columns: tuple[str, ...]
    rows: int


class BackupManifest(Document):
    """What a backup holds. Each table is `tables/NAME.jsonl`, one array a row, and each key is `keys/NAME`."""

    format: Literal["resolveai-backup-v1"]
    release: str
    created_at: datetime
    ledger: Head
    migrations: tuple[tuple[str, str], ...]
    tables: dict[str, BackedUpTable]
    keys: tuple[str, ...]

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())

    @property
    def members(self) -> list[str]:
        return [*(f"tables/{name}.jsonl" for name in self.tables), *(f"keys/{name}" for name in self.keys)]


def all_tables(apps: Apps) -> Tables:
    stored = (model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy)
    return {model._meta.db_table: model for model in stored if model._meta.managed}


def kept_tables(apps: Apps) -> Tables:
    return {
        name: model
        for name, model in all_tables(apps).items()
        if is_kept_app(model._meta.app_label) and name not in _LEFT_OUT_TABLES
    }


def is_kept_app(label: str) -> bool:
    return label not in _LEFT_OUT_APPS


def dump(model: type[models.Model], into: IO[bytes]) -> BackedUpTable:
    fields = _fields(model)
    columns = [models.ExpressionWrapper(models.F(each.attname), _as_stored(each)) for each in fields.values()]
    rows = 0
    for row in model._base_manager.order_by("pk").values_list(*columns).iterator(_ROWS_AT_ONCE):
        into.write(dumps(row).encode() + b"\n")
        rows += 1
    return BackedUpTable(tuple(fields), rows)


def load(model: type[models.Model], columns: tuple[str, ...], lines: Iterable[bytes]) -> None:
    """Plain INSERTs: saving through the model would set timestamps anew and write history rows."""
    quote = connection.ops.quote_name
    names, places = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    rows = _prepared([_as_stored(_fields(model)[column]) for column in columns], lines)
    with connection.cursor() as cursor:
        for some in in_chunks(rows, _ROWS_AT_ONCE):
            cursor.executemany(f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({places})", some)


def _prepared(fields: "list[models.Field[Any, Any]]", lines: Iterable[bytes]) -> Iterator[list[Any]]:
    database = connections[DEFAULT_DB_ALIAS]  # not the proxy, which would be looked up for every value
    for line in lines:
        values = zip(fields, json.loads(line), strict=True)
        yield [field.get_db_prep_save(field.to_python(value), database) for field, value in values]


def _fields(model: type[models.Model]) -> "dict[str, models.Field[Any, Any]]":
    return {str(field.column): field for field in model._meta.local_concrete_fields}


def _as_stored(field: "models.Field[Any, Any]") -> "models.Field[Any, Any]":
    if isinstance(field, models.ForeignKey):
        return _as_stored(field.target_field)
    if isinstance(field, CompressedDocumentField):
        return models.BinaryField()
    return models.TextField() if isinstance(field, DocumentField) else field
