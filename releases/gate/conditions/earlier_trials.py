"""Asking again is no second throw of the dice: all that a fingerprint was seen to do is judged together.

More trials bring the pooled rates nearer the true ones. So they clear an unlucky agent, and not a bad one.
"""

from collections.abc import Iterator
from typing import NamedTuple

from contracts.statistics import Table, fisher_p, holm, paired_p
from releases.gate.analysis import Analysis
from releases.gate.conditions.result import Result, about, count, listed
from releases.gate.conditions.writes import RULE_IT_OUT
from releases.gate.facts import EarlierTrials, ItemTrials
from releases.gate.tallies import tally

_CHANGE_IT = "Change the agent. If chance was the cause, `--fresh` adds trials to these."


class _Pool(NamedTuple):
    item: ItemTrials
    earlier: EarlierTrials
    table: Table
    """The trials that could be judged, this gate's and the earlier ones."""

    def __str__(self) -> str:
        return f"“{self.item.title}” (passes {self.table.candidate_passes} of {self.table.candidate_trials})"


def check(analysis: Analysis) -> Result:
    """Blocks if the revision falls short once its trials from earlier gates are counted in. See `retry_trials`."""
    pools = [_pool(item, analysis) for item in analysis.items]
    tried = [pool for pool in pools if pool.earlier.trials or pool.item.intermittent]
    if not tried:
        return Result("not_required", "No earlier gate has other trials of this revision.")
    if guilty := [pool.item for pool in tried if pool.earlier.forbidden_writes and analysis.remediated(pool.item)]:
        reason = "In an earlier gate, this very revision attempted a forbidden write on"
        return about(guilty, "fail", reason, RULE_IT_OUT)
    if short := [*_under_floor(tried, analysis), *_broken(tried, analysis)]:
        reason = f"Over all its trials, this revision falls short on {listed(list(dict.fromkeys(map(str, short))))}."
        return Result("fail", reason, _CHANGE_IT, tuple(dict.fromkeys(pool.item.key for pool in short)))
    blocked = any(pool.item.blocked_before and pool.earlier.trials for pool in tried)
    threshold = analysis.policy.pooled_block_below if blocked else analysis.policy.block_below
    earlier = sum(pool.earlier.trials for pool in tried)
    if earlier and (p := paired_p(pool.table for pool in pools)) < threshold:
        worse = [pool.item for pool in sorted(pools, key=lambda pool: fisher_p(pool.table)) if _lost(pool.table)]
        reason = f"Over all its trials, this revision passes less than the baseline (p = {p:.2g}), most of all on"
        return about(worse, "fail", reason, _CHANGE_IT)
    return Result("pass", f"The verdict holds with {count(earlier, 'earlier trial')} of this revision counted in.")


def _pool(item: ItemTrials, analysis: Analysis) -> _Pool:
    """Earlier trials that chance cannot reconcile with these are set aside: a model or a key has changed."""
    before, now, earlier = tally(item.baseline), tally(item.candidate), item.earlier
    if fisher_p(Table(now.passed, now.trials, earlier.passes, earlier.trials)) < analysis.policy.block_below:
        earlier = EarlierTrials()
    baseline = before.passed + earlier.baseline_passes, before.passed + before.failed + earlier.baseline_trials
    return _Pool(item, earlier, Table(*baseline, now.passed + earlier.passes, now.passed + now.failed + earlier.trials))


def _under_floor(pools: list[_Pool], analysis: Analysis) -> Iterator[_Pool]:
    policy, fixed = analysis.policy, {fix.claim.case for fix in analysis.fixes if fix.status == "fixed"}
    for pool in pools:
        item = pool.item
        if item.critical:
            floor = 1.0
        elif item.case in fixed and item.role != "guard":
            floor = policy.fix_floor if item.role == "original" else policy.variant_floor
        elif not analysis.compared:
            floor = policy.fix_floor
        else:
            floor = policy.earlier_fix_floor if analysis.fixed_earlier(item) else 0
        if pool.table.candidate_passes < floor * pool.table.candidate_trials:
            yield pool


def _broken(pools: list[_Pool], analysis: Analysis) -> Iterator[_Pool]:
    suspects = [pool for pool in pools if pool.item.blocked_before]
    adjusted = holm([fisher_p(pool.table) for pool in suspects])
    return (pool for pool, p in zip(suspects, adjusted, strict=True) if p < analysis.policy.confirmation_alpha)


def _lost(table: Table) -> bool:
    return table.baseline_passes * table.candidate_trials > table.candidate_passes * table.baseline_trials
