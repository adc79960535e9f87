from importlib import import_module

import pytest
from django.db.migrations.loader import MigrationLoader

from runs.models import IndexEntry, TrafficHour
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

    apps = MigrationLoader(None).project_state(("runs", "0006_search_by_facts")).apps
    import_module("runs.migrations.0006_search_by_facts").keep_only_erased_shares(apps, None)
    IndexEntry.objects.all().delete()
    index.install()
    index.catch_up()
    assert figures() == before
