"""Set-up on first use, and after an upgrade."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import DatabaseError, connection
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from kernel import __version__
from kernel.errors import Busy, Refused
from kernel.home import home
from kernel.models import LedgerEntry

_LOCK = 0x7365742D7570  # any number that no other user of the database takes


def ensure_database() -> None:
    """Apply any migration that is missing, which also creates the roles and triggers.

    A mark is left only once all of that is done, so a set-up that was cut short is finished by the next process.
    """
    connect()
    known = known_migrations()
    mark = ("resolveai", f"{__version__}-{hashlib.sha256(repr(sorted(known)).encode()).hexdigest()[:16]}")
    if mark in _applied(known):
        return
    with alone():
        if mark not in _applied(known):
            if tables := set(connection.introspection.table_names()):
                _require_own(tables)
                call_command("migrate", interactive=False, verbosity=0)
            else:
                create_tables()
                emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
            MigrationRecorder(connection).record_applied(*mark)


def connect() -> None:
    try:
        if connection.connection is None and connection.vendor == "sqlite":
            # Of two processes that both switch a new file to WAL, one fails without waiting.
            with FileLock(home() / "connect.lock"):
                connection.ensure_connection()
        connection.ensure_connection()
    except DatabaseError as error:
        raise Busy("database_unavailable", f"Cannot open the database: {' '.join(str(error).split())}") from None


def known_migrations() -> set[tuple[str, str]]:
    """This release's migrations, by file name, since importing them all would slow every command."""
    return {
        (app.label, path.stem) for app in apps.get_app_configs() for path in Path(app.path).glob("migrations/0*.py")
    }


def refuse_newer(migrations: set[tuple[str, str]], known: set[tuple[str, str]]) -> None:
    labels = {label for label, _ in known}
    if newer := sorted(".".join(each) for each in migrations - known if each[0] in labels):
        message = f"This data was written by a newer release than {__version__} (it has {newer[0]}). Upgrade ResolveAI."
        raise Refused("newer_data", message)


@contextmanager
def alone() -> Iterator[None]:
    """Keep every other process from changing the schema, on this machine or another."""
    if connection.vendor != "postgresql":
        with FileLock(home() / "set-up.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_LOCK])


def foreign_tables(tables: set[str]) -> set[str]:
    """The tables that are not ours. The search index has no model, and on SQLite is several tables."""
    ours = {*connection.introspection.django_table_names(), MigrationRecorder.Migration._meta.db_table}
    return {name for name in tables - ours if not name.startswith("runs_search")}


def _require_own(tables: set[str]) -> None:
    """DATABASE_URL is a common name, and in an agent's own shell it may well mean the agent's database."""
    if LedgerEntry._meta.db_table not in tables and (foreign := foreign_tables(tables)):
        raise Refused(
            "foreign_database",
            f"This database belongs to another program: it has the table {min(foreign)}. "
            "Unset DATABASE_URL, or have it name an empty database.",
        )


def create_tables() -> None:
    """An empty database gets today's tables at once, in a tenth of a second. Migrating takes seconds."""
    with connection.schema_editor() as editor:
        editor.create_model(MigrationRecorder.Migration)
        for model in apps.get_models():
            if model._meta.managed and not model._meta.proxy:
                editor.create_model(model)
        applied = [MigrationRecorder.Migration(app=app, name=name) for app, name in sorted(known_migrations())]
        MigrationRecorder.Migration.objects.bulk_create(applied)


def _applied(known: set[tuple[str, str]]) -> set[tuple[str, str]]:
    applied = set(MigrationRecorder(connection).applied_migrations())
    refuse_newer(applied, known)
    return applied
