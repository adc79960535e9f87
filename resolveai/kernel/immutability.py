"""Triggers by which the database itself refuses to change a fact.

They are installed after every `migrate` rather than by a migration, because SQLite drops a table's
triggers whenever a migration rebuilds it.
"""

from collections.abc import Iterator
from typing import ClassVar

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connections, models, transaction

_POSTGRESQL_REFUSAL = """
CREATE OR REPLACE FUNCTION resolveai_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION USING MESSAGE = TG_TABLE_NAME || ' is immutable', ERRCODE = 'restrict_violation';
END $$
"""
_FIRING = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
    "postgresql": "SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A') AND pg_table_is_visible(tgrelid)",
}


class Immutable(models.Model):
    """A row that is never updated or deleted."""

    erasable_fields: ClassVar[tuple[str, ...]] = ()
    """Columns that hold users' content, and so may still be set to NULL."""

    class Meta:
        abstract = True


def install_triggers(using: str = DEFAULT_DB_ALIAS) -> None:
    connection = connections[using]
    tables = set(connection.introspection.table_names())
    with transaction.atomic(using), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_POSTGRESQL_REFUSAL)
        statements = _postgresql if connection.vendor == "postgresql" else _sqlite
        for model in _immutable_models():
            if model._meta.db_table in tables:
                for statement in statements(model):
                    cursor.execute(statement)


def drop_triggers(using: str = DEFAULT_DB_ALIAS) -> None:
    connection = connections[using]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("DROP FUNCTION IF EXISTS resolveai_refuse CASCADE")
            return
        for model in _immutable_models():
            for name, _, _ in _rules(model):
                cursor.execute(f"DROP TRIGGER IF EXISTS {name}")


def unguarded_tables() -> list[str]:
    """Those with a trigger that was dropped or switched off."""
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        cursor.execute(_FIRING[connection.vendor])
        firing = {name for (name,) in cursor.fetchall()}
    guarded = _immutable_models()
    return [each._meta.db_table for each in guarded if any(name not in firing for name, _, _ in _rules(each))]


def _immutable_models() -> list[type[Immutable]]:
    return [model for model in apps.get_models() if issubclass(model, Immutable) and not model._meta.proxy]


def _rules(model: type[Immutable]) -> Iterator[tuple[str, str, str]]:
    """Each trigger's name, event and condition."""
    table = model._meta.db_table
    frozen = [f'"{f.column}"' for f in model._meta.concrete_fields if f.name not in model.erasable_fields]
    yield f"{table}_no_delete", "DELETE", "TRUE"
    yield f"{table}_no_update", f"UPDATE OF {', '.join(frozen)}", "TRUE"
    for column in model.erasable_fields:
        yield f"{table}_erase_{column}", f'UPDATE OF "{column}"', f'NEW."{column}" IS NOT NULL'


def _sqlite(model: type[Immutable]) -> Iterator[str]:
    table = model._meta.db_table
    for name, event, condition in _rules(model):
        yield f"DROP TRIGGER IF EXISTS {name}"
        yield (
            f"CREATE TRIGGER {name} BEFORE {event} ON {table} WHEN {condition} "
            f"BEGIN SELECT RAISE(ABORT, '{table} is immutable'); END"
        )


def _postgresql(model: type[Immutable]) -> Iterator[str]:
    table = model._meta.db_table
    refuse = "EXECUTE FUNCTION resolveai_refuse()"
    yield f"CREATE OR REPLACE TRIGGER {table}_no_truncate BEFORE TRUNCATE ON {table} {refuse}"
    for name, event, condition in _rules(model):
        yield f"CREATE OR REPLACE TRIGGER {name} BEFORE {event} ON {table} FOR EACH ROW WHEN ({condition}) {refuse}"
