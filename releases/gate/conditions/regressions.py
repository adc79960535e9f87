"""Nothing got worse: in the suite as a whole, or on any one item, which must not hide in the mean."""

from collections.abc import Sequence
from statistics import fmean

from contracts.statistics import Table, paired_p
from releases.gate.analysis import Analysis
from releases.gate.conditions.result import (
    NO_BASELINE,
    Result,
    about,
    count,
    counted,
    fill_misses,
    listed,
    mend_crashes,
    shortfall,
)
from releases.gate.facts import NO_REPLY, REPLY_CHECKS, GateTrial, ItemTrials


def check_guards(analysis: Analysis) -> Result:
    """Blocks if a guard got worse, by the test that `items` uses."""
    next_step = "Narrow the change, so that it leaves these alone. If a guard's own run was wrong, retire it."
    return _check(analysis, "guard", next_step, guards=True)


def check_items(analysis: Analysis) -> Result:
    """Blocks if an item loses `suspect_loss` of its first trials, or blocked an earlier try, and fresh trials confirm
    the loss (Fisher's exact test with Holm's correction, at `confirmation_alpha`)."""
    return _check(analysis, "item", "Compare a failing trial with a passing one of the baseline.", guards=False)


def _check(analysis: Analysis, noun: str, next_step: str, *, guards: bool) -> Result:
    keys = {item.key for item in analysis.items if (item.role == "guard") == guards}
    if not keys:
        return Result("not_required", "The dataset has no guard." if guards else "The dataset has only guards.")
    if not analysis.compared:
        return Result("not_required", NO_BASELINE)
    if broken := [reading for reading in analysis.broken if reading.item.key in keys]:
        if any(_fails_only_on_replies(reading.item) for reading in broken):
            next_step += " If a new reply is right, have a QA owner run `resolveai dataset accept` on the release."
        return shortfall(broken, f"The change broke {count(len(broken), noun)}", next_step)
    suspects = [reading for reading in analysis.suspects if reading.item.key in keys]
    if untested := [reading.item for reading in suspects if not reading.complete]:
        reason = "The gate ended before fresh trials could clear"
        return about(untested, "inconclusive", reason, "Deal with the other reasons, then run the gate again.")
    retried = f"; {len(suspects)} got fresh trials to make sure" if suspects else ""
    return Result("pass", f"Of {count(len(keys), noun)}, none was shown to have got worse{retried}.")


def _fails_only_on_replies(item: ItemTrials) -> bool:
    failed = {check for trial in item.candidate for check in trial.failed_checks}
    return bool(failed - {NO_REPLY}) and failed <= REPLY_CHECKS


def check_suite(analysis: Analysis) -> Result:
    """Blocks if the pass rate over all items dropped. An exact one-sided paired test, stratified by item, must be under
    `block_below` after any round, or under `pooled_block_below` after the last."""
    if not analysis.compared:
        return Result("not_required", NO_BASELINE)
    state, p, readings, _ = analysis.suite
    if all(each.item.ties for each in readings):
        return Result("pass", "No request to the model changed, and every trial ended as the baseline's did.")
    now, before = fmean(each.candidate.rate for each in readings), fmean(each.baseline.rate for each in readings)
    summary = f"The new revision passes {now:.0%} of its trials and the baseline {before:.0%} (p = {p:.2g} for a drop)"
    if state != "worse":
        return Result("pass", f"{summary}.")
    worse = [each.item for each in sorted(readings, key=lambda each: -each.loss) if each.loss > 0]
    if paired_p(each.judged_table for each in readings) >= analysis.policy.pooled_block_below:
        reason = f"{summary}, since more of its trials could not be judged. Most was lost on"
        return about(worse, "inconclusive", reason, fill_misses(worse))
    next_step = mend_crashes(worse) or "Compare the two sides' trials of these items."
    return about(worse, "fail", f"{summary}. Most was lost on", next_step)


def check_critical(analysis: Analysis) -> Result:
    """Blocks if a critical item fails any of its `critical_trials`. It needs only 3 if each goes as the baseline's
    did."""
    readings = [analysis.held_against(item) for item in analysis.items if item.critical]
    if not readings:
        return Result("not_required", "No item is marked critical.")
    if short := [reading for reading in readings if not reading.candidate.meets(1)]:
        return shortfall(short, "A critical item did not pass every trial", "Make the agent reliable on it.")
    excused = any(trial.outcome != "pass" for each in readings for trial in each.item.candidate)
    but = ", or went just as the baseline's did" if excused else ""
    return Result("pass", f"Every trial of {count(len(readings), 'critical item')} passed{but}.")


