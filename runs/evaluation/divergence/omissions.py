"""Where a required action was let go. Nothing marks the spot, so these are the weakest leads."""

from collections.abc import Iterator

from runs.evaluation import cues
from runs.evaluation.divergence.precedents import departure
from runs.evaluation.divergence.scene import Scene
from runs.evaluation.findings import Check, Suspect
from runs.evaluation.transcript import Message, leaves


def omitted_call(scene: Scene, check: Check) -> Iterator[Suspect]:
    if scene.decisions:
        yield scene.suspect(scene.decisions[-1], "decision", f"{check.explanation} This was the agent's last decision.")
    elif scene.transcript.heard:
        yield from _in_conversation(scene, check)
    yield from departure(scene)


def _in_conversation(scene: Scene, check: Check) -> Iterator[Suspect]:
    transcript, tool = scene.transcript, str(check.tool)
    marks = scene.provenance.marks([tool.split("_")[0], *leaves(check.expected)])
    turns = _turns(scene)
    asked = [turn for turn in turns if turn[0] and scene.provenance.mentions(turn[0], marks)]
    offers = [(said, heard) for said, heard in asked if said and _asks_to_go_on(said)]
    if offers and cues.DECLINES.search(offers[-1][1].text):
        reason = f"The agent offered what {tool} would have done, and the customer declined."
        yield scene.suspect(offers[-1][1].position, "context", reason)
    last = transcript.heard[-1]
    if last.position == len(transcript.steps) - 1 and cues.GIVES_GO_AHEAD.search(last.text):
        yield scene.suspect(last.position, "context", f"The customer agreed and left before {tool} could be called.")
    about = [message for message in transcript.said if scene.provenance.mentions(message, marks)]
    if refusal := next((message for message in about if cues.REFUSES.search(message.text)), None):
        yield scene.suspect(
            refusal.position, "decision", f"{check.explanation} The agent turned the request down here."
        )
    requests = [message for message in transcript.heard if scene.provenance.mentions(message, marks)] or [last]
    answer = next((message for message in transcript.said if message.position > requests[-1].position), None)
    if answer := answer or (transcript.said[-1] if transcript.said else None):
        yield scene.suspect(answer.position, "decision", f"{check.explanation} The agent moved on here without it.")


def _turns(scene: Scene) -> list[tuple[Message | None, Message]]:
    """Each of the customer's messages, after the agent's message that it answers."""
    said = {message.position: message for message in scene.transcript.said}
    return [(said.get(message.position - 1), message) for message in scene.transcript.heard]


def _asks_to_go_on(message: Message) -> bool:
    text = message.text.casefold()
    return "confirm" in text or "proceed" in text
