"""Anthropic's Messages, at Anthropic, Azure, Vertex and Bedrock."""

import json
import re
from collections.abc import Iterable, Sequence

from resolveai_sdk.providers.dialects import base
from resolveai_sdk.providers.dialects.base import ANY_TOOL, Dialect, Tokens, ToolResult, ToolUse, count
from resolveai_sdk.values import Json

_RUN_BY_THE_AGENT = ("custom", "bash", "text_editor", "computer", "memory", "tool_search")


class AnthropicMessages(Dialect):
    name = "anthropic.messages"
    path = re.compile(
        r"/messages$|/models?/(?P<model>.+)(:rawPredict|:streamRawPredict|/invoke|/invoke-with-response-stream)$"
    )

    def tools(self, body: Json) -> list[Json]:
        return [tool for tool in body.get("tools") or () if "name" in tool]

    def hosted(self, body: Json) -> list[str]:
        kinds = [tool.get("type") or "custom" for tool in body.get("tools") or ()]
        servers = ["mcp_servers"] if body.get("mcp_servers") else []
        return [kind for kind in kinds if not kind.startswith(_RUN_BY_THE_AGENT)] + servers

    def forced(self, body: Json) -> str | None:
        choice = body.get("tool_choice") or {}
        return ANY_TOOL if choice.get("type") == "any" else choice.get("name")

    def uses(self, message: Json) -> list[ToolUse]:
        blocks = _blocks(message, "tool_use")
        return [ToolUse(each["id"], each["name"], base.arguments_of(each.get("input")), each) for each in blocks]

    def results(self, message: Json) -> list[ToolResult]:
        return [
            ToolResult(each["tool_use_id"], None, base.value_of(self.text(each)), bool(each.get("is_error")))
            for each in _blocks(message, "tool_result")
        ]

    def with_results(self, results: Sequence[tuple[ToolUse, ToolResult]], following: list[Json]) -> list[Json]:
        blocks = [
            {"type": "tool_result", "tool_use_id": use.id, "content": base.as_text(result.output)}
            | ({"is_error": True} if result.failed else {})
            for use, result in results
        ]
        return base.blocks_first(blocks, following)

    def messages(self, answer: Json) -> list[Json]:
        # An answer may hold an empty text block, which a request may not.
        return [{"role": "assistant", "content": [block for block in answer["content"] if block.get("text") != ""]}]

    def counted(self, usage: Json) -> Tokens:
        read, written = count(usage, "cache_read_input_tokens"), count(usage, "cache_creation_input_tokens")
        return Tokens(count(usage, "input_tokens") + read + written, count(usage, "output_tokens"), read, written)

    def assemble(self, events: Sequence[Json]) -> Json:
        answer: Json = {}
        blocks: dict[int, Json] = {}
        for event in events:
            if event.get("type") == "message_start":
                answer = dict(event["message"])
            elif event.get("type") == "content_block_start":
                blocks[event["index"]] = dict(event["content_block"])
            elif event.get("type") == "content_block_delta":
                block = blocks[event["index"]]
                for key in event["delta"].keys() & {"text", "thinking", "signature", "partial_json"}:
                    block[key] = (block.get(key) or "") + event["delta"][key]
            elif event.get("type") == "message_delta":
                totals = {name: total for name, total in (event.get("usage") or {}).items() if total}
                answer |= event["delta"] | {"usage": (answer.get("usage") or {}) | totals}
        for block in blocks.values():
            if spelled := block.pop("partial_json", None):
                block["input"] = base.arguments_of(spelled)
        return answer | {"content": list(blocks.values())}

    def events(self, answer: Json) -> Iterable[Json]:
        yield {"type": "message_start", "message": answer | {"content": [], "stop_reason": None}}
        for index, block in enumerate(answer["content"]):
            texts = [key for key in ("text", "thinking", "signature") if key in block]
            deltas = [{"type": f"{key}_delta", key: block[key]} for key in texts]
            emptied: dict[str, Json] = dict.fromkeys(texts, "")
            if "input" in block:
                deltas.append({"type": "input_json_delta", "partial_json": json.dumps(block["input"])})
                emptied["input"] = {}
            yield {"type": "content_block_start", "index": index, "content_block": block | emptied}
            yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
            yield {"type": "content_block_stop", "index": index}
        yield {"type": "message_delta", "delta": {"stop_reason": self.stop(answer)}, "usage": answer.get("usage")}
        yield {"type": "message_stop"}


def _blocks(message: Json, kind: str) -> list[Json]:
    content = message.get("content")
    return [block for block in content if block.get("type") == kind] if isinstance(content, list) else []
