"""Hourly sums of real traffic, so that no page has to count runs. The index adds each run once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Aggregate, QuerySet, Sum, TextField, Value

from contracts.prices import Spend, spend_of, total
from contracts.run import Step
from kernel.documents import printable
from runs.durations import histogram_of, read_histograms, write_histogram
from runs.models import ErasedSpend, IndexEntry, Run, TrafficHour

ALL_MODELS = ""

_Key = tuple[int, int | None, str, datetime]


class Sums(NamedTuple):
    """The figures of a `TrafficHour`, or of several together."""

    runs: int = 0
    failed: int = 0
    unknown: int = 0
    kept_rules: int = 0
    tokens: float = 0
    priced: int = 0
    cost: float = 0
    timed: int = 0
    durations: int = 0

    @classmethod
    def total(cls, parts: Iterable[Sequence[float]]) -> "Sums":
        return cls._make(map(sum, zip(cls(), *parts, strict=True)))

    @property
    def failure_rate(self) -> float | None:
        return self.failed / self.runs if self.runs else None


def summed(groups: QuerySet[TrafficHour, Any]) -> list[tuple[tuple[Any, ...], Sums]]:
    """Given a `values_list` of the fields to group by, each group's values and its sums."""
    join = "string_agg" if connection.vendor == "postgresql" else "group_concat"
    histograms = Aggregate("durations", Value(" "), function=join, output_field=TextField())
    rows, width = groups.annotate(*(Sum(name) for name in Sums._fields[:-1]), histograms=histograms), len(Sums._fields)
    return [(row[:-width], Sums._make([*row[-width:-1], read_histograms(row[-1])])) for row in rows]


def spend_by_model(run: Run) -> dict[str, Spend]:
    if run.document is None:
        return run.erased_spend.by_model if hasattr(run, "erased_spend") else {ALL_MODELS: Spend()}
    steps: dict[str, list[Step]] = defaultdict(list)
    for step in run.document.steps:
        if step.model or step.usage:
            steps[printable(step.model or "")[:200]].append(step)
    spends = {model: spend_of(each, at=run.started_at) for model, each in steps.items()}
    return spends | {ALL_MODELS: total(spends.values())}


def keep_spend(run_ids: Sequence[int]) -> None:
    """Inside an erasure's transaction, while the runs still have their content."""
    runs = Run.objects.filter(pk__in=run_ids, payload__salt__isnull=False).select_related("payload").iterator(50)
    spends = {run.pk: spend_by_model(run) for run in runs}
    ErasedSpend.objects.bulk_create(
        ErasedSpend(run_id=run, by_model=each) for run, each in spends.items() if each != {ALL_MODELS: Spend()}
    )


class TrafficChanges:
    """Changes to the hourly sums, inside a transaction that has taken its turn."""

    def __init__(self) -> None:
        self._changes: dict[_Key, list[Sequence[float]]] = defaultdict(list)
        self._last_run = 0

    def add(self, run: Run, spends: dict[str, Spend]) -> IndexEntry:
        spend, self._last_run = spends[ALL_MODELS], max(self._last_run, run.pk)
        if real := run.origin == Run.Origin.RECORDED and not run.fault_injected:
            self._count(run, spends, 1)
        return IndexEntry(run=run, cost=spend.cost if spend.calls else None, tallied=real)

    def take_back_superseded(self, first: int, last: int) -> None:
        """Of the runs with these keys, and of those that they supersede."""
        batch = Run.objects.filter(pk__range=(first, last))
        keys = [*batch.exclude(supersedes=None).values_list("supersedes", flat=True)]
        keys += Run.objects.filter(supersedes__gte=first, supersedes__lte=last).values_list("supersedes", flat=True)
        entries = IndexEntry.objects.filter(run__in=keys, tallied=True)
        for entry in entries.select_related("run__payload"):
            self._count(entry.run, spend_by_model(entry.run), -1)
        entries.update(tallied=False)

    def save(self) -> None:
        agents, hours = {key[0] for key in self._changes}, {key[3] for key in self._changes}
        stored = TrafficHour.objects.filter(agent__in=agents, hour__in=hours)
        rows = {(each.agent_id, each.revision_id, each.model, each.hour): each for each in stored}
        changed = []
        for key, amounts in self._changes.items():
            row = rows.get(key) or TrafficHour(agent_id=key[0], revision_id=key[1], model=key[2], hour=key[3])
            added = Sums.total(amounts)._asdict()
            row.durations = write_histogram(read_histograms(row.durations) + added.pop("durations"))
            for name, amount in added.items():
                setattr(row, name, getattr(row, name) + amount)
            row.last_run = max(row.last_run, self._last_run)
            changed.append(row)
        fields = [*Sums._fields, "last_run"]
        TrafficHour.objects.bulk_create(changed, update_conflicts=True, update_fields=fields, unique_fields=["id"])

    def _count(self, run: Run, spends: dict[str, Spend], sign: int) -> None:
        hour = run.started_at.astimezone(UTC).replace(minute=0, second=0, microsecond=0)
        undecided = run.verdict == "unknown"
        verdicts = (1, run.verdict == "fail", undecided and not run.kept_rules, undecided and run.kept_rules)
        timed = (0, 0) if run.duration_ms is None else (1, histogram_of(run.duration_ms))
        for model, spend in spends.items():
            tokens = run.tokens if model == ALL_MODELS else spend.tokens
            amounts = (*verdicts, tokens, spend.calls > 0 and spend.cost is not None, spend.cost or 0, *timed)
            self._changes[run.agent_id, run.revision_id, model, hour].append([sign * each for each in amounts])
