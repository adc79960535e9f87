"""From a wrong call back to whoever chose it."""

from collections.abc import Iterator

from contracts import cues
from contracts.activity import Call, Message, brief, leaves, text_of
from contracts.arguments import signature_of
from contracts.divergence.scene import Scene, skipped_lookup
from contracts.findings import Check, Suspect
from contracts.matchers import Difference, departures, options
from contracts.provenance import identifiers, is_identifier
from contracts.run import SYSTEM_PROMPT, USER_MESSAGE
from kernel.documents import Json


def unwanted_call(scene: Scene, call: Call, check: Check) -> Iterator[Suspect]:
    """Suspects for a call that should not have been made. Whatever was asked, it was the agent's to refuse."""
    yield from _chooser(scene, call, check.explanation + skipped_lookup(scene, call))
    target = scene.provenance.marks(identifiers(call.step.input)[:1])
    if request := _mentioning(scene, scene.activity.heard, target, call.position):
        yield scene.suspect(request[-1].position, "context", f"The customer asked for this call of {call.name} here.")
    spoken = _mentioning(scene, scene.activity.said, target, call.position)
    if offers := [message for message in spoken if cues.OFFERS.search(message.text)]:
        yield scene.suspect(offers[-1].position, "decision", f"The agent offered this call of {call.name} here.")


def wrong_arguments(scene: Scene, call: Call, check: Check) -> Iterator[Suspect]:
    wrong = _differences(scene, call)
    if not wrong:
        yield from unwanted_call(scene, call, check)
        return
    if supplied := _supplied(scene, call, wrong[0]):
        yield supplied
    choices = [_customers_choice(scene, call, each) for each in wrong]
    if all(choices) and (choice := choices[0]):
        asked = f"The customer's own request here leads to {wrong[0].argument} = {brief(wrong[0].actual)}"
        yield scene.suspect(choice.position, "context", f"{asked}, where {brief(wrong[0].expected)} is required.")
    yield from _chooser(scene, call, check.explanation + _origin(scene, call, wrong[0]) + skipped_lookup(scene, call))
    # Before the agent had the value, a message can share its words only by chance.
    known = min((scene.provenance.source(v, call.position) or 0 for v in _values(wrong[0])[0]), default=0)
    later = [message for message in scene.activity.said if message.position >= known]
    if proposals := _mentioning(scene, later, _marks(scene, wrong[0])[0], call.position):
        reason = f"The agent first spoke of the wrong {wrong[0].argument} here."
        yield scene.suspect(proposals[0].position, "decision", reason)


def failed_call(scene: Scene, call: Call, check: Check) -> Iterator[Suspect]:
    """Suspects for a failed call: the tool, unless the agent made the arguments up or had just changed the record."""
    ids = identifiers(call.step.input)
    earlier = [each for each in scene.activity.writes if each.succeeded and each.position < call.position]
    blocker = next((each for each in reversed(earlier) if ids and identifiers(each.step.input)[:1] == ids[:1]), None)
    if blocker and call.writes and not _is_outage(call):
        reason = f"{blocker.name} changed {ids[0]} first, and {call.name} then failed with {brief(call.step.error)}."
        yield scene.suspect(blocker.position, "decision", reason)
        yield scene.suspect(call.position, "decision", check.explanation)
    elif scene.activity.heard and not _is_outage(call) and (unfounded := _unfounded(scene, call, ids)):
        yield scene.suspect(call.position, "decision", f"{check.explanation} Nothing gave the agent {unfounded}.")
    else:
        yield scene.suspect(call.position, "tool", check.explanation)


def _chooser(scene: Scene, call: Call, reason: str) -> Iterator[Suspect]:
    """The recorded decision behind a call, if there is one, and the call."""
    since = max((each.position for each in scene.activity.calls if each.position < call.position), default=-1)
    if decided := [position for position in scene.decisions if since < position < call.position]:
        step = scene.activity.steps[decided[-1]]
        if call.name in text_of([step.name, step.output]):
            yield scene.suspect(decided[-1], "decision", reason)
        elif isinstance(step.output, str) and step.output in scene.required:
            yield scene.suspect(call.position, "workflow", f"The agent decided on {step.output}, but {call.name} ran.")
    yield scene.suspect(call.position, "decision", reason)


