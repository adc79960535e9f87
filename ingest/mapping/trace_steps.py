"""A trace's work as steps. A tool call shows up as a request, a span and a reply; any of them may be absent."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal, TypeVar

from msgspec.structs import replace

from contracts.run import Step, Usage
from ingest.mapping import conventions
from ingest.mapping.conversation import MODEL_CALL, answered, answers, call_step, text_step
from ingest.mapping.limits import lost_anything
from ingest.mapping.messages import Call, Message, Result
from ingest.mapping.span_messages import documents_found, messages_given, messages_taken
from ingest.mapping.spans import Span
from ingest.mapping.stops import paused
from ingest.mapping.tool_spans import call_of, named, result_of
from ingest.mapping.tree import Node, Tree
from ingest.mapping.usage import read_usage, usage_in
from ingest.mapping.values import dig, first

T = TypeVar("T")

_MAX_OPEN = 200
"""How many unfinished calls are kept in mind, which keeps pairing linear."""


@dataclass(slots=True, eq=False)
class _OpenCall:
    """A call whose span or result may still come."""

    call: Call
    position: int
    traced: bool = False


class Walk:
    """A trace's model and tool calls, read in order into steps."""

    def __init__(self, tree: Tree) -> None:
        self.steps: list[Step] = []
        self.prompt: list[Message] = []
        """What the first model call was given."""
        self.first_model: Node | None = None
        self.last_model: Node | None = None
        self.paused = False
        """A tool stopped the run to wait for a person."""
        self._open: list[_OpenCall] = []
        self._replied: dict[tuple[str | None, str], _OpenCall] = {}
        """Calls that were answered before any span for them began, as one can when clocks disagree."""
        self._answers: list[Literal["seen", "blank", "absent"]] = []
        self._asked: list[_OpenCall] = []
        """The calls of the latest answer."""
        work = tree.work()
        self._traces_tools = any(node.kind == "tool" for node in work)
        for node in work:
            if node.kind == "model":
                self._model(node)
            elif node.kind == "tool":
                self._tool(node)
            else:
                self.steps.append(_other(node))
        # After a blank answer an agent has no cause to go on. If it did, the answer held calls that were dropped.
        self.hides_calls = not self._traces_tools and ("absent" in self._answers or "blank" in self._answers[:-1])
        """A model may have asked for a call that shows neither in its answer nor as a span."""
        self.shows_calls = self._traces_tools or (bool(self._answers) and not self.hides_calls)
        if self._traces_tools and not tree.partial:
            self._demote_untraced()

    def _model(self, node: Node) -> None:
        if self.last_model is None:
            self.first_model = node
            self._begin(_inherited(node, messages_taken), node.span)
        elif self._open or (self._answers[-1] != "seen" and not self._traces_tools):
            self._catch_up(_inherited(node, messages_taken), node.span)
        self.last_model, span = node, node.span
        model = _inherited(node, lambda each: first(each.attributes, *conventions.MODEL))
        error = conventions.error_of(span)
        self.steps.append(
            Step(
                "provider",
                MODEL_CALL,
                error=error if error is None else error or "The model call failed.",
                model=str(model).strip('"') if model else None,
                usage=_inherited(node, _usage),
                duration_ms=duration_ms(span),
            )
        )
        given = _inherited(node, messages_given)
        is_seen = error is not None or any(message.text or message.calls for message in given)
        self._answers.append("seen" if is_seen else "blank" if given else "absent")
        self._add(given, span)

    def _begin(self, taken: list[Message], span: Span) -> None:
        """Where the trace starts in the middle of a turn, the turn's calls so far follow the user's message."""
        so_far = _tail(taken, lambda message: not (message.role == "user" and message.text))
        if self._traces_tools or len(so_far) == len(taken) or not any(message.calls for message in so_far):
            so_far = []
        self.prompt = taken[: len(taken) - len(so_far)]
        self._add(so_far, span)

    def _catch_up(self, taken: list[Message], span: Span) -> None:
        """A model's input repeats the whole history. Only its last answer and what follows that is news."""
        news = _tail(taken, lambda message: message.role != "assistant")
        results = [result for message in news for result in message.results]
        if self._answers[-1] != "seen" and not self._traces_tools and results:
            answer = _tail(taken[: len(taken) - len(news)], lambda message: message.role == "assistant")
            if any(message.calls for message in answer):
                self._add(answer, span)
                self._answers[-1] = "seen"
        pairs = (answers(result, each.call) for result in results for each in self._asked)
        if not self._traces_tools and len(results) == len(self._asked) <= _MAX_OPEN and not any(pairs):
            # OpenLLMetry gives a Responses API call its item's id, and the result the call's.
            results = [
                Result(each.call.id, None, r.value, r.failed) for each, r in zip(self._asked, results, strict=True)
            ]
        self._take_results(results)

    def _add(self, messages: list[Message], span: Span) -> None:
        self._asked = []
        for message in messages:
            if said := text_step(message):
                self.steps.append(said)
            for call in message.calls:
                if call.arguments is None and any(each.text for each in self.prompt) and not lost_anything(span):
                    call.arguments = {}  # content is being traced, and OpenInference leaves empty arguments out
                self._asked.append(self._start(call))
            self._take_results(message.results)
        del self._open[:-_MAX_OPEN]

    def _start(self, call: Call) -> _OpenCall:
        self._open.append(_OpenCall(call, len(self.steps)))
        self.steps.append(call_step(call))
        return self._open[-1]

    def _tool(self, node: Node) -> None:
        span, call, result = node.span, call_of(node.span), result_of(node.span)
        if node.twin:
            inner = result_of(node.twin)
            result = inner if result is None or (inner and inner.failed and not result.failed) else result
            call.arguments = call_of(node.twin).arguments if call.arguments is None else call.arguments
        self.paused = self.paused or (result is None and paused(span))
        asked = self._request_for(call)
        if asked is None:
            asked = self._start(call)
            del self._open[:-_MAX_OPEN]
        asked.traced, arguments = True, call.arguments
        if not isinstance(arguments, dict) or _is_only_argument(call, asked.call):
            arguments = asked.call.arguments if asked.call is not call else arguments and named(span, arguments)
        step = replace(self.steps[asked.position], input=arguments, duration_ms=duration_ms(span))
        step = self.steps[asked.position] = answered(step, result) if result else step
        if not step.unanswered:
            self._open.remove(asked)

    def _request_for(self, call: Call) -> _OpenCall | None:
        """Ids repeat and are often missing, so the arguments decide among the requests for one tool."""
        requests = [each for each in self._open if each.call.name == call.name and not each.traced]
        is_late = call.id and self._replied and not any(each.call.id == call.id for each in requests)
        if is_late and (late := self._replied.pop((call.id, call.name), None)):
            self._open.append(late)
            return late
        if len(requests) < 2:
            return requests[0] if requests else None
        return max(
            requests,
            key=lambda each: (
                call.id is not None and each.call.id == call.id,
                each.call.arguments == call.arguments or _is_only_argument(call, each.call),
            ),
        )

    def _take_results(self, results: Iterable[Result]) -> None:
        for result in results:
            if asked := next((each for each in self._open if answers(result, each.call)), None):
                if asked.traced and result.failed is None:
                    result.failed = False  # its span did not fail, whatever the text says
                self.steps[asked.position] = answered(self.steps[asked.position], result)
                self._open.remove(asked)
                if not asked.traced:
                    self._replied[asked.call.id, asked.call.name] = asked

    def _demote_untraced(self) -> None:
        """Where tools have spans, a request with no span and no result never ran: structured output, say."""
        for each in self._open:
            if not each.traced:
                self.steps[each.position] = replace(self.steps[each.position], layer="decision", unanswered=False)


