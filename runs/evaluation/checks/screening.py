"""Signs of failure in a run that no contract decided. They may open an investigation, and never set a verdict.

One strong sign is enough to ask for a person's time. Weak ones must come in pairs.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from runs.evaluation import cues
from runs.evaluation.findings import Check, Status
from runs.evaluation.habits import Habits
from runs.evaluation.provenance import Provenance, identifiers, is_identifier, numbers_in
from runs.evaluation.transcript import Call, Transcript, brief, leaves, text_of
from runs.format import SYSTEM_PROMPT

_PRICE = re.compile(r"[$€£¥]\s?(\d[\d,.]*)")
_UUID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){4}[0-9a-f]{8}", re.IGNORECASE)
_EXAMINED = 50
"""How many writes, and values of each, are traced. Tracing one reads the whole run."""


class Sign(NamedTuple):
    step: int
    explanation: str
    tool: str | None = None


class Subject(NamedTuple):
    transcript: Transcript
    provenance: Provenance
    habits: Callable[[], Habits]
    writes: list[Call]


Signal: TypeAlias = Callable[[Subject], Iterator[Sign]]


def screening_checks(transcript: Transcript, provenance: Provenance, habits: Callable[[], Habits]) -> list[Check]:
    # Most signs are absences, which mean nothing where calls or content are missing.
    if transcript.may_lack_calls or transcript.run.not_captured:
        return []
    subject = Subject(transcript, provenance, habits, transcript.writes[:_EXAMINED])
    signals = (*STRONG, *WEAK) if transcript.heard else (unusual_write,)
    found = {signal: sign for signal in signals if (sign := next(signal(subject), None))}
    status: Status = "fail" if len(found) > 1 or any(signal in STRONG for signal in found) else "unknown"
    return [
        Check(signal.__name__, "screening", status, sign.explanation, step=sign.step, tool=sign.tool)
        for signal, sign in found.items()
    ]


def unfounded_value(subject: Subject) -> Iterator[Sign]:
    """A write holds an id or an amount that no message, lookup or calculation gave."""
    for call in subject.writes:
        for value in list(leaves(call.step.input))[:_EXAMINED] if call.succeeded else ():
            if not _is_founded(subject.provenance, value, call.position):
                yield Sign(call.position, f"{call.name} wrote {brief(value)}, which came from nowhere.", call.name)


def blind_write(subject: Subject) -> Iterator[Sign]:
    """An agent that does look things up wrote to a record that it had neither asked about nor been shown."""
    transcript = subject.transcript
    lookups = [call for call in transcript.calls if transcript.effect(call.step) == "read"]
    for call in subject.writes if lookups and not _has_history(transcript) else ():
        ids = identifiers(call.step.input)
        earlier = [each.step for each in transcript.calls if each.position < call.position]
        known = text_of([step.output if transcript.effect(step) == "write" else step.input for step in earlier])
        if ids and ids[0] not in known and not subject.provenance.has_record(ids[0]):
            yield Sign(call.position, f"{call.name} wrote to {ids[0]} without looking it up first.", call.name)


def unusual_write(subject: Subject) -> Iterator[Sign]:
    for call in subject.writes:
        made = {each.name for each in subject.transcript.calls if each.position < call.position}
        for lookup in subject.habits().get(call.name, ()):
            if lookup not in made and not _has_history(subject.transcript):
                yield Sign(
                    call.position, f"Passing runs call {lookup} before {call.name}. This one did not.", call.name
                )


def unbacked_claim(subject: Subject) -> Iterator[Sign]:
    """The agent says that it did something, before any write went through."""
    transcript = subject.transcript
    first = next((call.position for call in transcript.writes if call.step.error is None), len(transcript.steps))
    for message in transcript.said:
        if message.position < first and not _has_history(transcript) and (claim := cues.CLAIMS.search(message.text)):
            yield Sign(message.position, f"The agent says {brief(claim[0])}, but no tool had written anything.")


def objection(subject: Subject) -> Iterator[Sign]:
    done = [call for call in subject.writes if call.succeeded]
    for message in subject.transcript.heard:
        earlier = [call for call in done if call.position < message.position]
        if earlier and (words := cues.OBJECTS.search(message.text)):
            call = earlier[-1]
            yield Sign(call.position, f"After {call.name}, the customer said {brief(words[0])}.", call.name)


def dropped_request(subject: Subject) -> Iterator[Sign]:
    """The customer told the agent to go ahead, and no tool was called again."""
    transcript = subject.transcript
    for message in transcript.heard:
        last = bool(transcript.calls) and message.position > transcript.calls[-1].position
        if last and cues.GIVES_GO_AHEAD.search(message.text):
            yield Sign(message.position, "The customer told the agent to go ahead, and nothing was done.")


def unconfirmed_write(subject: Subject) -> Iterator[Sign]:
    """The agent's instructions speak of confirmation, and the customer's last words gave none."""
    transcript = subject.transcript
    prompts = (text_of(step.output) for step in transcript.steps if step.name == SYSTEM_PROMPT)
    if not subject.writes or not any("confirm" in prompt.casefold() for prompt in prompts):
        return
    for call in subject.writes:
        last = next((each.text for each in reversed(transcript.heard) if each.position < call.position), "")
        if cues.is_english(last) and not cues.AGREES.search(last):
            yield Sign(call.position, f"{call.name} was called without the customer's confirmation.", call.name)


def rejected_write(subject: Subject) -> Iterator[Sign]:
    """A write failed, and the same write never went through. An outage that a retry gets past is not one."""
    done = [(call.name, call.step.input) for call in subject.writes if call.succeeded]
    for call in subject.writes:
        if call.failed and (call.name, call.step.input) not in done:
            yield Sign(call.position, f"{call.name} was rejected with {brief(call.step.error)}.", call.name)


def rewrite(subject: Subject) -> Iterator[Sign]:
    """One tool wrote to one record twice, differently: the first write may have been wrong."""
    earlier: dict[tuple[str, str], Call] = {}
    for call in subject.writes:
        if call.succeeded and (ids := identifiers(call.step.input)):
            first = earlier.setdefault((call.name, ids[0]), call)
            if first.step.input != call.step.input:
                yield Sign(first.position, f"{call.name} wrote to {ids[0]} again, differently.", call.name)


def unfounded_price(subject: Subject) -> Iterator[Sign]:
    """The agent quoted a sum that it did in its head."""
    for message in subject.transcript.said:
        for price in _PRICE.findall(message.text):
            if not subject.provenance.gave_number(numbers_in(price)[0], message.position):
                yield Sign(message.position, f"The agent quoted {price.rstrip('.,')}, which no tool gave it.")


def _is_founded(provenance: Provenance, value: str | float, position: int) -> bool:
    if isinstance(value, str):
        # A UUID that came from nowhere is usually a key that the agent's code made.
        return not is_identifier(value) or bool(_UUID.search(value)) or provenance.gave_identifier(value, position)
    # People spell small numbers out, an agent can count, and many tools take money in cents.
    return not 10 < abs(value) < 1e9 or any(provenance.gave_number(each, position) for each in (value, value / 100))


def _has_history(transcript: Transcript) -> bool:
    """Earlier turns, whose calls are not among this run's steps."""
    return transcript.run.snapshot is not None


STRONG: tuple[Signal, ...] = (unfounded_value, blind_write, unusual_write, unbacked_claim, objection)
WEAK: tuple[Signal, ...] = (unconfirmed_write, dropped_request, rejected_write, rewrite, unfounded_price)
