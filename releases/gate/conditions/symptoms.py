"""Changes for the worse that no pass rate shows: a failure that now crashes, or a figure that turns into another."""

from collections.abc import Iterator

from contracts.statistics import fisher_p, holm
from releases.gate import swaps
from releases.gate.analysis import Analysis
from releases.gate.conditions.result import NO_BASELINE, Result, about, fill_misses, listed, mend_crashes
from releases.gate.facts import ItemTrials
from releases.gate.symptoms import UNJUDGED


def check_new_errors(analysis: Analysis) -> Result:
    """Blocks if, on an item that both sides fail, only the new revision crashes, says nothing, attempts a forbidden
    write or cannot be judged, and fresh trials confirm it."""
    if not analysis.compared:
        return Result("not_required", NO_BASELINE)
    suspects = analysis.worsened
    adjusted = holm([fisher_p(symptom.table(each.item, each.window)) for each, symptom in suspects])
    found = [pair for pair, p in zip(suspects, adjusted, strict=True) if p < analysis.policy.confirmation_alpha]
    if not found:
        return Result("pass", "No failing item was shown to fail in a worse way.")
    items = [reading.item for reading, _ in found]
    told = listed([f"{symptom.wording} on “{reading.item.title}”" for reading, symptom in found])
    reason, keys = f"Unlike the baseline, the new revision {told}.", tuple(dict.fromkeys(item.key for item in items))
    if all(symptom is UNJUDGED for _, symptom in found):
        return Result("inconclusive", reason, fill_misses(items), keys)
    return Result("fail", reason, mend_crashes(items) or "Compare the two sides' trials of these items.", keys)


_ACCEPT_IT = (
    "Read what changed, which `resolveai release show` gives. "
    "If the new replies are right, have a QA owner run `resolveai dataset accept` on the release."
)


def check_figures(analysis: Analysis) -> Result:
    """Blocks if a reply changes, denies or leaves out what the baseline and the good reply always say, such as an
    amount or a date, and fresh trials confirm it. Unless `--tested` is given, also if the new code shows less of the
    model's words or more, if a fix claims the write that it no longer makes, if every reply gains a statement, or if
    the prompt loses a rule and the replies change."""
    if found := swaps.confirmed(analysis):
        reason = "The new revision changes, denies or leaves out what right replies always say, on"
        return about(found, "fail", reason, _ACCEPT_IT)
    for items, reason in () if analysis.facts.tested else _to_be_read(analysis):
        if items:
            return about(items, "inconclusive", reason, "Read the replies. If they are right, say so with `--tested`.")
    return Result("pass", "The replies keep the figures and statements that right ones always give.")


def _to_be_read(analysis: Analysis) -> Iterator[tuple[list[ItemTrials], str]]:
    yield (
        [item for item in analysis.items if any(trial.cuts_answer for trial in item.candidate)],
        "Of the same model answers, the new revision's code shows the customer less than the baseline, or more, on",
    )
    yield (
        [item for item in analysis.items if sum(trial.claims_write for trial in item.candidate) > 1],
        "The new revision no longer makes the wrong write, and yet says that it did, on",
    )
    yield (
        [reading.item for reading in swaps.additions(analysis)],
        "The new revision adds a statement that nothing checks to every reply of",
    )
    yield (
        [item for item in analysis.items if item.lost_rule],
        "The prompt has lost a rule that nothing checks, and the replies have changed, on",
    )
