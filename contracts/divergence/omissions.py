"""Where a required action was let go. Nothing marks the spot, so these are the weakest leads."""

from collections.abc import Iterator

from contracts import cues
from contracts.activity import Message, leaves
from contracts.divergence.scene import Scene, departure
from contracts.findings import Check, Suspect
from contracts.provenance import identifiers


def omitted_call(scene: Scene, check: Check) -> Iterator[Suspect]:
    yield from _wrong_tool(scene, check)
    if scene.decisions:
        yield scene.suspect(scene.decisions[-1], "decision", f"{check.explanation} This was the agent's last decision.")
    elif scene.activity.heard:
        yield from _in_conversation(scene, check)
    yield from departure(scene)


def _wrong_tool(scene: Scene, check: Check) -> Iterator[Suspect]:
    """A write that nobody expected was tried on the same record, and refused."""
    target = identifiers(check.expected)[:1]
    for call in scene.activity.writes if target else ():
        if call.failed and call.name not in scene.required and target[0] in identifiers(call.step.input):
            reason = f"{check.explanation} The agent tried {call.name} on {target[0]} instead."
            yield scene.suspect(call.position, "decision", reason)
            return


def _in_conversation(scene: Scene, check: Check) -> Iterator[Suspect]:
    activity, tool = scene.activity, str(check.tool)
    marks = scene.provenance.marks([tool.split("_")[0], *leaves(check.expected)])
    about = [message for message in activity.said if scene.provenance.mentions(message, marks)]
    if answer := _answer_to_last_offer(scene, about):
        if cues.DECLINES.search(answer.text):
            reason = f"The agent offered what {tool} would have done, and the customer declined."
            yield scene.suspect(answer.position, "context", reason)
        elif answer.position == len(activity.steps) - 1 and cues.accepts(answer.text):
            yield scene.suspect(answer.position, "context", f"The customer agreed, and left before {tool} was called.")
    if refusal := next((message for message in about if cues.REFUSES.search(message.text)), None):
        yield scene.suspect(refusal.position, "decision", f"{check.explanation} The agent turned it down here.")
    requests = [message.position for message in activity.heard if scene.provenance.mentions(message, marks)]
    replies = [message for message in activity.said if requests and message.position > requests[-1]]
    for message in replies[:1] or about[-1:] or activity.said[-1:]:
        yield scene.suspect(message.position, "decision", f"{check.explanation} The agent moved on here without it.")


def _answer_to_last_offer(scene: Scene, about: list[Message]) -> Message | None:
    offers = {message.position for message in about if cues.OFFERS.search(message.text)}
    return next((message for message in reversed(scene.activity.heard) if message.position - 1 in offers), None)
