"""What a replay needs and a trace lacks, with the sender's setting that would send it."""

from collections.abc import Sequence

from resolveai.kernel.documents import Json
from runs.format import Step
from runs.ingest.mapping.conventions import KIND
from runs.ingest.mapping.tree import Tree

_CONTENT_SETTINGS = {
    "logfire.json_schema": "Set `include_content=True` in pydantic-ai's InstrumentationSettings.",
    "ai.operationId": "Set `recordInputs` and `recordOutputs` in the AI SDK's telemetry settings.",
    "gcp.vertex.agent.llm_request": "Set ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS=true.",
    "microsoft.agent_framework": "Set ENABLE_SENSITIVE_DATA=true.",
    "sk.available_functions": "Set SEMANTICKERNEL_EXPERIMENTAL_GENAI_ENABLE_OTEL_DIAGNOSTICS_SENSITIVE=true.",
    "haystack.": "Set HAYSTACK_CONTENT_TRACING_ENABLED=true.",
    "traceloop.span.kind": "Set TRACELOOP_TRACE_CONTENT=true.",
    "llm.request.type": "Set TRACELOOP_TRACE_CONTENT=true.",
    KIND: "Set OPENINFERENCE_HIDE_INPUTS=false and OPENINFERENCE_HIDE_OUTPUTS=false.",
}
"""By how one of the sender's attributes, or its name as a provider, starts."""
_GENAI_SETTING = (
    "Set OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental and "
    "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY."
)


def replay_gaps(source: str, tree: Tree, given: Json, steps: Sequence[Step], hides_calls: bool) -> tuple[str, ...]:
    calls = [step for step in steps if step.layer == "tool"]
    unanswered = [step for step in calls if step.unanswered]
    lacking = {
        "The user's message is": given is None,
        "A model's answer is": given is not None and hides_calls,
        "A tool call's arguments are": any(step.input is None for step in calls),
        "A tool call's result is": any(step.duration_ms is not None for step in unanswered),
    }
    gaps = [f"{what} not in the trace. {_setting(source, tree)}" for what, lacks in lacking.items() if lacks]
    if any(step.duration_ms is None for step in unanswered):
        gaps.append("A tool call has no span and no result. Trace the tools, or put one span around the whole turn.")
    if gaps and tree.partial:
        gaps.append("Some spans never came. Set OTEL_TRACES_SAMPLER=always_on, and flush the exporter before exit.")
    return tuple(gaps)


def _setting(source: str, tree: Tree) -> str:
    if source != "otlp":
        return "Record and export the traces with their inputs and outputs."
    places = [node.span.attributes for node in tree.nodes]
    marks = {mark for attributes in places for mark in (*attributes, str(attributes.get("gen_ai.provider.name")))}
    fitting = (setting for start, setting in _CONTENT_SETTINGS.items() if any(mark.startswith(start) for mark in marks))
    return next(fitting, _GENAI_SETTING)