def prompts(tree: Tree) -> Iterator[list[Message]]:
    """What each model call was given."""
    return (_inherited(node, messages_taken) for node in tree.work() if node.kind == "model")


def duration_ms(span: Span) -> float | None:
    return min((span.end - span.start + 500) // 1000, 10**15) / 1000 if span.end >= span.start > 0 else None


def _tail(messages: list[Message], belongs: Callable[[Message], bool]) -> list[Message]:
    return [*takewhile(belongs, reversed(messages))][::-1]


def _usage(span: Span) -> Usage | None:
    """Where the counts were dropped, the response may still hold them."""
    usage = usage_in(span.attributes)
    if usage is None and span.dropped_attributes:
        return read_usage(dig(conventions.content(span, conventions.OUTPUT), "usage"))
    return usage


def _other(node: Node) -> Step:
    span = node.span
    step = Step("guard", span.name, error=conventions.error_of(span) or None, duration_ms=duration_ms(span))
    if node.kind == "retrieval":
        query = conventions.content(span, conventions.QUERY)
        return replace(step, layer="context", effect="read", input=query, output=documents_found(span))
    given, got = conventions.content(span, conventions.INPUT), conventions.content(span, conventions.OUTPUT)
    return replace(step, input=given, output=got)


def _inherited(node: Node, read: Callable[[Span], T]) -> T:
    """A fact of a model call, from the innermost of the spans that traced just that call."""
    fact, inner = read(node.span), node
    while not fact and (outer := inner.within) and outer is not node and outer.inner_models == [inner]:
        fact, inner = read(outer.span), outer
    return fact


def _is_only_argument(traced: Call, asked: Call) -> bool:
    """LangChain traces a tool's only argument bare, or under the name `input`."""
    if traced.arguments == asked.arguments or not isinstance(asked.arguments, dict):
        return False
    bare = traced.arguments
    spellings = [bare, bare["input"]] if isinstance(bare, dict) and bare.keys() == {"input"} else [bare]
    return any(list(asked.arguments.values()) == [each] for each in spellings)
