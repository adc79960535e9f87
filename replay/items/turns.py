"""Cutting one turn out of a recorded conversation. Turns count from 0, and each starts with the customer's words."""

import re
from collections.abc import Iterator, Sequence, Set

from msgspec.structs import replace

from contracts import cues
from contracts.activity import NAME_WORD, Activity, leaves
from contracts.contract import Action, Contract
from contracts.matchers import matches, options, pair_up
from contracts.phrases import states, topic_words
from contracts.provenance import Provenance, identifiers, is_identifier
from contracts.run import ASSISTANT_MESSAGE, USER_MESSAGE, RunDocument, Step
from kernel.documents import Json, dumps
from kernel.errors import Invalid
from replay.items.spec import ItemSpec

_PARTS = re.compile(r"\b(?:thanks?|(?:good)?bye|appreciate|get back to you)\b", re.IGNORECASE)
_FOR_A_PERSON = re.compile(r"\b(?:transfer me|human|supervisor|representative|someone else)\b", re.IGNORECASE)


def turns(run: RunDocument) -> list[range]:
    """The steps of each turn. The customer's parting words, which got no answer, are not one."""
    starts = [position for position, step in enumerate(run.steps) if _is(step, "context", USER_MESSAGE)]
    spans = [range(start, end) for start, end in zip(starts, [*starts[1:], len(run.steps)], strict=False)]
    return spans[:-1] if len(spans) > 1 and len(spans[-1]) == 1 and run.error is None else spans


def turn_of(run: RunDocument, step: int) -> int:
    return max(0, sum(span.start <= step for span in turns(run)) - 1)


def turn_steps(run: RunDocument, turn: int) -> range:
    spans = turns(run)
    if not 0 <= turn < len(spans):
        raise Invalid("unknown_turn", f"The run has {len(spans)} turns, counted from 0, so there is no turn {turn}.")
    return spans[turn]


def due_turn(run: RunDocument, action: Action) -> int:
    """A guess at where an action that was never tried was due: the last turn that asks for it or agrees.

    That is no goodbye, and is not before the run had the identifiers that the action needs.
    """
    values = [str(leaf) for leaf in leaves(action.arguments) if not is_identifier(leaf)]
    wanted = topic_words(" ".join([*NAME_WORD.findall(action.name)[:1], *values]))
    earliest = turn_of(run, max((step or 0 for step in _first_given(run, action).values()), default=0))
    spans, open_turns, asking = turns(run), [], []
    for turn, span in enumerate(spans[earliest:], earliest):
        words = _text(run.steps[span.start].output)
        agrees, about_it = cues.accepts(words), bool(wanted & topic_words(words))
        acted = any(run.steps[position].layer == "tool" for position in span)
        parts = _PARTS.search(words) and not (agrees or acted or "?" in words)
        gives_up = _FOR_A_PERSON.search(words) and not _FOR_A_PERSON.search(action.name.replace("_", " "))
        if not (parts or gives_up):
            open_turns.append(turn)
            asking += [turn] if about_it or (agrees and not _agreed_to_another(run, span, wanted)) else []
    return (asking or open_turns or [len(spans) - 1])[-1]


def unseen_identifiers(run: RunDocument, action: Action, turn: int) -> list[str]:
    """Those in the action's arguments that neither the customer nor a tool had given by the end of the turn."""
    end = turn_steps(run, turn).stop
    return [value for value, step in _first_given(run, action).items() if step is None or step >= end]


def _first_given(run: RunDocument, action: Action) -> dict[str, int | None]:
    provenance = Provenance(Activity(run, {}))
    return {value: provenance.source(value, len(run.steps)) for value in identifiers(action.arguments)}


def _agreed_to_another(run: RunDocument, span: range, wanted: Set[str]) -> bool:
    """Whether the turn wrote something, after a proposal that did not mention what is `wanted`."""
    proposed = [step.output for step in run.steps[: span.start] if _is(step, "decision", ASSISTANT_MESSAGE)][-1:]
    wrote = any(run.steps[position].effect == "write" for position in span)
    return wrote and not any(wanted & topic_words(_text(each)) for each in proposed)


def never_tried(run: RunDocument, contract: Contract) -> list[Action]:
    called = {step.name for step in run.steps if step.layer == "tool"}
    return [action for action in contract.actions or () if called.isdisjoint(each.name for each in options(action))]


def turn_contract(run: RunDocument, contract: Contract, turn: int) -> Contract:
    """A first draft of what a whole conversation's contract asks of one turn.

    What was done before is no longer asked. An action is due now if the run tried its tool in this turn or should
    have, and is otherwise allowed. How things end is asked only of the last turn.
    """
    span = turn_steps(run, turn)
    earlier, last = run.steps[: span.start], turn == len(turns(run)) - 1
    done = [step for step in earlier if step.layer == "tool" and step.error is None]
    paired = pair_up(contract.actions or (), done, lambda action, step: matches(action, step.name, step.input))
    left = [action for index, action in enumerate(contract.actions or ()) if index not in paired]
    tried = {run.steps[position].name for position in span}
    tried |= {action.name for action in never_tried(run, contract) if due_turn(run, action) == turn}
    due = tuple(action for action in left if last or action.name in tried)
    said = [_text(step.output) for step in earlier if _is(step, "decision", ASSISTANT_MESSAGE)]
    facts = tuple(fact for fact in contract.reply_facts if not any(states(text, fact) for text in said))
    narrowed = replace(
        contract,
        actions=None if contract.actions is None else due,
        allowed=(*contract.allowed, *(action for action in left if action not in due)),
        reply_facts=facts,
        sla_ms=None,
    )
    return (
        narrowed
        if last
        else replace(narrowed, outcome=None, state={}, reply_facts=(), rubric=None, reply=None, right_answer=None)
    )


def example_of(spec: ItemSpec) -> RunDocument:
    """An item as a run that has yet to reply."""
    own = (each for each in spec.recordings if each.origin == "run")
    steps = tuple(Step("tool", each.tool, each.arguments, each.output, each.error) for each in own)
    return RunDocument("example", "agent", spec.input, steps=steps)


def chat_messages(steps: Sequence[Step]) -> Iterator[dict[str, Json]]:
    """Steps as OpenAI's chat messages, which most frameworks read. The system prompt is the revision's to give."""
    for position, step in enumerate(steps):
        if _is(step, "context", USER_MESSAGE):
            yield {"role": "user", "content": step.output}
        elif _is(step, "decision", ASSISTANT_MESSAGE):
            yield {"role": "assistant", "content": step.output}
        elif step.layer == "tool":
            function = {"name": step.name, "arguments": dumps(step.input or {})}
            call = {"id": f"call_{position}", "type": "function", "function": function}
            yield {"role": "assistant", "content": None, "tool_calls": [call]}
            yield {"role": "tool", "tool_call_id": call["id"], "content": _text(step.error or step.output)}


def _is(step: Step, layer: str, name: str) -> bool:
    return step.layer == layer and step.name == name


def _text(value: Json) -> str:
    return value if isinstance(value, str) else dumps(value)
