"""A model's diagnosis that an approver will read agrees with the evidence beside it."""

from releases.gate.analysis import Analysis
from releases.gate.conditions.result import Result, about

_AT_ODDS = {
    "stale": "A model's diagnosis is of evidence that has since changed, for",
    "contradicted": "A model's diagnosis contradicts the review of",
}


def check(analysis: Analysis) -> Result:
    diagnosed = [fix for fix in analysis.claimed if fix.claim.diagnosis != "none"]
    if not diagnosed:
        return Result("not_required", "No model has diagnosed a case that this release claims to fix.")
    for status, reason in _AT_ODDS.items():
        if fixes := [fix for fix in diagnosed if fix.claim.diagnosis == status]:
            items = (reading.item for fix in fixes for reading in fix.of("original"))
            return about(items, "inconclusive", reason, "Diagnose the case again, or have the diagnosis rejected.")
    return Result("pass", "Each diagnosis agrees with the evidence, or a person has rejected it.")
