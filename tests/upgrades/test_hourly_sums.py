import re
from importlib import import_module
from pathlib import Path

import pytest
from django.db.migrations.loader import MigrationLoader

from runs.models import ErasedSpend, IndexEntry, TrafficHour
from runs.search import index
from runs.services.erasure import Erasure, erase
from tests.support import good_run


def figures():
    rows = TrafficHour.objects.order_by("hour", "model")
    return list(rows.values_list("model", "runs", "failed", "unknown", "kept_rules", "tokens", "priced", "cost"))


@pytest.mark.django_db(transaction=True)  # PostgreSQL builds no index in the transaction that wrote the rows.
@pytest.mark.parametrize("hour_of_the_kept", [10, 11])
def test_counting_again_keeps_the_cost_and_model_of_an_erased_run(desk, hour_of_the_kept):
    steps = [{"layer": "decision", "name": "chat", "model": "m", "usage": {"input_tokens": 9, "cost": 0.5}}]
    hours = {"ann": 10, "bob": hour_of_the_kept}
    desk.record(*(good_run(n, customer=n, steps=steps, started_at=f"2026-01-01T{h}:30:00Z") for n, h in hours.items()))
    index.catch_up()
    erase(Erasure("Request 7", customer="ann"), by=desk.qa)
    before = figures()
    assert sum(row[-1] for row in before if row[0] == "m") == 1

    ErasedSpend.objects.all().delete()  # That release kept none.
    apps = MigrationLoader(None).project_state(("runs", "0006_search_by_facts")).apps
    import_module("runs.migrations.0006_search_by_facts").keep_only_erased_shares(apps, None)
    IndexEntry.objects.all().delete()
    index.install()
    index.catch_up()
    assert figures() == before


@pytest.mark.django_db(transaction=True)
def test_the_cost_of_a_run_that_an_earlier_release_erased_is_taken_from_its_index_entry(desk):
    desk.record(good_run(customer="ann", steps=[{"layer": "provider", "model": "m", "usage": {"cost": 0.5}}]))
    index.catch_up()
    erase(Erasure("Request 7", customer="ann"), by=desk.qa)
    ErasedSpend.objects.all().delete()

    apps = MigrationLoader(None).project_state(("runs", "0009_erased_spend_and_purges")).apps
    import_module("runs.migrations.0009_erased_spend_and_purges").take_up_earlier_erasures(apps, None)
    assert index.purge()
    index.forget()
    index.catch_up()
    assert [row[-1] for row in figures()] == [0.5]


def test_no_migration_imports_code_that_may_change_under_it():
    root = Path(__file__).parents[2]
    apps = {path.parent.name for path in root.glob("*/__init__.py")}
    sources = [path.read_text() for app in apps for path in (root / app).rglob("migrations/0*.py")]
    imported = {name for text in sources for name in re.findall(r"^ *(?:from|import) ([\w.]+)", text, re.MULTILINE)}
    assert {name for name in imported if name.partition(".")[0] in apps} == {"kernel.fields"}
