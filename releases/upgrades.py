"""What an upgrade of packages does. Both sides run on today's, so only the baseline's earlier trials can show it."""

import re
from collections import defaultdict
from datetime import timedelta

from django.db.models import Count, Q, QuerySet

from contracts.activity import Activity
from contracts.checks.reply import prose
from releases.models import Comparison
from replay.models import Trial
from runs.models import Run

_COMPARED = 3
"""Trials of an item. The agent's code may word one of them otherwise by chance."""


def steady_items(comparison: Comparison) -> set[str]:
    """The digests of those that the baseline passed in every trial."""
    passed = Count("pk", filter=Q(verdict="pass"))
    counts = _earlier(comparison).values("item__digest").annotate(ran=Count("pk"), passed=passed)
    enough = comparison.terms.policy.confirmation_trials
    return {each["item__digest"] for each in counts if each["passed"] == each["ran"] >= enough}


def earlier_passes(comparison: Comparison) -> dict[str, list[int]]:
    """Of the items that have enough of them to show what the baseline always said."""
    passes = _by_item(_earlier(comparison).filter(verdict="pass"))
    return {item: each for item, each in passes.items() if len(each) >= comparison.terms.policy.confirmation_trials}


def earlier_trials(comparison: Comparison) -> dict[str, list[int]]:
    """They lend the baseline their model answers. Those of the latest packages alone, so that none counts twice."""
    trials = _earlier(comparison)
    return _by_item(trials.filter(revision=trials.order_by("pk").values_list("revision", flat=True).last()))


def alter_replies(comparison: Comparison) -> bool:
    """Whether, on some item, the baseline now makes another reply of the very same model answers, every time."""
    trials = comparison.trials.filter(
        revision=comparison.baseline, partner__in=_earlier(comparison), reused_answers__gt=0
    )
    pairs: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for item, spent, run, partners_run in trials.values_list("item", "spent", "run", "partner__run"):
        pairs[item] += [] if spent.calls else [(run, partners_run)]
    return any(
        len(runs) >= _COMPARED and all(_reply(a) != _reply(b) for a, b in runs[:_COMPARED]) for runs in pairs.values()
    )


def _reply(run: int) -> list[str]:
    """Without its spacing, and without long ids, which the agent's code may draw anew."""
    document = Run.objects.filter(pk=run).values_list("payload__document", flat=True).first()
    words = prose(Activity(document, {})).split() if document else []
    return [re.sub(r"(?=[\w-]*\d)(?=[\w-]*[^\W\d])[\w-]{5,}", "", word) for word in words]


def _by_item(trials: QuerySet[Trial]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for digest, trial in trials.order_by("pk").values_list("item__digest", "pk"):
        found[digest].append(trial)
    return found


def _earlier(comparison: Comparison) -> QuerySet[Trial]:
    """The trials of the baseline's source in recent gates, when other packages were installed."""
    if comparison.baseline is None or comparison.terms.baseline_obstacle:
        return Trial.objects.none()
    now = comparison.baseline.source
    before = [
        pk
        for pk, then in comparison.agent.revisions.values_list("pk", "source")
        if (then.tree, then.config) == (now.tree, now.config) and then.packages not in (None, now.packages)
    ]
    since = comparison.created_at - timedelta(days=comparison.terms.policy.reuse_days)
    gates = comparison.agent.comparisons.filter(created_at__gte=since, evaluators=comparison.evaluators)
    return Trial.objects.filter(batch__comparisons__in=gates, revision__in=before, state=Trial.State.JUDGED)
