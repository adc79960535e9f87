"""Where the agent said something else in place of a required fact."""

import re
from collections.abc import Iterator

from runs.evaluation.checks.outcome import states
from runs.evaluation.divergence.scene import Scene
from runs.evaluation.findings import Check, Suspect
from runs.evaluation.provenance import numbers_in, spelled_numbers
from runs.evaluation.transcript import Message, brief, text_of

_NOT_A_FIGURE = re.compile(r"^[ #*]*\d+\. |\b\d+(?:[-:/]\d+)+|\b\d+-?[^\W\d]\w*|\b[^\W\d]+\d\w*", re.MULTILINE)
"""A list's numbering, a date or time, and digits that are part of a word."""
_ID_DIGITS = 6
"""A whole number this long names something. A shorter one counts or measures."""


def misstatement(scene: Scene, check: Check) -> Iterator[Suspect]:
    """A number of the fact's shape: another id of its length, or else the nearest figure the agent worked out."""
    fact = str(check.expected)
    if not (figures := spelled_numbers(fact)):
        return
    rivals = [
        (distance, message, figure)
        for message in scene.transcript.said
        for figure in spelled_numbers(_NOT_A_FIGURE.sub("", message.text))
        if (distance := _distance(scene, message, figure, figures[0])) is not None
    ]
    if not rivals:
        return
    _, message, figure = min(rivals, key=lambda rival: (rival[0], rival[1].position))
    reason = f"The agent said {figure}, where {brief(fact)} is required."
    for call in scene.transcript.calls:
        worked_out = scene.transcript.effect(call.step) == "pure" and float(figure) in numbers_in(
            text_of(call.step.output)
        )
        if worked_out and call.position < message.position:
            yield scene.suspect(call.position, "decision", f"{reason} It had {call.name} work that out here.")
            break
    yield scene.suspect(message.position, "decision", reason)


def silence(scene: Scene, check: Check) -> Iterator[Suspect]:
    """The first thing that the agent said once it had the fact, or else the last."""
    steps, said = scene.transcript.steps, scene.transcript.said
    known = next((p for p, step in enumerate(steps) if states(text_of(step.output), str(check.expected))), len(steps))
    if said:
        message = next((message for message in said if message.position > known), said[-1])
        yield scene.suspect(message.position, "decision", check.explanation)


def _distance(scene: Scene, message: Message, figure: str, wanted: str) -> float | None:
    if "." not in wanted and len(wanted) >= _ID_DIGITS:
        return 0 if len(figure) == len(wanted) else None
    said, right = float(figure), float(wanted)
    if not right / 3 <= said <= right * 3 or said == right or ("." in figure) > ("." in wanted or right >= 100):
        return None
    return None if _is_quoted(scene, message, said) else abs(said - right)


def _is_quoted(scene: Scene, message: Message, number: float) -> bool:
    """A small count turns up in any lookup by chance, so it never counts as read off one."""
    if number < 100 and number.is_integer():
        return False
    pure = [call.step.output for call in scene.transcript.calls if scene.transcript.effect(call.step) == "pure"]
    return scene.provenance.gave_number(number, message.position) and number not in numbers_in(text_of(pure))
