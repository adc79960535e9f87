"""Changes for the worse that no pass rate shows: a failure that now crashes, or a figure that turns into another."""

from contracts.statistics import fisher_p, holm
from releases.gate import swaps
from releases.gate.analysis import Analysis
from releases.gate.conditions.result import NO_BASELINE, Result, about, fill_misses, listed, mend_crashes
from releases.gate.symptoms import UNJUDGED
from releases.gate.tallies import tally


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
    "Compare the two sides' replies. If the new one is right, have a QA owner add what it says to the item's "
    "`reply_facts`, or what it should leave out to `reply_forbidden`."
)


def check_figures(analysis: Analysis) -> Result:
    """Blocks if a reply changes, denies or leaves out what the baseline always says, such as an amount or a date, and
    fresh trials confirm it. Unless `--tested` is given, also if the new code shows less of the model's words or more,
    if a fix claims the write that it no longer makes, or if the prompt adds a statement to an item's every reply."""
    if not analysis.compared:
        return Result("not_required", NO_BASELINE)
    if found := swaps.confirmed(analysis):
        reason = "The new revision changes, denies or leaves out what the baseline always says, on"
        return about(found, "fail", reason, _ACCEPT_IT)
    cut = [item for item, trial in analysis.trials("candidate") if trial.cuts_answer]
    if cut and not analysis.facts.tested:
        reason = (
            "Of the same model answers, the new revision's code shows the customer less than the baseline, or more, on"
        )
        return about(cut, "inconclusive", reason, "If that is meant, say how you tested it with `--tested TEXT`.")
    claiming = [item for item in analysis.items if sum(trial.claims_write for trial in item.candidate) > 1]
    if claiming and not analysis.facts.tested:
        reason = "The new revision no longer makes the wrong write, and yet says that it did, on"
        return about(claiming, "inconclusive", reason, "Mend the reply. If it is true, say so with `--tested TEXT`.")
    steady = (item for item in analysis.items if tally(item.candidate).passed >= analysis.policy.confirmation_trials)
    if (adding := [item for item in steady if item.unread and not item.known_failure]) and not analysis.facts.tested:
        reason = "The new prompt adds a statement that nothing checks to every reply of"
        return about(adding, "inconclusive", reason, "Read it. If it is true, say so with `--tested TEXT`.")
    return Result("pass", "The replies keep the figures and statements that the baseline always gives.")
