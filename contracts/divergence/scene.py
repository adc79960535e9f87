"""What the search for a divergence may look at: the run, its checks, and passing runs of the same scenario.

The content of a passing run is never quoted, since it is someone else's.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from contracts.activity import Activity, Call
from contracts.contract import Contract
from contracts.findings import Check, Suspect
from contracts.matchers import options
from contracts.provenance import Provenance
from contracts.run import ASSISTANT_MESSAGE, SYSTEM_PROMPT, USER_MESSAGE, Layer, RunDocument, Step

_ANSWERING = ("context", "policy", "guard", "tool", "workflow")


@dataclass
class Scene:
    activity: Activity
    provenance: Provenance
    contract: Contract
    checks: Sequence[Check]
    load_passing: Callable[[], Sequence[RunDocument]]

    @cached_property
    def passing(self) -> Sequence[RunDocument]:
        return self.load_passing()

    @cached_property
    def required(self) -> set[str]:
        """The names of the right things to do."""
        names = {option.name for action in self.contract.actions or () for option in options(action)}
        return names | {self.contract.outcome} if self.contract.outcome else names

    @cached_property
    def decisions(self) -> list[int]:
        """The steps in which the agent recorded a choice, rather than spoke."""
        steps = enumerate(self.activity.steps)
        return [position for position, step in steps if step.layer == "decision" and step.name != ASSISTANT_MESSAGE]

    def call_at(self, position: int | None) -> Call | None:
        return next((call for call in self.activity.calls if call.position == position), None)

    def suspect(self, position: int, layer: Layer, reason: str) -> Suspect:
        return Suspect(position, layer, reason, self.activity.steps[position].message_index)


def other_answers(scene: Scene, before: int) -> Iterator[Suspect]:
    """Steps that were asked what passing runs asked, and answered otherwise.

    Two passing runs must agree, or the answer may just vary. After a write, answers may rightly differ.
    """
    if len(scene.passing) < 2:
        return
    writers = {call.name for call in scene.activity.writes}
    known = [_answers(run, writers) for run in scene.passing]
    for question, (position, answer) in _answers(scene.activity.run, writers).items():
        theirs = [answers[question][1] for answers in known if question in answers]
        if position < before and len(theirs) > 1 and answer != theirs[0] and theirs.count(theirs[0]) == len(theirs):
            step = scene.activity.steps[position]
            yield scene.suspect(position, step.layer, f"{step.name} gave another result than in passing runs.")


def skipped_lookup(scene: Scene, call: Call) -> str:
    """A sentence naming a lookup that every passing run makes, and that did not come before this call."""
    made = {each.name for each in scene.activity.calls if each.position <= call.position}
    usual = [
        {step.name for step in run.steps if step.layer == "tool" and scene.activity.effect(step) == "read"}
        for run in scene.passing
    ]
    skipped = sorted(set.intersection(*usual) - made) if usual else []
    return f" Passing runs call {skipped[0]}, which had not been called." if skipped else ""


def departure(scene: Scene) -> Iterator[Suspect]:
    """The first call of a tool that no passing run needed."""
    used = {step.name for run in scene.passing for step in run.steps if step.layer == "tool"}
    if scene.passing and (call := next((call for call in scene.activity.calls if call.name not in used), None)):
        yield scene.suspect(call.position, "decision", f"No passing run calls {call.name}.")


def _answers(run: RunDocument, writers: set[str]) -> dict[tuple[str, str, str], tuple[int, object]]:
    answers: dict[tuple[str, str, str], tuple[int, object]] = {}
    for position, step in enumerate(run.steps):
        if step.layer == "tool" and step.name in writers:
            break
        if step.layer in _ANSWERING and step.name not in (USER_MESSAGE, SYSTEM_PROMPT) and not step.unanswered:
            answers.setdefault((step.layer, step.name, repr(step.input)), (position, _answer(step)))
    return answers


def _answer(step: Step) -> object:
    return step.output, step.error is None, step.judgments
