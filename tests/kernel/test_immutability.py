import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction

from datasets.models import Item
from investigations.models import Review
from kernel.models import LedgerEntry, User
from runs.models import Payload, Run
from tests.triggers import drop_triggers

FACTS = [(Run, "verdict"), (Review, "reason"), (Item, "digest"), (LedgerEntry, "actor")]


def refuses(statement):
    with pytest.raises(IntegrityError, match="immutable"), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement)


@pytest.fixture
def published(desk):
    desk.confirmed()
    desk.publish()


@pytest.mark.parametrize(("model", "column"), FACTS)
def test_the_database_refuses_to_change_or_delete_a_fact(published, model, column):
    refuses(f"UPDATE {model._meta.db_table} SET {column} = 'other'")
    refuses(f"DELETE FROM {model._meta.db_table}")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite has INSERT OR REPLACE")
@pytest.mark.parametrize("model", [Run, Payload, Review, Item, LedgerEntry])
def test_a_fact_cannot_be_replaced_by_an_insert(published, model):
    table, columns = model._meta.db_table, ", ".join(f'"{field.column}"' for field in model._meta.concrete_fields)
    # With no primary key, the row still collides with another unique key.
    for values in (columns, columns.replace('"id"', "NULL")):
        with pytest.raises(IntegrityError), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(f"INSERT OR REPLACE INTO {table} ({columns}) SELECT {values} FROM {table}")
    model.objects.bulk_create(model.objects.all(), ignore_conflicts=True)


def test_a_partial_unique_constraint_refuses_only_the_rows_that_it_covers(published):
    run = Run.objects.get()
    version = run.agent.evaluators.create(name="judge", kind="judge").versions.create(
        number=1, definition={}, created_by=User.objects.first()
    )
    for status in ("error", "error", "pass", "error"):
        version.results.create(run=run, status=status)
    with pytest.raises(IntegrityError), transaction.atomic():
        version.results.create(run=run, status="fail")


def test_content_can_be_erased_but_not_rewritten(published):
    refuses("UPDATE runs_payload SET document = salt")
    Payload.objects.update(document=None, salt=None)
    assert Run.objects.get().document is None


@pytest.mark.django_db(transaction=True)
def test_migrating_restores_triggers_that_a_rebuilt_table_lost(published):
    drop_triggers()
    call_command("migrate", verbosity=0)
    for model, column in FACTS:
        refuses(f"UPDATE {model._meta.db_table} SET {column} = 'other'")
