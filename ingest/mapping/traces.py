"""One trace as one run."""

import re
from collections.abc import Mapping, Sequence

from contracts.run import MAX_STEPS, Outcome, RunDocument, Step, Usage, as_name
from ingest.mapping import beeai, conventions, haystack
from ingest.mapping.conversation import text_step
from ingest.mapping.gaps import replay_gaps
from ingest.mapping.limits import with_cuts_marked
from ingest.mapping.messages import Message
from ingest.mapping.scores import SCORE_EVENT
from ingest.mapping.spans import Fragment, Span, whole_spans
from ingest.mapping.stops import without_stops
from ingest.mapping.trace_steps import Walk, duration_ms
from ingest.mapping.tree import Node, Tree
from ingest.mapping.turn import input_of, last_said, reply_of
from ingest.mapping.usage import usage_in
from ingest.mapping.values import as_object, as_text, decoded, first, moment
from kernel.documents import Json

SERVICE, UNKNOWN_SERVICE = "service.name", "unknown_service"

_LIMIT_REACHED = re.compile(r"max.?turns|recursion.?limit|GraphRecursionError|UsageLimitExceeded", re.IGNORECASE)
_CASE = (*conventions.CASE, "thread_id", "session_id", "conversation_id")
_CUSTOMER = (*conventions.CUSTOMER, "user_id")
_IDENTIFYING = frozenset({*conventions.CASE, *conventions.CUSTOMER, *conventions.REVISION, "resolveai.scenario"})
_NOT_LABELS = (
    *("input.", "output.", "llm.", "ai.prompt", "ai.response", "gen_ai.prompt", "gen_ai.completion", "gen_ai.input"),
    *("gen_ai.output", "gen_ai.system_", "gen_ai.usage", "gen_ai.aggregated", "mlflow.span", "traceloop.entity"),
    *("telemetry.", "logfire.", "pydantic_ai.", "process.", "openinference.", "metadata", "final_result"),
    *("gen_ai.task.", "gen_ai.tool.", "gen_ai.workflow.", "haystack."),
    *("langfuse.observation.input", "langfuse.observation.output"),
    *("langfuse.trace.input", "langfuse.trace.output", "langfuse.trace.metadata"),
)
_METADATA_PREFIX = "langfuse.trace.metadata."
_MAX_LABEL = 300
_PREPARATIONS = ("embedding", "embeddings", "doembed", "create_agent")
_AGENT_MARKS = (
    "resolveai.",
    "gen_ai.",
    "llm.",
    "ai.",
    "haystack.",
    "agent_name",
    *conventions.INPUT,
    *conventions.OUTPUT,
)


def trace_run(fragments: Sequence[Fragment], run_id: str, agent: str | None = None) -> RunDocument:
    spans = beeai.translated([haystack.translated(span) for span in whole_spans(fragments)])
    spans, closed = without_stops(with_cuts_marked(spans))
    tree = Tree(spans)
    walk, frame = Walk(tree), tree.frame()
    resource = _resource(fragments, tree)
    labels = _labels(resource, frame, tree)
    asked = last_said(walk.prompt, "user")
    given = input_of(frame, asked, walk.first_model)
    # What the spans around a run that was stopped hold is the state that it had reached.
    reply = reply_of(() if closed or walk.paused else tree.frame(at_end=True), walk.steps, walk.last_model)
    error = tree.crash(replied=reply is not None)
    steps = [*_opening_steps(walk.prompt, asked), *walk.steps, *_uncounted_usage(tree, walk.steps)]
    started = min((node.span.start for node in tree.nodes if node.span.start), default=0)
    return RunDocument(
        id=run_id,
        agent=agent or service_of(resource),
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
        partial=tree.partial or closed or len(steps) > MAX_STEPS,
        layers=() if walk.shows_calls else ("tool",),
        snapshot=_history(walk.prompt, asked),
        not_captured=replay_gaps(fragments[0].format, tree, walk, given, steps, closed=closed),
        source={"format": fragments[0].format, "trace_id": fragments[0].trace},
        attributes=labels,
    )


def service_of(resource: Mapping[str, Json]) -> str:
    return as_name(resource.get(SERVICE)) or UNKNOWN_SERVICE


def shows_an_agent(fragments: Sequence[Fragment]) -> bool:
    """A service also traces health checks, queries and indexing, and a framework may trace building its agent."""
    return any(_is_an_agents(span) for fragment in fragments for span in fragment.spans)


def names_in(fragments: Sequence[Fragment]) -> set[str | None]:
    """The cases and customers that some spans of a trace name."""
    places = [attributes for each in fragments for attributes in (each.resource, *(s.attributes for s in each.spans))]
    places += [_metadata(attributes) for attributes in places]
    return {as_name(attributes.get(key)) for attributes in places for key in (*_CASE, *_CUSTOMER)}


def case_in(fragments: Sequence[Fragment]) -> Json:
    """The case that some spans of a trace name, found without mapping them."""
    for fragment in fragments:
        spans = (span for span in fragment.spans if not (span.parent and _IDENTIFYING.isdisjoint(span.attributes)))
        for attributes in (*(span.attributes for span in spans), fragment.resource):
            if case := first(attributes, *_CASE) or first(_metadata(attributes), *_CASE):
                return case
    return None


def _is_an_agents(span: Span) -> bool:
    if kind := conventions.stated_kind(span):
        return kind not in _PREPARATIONS or (kind == "create_agent" and span.error is not None)
    if span.name == "haystack.tracing.auto_enable":
        return False
    is_only_a_score = not span.start and all(event.name == SCORE_EVENT for event in span.events)
    said = (*span.attributes, *(() if is_only_a_score else (event.name for event in span.events)))
    return conventions.kind_of(span) != "other" or any(name.startswith(_AGENT_MARKS) for name in (span.name, *said))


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
        labels |= _metadata(attributes)
        labels |= {key: value for key, value in attributes.items() if not key.startswith(_NOT_LABELS)}
    return {key: labels[key] for key in sorted(labels) if len(str(labels[key])) <= _MAX_LABEL}


def _metadata(attributes: Mapping[str, Json]) -> dict[str, Json]:
    """The application's own labels: one object or, from Langfuse, an attribute each."""
    keys = (key for key in attributes if key.startswith(_METADATA_PREFIX))
    apart = {key.removeprefix(_METADATA_PREFIX): decoded(attributes[key]) for key in keys}
    return as_object(attributes.get("metadata")) | apart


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
            history.append({"role": "tool", "tool_call_id": result.call_id, "content": as_text(result.value)})
        calls = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": as_text(call.arguments)}}
            for call in message.calls
        ]
        if message.text or calls:
            history.append({"role": message.role, "content": message.text} | ({"tool_calls": calls} if calls else {}))
    return {"history": history} if history else None


def _uncounted_usage(tree: Tree, steps: Sequence[Step]) -> list[Step]:
    """A parent's token counts sum up its children's, so they count only where no model call has any."""
    if any(step.usage for step in steps):
        return []
    totals = ((node.span.name, usage_in(node.span.attributes)) for node in tree.nodes)
    return [Step("workflow", name, usage=usage) for name, usage in totals if usage and usage != Usage()][:1]


def _outcome(labels: Mapping[str, Json], reply: Json) -> Outcome | None:
    code = as_name(labels.get("resolveai.outcome"))
    return Outcome(code, reply=reply) if code or reply is not None else None


def _cut_off(error: str | None, walk: Walk) -> bool:
    if error:
        return bool(_LIMIT_REACHED.search(error, endpos=500))
    return walk.last_model is not None and conventions.hit_token_limit(walk.last_model.span)