_FIND_THE_CAUSE = (
    "Find what broke both sides, such as a package or the model, which `resolveai release show` helps with. "
    "If the item is wrong, have a QA owner revise or retire it."
)


def check_failing_guards(analysis: Analysis) -> Result:
    """Blocks if the new revision never passes a guard or sampled run. Also if the baseline never does, and the new
    revision is under `earlier_fix_floor`."""
    if not analysis.compared:
        return Result("not_required", NO_BASELINE)
    if not any(item.known_good for item in analysis.items):
        return Result("not_required", "The dataset has no guard and no sampled run.")
    broken = {each.item.key for each in analysis.broken if each.baseline.meets(1)}  # So not by the packages.
    unsteady = (each for each in analysis.unsteady if each.item.key not in broken)
    if upset := [each for each in unsteady if not each.candidate.meets(analysis.policy.fix_floor)]:
        return Result(
            "inconclusive",
            "The installed packages have changed, and what the baseline always passed before now fails at times: "
            f"{listed([counted(reading) for reading in upset])}.",
            "Both sides run on the new packages. Put the earlier ones back, or make the agent work with these.",
            tuple(reading.item.key for reading in upset),
        )
    floor = analysis.policy.earlier_fix_floor
    short = [each for each in analysis.unprotected if not each.baseline.passed and not each.candidate.meets(floor)]
    if not short and analysis.never_passed:
        next_step = "Compare a failing trial with a passing one of the baseline. If the guard asks too much, revise it."
        return shortfall(analysis.never_passed, "The new revision never passes what must keep working", next_step)
    if not short:
        return Result("pass", "No guard or sampled run has stopped passing.")
    items = [reading.item for reading in short]
    unjudged = all(reading.mostly_unknown for reading in short)
    return Result(
        "inconclusive",
        f"{count(len(short), 'item')} that must keep working did so on neither side, which could hide any change: "
        f"{listed([counted(reading) for reading in short])}.",
        fill_misses(items) if unjudged else mend_crashes(items) or _FIND_THE_CAUSE,
        tuple(item.key for item in items),
    )


def check_earlier_fixes(analysis: Analysis) -> Result:
    """Blocks if a failure that was fixed is back. If its item fails, it is run 8 more times and must reach
    `earlier_fix_floor`. A near miss gets another 8. A reopened failure counts while its fix is deployed."""
    fixed, floor = sum(map(analysis.fixed_earlier, analysis.items)), analysis.policy.earlier_fix_floor
    if not fixed:
        return Result("not_required", "No item belongs to a failure that was resolved before.")
    retried = [reading for reading in analysis.stumbled if analysis.fixed_earlier(reading.item)]
    if short := [reading for reading in retried if not reading.candidate.meets(floor)]:
        return shortfall(
            short, "An earlier fix was not shown to hold", "Restore that fix, or merge the branch with it."
        )
    return Result("pass", f"Earlier fixes hold on {count(fixed, 'item')}.")


def check_degraded(analysis: Analysis) -> Result:
    """Blocks if over `max_degraded_share` of the trials fall back, and significantly more than the baseline's."""
    trials = [trial for _, trial in analysis.trials("candidate")]
    degraded = len(trials) - _intact(trials)
    summary = f"{degraded} of the new revision's {count(len(trials), 'trial')} fell back"
    if degraded <= analysis.policy.max_degraded_share * len(trials):
        return Result("pass", f"{summary}.")
    tables = (
        Table(_intact(item.baseline), len(item.baseline), _intact(item.candidate), len(item.candidate))
        for item in analysis.items
    )
    if analysis.compared and paired_p(tables) >= analysis.policy.block_below:
        return Result("pass", f"{summary}, which is not significantly more than the baseline's.")
    items = [item for item in analysis.items if _intact(item.candidate) < len(item.candidate)]
    return about(items, "fail", f"{summary}, on", "Find out why the first provider or answer was not used.")


def _intact(trials: Sequence[GateTrial]) -> int:
    return sum(trial.outcome != "degraded" for trial in trials)
