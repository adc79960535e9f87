"""Triggers by which the database itself refuses to change a fact.

They are installed after every `migrate` rather than by a migration, because SQLite drops a table's
triggers whenever a migration rebuilds it.
"""

import json
from collections.abc import Iterator
from typing import Any, ClassVar

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connections, models, transaction

_POSTGRESQL_REFUSAL = """
CREATE OR REPLACE FUNCTION resolveai_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION USING MESSAGE = TG_TABLE_NAME || ' is immutable', ERRCODE = 'restrict_violation';
END $$
"""
ERASED = "[erased]"
"""What is left of a text that cannot be NULL."""

_FIRING = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
    "postgresql": "SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A') AND pg_table_is_visible(tgrelid)",
}


class Immutable(models.Model):
    """A row that is never updated or deleted."""

    erasable_fields: ClassVar[tuple[str, ...]] = ()
    """Columns that hold users' content, and so may still be set to NULL, or else to their default or `ERASED`."""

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


def unprotected_tables() -> list[str]:
    """The tables with a trigger that was dropped or switched off."""
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        cursor.execute(_FIRING[connection.vendor])
        firing = {name for (name,) in cursor.fetchall()}
    facts = _immutable_models()
    return [each._meta.db_table for each in facts if not firing.issuperset(_trigger_names(each, connection.vendor))]


def _immutable_models() -> list[type[Immutable]]:
    return [model for model in apps.get_models() if issubclass(model, Immutable) and not model._meta.proxy]


def _rules(model: type[Immutable]) -> Iterator[tuple[str, str, str]]:
    """Each trigger's name, event and condition."""
    table = model._meta.db_table
    frozen = [f'"{f.column}"' for f in model._meta.concrete_fields if f.name not in model.erasable_fields]
    yield f"{table}_no_delete", "DELETE", "TRUE"
    yield f"{table}_no_update", f"UPDATE OF {', '.join(frozen)}", "TRUE"
    for column in model.erasable_fields:
        yield f"{table}_erase_{column}", f'UPDATE OF "{column}"', _is_not_erased(model._meta.get_field(column))


def _is_not_erased(field: Any) -> str:
    if field.null:
        return f'NEW."{field.column}" IS NOT NULL'
    return f"""NEW."{field.column}" <> '{json.dumps(field.get_default()) if field.has_default() else ERASED}'"""


def _trigger_names(model: type[Immutable], vendor: str) -> list[str]:
    own = "no_replace" if vendor == "sqlite" else "no_truncate"
    return [f"{model._meta.db_table}_{own}", *(name for name, _, _ in _rules(model))]


def _sqlite(model: type[Immutable]) -> Iterator[str]:
    table = model._meta.db_table
    for name, event, condition in _rules(model):
        yield f"DROP TRIGGER IF EXISTS {name}"
        yield (
            f"CREATE TRIGGER {name} BEFORE {event} ON {table} WHEN {condition} "
            f"BEGIN SELECT RAISE(ABORT, '{table} is immutable'); END"
        )
    yield f"DROP TRIGGER IF EXISTS {table}_no_replace"
    yield _sqlite_no_replace(model)


def _sqlite_no_replace(model: type[Immutable]) -> str:
    """`INSERT OR REPLACE` deletes the row in its way without firing a trigger.

    RAISE would refuse `INSERT OR IGNORE` too. Breaking NOT NULL is ignored by that, and aborts any other insert.
    """
    meta, table = model._meta, model._meta.db_table
    columns = {field.name: f'"{field.column}"' for field in meta.concrete_fields}
    keys = [(["rowid"], ""), *(([columns[field.name]], "") for field in meta.concrete_fields if field.unique)]
    for each in meta.constraints:
        if isinstance(each, models.UniqueConstraint):
            index: Any = each.create_sql(model, connections[DEFAULT_DB_ALIAS].schema_editor())
            keys.append(([columns[name] for name in each.fields], index.parts["condition"].removeprefix(" WHERE ")))
    new = ", ".join(f"NEW.{column} AS {column}" for column in columns.values())
    clashes = []
    for key, condition in keys:
        alike = " AND ".join(f"{column} = NEW.{column}" for column in key)
        clash = f"EXISTS (SELECT 1 FROM {table} WHERE {alike} AND {condition or 'TRUE'})"
        # A partial constraint holds only between rows that both meet its condition.
        clashes.append(f"{clash} AND EXISTS (SELECT 1 FROM (SELECT {new}) WHERE {condition})" if condition else clash)
    taken = " OR ".join(clashes)
    return (
        f"CREATE TRIGGER {table}_no_replace BEFORE INSERT ON {table} WHEN {taken} "
        "BEGIN INSERT INTO django_migrations (app) VALUES (NULL); END"
    )


def _postgresql(model: type[Immutable]) -> Iterator[str]:
    table = model._meta.db_table
    refuse = "EXECUTE FUNCTION resolveai_refuse()"
    yield f"CREATE OR REPLACE TRIGGER {table}_no_truncate BEFORE TRUNCATE ON {table} {refuse}"
    for name, event, condition in _rules(model):
        yield f"CREATE OR REPLACE TRIGGER {name} BEFORE {event} ON {table} FOR EACH ROW WHEN ({condition}) {refuse}"
