"""One trace as one run."""

import re
from collections.abc import Iterable, Mapping, Sequence

from resolveai.kernel.documents import Json, dumps
from runs.format import ASSISTANT_MESSAGE, MAX_STEPS, Outcome, RunDocument, Step, Usage
from runs.ingest.mapping import conventions
from runs.ingest.mapping.conversation import text_step
from runs.ingest.mapping.gaps import replay_gaps
from runs.ingest.mapping.messages import Message, find_messages, is_message, is_pair
from runs.ingest.mapping.span_messages import messages_given, messages_taken
from runs.ingest.mapping.spans import Fragment, Span, whole_spans
from runs.ingest.mapping.trace_steps import Walk, duration_ms
from runs.ingest.mapping.tree import Node, Tree
from runs.ingest.mapping.values import as_name, as_object, dig, first, moment

SERVICE = "service.name"

_LIMIT_REACHED = re.compile(r"max.?turns|recursion.?limit|GraphRecursionError|UsageLimitExceeded", re.IGNORECASE)
_CASE = (*conventions.CASE, "thread_id", "session_id", "conversation_id")
_CUSTOMER = (*conventions.CUSTOMER, "user_id")
_IDENTIFYING = frozenset({*conventions.CASE, *conventions.CUSTOMER, *conventions.REVISION, "resolveai.scenario"})
_NOT_LABELS = (
    *("input.", "output.", "llm.", "ai.prompt", "ai.response", "gen_ai.prompt", "gen_ai.completion", "gen_ai.input"),
    *("gen_ai.output", "gen_ai.system_", "gen_ai.usage", "gen_ai.aggregated", "mlflow.span", "traceloop.entity"),
    *("telemetry.", "logfire.", "pydantic_ai.", "process.", "openinference.", "metadata", "final_result"),
    *("gen_ai.task.", "gen_ai.tool.", "gen_ai.workflow."),
)
_MAX_LABEL = 300


def trace_run(fragments: Sequence[Fragment], run_id: str, agent: str | None = None) -> RunDocument:
    tree = Tree(whole_spans(fragments))
    walk, frame = Walk(tree), tree.frame()
    resource = _resource(fragments, tree)
    labels = _labels(resource, frame, tree)
    asked = _last_said(walk.prompt, "user")
    given, reply = _input(frame, asked), _reply(frame, walk.steps)
    error = tree.crash(replied=reply is not None)
    steps = [*_opening_steps(walk.prompt, asked), *walk.steps, *_uncounted_usage(tree, walk.steps)]
    started = min((node.span.start for node in tree.nodes if node.span.start), default=0)
    return RunDocument(
        id=run_id,
        agent=agent or as_name(resource.get(SERVICE)) or "unknown_service",
        input=given,
        revision=as_name(first(labels, *conventions.REVISION)),
        case=as_name(first(labels, *_CASE)),
        customer=as_name(first(labels, *_CUSTOMER)),
        scenario=as_name(labels.get("resolveai.scenario")),
        started_at=moment(started),
        duration_ms=duration_ms(Span("", start=started, end=max((node.span.end for node in tree.nodes), default=0))),
        steps=tuple(steps[:MAX_STEPS]),
        outcome=_outcome(labels, None if error else reply),
        error=error,
        cut_off=_cut_off(error, walk),
        partial=tree.partial or len(steps) > MAX_STEPS,
        layers=() if walk.shows_calls else ("tool",),
        snapshot=_history(walk.prompt, asked),
        not_captured=replay_gaps(fragments[0].format, tree, given, steps),
        source={"format": fragments[0].format, "trace_id": fragments[0].trace},
        attributes=labels,
    )


def only_builds_an_agent(fragments: Sequence[Fragment]) -> bool:
    """OpenLLMetry traces that apart, each time a process starts. Unless it failed, nothing ran."""
    spans = [span for fragment in fragments for span in fragment.spans]
    builds = any(span.is_root and span.attributes.get("gen_ai.operation.name") == "create_agent" for span in spans)
    return builds and all(span.error is None and conventions.kind_of(span) == "other" for span in spans)


def names_in(fragments: Sequence[Fragment]) -> set[str | None]:
    """The cases and customers that some spans of a trace name."""
    places = [attributes for each in fragments for attributes in (each.resource, *(s.attributes for s in each.spans))]
    places += [as_object(attributes.get("metadata")) for attributes in places]
    return {as_name(attributes.get(key)) for attributes in places for key in (*_CASE, *_CUSTOMER)}


