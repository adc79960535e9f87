"""Each claimed failure is reproduced and fixed, for its pattern and not only for the input that was reported."""

from typing import get_args

from contracts.contract import ItemRole
from releases.gate.analysis import Analysis
from releases.gate.conditions.result import (
    NO_FIX,
    Result,
    about,
    allow_writes,
    count,
    counted,
    fill_misses,
    listed,
    mend_crashes,
    shortfall,
)
from releases.gate.facts import NO_REPLY
from releases.gate.fixes import Fix, FixStatus, reproductions
from releases.gate.policy import Generalization

_NEXT_STEPS: dict[FixStatus, str] = {
    "not_fixed": "Compare a failing trial with the recorded run, and change the agent again.",
    "improved": "Make the fix more reliable or, for a rare failure, propose it again with more trials.",
    "not_reproduced": (
        "Pin a baseline that can be run and has the failure or, for a rare one, propose more trials. "
        "A claim stays with its revision: to go on without it, gate with `--routine`."
    ),
}


def check_fix(analysis: Analysis) -> Result:
    """Blocks if a failure that the release claims to fix is not `fixed`. See `fix_trials`, `fix_alpha` and
    `fix_floor`."""
    if not analysis.fixes:
        return Result("not_required", NO_FIX)
    short = [fix for fix in analysis.fixes if fix.status != "fixed"]
    if not short:
        return Result("pass", f"Fixed: {listed([_describe(fix) for fix in analysis.fixes])}.")
    items = [reading.item for fix in short for reading in fix.of("original")]
    return Result(
        "fail" if any(fix.status in ("not_fixed", "improved") for fix in short) else "inconclusive",
        f"Not shown to be fixed: {listed([f'{_describe(fix)} is `{fix.status}`' for fix in short])}.",
        " ".join(dict.fromkeys(_next_step(fix) for fix in short)),
        tuple(item.key for item in items),
    )


def _next_step(fix: Fix) -> str:
    items = [reading.item for reading in fix.of("original")]
    if not items:
        return "Publish the dataset with the confirmed failure. If that was retired, gate with `--routine`."
    if any(item.outdated for item in items):
        return "The scenario has changed: have a QA owner revise the item with `follow_scenario`, and publish."
    if guard := fix.missing_guard:
        return (
            f"A good run calls {guard.tool}, and no item would notice if the agent never did again. "
            f"Guard it with `{guard.command}`, and publish. If that run is wrong too, flag it."
        )
    if step := allow_writes(items):
        return step
    if any(NO_REPLY in trial.failed_checks for item in items for trial in item.candidate):
        return "The new revision gives no reply, and doing nothing is no fix. Have it answer the customer."
    fails_otherwise = any(each.baseline.failed > reproductions(each) for each in fix.of("original"))
    if fix.status == "not_reproduced" and fails_otherwise:
        return (
            "The baseline fails in another way than the confirmed run did, so it may not be what ran. "
            "Compare its trials with that run, and mend it or pin another."
        )
    return mend_crashes(items) or _NEXT_STEPS.get(fix.status) or fill_misses(items)


def _describe(fix: Fix) -> str:
    originals = [counted(reading) for reading in fix.of("original")]
    return " and ".join(originals) or f"investigation {fix.claim.case}, which has no item that can block,"


def check_variants(analysis: Analysis) -> Result:
    """Blocks if a variant of a fixed failure is under `variant_floor`."""
    return _check(analysis, "variant", "variant", "Fix the cause rather than the reported input.")


def check_held_out(analysis: Analysis) -> Result:
    """Blocks if a held-out item of a fixed failure is under `variant_floor`."""
    return _check(analysis, "held_out", "held-out item", "Widen the fix, or ask a QA owner to reveal an item.")


def _check(analysis: Analysis, role: ItemRole, noun: str, next_step: str) -> Result:
    if not analysis.fixes:
        return Result("not_required", NO_FIX)
    readings, floor = [each for fix in analysis.fixes for each in fix.of(role)], analysis.policy.variant_floor
    if not readings:
        return Result("not_required", f"The dataset has no {noun} for these fixes.")
    if short := [reading for reading in readings if not reading.candidate.meets(floor)]:
        return shortfall(short, f"The fix does not carry over to {count(len(short), noun)}", next_step)
    return Result(
        "pass", f"The fix holds on {count(len(readings), noun)}, in at least {floor * 100:g}% of trials each."
    )


_RANK = get_args(Generalization).index
SHOWN_ON: dict[Generalization, str] = {
    "original_only": "the reported input only",
    "same_pattern": "the reported input and its variants",
    "held_out": "held-out items too",
}


def check_generalization(analysis: Analysis) -> Result:
    """Blocks if a fix reaches less far than the policy's `generalization` asks."""
    policy = analysis.policy
    reached = [(fix, reach) for fix in analysis.fixes if (reach := fix.generalization(policy.variant_floor))]
    if not reached:
        return Result("not_required", "No fix was shown." if analysis.fixes else NO_FIX)
    if short := [fix for fix, reach in reached if _RANK(reach) < _RANK(policy.generalization)]:
        return about(
            (reading.item for fix in short for reading in fix.of("original")),
            "inconclusive",
            f"The policy asks that a fix be shown on {SHOWN_ON[policy.generalization]}, which is not so for",
            "Have a QA owner add variants or held-out items to these failures.",
        )
    return Result("pass", f"The fix was shown on {SHOWN_ON[min((reach for _, reach in reached), key=_RANK)]}.")
