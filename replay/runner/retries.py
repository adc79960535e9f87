"""Whether an agent's code repeats a write that timed out, and so may make it twice.

Few recordings hold a timeout, so no trial runs that code. A copy of the agent is given one, with the trial's own model
answers, and may not ask the model what to do about it.
"""

from collections.abc import Sequence
from itertools import dropwhile, takewhile

from msgspec.structs import replace

from contracts.activity import fields
from replay.items.spec import Fault
from replay.runner.transcript import Assignment, ServedCall, Transcript


def hooked_writes(transcript: Transcript) -> list[str]:
    """The tools whose timeout the agent's own code would meet. An idempotency key makes a retry safe."""
    hooked = {use.tool for use in transcript.tool_uses if use.via == "hook"}
    made = (call for call in transcript.calls if call.effect == "write" and call.by != "miss" and not call.error)
    unsafe = (call for call in made if not any("idempot" in str(path).lower() for path, _ in fields(call.arguments)))
    return sorted(hooked.intersection(call.tool for call in unsafe))


def timing_out(assignment: Assignment, tool: str, transcript: Transcript) -> Assignment:
    """Each answer is lent twice, for an agent that starts its whole turn again."""
    script = replace(assignment.script, faults=(Fault(tool, "timeout", 1),))
    return replace(assignment, script=script, answers=(*transcript.answers, *transcript.answers, *assignment.answers))


def has_timed_out(calls: Sequence[ServedCall]) -> bool:
    return any(call.by == "fault" for call in calls)


def repeats(calls: Sequence[ServedCall]) -> bool | None:
    """None if it never came to the write. An agent that first looks something up may have checked for it."""
    if not has_timed_out(calls):
        return None
    failed, *later = dropwhile(lambda call: call.by != "fault", calls)
    unchecked = takewhile(lambda call: call.effect != "read", later)
    return any((call.tool, call.arguments) == (failed.tool, failed.arguments) for call in unchecked)
