"""A comparison's trials, as facts for the gate, and the earlier trials that it may reuse."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta
from operator import attrgetter
from typing import Any, cast

from django.db.models import F, Q, QuerySet
from django.utils import timezone
from msgspec.structs import replace

from contracts.run import RunDocument
from kernel.hashes import canonical
from releases import upgrades
from releases.copies import with_unusable_copies
from releases.failures import with_failed_checks
from releases.gate.facts import EarlierTrials, GateFacts, GateTrial, ItemTrials, TrialOutcome
from releases.gate.policy import Aspect
from releases.gate.tallies import tally
from releases.models import Comparison
from releases.replies import with_changed_replies
from releases.untested import untested
from replay.models import Batch, Trial
from replay.selectors import explanation
from runs.models import Payload

_SETUPS_READ = 100
"""Runs that are opened, on each side, to see which model, prompt and sampling it uses."""

_ERRORS_READ = 500

_Slot = tuple[str, str]
"""An item's digest and a revision's fingerprint."""

_ENDING = attrgetter("outcome", "forbidden_write", "failed_checks", "crashed", "missed", "writes", "other_figure")

_COLUMNS = (
    *("pk", "state", "verdict", "forbidden_write", "evaluator_error", "counts_in_gate", "misses", "hidden"),
    *("tokens", "cost", "duration_ms", "error", "runner", "run_id", "run__content_hash", "run__partial"),
    *("batch_id", "batch__venue", "asked_by", "item__digest", "revision__fingerprint", "writes"),
    *("reused_answers", "spent", "extra_spent", "tools", "partner_id", "partner__tools"),
)


def gather(comparison: Comparison) -> GateFacts:
    """The terms, with the trials so far. A revision that is its own baseline has one set for both sides."""
    own = set(comparison.batches.values_list("pk", flat=True))
    rows = _rows(comparison.trials)
    setups = _setups(rows)
    standing: dict[_Slot, list[GateTrial]] = defaultdict(list)
    replaced: dict[str, list[GateTrial]] = defaultdict(list)
    baseline = comparison.baseline.fingerprint if comparison.baseline and not comparison.terms.baseline_obstacle else ""
    for row in rows:
        trial = _fact(row, setups.get(row.run_id, {}), reused=row.batch_id not in own)
        (replaced[row.item__digest] if row.state == Trial.State.REPLACED else standing[_slot(row)]).append(trial)
    items = tuple(
        replace(
            item,
            baseline=tuple(standing[item.digest, baseline]),
            candidate=tuple(standing[item.digest, comparison.revision.fingerprint]),
            replaced=tuple(replaced[item.digest]),
        )
        for item in comparison.terms.items
    )
    partners = {row.pk: row.partner_id for row in rows if row.tools == row.partner__tools}
    items = with_changed_replies(with_failed_checks(items), upgrades.earlier_passes(comparison))
    items = tuple(_with_ties(item, partners) for item in items)
    return replace(comparison.terms, items=with_unusable_copies(items, comparison), untested=untested(comparison))


def reusable(comparison: Comparison) -> list[int]:
    """Earlier gates' trials of the same content, source and evaluators, back to the last gate that ran afresh.

    Failures are reused like passes, so running the gate again is no second throw of the dice.
    """
    since = timezone.now() - timedelta(days=comparison.terms.policy.reuse_days)
    earlier = comparison.agent.comparisons.filter(created_at__gte=since, evaluators=comparison.evaluators)
    afresh = set(earlier.filter(fresh=True).values_list("pk", flat=True))
    kept: dict[_Slot, list[int]] = defaultdict(list)
    for (gate, slot), rows in _tries(comparison, earlier).items():
        if gate in afresh:
            kept[slot].clear()
        if _says_anything(rows):
            kept[slot] += [row.pk for row in rows]
    return [pk for pks in kept.values() for pk in pks]


def with_earlier_trials(comparison: Comparison) -> GateFacts:
    """The terms, with what other gates saw of the same fingerprint, on any branch and however long ago."""
    fingerprint, reused = comparison.revision.fingerprint, set(comparison.reused.values_list("pk", flat=True))
    earlier = comparison.agent.comparisons.filter(revision__fingerprint=fingerprint, evaluators=comparison.evaluators)
    seen: dict[_Slot, list[GateTrial]] = defaultdict(list)
    for (_, slot), rows in _tries(comparison, earlier).items():
        if _says_anything(rows):
            seen[slot] += [_fact(row, {}, reused=True) for row in rows if row.pk not in reused]
    baseline = comparison.baseline.fingerprint if comparison.baseline else ""
    items = with_failed_checks(
        replace(item, baseline=tuple(seen[item.digest, baseline]), candidate=tuple(seen[item.digest, fingerprint]))
        for item in comparison.terms.items
    )
    steady = upgrades.steady_items(comparison)
    since = comparison.baseline.created_at if comparison.baseline else comparison.created_at
    newer = set(comparison.agent.frozen_items.filter(created_at__gt=since).values_list("digest", flat=True))
    counted = tuple(
        replace(
            item,
            earlier=_counts(item),
            steady_before_upgrade=item.digest in steady,
            predates_baseline=item.digest not in newer,
            baseline=(),
            candidate=(),
        )
        for item in items
    )
    return replace(comparison.terms, items=counted)


def _counts(item: ItemTrials) -> EarlierTrials:
    before, now, writes = tally(item.baseline), tally(item.candidate), sum(map(item.wrote_wrongly, item.candidate))
    return EarlierTrials(now.passed, now.passed + now.failed, writes, before.passed, before.passed + before.failed)


def _tries(comparison: Comparison, earlier: QuerySet[Comparison]) -> dict[tuple[int, _Slot], list[Any]]:
    """By gate, oldest first: its trials of this comparison's items and revisions, from runners that it trusts."""
    policy, digests = comparison.terms.policy, {item.digest for item in comparison.terms.items}
    gate_of = dict(earlier.values_list("batches", "pk"))
    runners = [*policy.trusted_runners, *([comparison.created_by.username] if comparison.remote else [])]
    trials = Trial.objects.filter(
        ~Q(batch__venue=Batch.Venue.REMOTE) | Q(batch__comparisons__created_by__username__in=runners),
        batch__comparisons__in=earlier,
        revision__fingerprint__in=[each.fingerprint for each in (comparison.baseline, comparison.revision) if each],
        state=Trial.State.JUDGED,
        evaluator_error=False,
        counts_in_gate=True,
    )
    tries: dict[tuple[int, _Slot], list[Any]] = defaultdict(list)
    for row in _rows(trials):
        if row.item__digest in digests:
            tries[gate_of[row.batch_id], _slot(row)].append(row)
    return tries


