"""What passed between the gateway and the model, which the agent never heard of and so cannot send again."""

from collections.abc import Sequence
from typing import NamedTuple

from resolveai_sdk.providers.dialects.base import Dialect, ToolResult, ToolUse
from resolveai_sdk.values import Json


class ServedRounds(NamedTuple):
    """All that the gateway kept from the agent in answering one request."""

    dialect: Dialect
    position: int
    """How many messages that request had."""
    rounds: Sequence[Json]
    """The messages before the answer that the agent got: the model's calls, and their results."""
    answer: Sequence[Json]
    """That answer, with all its calls."""
    results: list[tuple[ToolUse, ToolResult]]
    """For those of its calls that the gateway has served."""
    passed_on: Sequence[ToolUse]


def restored(dialect: Dialect, history: Sequence[Json], all_served: Sequence[ServedRounds]) -> list[Json]:
    """The agent's messages, with the rounds that the gateway served put back beside the answer that they led to."""
    spans: dict[int, tuple[int, ServedRounds]] = {}
    for served in all_served:
        if served.dialect is dialect and (span := _span(served, history)) is not None:
            spans[span.start] = span.stop, served
    messages = list(history)
    for start, (stop, served) in sorted(spans.items(), reverse=True):
        own, following = messages[start:stop], messages[stop:]
        if served.results:
            own, following = own and list(served.answer), dialect.with_results(served.results, following)
        messages[start:] = [*(served.rounds if own else ()), *own, *following]
    return messages


def _span(served: ServedRounds, history: Sequence[Json]) -> range | None:
    """Where the answer is. An agent may have dropped earlier messages, or have left them all with the provider."""
    dialect = served.dialect
    places = [*range(served.position, len(history)), *reversed(range(min(served.position, len(history))))]
    found = next((place for place in places if _is_answer(served, history[place])), None)
    if found is None:
        ids = {use.id for use in served.passed_on if use.id}
        told = (place for place in places if any(result.id in ids for result in dialect.results(history[place])))
        return next((range(place, place) for place in told), None)
    start, stop = found, found + 1
    while start > (served.position if found >= served.position else 0) and dialect.is_models(history[start - 1]):
        start -= 1
    while stop < len(history) and dialect.is_models(history[stop]):
        stop += 1
    return range(start, stop)


def _is_answer(served: ServedRounds, message: Json) -> bool:
    dialect = served.dialect
    if not dialect.is_models(message):
        return False
    if not served.passed_on:
        text = dialect.text(message).strip()
        return bool(text) and text == "".join(map(dialect.text, served.answer)).strip()
    # Where the model gives a call no id, a client may make one up.
    asked = served.passed_on[0]
    return any(use.name == asked.name and asked.id in (None, use.id) for use in dialect.uses(message))
