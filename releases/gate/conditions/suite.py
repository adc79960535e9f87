"""The candidate does not pass significantly less than the baseline, item for item."""

from releases.gate.analysis import Analysis
from releases.gate.conditions.result import NO_BASELINE, Result, about, count, fill_misses, mend_crashes
from releases.gate.statistics import paired_p


def check(analysis: Analysis) -> Result:
    if not analysis.compared:
        return Result("not_required", NO_BASELINE)
    readings, p, threshold = analysis.suite
    now, before = (sum(each.candidate.passed for each in readings), sum(each.baseline.passed for each in readings))
    trials = sum(each.candidate.trials for each in readings)
    summary = f"The candidate passes {now} of {count(trials, 'trial')} and the baseline {before} (p = {p:.2g})"
    if p >= threshold:
        return Result("pass", f"{summary}.")
    worse = [each.item for each in sorted(readings, key=lambda each: -each.loss) if each.loss > 0]
    extra_unknown = sum(each.candidate.unknown - each.baseline.unknown for each in readings)
    if extra_unknown > 0 and paired_p(each.judged_table for each in readings) >= analysis.policy.pooled_block_below:
        reason = f"{summary}, with {extra_unknown} more that could not be judged. Most was lost on"
        return about(worse, "inconclusive", reason, fill_misses(worse))
    next_step = mend_crashes(worse) or "Compare the two sides' trials of these items."
    return about(worse, "fail", f"{summary}. Most was lost on", next_step)