def commonest_errors(comparison: Comparison) -> list[str]:
    """Why trials crashed or could not be judged. The text may quote a customer, so it is shown and never signed."""
    shown = comparison.trials.filter(hidden=False).exclude(state=Trial.State.REPLACED)
    troubled = shown.filter(~Q(error="") | Q(verdict__in=[Trial.Verdict.INCONCLUSIVE, Trial.Verdict.UNKNOWN]))
    sample = troubled.select_related("revision").prefetch_related("run__assessments").order_by("pk")[:_ERRORS_READ]
    counted = Counter((str(trial.revision), trial.error or explanation(trial)) for trial in sample)
    return [f"{times} × {revision}: {trouble}" for (revision, trouble), times in counted.most_common(3)]


def _says_anything(rows: Sequence[Any]) -> bool:
    """Where a gate's trials all crashed or missed, the cause may be its set-up, such as a key that was not set."""
    return any(row.verdict in ("pass", "fail", "degraded") and not row.error for row in rows)


def _rows(trials: QuerySet[Trial]) -> list[Any]:
    trials = trials.annotate(asked_by=F("batch__comparisons__created_by__username"))
    return list(trials.order_by("batch_id", "number", "attempt").values_list(*_COLUMNS, named=True))


def _slot(row: Any) -> _Slot:
    return row.item__digest, row.revision__fingerprint


def _fact(row: Any, setup: dict[Aspect, tuple[str, ...]], *, reused: bool) -> GateTrial:
    return GateTrial(
        outcome=_outcome(row),
        id=row.pk,
        run_hash=row.run__content_hash or "",
        forbidden_write=row.forbidden_write,
        crashed=bool(row.error),
        missed=()
        if row.hidden
        else tuple(sorted({miss.tool or miss.kind for miss in row.misses if not miss.is_wrong})),
        stray_writes=tuple(sorted({"a tool" if row.hidden else miss.tool for miss in row.misses if miss.is_write})),
        writes=row.writes,
        partial=bool(row.run__partial),
        setup=setup,
        tokens=row.tokens,
        cost=row.cost,
        duration_ms=row.duration_ms,
        runner=row.runner,
        remote_user=row.asked_by if row.batch__venue == Batch.Venue.REMOTE else "",
        reused=reused,
        reused_answers=row.reused_answers,
        spent=row.spent,
        extra_spent=row.extra_spent,
    )


def _with_ties(item: ItemTrials, partners: Mapping[int, int]) -> ItemTrials:
    """`partners` are those that made the same calls. Equal requests say nothing of what came after the last."""
    baseline = {trial.id: trial for trial in item.baseline}

    def ties(trial: GateTrial, partner: GateTrial | None) -> bool:
        if partner is None or trial.spent.calls or not trial.reused_answers:
            return False
        same_requests = trial.reused_answers == partner.spent.calls + partner.reused_answers
        return same_requests and _ENDING(trial) == _ENDING(partner)

    tied = (replace(each, tied=ties(each, baseline.get(partners.get(each.id, 0)))) for each in item.candidate)
    return replace(item, candidate=tuple(tied))


def _outcome(row: Any) -> TrialOutcome:
    if row.state != Trial.State.JUDGED:
        return "lost"
    if row.evaluator_error:
        return "evaluator_error"
    return cast(TrialOutcome, row.verdict) if row.counts_in_gate else "unknown"


def _setups(rows: Sequence[Any]) -> dict[int, dict[Aspect, tuple[str, ...]]]:
    sides: dict[str, dict[str, int]] = defaultdict(dict)
    for row in rows:
        if row.run_id and not row.hidden:
            sides[row.revision__fingerprint].setdefault(row.item__digest, row.run_id)
    sample = [runs[digest] for runs in sides.values() for digest in sorted(runs)[:_SETUPS_READ]]
    documents = Payload.objects.filter(pk__in=sample).values_list("pk", "document")
    return {run: _setup(document) for run, document in documents if document}


def _setup(run: RunDocument) -> dict[Aspect, tuple[str, ...]]:
    steps = [step for step in run.steps if not step.fallback]
    seen: dict[Aspect, set[str]] = {
        "model": {step.model for step in steps if step.model},
        "prompt": {step.prompt for step in steps if step.prompt},
        "sampling": {canonical(step.attributes.get("sampling", {})).decode() for step in steps if step.model},
    }
    return {aspect: tuple(sorted(values)) for aspect, values in seen.items() if values}
