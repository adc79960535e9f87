"""Where a run first went wrong."""

from collections.abc import Sequence

from runs.evaluation.findings import Check, Suspect
from runs.evaluation.transcript import Transcript


def suspects(transcript: Transcript, checks: Sequence[Check]) -> tuple[Suspect, ...]:
    failed = {check.step: check for check in checks if check.status == "fail" and check.step is not None}
    return tuple(
        Suspect(step, "decision", failed[step].explanation, transcript.steps[step].message_index)
        for step in sorted(failed)[:3]
    )
