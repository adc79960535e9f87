"""The runs of a case, as the turns of one conversation."""

from collections.abc import Sequence
from itertools import pairwise

from contracts.run import ASSISTANT_MESSAGE, USER_MESSAGE, RunDocument, Step, is_partial
from kernel.documents import Document, Json

_NOT_HISTORY = ("input_types", "mcp")
"""What the SDK puts in a snapshot besides the conversation."""
_SPEAKERS = {"user": "customer", "human": "customer", "assistant": "agent", "ai": "agent"}


class Earlier(Document):
    """What was said and called before a run."""

    steps: tuple[Step, ...] = ()
    partial: bool = False
    """There was more, which is not known."""
    runs: tuple[str, ...] = ()
    """The ids of the runs that the steps are from."""


def earlier_turns(run: RunDocument, before: Sequence[RunDocument | None] = ()) -> Earlier:
    """`before` are the runs of its case, oldest first, with None for each that cannot be read."""
    known = [each for each in before if each]
    turns = [*map(told, known), told(run)] if known else []
    # A run that tells the conversation from its start stands for those before it.
    kept = [
        (each, steps) for each, steps, after in zip(known, turns, turns[1:], strict=False) if not repeats(after, steps)
    ]
    lacks_some = len(known) < len(before) or any(map(is_partial, known)) or _has_history([*known, run][0])
    if known and not lacks_some:
        held = (step for steps, after in pairwise([*turns[:-1], []]) if not repeats(after, steps) for step in steps)
        lacks_some = _turns_in_history(run) > sum(step.name == USER_MESSAGE for step in held)
    return Earlier(tuple(step for _, steps in kept for step in steps), lacks_some, tuple(each.id for each, _ in kept))


def before_step(run: RunDocument, step: int, earlier: Earlier) -> Earlier:
    """For a turn that is cut from a run."""
    return Earlier((*earlier.steps, *filter(_is_told, run.steps[:step])), earlier.partial, earlier.runs)


def told(run: RunDocument) -> list[Step]:
    """What was said, and the tools that were called."""
    steps = list(filter(_is_told, run.steps))
    names = {step.name for step in steps}
    if USER_MESSAGE not in names:
        steps.insert(0, Step("context", USER_MESSAGE, output=run.input))
    if ASSISTANT_MESSAGE not in names and run.outcome and run.outcome.reply is not None:
        steps.append(Step("decision", ASSISTANT_MESSAGE, output=run.outcome.reply))
    return steps


def repeats(steps: Sequence[Step], before: Sequence[Step]) -> bool:
    """Whether the steps start with all of those before, and go on."""
    pairs = zip(steps, before, strict=False)
    return len(before) < len(steps) and all(
        (a.name, a.input, a.output) == (b.name, b.input, b.output) for a, b in pairs
    )


def _is_told(step: Step) -> bool:
    return step.layer == "tool" or step.name in (USER_MESSAGE, ASSISTANT_MESSAGE)


def _has_history(run: RunDocument) -> bool:
    given = run.input.values() if isinstance(run.input, dict) else [run.input]
    messages = (each for value in given if isinstance(value, list) for each in value if isinstance(each, dict))
    parts = run.snapshot if isinstance(run.snapshot, dict) else {"": run.snapshot}
    states = (state for kind, state in parts.items() if kind not in _NOT_HISTORY)
    return any(each.get("role") == "assistant" for each in messages) or any(map(_holds_anything, states))


def _turns_in_history(run: RunDocument) -> int:
    """How often the customer was answered, in the longest list of messages in the input or the snapshot."""
    nodes, most = [run.input, run.snapshot], 0
    for node in nodes:
        if isinstance(node, dict):
            nodes += node.values()
        elif isinstance(node, list):
            nodes += node
            most = max(most, list(pairwise(filter(None, map(_speaker, node)))).count(("customer", "agent")))
    return most


def _speaker(message: Json) -> str | None:
    """Anthropic's format gives a tool's result the customer's role."""
    match message:
        case {"content": [{"type": "tool_result"}, *_]}:
            return None
        case {"role": str(role)} | {"type": str(role)}:
            return _SPEAKERS.get(role)
    return None


def _holds_anything(state: Json) -> bool:
    """The SDK notes a framework's conversations on their first turn too, with each part empty."""
    try:
        return any(part["value"] for conversation in state for part in conversation["parts"].values())
    except (TypeError, KeyError, AttributeError):
        return bool(state)
