"""Prometheus metrics. All but request times come from the database and broker, so every server gives the same."""

import os
from collections.abc import Iterable, Iterator, Mapping
from datetime import timedelta
from typing import Any

from django.db.models import Count, Max, Min
from django.http import HttpResponse
from django.utils import timezone
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from redis import RedisError
from rest_framework.request import Request

from ingest.models import Arrival
from kernel.api.endpoint import Endpoint, operation
from kernel.ledger import head
from kernel.tasks import QUEUES
from replay.models import Batch, Trial
from resolveai.operations import broker
from resolveai.operations.forks import METRICS_FOLDER
from resolveai.operations.middleware import REQUESTS
from resolveai.operations.workers import live_slots
from runs.models import Run

_RECENT = timedelta(hours=1)


class MetricsEndpoint(Endpoint):
    schema = None

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Prometheus does not ask for JSON."""
        return super().perform_content_negotiation(request, force=True)

    @operation(permission="operations.view_metrics")
    def get(self) -> HttpResponse:
        return HttpResponse(generate_latest(_Everything()), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class _Everything:
    def collect(self) -> Iterable[Metric]:
        requests = MultiProcessCollector(None) if METRICS_FOLDER in os.environ else REQUESTS  # type: ignore[no-untyped-call]
        return [*_queues(), *_ingest(), *_replay(), *requests.collect()]


def _queues() -> Iterator[Metric]:
    slots = live_slots()
    yield _by("queue", "worker_slots", "Tasks that can run at once.", {queue: slots[queue] for queue in QUEUES})
    try:
        waiting = {queue: broker.backlog(queue) for queue in QUEUES}
    except RedisError:
        waiting = {}
    yield GaugeMetricFamily("resolveai_broker_up", "Whether the broker answers.", bool(waiting))
    yield _by("queue", "queue_tasks", "Tasks that wait.", {queue: each.tasks for queue, each in waiting.items()})
    ages = {queue: each.oldest_seconds for queue, each in waiting.items()}
    yield _by("queue", "queue_age_seconds", "How long the oldest task has waited.", ages)


def _ingest() -> Iterator[Metric]:
    now = timezone.now()
    due_at = Arrival.objects.filter(due_at__lte=now).aggregate(oldest=Min("due_at"))["oldest"] or now
    lag = (now - due_at).total_seconds()
    yield GaugeMetricFamily("resolveai_ingest_lag_seconds", "How long the oldest trace has been due for assembly.", lag)
    newest = Run.objects.aggregate(newest=Max("pk"))["newest"] or 0
    yield CounterMetricFamily("resolveai_runs", "Runs stored, by the newest run's number.", newest)
    yield CounterMetricFamily("resolveai_ledger_entries", "Entries in the ledger.", head().sequence)


def _replay() -> Iterator[Metric]:
    running = Batch.objects.filter(state=Batch.State.RUNNING)
    waiting = Trial.objects.filter(batch__in=running, state__in=[Trial.State.PENDING, Trial.State.LEASED])
    yield GaugeMetricFamily("resolveai_trials_waiting", "Trials of running batches with no verdict.", waiting.count())
    since = timezone.now() - _RECENT
    batches = Batch.objects.exclude(finished_at__lt=since)
    ended = Trial.objects.filter(batch__in=batches, finished_at__gte=since)
    counts = ended.values_list("verdict").annotate(Count("pk"))
    verdicts = dict.fromkeys(Trial.Verdict.values, 0) | dict(counts)
    yield _by("verdict", "trials_last_hour", "Trials that ended in the last hour. A lost one is `unknown`.", verdicts)


def _by(label: str, name: str, meaning: str, values: Mapping[Any, float]) -> Metric:
    family = GaugeMetricFamily(f"resolveai_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