def _resource(fragments: Sequence[Fragment], tree: Tree) -> Mapping[str, Json]:
    """Of the services that a trace passes through, the agent is the one that calls the model."""
    main = next((node for node in tree.nodes if node.kind == "model"), tree.root)
    holding = (each for each in fragments if main and any(span.id == main.span.id for span in each.spans))
    return next(holding, fragments[0]).resource


def _labels(resource: Mapping[str, Json], frame: Sequence[Node], tree: Tree) -> dict[str, Json]:
    """The short attributes that say what kind of run this is. An outer span's win."""
    labels: dict[str, Json] = {}
    for node in reversed(tree.nodes):
        for key in _IDENTIFYING.intersection(node.span.attributes):
            labels[key] = node.span.attributes[key]
    for attributes in (resource, *(node.span.attributes for node in reversed(frame))):
        labels |= as_object(attributes.get("metadata"))
        labels |= {key: value for key, value in attributes.items() if not key.startswith(_NOT_LABELS)}
    return {key: labels[key] for key in sorted(labels) if len(str(labels[key])) <= _MAX_LABEL}


def _input(frame: Sequence[Node], asked: Message | None) -> Json:
    for node in frame:
        value = conventions.content(node.span, conventions.INPUT)
        value = first(value, "inputs", "kwargs") or value if _is_call(value) else value
        if value is None or _holds_messages(value):
            if said := _last_said(find_messages(value, "user") or messages_taken(node.span), "user"):
                return {"message": said.text}
        elif value or value == 0:
            return {"message": value} if isinstance(value, str) else value
    return {"message": asked.text} if asked else None


def _reply(frame: Sequence[Node], steps: Sequence[Step]) -> Json:
    for node in frame:
        value = conventions.content(node.span, conventions.OUTPUT)
        value = value["outputs"] if _is_call(value) and "outputs" in value else value
        if value is not None and not _holds_messages(value):
            return value
        if said := _last_said(find_messages(value, "assistant") or messages_given(node.span), "assistant"):
            return said.text
    last = next((step for step in reversed(steps) if step.layer in ("decision", "tool", "provider")), None)
    if last is None or last.layer != "decision":
        return None
    return last.output if last.name == ASSISTANT_MESSAGE else last.input


def _is_call(value: Json) -> bool:
    """OpenLLMetry wraps a function's arguments and its result."""
    return isinstance(value, dict) and "kwargs" in value and not is_message(value)


def _holds_messages(value: Json) -> bool:
    listed = dig(value, "messages") or dig(value, "choices") or value
    return any(is_message(each) or is_pair(each) or is_message(dig(each, "message")) for each in _items(listed))


def _items(value: Json) -> Iterable[Json]:
    return value[:3] if isinstance(value, list) else [value]


def _last_said(messages: Sequence[Message], role: str) -> Message | None:
    return next((message for message in reversed(messages) if message.role == role and message.text), None)


def _opening_steps(prompt: Sequence[Message], asked: Message | None) -> list[Step]:
    told = [message for message in prompt if message.role == "system" or message is asked]
    return [step for message in told if (step := text_step(message))]


def _history(prompt: Sequence[Message], asked: Message | None) -> Json:
    """The earlier turns, as chat-completions messages. Their tool calls did not run again."""
    history: list[dict[str, Json]] = []
    for message in prompt:
        if message is asked or message.role == "system":
            continue
        for result in message.results:
            history.append({"role": "tool", "tool_call_id": result.call_id, "content": _as_text(result.value)})
        calls = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": _as_text(call.arguments)}}
            for call in message.calls
        ]
        if message.text or calls:
            history.append({"role": message.role, "content": message.text} | ({"tool_calls": calls} if calls else {}))
    return {"history": history} if history else None


def _as_text(value: Json) -> str:
    return value if isinstance(value, str) else dumps(value)


def _uncounted_usage(tree: Tree, steps: Sequence[Step]) -> list[Step]:
    """A parent's token counts sum up its children's, so they count only where no model call has any."""
    if any(step.usage for step in steps):
        return []
    totals = ((node.span.name, conventions.usage_of(node.span)) for node in tree.nodes)
    return [Step("workflow", name, usage=usage) for name, usage in totals if usage and usage != Usage()][:1]


def _outcome(labels: Mapping[str, Json], reply: Json) -> Outcome | None:
    code = as_name(labels.get("resolveai.outcome"))
    return Outcome(code, reply=reply) if code or reply is not None else None


def _cut_off(error: str | None, walk: Walk) -> bool:
    if error:
        return bool(_LIMIT_REACHED.search(error, endpos=500))
    return walk.last_model is not None and conventions.hit_token_limit(walk.last_model.span)