def _differences(scene: Scene, call: Call) -> list[Difference]:
    """How the call departs from the nearest required one. Empty if it is about another record altogether."""
    tries = [
        departures(option, call.step.input, signature_of(call.step))
        for action in scene.contract.actions or ()
        for option in options(action)
        if option.name == call.name
    ]
    wrong = min(filter(None, tries), key=len, default=[])
    target = identifiers(call.step.input)[:1]
    another_record = any([each.actual] == target and not _supplied(scene, call, each) for each in wrong)
    return [] if another_record else wrong


def _values(difference: Difference) -> tuple[list[Json], list[Json]]:
    """What was sent and should not have been, and what was left out."""
    sent, wanted = dict.fromkeys(leaves(difference.actual)), dict.fromkeys(leaves(difference.expected))
    return [value for value in sent if value not in wanted], [value for value in wanted if value not in sent]


def _marks(scene: Scene, difference: Difference) -> tuple[set[str], set[str]]:
    """The words that tell the wrong values from the right ones, and the other way round."""
    marks, (extra, missing) = scene.provenance.marks, _values(difference)
    return marks(extra) - marks(leaves(difference.expected)), marks(missing) - marks(leaves(difference.actual))


def _supplied(scene: Scene, call: Call, difference: Difference) -> Suspect | None:
    """Retrieved context held the wrong value, and nothing held the right one."""
    extra, missing = _values(difference)
    if (
        not extra
        or len(str(extra[0])) < 2
        or any(scene.provenance.source(v, call.position) is not None for v in missing)
    ):
        return None
    position = scene.provenance.source(extra[0], call.position)
    step = scene.activity.steps[position] if position is not None and position >= 0 else None
    if position is None or step is None or step.layer != "context" or step.name in (USER_MESSAGE, SYSTEM_PROMPT):
        return None
    return scene.suspect(
        position, "context", f"{step.name} supplied {brief(extra[0])}, the wrong {difference.argument}."
    )


def _customers_choice(scene: Scene, call: Call, difference: Difference) -> Message | None:
    """The customer's last word on this argument, if it was for what the agent then did."""
    heard, said, (wrong, right) = scene.activity.heard, scene.activity.said, _marks(scene, difference)
    for_right = _mentioning(scene, heard, right, len(scene.activity.steps))
    if not _values(difference)[0]:
        requests = _mentioning(scene, heard, scene.provenance.marks(leaves(difference.actual)), call.position)
        return requests[-1] if requests and right and not for_right else None
    for_wrong = _mentioning(scene, heard, wrong, call.position)
    if not for_wrong or (for_right and for_right[-1].position >= for_wrong[-1].position):
        return None
    # Taking the only thing on offer is no choice.
    offered = _mentioning(scene, said, wrong, for_wrong[0].position)
    return None if offered and right and not _mentioning(scene, said, right, call.position) else for_wrong[-1]


def _origin(scene: Scene, call: Call, difference: Difference) -> str:
    value = next(filter(is_identifier, _values(difference)[0]), None)
    if value is None:
        return ""
    position = scene.provenance.source(value, call.position)
    if position is None:
        return f" Nothing in the run gave the agent {value}."
    return f" {value} first appears in " + ("the input." if position < 0 else f"step {position}.")


def _mentioning(scene: Scene, messages: list[Message], marks: set[str], before: int) -> list[Message]:
    return [each for each in messages if marks and each.position < before and scene.provenance.mentions(each, marks)]


def _unfounded(scene: Scene, call: Call, ids: list[str]) -> str | None:
    # An error often quotes the value that it refuses, so the call's own step is no source.
    return next((value for value in ids[:100] if scene.provenance.source(value, call.position) is None), None)


def _is_outage(call: Call) -> bool:
    error = text_of(call.step.error).casefold()
    return any(sign in error for sign in ("timeout", "timed out", "connection", "unavailable", "internal server"))
