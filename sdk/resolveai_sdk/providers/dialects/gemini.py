"""Google's Gemini API, and the same at Vertex. A request may spell its fields in camel case or in snake case."""

import re
from collections.abc import Sequence

from resolveai_sdk.providers.dialects import base
from resolveai_sdk.providers.dialects.base import ANY_TOOL, Dialect, Tokens, ToolResult, ToolUse, count
from resolveai_sdk.values import Json

_RUN_BY_THE_AGENT = ("functionDeclarations", "function_declarations", "computerUse", "computer_use")


class Gemini(Dialect):
    name = "gemini.generate_content"
    path = re.compile(r"/(?P<model>[^/]+):(generateContent|streamGenerateContent)$")
    history_key = "contents"
    usage_key = "usageMetadata"

    def history(self, body: Json) -> list[Json]:
        return _listed(body["contents"])

    def system(self, body: Json) -> str:
        return self.text(_field(body, "systemInstruction") or {})

    def tools(self, body: Json) -> list[Json]:
        return [each for tool in _listed(body.get("tools")) for each in _field(tool, "functionDeclarations") or ()]

    def hosted(self, body: Json) -> list[str]:
        return [kind for tool in _listed(body.get("tools")) for kind in tool if kind not in _RUN_BY_THE_AGENT]

    def forced(self, body: Json) -> str | None:
        calling = _field(_field(body, "toolConfig") or {}, "functionCallingConfig") or {}
        if str(calling.get("mode")).upper() != "ANY":
            return None
        allowed: list[str] = _field(calling, "allowedFunctionNames") or []
        return allowed[0] if len(allowed) == 1 else ANY_TOOL

    def unforced(self, body: Json) -> Json:
        return base.omit(body, "toolConfig", "tool_config")

    def is_models(self, message: Json) -> bool:
        return bool(message.get("role") == "model")

    def text(self, message: Json) -> str:
        return base.text_of(_listed(message.get("parts")))

    def uses(self, message: Json) -> list[ToolUse]:
        calls = [(part, _field(part, "functionCall")) for part in _listed(message.get("parts"))]
        return [ToolUse(it.get("id"), it["name"], base.arguments_of(it.get("args")), at) for at, it in calls if it]

    def results(self, message: Json) -> list[ToolResult]:
        told = filter(None, (_field(part, "functionResponse") for part in _listed(message.get("parts"))))
        return [_result(each.get("id"), each["name"], each.get("response") or {}) for each in told]

    def with_results(self, results: Sequence[tuple[ToolUse, ToolResult]], following: list[Json]) -> list[Json]:
        parts = [
            {"functionResponse": {"name": use.name, "response": _response(result)} | ({"id": use.id} if use.id else {})}
            for use, result in results
        ]
        return base.blocks_first(parts, following, "parts")

    def messages(self, answer: Json) -> list[Json]:
        candidates = answer.get("candidates", ()) if "promptFeedback" in answer else answer["candidates"]
        return [{"role": "model"} | each.get("content", {}) for each in candidates[:1]]

    def stop(self, answer: Json) -> Json:
        return next((each.get("finishReason") for each in answer.get("candidates", ())), None)

    def counted(self, usage: Json) -> Tokens:
        thoughts = count(usage, "thoughtsTokenCount")
        return Tokens(
            count(usage, "promptTokenCount"),
            count(usage, "candidatesTokenCount") + thoughts,
            cached_tokens=count(usage, "cachedContentTokenCount"),
            reasoning_tokens=thoughts,
        )

    def assemble(self, events: Sequence[Json]) -> Json:
        answer: Json = {}
        candidate: Json = {}
        parts = []
        for event in events:
            answer |= event
            for each in event.get("candidates", ())[:1]:
                candidate |= each
                parts += each.get("content", {}).get("parts", ())
        return answer | {"candidates": [candidate | {"content": {"role": "model", "parts": parts}}]}


def _field(value: Json, name: str) -> Json:
    return value.get(name) or value.get(re.sub("(?=[A-Z])", "_", name).lower())


def _listed(value: Json) -> list[Json]:
    return [value] if isinstance(value, dict) else list(value or ())


def _result(id: str | None, name: str, response: dict[str, Json]) -> ToolResult:
    """A response must be an object, so clients wrap any other value."""
    if response.keys() == {"error"}:
        return ToolResult(id, name, response["error"], failed=True)
    bare = response.keys() == {"result"} and not isinstance(response["result"], dict)
    return ToolResult(id, name, response["result"] if bare else response)


def _response(result: ToolResult) -> Json:
    if result.failed:
        return {"error": result.output}
    return result.output if isinstance(result.output, dict) else {"result": result.output}
