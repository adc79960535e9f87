"""What a replay needs and a trace lacks, with the sender's setting that would send it."""

from collections.abc import Sequence

from resolveai.kernel.documents import Json
from runs.format import Step
from runs.ingest.mapping.conventions import KIND
from runs.ingest.mapping.tree import Tree

_CONTENT_SETTINGS = {
    "logfire.json_schema": "Set `include_content=True` in pydantic-ai's InstrumentationSettings.",
    "ai.operationId": "Set `recordInputs` and `recordOutputs` in the AI SDK's telemetry settings.",
    "gcp.vertex.agent.event_id": "Set ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS=true.",
    "traceloop.span.kind": "Set TRACELOOP_TRACE_CONTENT=true.",
    "llm.request.type": "Set TRACELOOP_TRACE_CONTENT=true.",
    KIND: "Set OPENINFERENCE_HIDE_INPUTS=false and OPENINFERENCE_HIDE_OUTPUTS=false.",
}
_GENAI_SETTING = (
    "Set OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental and "
    "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY."
)


def replay_gaps(source: str, tree: Tree, given: Json, steps: Sequence[Step]) -> tuple[str, ...]:
    calls = [step for step in steps if step.layer == "tool"]
    unanswered = [step for step in calls if step.unanswered]
    lacking = {
        "The user's message is": given is None,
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
    keys = {key for node in tree.work() for key in node.span.attributes}
    return next((setting for key, setting in _CONTENT_SETTINGS.items() if key in keys), _GENAI_SETTING)
