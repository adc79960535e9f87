"""The pricing here is a copy of that by which the sums were made. It must not follow later changes to the app's."""

from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from math import fsum
from typing import Any, NamedTuple

from django.db import migrations, models

ALL_MODELS = ""


class Spend(NamedTuple):
    calls: int
    tokens: int
    cost: float | None


def keep_only_erased_shares(apps: Any, schema_editor: object) -> None:
    """Leave in the sums what cannot be counted again: the cost and the models of runs whose content is gone."""
    sums = apps.get_model("runs", "Tally").objects
    counted = apps.get_model("runs", "Run").objects.filter(index_entry__tallied=True)
    erased = counted.filter(payload__document=None).values_list("agent", "revision", "started_at")
    hours = {
        (*owner, at.astimezone(UTC).replace(minute=0, second=0, microsecond=0)) for *owner, at in erased.iterator()
    }
    kept: list[Any] = []
    for agent, revision, hour in hours:
        rows = {row.model: row for row in sums.filter(agent=agent, revision=revision, hour=hour)}
        runs = counted.filter(started_at__gte=hour, started_at__lt=hour + timedelta(hours=1))
        runs = runs.filter(agent=agent, revision=revision).exclude(payload__document=None)
        for run in runs.select_related("payload").iterator(50):
            for model, spend in spend_by_model(run.payload.document.get("steps", ()), run.started_at).items():
                if row := rows.get(model):
                    take_out(row, run, spend)
        for row in rows.values():
            row.timed = 0
            if row.model == ALL_MODELS:  # These are counted from headers, which an erased run keeps.
                row.runs = row.failed = row.unknown = row.kept_rules = row.tokens = 0
        kept += rows.values()
    sums.all().delete()
    sums.bulk_create(kept, batch_size=500)


def take_out(row: Any, run: Any, spend: Spend) -> None:
    row.runs -= 1
    row.failed -= run.verdict == "fail"
    row.unknown -= run.verdict == "unknown" and not run.kept_rules
    row.kept_rules -= run.verdict == "unknown" and run.kept_rules
    row.tokens -= spend.tokens
    row.priced -= spend.calls > 0 and spend.cost is not None
    row.cost -= spend.cost or 0


def spend_by_model(steps: list[Any], at: datetime) -> dict[str, Spend]:
    calls: dict[str, list[Spend]] = defaultdict(list)
    for step in steps:
        model, usage = step.get("model") or "", step.get("usage")
        if model or usage is not None:
            same = calls[model.replace("\0", "\\x00").encode(errors="backslashreplace").decode()[:200]]
            if usage is not None:
                tokens = usage.get("input_tokens", 0) + usage.get("output_tokens", 0)
                same.append(Spend(1, tokens, cost_of(model, usage, at)))
            elif step.get("layer") == "provider":
                same.append(Spend(1, 0, None if step.get("error") is None else 0.0))
    spends = {model: total(each) for model, each in calls.items()}
    return spends | {ALL_MODELS: total(list(spends.values()))}


def total(spends: list[Spend]) -> Spend:
    costs = [each.cost for each in spends if each.cost is not None]
    cost = fsum(costs) if len(costs) == len(spends) else None
    return Spend(sum(each.calls for each in spends), sum(each.tokens for each in spends), cost)


def cost_of(model: str, usage: Any, at: datetime) -> float | None:
    from genai_prices import Usage

    if usage.get("cost") is not None:
        return float(usage["cost"])
    taken, given = usage.get("input_tokens", 0), usage.get("output_tokens", 0)
    read = min(usage.get("cached_tokens", 0), taken)
    written = min(usage.get("cache_write_tokens", 0), taken - read)
    if model and (listed := listing(model)):
        with suppress(LookupError, ValueError):
            counts = Usage(input_tokens=taken, output_tokens=given, cache_read_tokens=read, cache_write_tokens=written)
            return float(listed.get_prices(at).calc_price(counts)["total_price"])
    return None


@cache
def listing(model: str) -> Any:
    from genai_prices import Usage, calc_price

    names = [(model, None), (model, "aws")]
    for prefix, _, name in filter(lambda parts: parts[2], map(model.partition, "/:")):
        names += [(name, prefix), *([(name, None)] if prefix in ("models", "litellm") else [])]
    for name, provider in names:
        with suppress(LookupError, ValueError):
            return calc_price(Usage(input_tokens=1), name, provider_id=provider).model
    return None


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0005_trusted_signs"),
    ]

    operations = [
        migrations.RemoveField(model_name="tally", name="duration_ms"),
        migrations.AddField(
            model_name="tally",
            name="durations",
            field=models.TextField(blank=True, default="", help_text="Their histogram."),
        ),
        migrations.RunPython(keep_only_erased_shares, migrations.RunPython.noop),
        # A worker indexes and counts the runs again.
        migrations.RunSQL(
            ["DROP TABLE IF EXISTS runs_search", "DELETE FROM runs_indexentry"],
            migrations.RunSQL.noop,
        ),
    ]
