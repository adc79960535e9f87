"""OpenAI's Chat Completions, which Azure, Vertex, Bedrock and most other servers also speak."""

import re
from collections.abc import Iterable, Sequence

from resolveai_sdk.providers.dialects import base
from resolveai_sdk.providers.dialects.base import ANY_TOOL, Dialect, Tokens, ToolResult, ToolUse, count
from resolveai_sdk.values import Json

_SENT_WHOLE = ("role", "id", "type", "name")
"""Fields that some servers repeat in every chunk."""


class ChatCompletions(Dialect):
    name = "openai.chat"
    path = re.compile(r"(/deployments/(?P<model>[^/]+))?/chat/completions$")

    def system(self, body: Json) -> str:
        return base.instructions(messages=body["messages"])

    def tools(self, body: Json) -> list[Json]:
        return [*filter(None, map(_definition, body.get("tools") or ())), *(body.get("functions") or ())]

    def hosted(self, body: Json) -> list[str]:
        kinds = [str(tool.get("type")) for tool in body.get("tools") or () if not _definition(tool)]
        return kinds + [key for key in ("web_search_options", "mcp_servers") if body.get(key) not in (None, [])]

    def forced(self, body: Json) -> str | None:
        choice = body.get("tool_choice") or body.get("function_call")
        if isinstance(choice, dict):
            name: str | None = (_definition(choice) or choice).get("name")
            return name
        return ANY_TOOL if choice in ("required", "any") else None

    def uses(self, message: Json) -> list[ToolUse]:
        if legacy := message.get("function_call"):
            return [ToolUse(None, legacy["name"], base.arguments_of(legacy.get("arguments")), legacy)]
        calls = [(call, _definition(call)) for call in message.get("tool_calls") or ()]
        return [
            ToolUse(call.get("id"), tool["name"], base.arguments_of(tool.get("arguments") or tool.get("input")), call)
            for call, tool in calls
        ]

    def results(self, message: Json) -> list[ToolResult]:
        if message.get("role") not in ("tool", "function"):
            return []
        name = message.get("name") or message.get("tool_name")
        return [ToolResult(message.get("tool_call_id"), name, base.value_of(self.text(message)))]

    def with_results(self, results: Sequence[tuple[ToolUse, ToolResult]], following: list[Json]) -> list[Json]:
        return [self._address(use) | {"content": base.as_text(result.output)} for use, result in results] + following

    def messages(self, answer: Json) -> list[Json]:
        said = [choice["message"] for choice in answer["choices"][:1]]
        return [{"role": "assistant", "content": None} | {key: v for key, v in each.items() if v} for each in said]

    def stop(self, answer: Json) -> Json:
        return next((choice.get("finish_reason") for choice in answer["choices"]), None)

    def counted(self, usage: Json) -> Tokens:
        return Tokens(
            count(usage, "prompt_tokens"),
            count(usage, "completion_tokens"),
            cached_tokens=count(usage, "prompt_tokens_details", "cached_tokens"),
            reasoning_tokens=count(usage, "completion_tokens_details", "reasoning_tokens"),
        )

    def assemble(self, events: Sequence[Json]) -> Json:
        answer: Json = {}
        message: Json = {}
        calls: list[Json] = []
        at: dict[Json, Json] = {}
        stop = None
        for event in events:
            answer |= {key: value for key, value in event.items() if value}
            for choice in (each for each in event.get("choices") or () if not each.get("index")):
                delta, stop = choice.get("delta") or {}, choice.get("finish_reason") or stop
                _extend(message, base.omit(delta, "tool_calls"))
                for piece in delta.get("tool_calls") or ():
                    index = piece.get("index")
                    # Some servers give every call the same index, or none.
                    if index not in at or (piece.get("id") and piece["id"] != at[index].get("id")):
                        at[index] = {"type": "function"}
                        calls.append(at[index])
                    _extend(at[index], base.omit(piece, "index"))
        return answer | {"choices": [{"index": 0, "message": message | {"tool_calls": calls}, "finish_reason": stop}]}

    def events(self, answer: Json) -> Iterable[Json]:
        choice, head = answer["choices"][0], base.omit(answer, "usage")
        # One call a chunk, as OpenAI sends them, since some clients read no more.
        calls = [{"tool_calls": [call | {"index": at}]} for at, call in enumerate(choice["message"]["tool_calls"])]
        for delta in (base.omit(choice["message"], "tool_calls"), *calls):
            yield head | {"choices": [{"index": 0, "delta": delta}]}
        yield answer | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}

    def _address(self, use: ToolUse) -> dict[str, Json]:
        legacy = "name" in use.node
        return {"role": "function", "name": use.name} if legacy else {"role": "tool", "tool_call_id": use.id}


def _definition(tool: Json) -> Json:
    return tool.get("function") or tool.get("custom")


def _extend(whole: Json, delta: Json) -> None:
    for key, piece in delta.items():
        if isinstance(piece, dict):
            _extend(whole.setdefault(key, {}), piece)
        elif isinstance(piece, (str, list)) and key in whole and key not in _SENT_WHOLE:
            whole[key] = whole[key] + piece
        elif piece:
            whole[key] = piece
