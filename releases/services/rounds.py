"""The gate's loop: when a round of trials ends, start the next or give the verdict."""

from collections.abc import Sequence

from django.db import transaction

from contracts.prices import dollars
from kernel.errors import Problem, Refused
from kernel.ledger import automatic
from releases.changes.untested import changed_names
from releases.gate.analysis import Analysis
from releases.gate.plan import Wanted, wanted
from releases.gate.verdict import decide
from releases.models import Comparison
from releases.services.verdicts import conclude, give_up
from releases.trials import gather
from releases.upgrades import earlier_trials
from replay.batches.lifecycle import Planned, start_batch
from replay.batches.limits import BatchLimits
from replay.models import Batch
from replay.sources.revisions import why_not_runnable


def advance(comparison: Comparison) -> None:
    """Start the next round or give the verdict, if nothing moved while that was worked out. Safe at any time."""
    rounds = _rounds(comparison)
    if comparison.finished_at or Batch.State.RUNNING in rounds.values():
        return
    facts = gather(comparison)
    plan = wanted(Analysis(facts)) if set(rounds.values()) <= {Batch.State.FINISHED} else []
    verdict = None if plan else decide(facts)
    with automatic(lock=comparison) as ledger:
        if comparison.finished_at or _rounds(comparison) != rounds:
            return
        try:
            with transaction.atomic():
                if Batch.State.CANCELLED in rounds.values():
                    give_up(comparison, "Its trials were cancelled.", ledger)
                elif Batch.State.INTERRUPTED in rounds.values():
                    give_up(comparison, "The command that ran it was interrupted.", ledger)
                elif comparison.max_cost and (stopped := comparison.batches.filter(state=Batch.State.STOPPED).first()):
                    give_up(comparison, _capped(comparison, stopped.reason), ledger)
                elif verdict:
                    conclude(comparison, facts, verdict, ledger)
                else:
                    _start_round(comparison, plan)
        except Problem as problem:
            give_up(comparison, problem.message, ledger)


def _rounds(comparison: Comparison) -> dict[int, str]:
    return dict(comparison.batches.values_list("pk", "state"))


def planned(comparison: Comparison, plan: Sequence[Wanted]) -> list[Planned]:
    """The trials that the gate wants, as a batch's plan. Items with the same content share trials."""
    frozen = {item.digest: item for item in comparison.agent.frozen_items.defer("spec")}
    hidden = {item.digest for item in comparison.terms.items if item.role == "held_out"}
    # A reused answer comes at once, and so would meet any time limit.
    lends = not (comparison.code_changes and comparison.code_changes.moves_a_time_limit)
    before_upgrade = {} if comparison.fresh else earlier_trials(comparison)
    slots: dict[tuple[str, str], Planned] = {}
    for item, side, trials in sorted(plan, key=lambda each: each.trials):
        revision = comparison.baseline if side == "baseline" and comparison.baseline else comparison.revision
        # Each trial of the baseline lends its answers to one of the new revision: that in the same place.
        lenders = [trial.id for trial in item.baseline] if side == "candidate" else before_upgrade.get(item.digest, [])
        partners = lenders[len(item.trials(side)) :] if lends else []
        slots[item.digest, revision.fingerprint] = Planned(
            frozen[item.digest], revision, trials, item.digest in hidden, partners
        )
    return list(slots.values())


def _start_round(comparison: Comparison, plan: Sequence[Wanted]) -> None:
    """Held-out items never go to a remote runner."""
    slots = planned(comparison, plan)
    left = None if comparison.max_cost is None else comparison.max_cost - comparison.spent
    if left is not None and left <= 0:
        raise Refused("max_cost", _capped(comparison))
    revisions = {comparison.revision, *(each.revision for each in slots)}
    if comparison.remote and any(each.hidden for each in slots) and any(map(why_not_runnable, revisions)):
        message = "Held-out items run only on the server's workers, whose repository does not hold this commit."
        raise Refused("revision_not_runnable", f"{message} Commit every change, and let that repository fetch it.")
    by = None if comparison.remote else comparison.created_by  # A runner has no right to start batches.
    baseline = None if comparison.terms.baseline_obstacle else comparison.baseline
    changed = changed_names(comparison.code_changes) if baseline and comparison.code_changes else ()
    dataset = comparison.dataset_version.dataset.name
    for remote in (False, True):
        if part := [each for each in slots if remote == (comparison.remote and not each.hidden)]:
            share = left and left * sum(each.trials for each in part) / sum(each.trials for each in slots)
            batch = start_batch(
                comparison.agent,
                part,
                by=by,
                purpose="gate",
                remote=remote,
                baseline=baseline,
                changed=changed,
                dataset=dataset,
                limits=BatchLimits(share),
            )
            comparison.batches.add(batch)


def _capped(comparison: Comparison, why: str = "") -> str:
    spent = f"It stopped with {dollars(comparison.spent)} spent, under a cap of {dollars(comparison.max_cost)}."
    return " ".join(filter(None, [spent, why and f"Its last round: {why}", "The next gate reuses its trials."]))
