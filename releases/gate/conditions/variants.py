"""A fix must hold for the pattern, not for the one input that was reported."""

from releases.gate.analysis import Analysis
from releases.gate.conditions.result import NO_FIX, Result, count, shortfall
from releases.gate.facts import ItemRole


def check_variants(analysis: Analysis) -> Result:
    return _check(analysis, "variant", "variant", "Fix the cause rather than the reported input.")


def check_held_out(analysis: Analysis) -> Result:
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
