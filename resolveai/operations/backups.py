"""A backup: one ZIP file of every table and key, taken while the server runs.

It restores onto SQLite or PostgreSQL alike, also into a later release. Rows are copied as they are stored, and no
document is decoded, so no hash can change.
"""

import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.apps import apps
from django.apps.registry import Apps
from django.contrib.contenttypes.models import ContentType
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DataError, IntegrityError, connection, connections, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from kernel import __version__, ledger
from kernel.documents import Document, dumps, loads, parse
from kernel.errors import Invalid, Refused
from kernel.fields import CompressedDocumentField, DocumentField
from kernel.home import home, private_file
from kernel.ledger import Head, head
from kernel.models import LedgerEntry
from kernel.rows import in_chunks
from kernel.setup import alone, connect, create_tables, ensure_database, foreign_tables, known_migrations, refuse_newer
from resolveai.operations.installation import holding_keys

Tables = dict[str, type[models.Model]]

_LEFT_OUT_APPS = {"sessions", "account", "socialaccount"}  # who is signed in; allauth's tables, which stay empty
_LEFT_OUT_TABLES = {"kernel_schedule", "operations_workerprocess", "operations_signinattempt"}
_LEFT_OUT_TABLES |= {"runs_indexentry", "runs_indexpurge", "runs_tally"}  # made again from the runs
_ROWS_AT_ONCE = 200
MANIFEST = "manifest.json"
_FILLED_BY_SET_UP = {
    "auth_group",
    "auth_group_permissions",
    "auth_permission",
    "django_content_type",
    "kernel_user",  # the local operator; any other user has a ledger entry too
    "operations_installation",
}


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


def back_up(path: Path) -> BackupManifest:
    """The file appears whole or not at all, and only its owner can read it."""
    if path.exists():
        raise Refused("file_exists", f"{path} is already there. Choose another name.")
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".resolveai-") as folder:
            draft = private_file(Path(folder, "backup"))
            with draft.open("wb") as file:
                with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                    manifest = _write(archive)
                file.flush()
                os.fsync(file.fileno())
            draft.rename(path)
    except OSError as error:
        raise Refused("cannot_write", f"Cannot write {path}: {error.strerror}.") from None
    return manifest


def _write(archive: ZipFile) -> BackupManifest:
    written = {}
    with _one_moment():
        ledger = head()
        for name, model in kept_tables(apps).items():
            with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as member:
                written[name] = dump(model, member)
    # After the rows, so that a key made meanwhile is never missing for a row that it signed.
    folder = home() / "keys"
    keys = tuple(sorted(path.name for path in folder.iterdir() if path.is_file()))
    for key in keys:
        archive.writestr(f"keys/{key}", (folder / key).read_bytes())
    migrations = _kept_migrations()
    manifest = BackupManifest("resolveai-backup-v1", __version__, timezone.now(), ledger, migrations, written, keys)
    archive.writestr(MANIFEST, dumps(manifest))
    return manifest


@contextmanager
def _one_moment() -> Iterator[None]:
    """A snapshot that holds no writer up. `atomic` would take SQLite's write lock."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def restore(path: Path) -> BackupManifest:
    """All rows or none: they are kept only if the ledger verifies up to the head that the backup names."""
    manifest = _read_manifest(path)
    refuse_newer(set(manifest.migrations), known_migrations())
    connect()
    with holding_keys(to_replace=True), ZipFile(path) as archive, alone():
        _require_empty()
        schema = _rebuild_schema(manifest)
        with transaction.atomic():
            _load(archive, manifest, schema)
            ledger.verify(manifest.ledger, schema[LedgerEntry._meta.db_table])
            for key in manifest.keys:
                _install_key(key, archive.read(f"keys/{key}"))
    ContentType.objects.clear_cache()
    ensure_database()
    return manifest


def _kept_migrations() -> tuple[tuple[str, str], ...]:
    return tuple(sorted(each for each in known_migrations() if is_kept_app(each[0])))


def _read_manifest(path: Path) -> BackupManifest:
    try:
        with ZipFile(path) as archive:
            if damaged := archive.testzip():
                raise BadZipFile(f"{damaged} fails its checksum")
            manifest = parse(loads(archive.read(MANIFEST)), BackupManifest)
            for member in manifest.members:
                archive.getinfo(member)
    except (BadZipFile, KeyError, zlib.error, EOFError, OSError, Invalid) as error:
        raise Invalid("invalid_backup", f"{path} is damaged, or is no backup: {str(error).rstrip('.')}.") from None
    if any(Path(key).name != key for key in manifest.keys):
        raise Invalid("invalid_backup", f"{path} names a key outside the keys folder.")
    return manifest


def _require_empty() -> None:
    present = set(connection.introspection.table_names())
    ours = [model for name, model in kept_tables(apps).items() if name in present - _FILLED_BY_SET_UP]
    if foreign_tables(present) or any(model._base_manager.exists() for model in ours):
        message = "This installation already holds data. Restore into a new RESOLVEAI_HOME or a new database."
        raise Refused("not_empty", message)


def _rebuild_schema(manifest: BackupManifest) -> Tables:
    """Bare tables as the backup's release had them, with no roles or triggers yet."""
    with connection.schema_editor() as editor:
        while names := connection.introspection.table_names():  # A virtual table takes others with it.
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(names[0])})
    if set(manifest.migrations) == set(_kept_migrations()):
        create_tables()
        return all_tables(apps)
    executor = MigrationExecutor(connection)
    newest = dict(sorted(manifest.migrations))
    return all_tables(executor.migrate(list(newest.items())).apps)


def _load(archive: ZipFile, manifest: BackupManifest, schema: Tables) -> None:
    for name, table in manifest.tables.items():
        try:
            with archive.open(f"tables/{name}.jsonl") as lines:
                load(schema[name], table.columns, lines)
        except (DataError, IntegrityError) as error:
            raise Refused("restore_failed", f"The database refused a row of {name}: {error}") from None
        if (found := schema[name]._base_manager.count()) != table.rows:
            raise Invalid("invalid_backup", f"The backup should hold {table.rows} rows of {name}, but has {found}.")
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(schema.values())):
            cursor.execute(statement)


def _install_key(name: str, content: bytes) -> None:
    """A different key of that name is set aside, not destroyed: another database may still depend on it."""
    path = home() / "keys" / name
    if path.exists() and path.read_bytes() != content:
        aside = home() / "replaced-keys"
        aside.mkdir(mode=0o700, exist_ok=True)
        path.rename(aside / f"{name}-{timezone.now():%Y%m%dT%H%M%S%f}")
    private_file(path).write_bytes(content)
