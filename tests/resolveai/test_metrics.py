import time
from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from ingest.models import Arrival
from kernel.celery import app


@pytest.fixture
def scrape(api):
    def samples():
        reply = api("integration").get("/metrics", headers={"Accept": "text/plain;version=0.0.4"})
        families = text_string_to_metric_families(reply.content.decode())
        return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}

    return samples


def test_metrics_need_a_token_that_may_read_them(client, api):
    assert [each.get("/metrics").status_code for each in (client, api("agent"), api("viewer"))] == [401, 403, 200]


def test_a_queue_s_age_is_that_of_its_oldest_task(scrape):
    with app.connection_for_write("memory://localhost/") as broker, broker.SimpleQueue("replay") as queue:
        for seconds_ago in (600, 5):
            queue.put("an id", headers={"sent_at": str(time.time() - seconds_ago)})
        found = scrape()
        queue.clear()

    assert found["resolveai_queue_tasks", "replay"] == 2
    assert found["resolveai_queue_age_seconds", "replay"] >= 600
    assert found["resolveai_queue_age_seconds", "gates"] == 0


def test_a_broker_that_is_away_reads_as_down_and_not_as_empty(scrape, settings, tmp_path):
    settings.REDIS_URL = f"unix://{tmp_path}/no-redis"

    found = scrape()

    assert found["resolveai_broker_up",] == 0
    assert ("resolveai_queue_tasks", "replay") not in found


def test_requests_are_timed_by_route_so_that_no_id_becomes_a_label(api, scrape):
    api("viewer").get("/api/v1/runs/customer-17/")

    labels = " ".join(map(str, scrape()))

    assert "api/v1/runs/<" in labels
    assert "customer-17" not in labels


def test_ingest_lag_counts_only_traces_that_are_due(scrape):
    def arrive(minutes):
        due_at = timezone.now() + timedelta(minutes=minutes)
        Arrival.objects.create(trace=str(minutes), received_at=due_at, due_at=due_at, span_count=1, size=1, spans=b"")

    arrive(5)
    assert scrape()["resolveai_ingest_lag_seconds",] == 0
    arrive(-2)
    assert scrape()["resolveai_ingest_lag_seconds",] >= 120
