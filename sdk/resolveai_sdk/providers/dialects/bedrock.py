"""Amazon Bedrock's Converse. An event of its stream is an object with one key, the event's kind."""

import json
import re
from collections.abc import Iterable, Sequence

from resolveai_sdk.providers.dialects import base
from resolveai_sdk.providers.dialects.base import ANY_TOOL, Dialect, Tokens, ToolResult, ToolUse, count
from resolveai_sdk.values import Json


class BedrockConverse(Dialect):
    name = "bedrock.converse"
    path = re.compile(r"/model/(?P<model>.+)/converse(-stream)?$")
    stop_key = "stopReason"

    def tools(self, body: Json) -> list[Json]:
        return _of_kind("toolSpec", body.get("toolConfig", {}).get("tools"))

    def hosted(self, body: Json) -> list[str]:
        return [tool["name"] for tool in _of_kind("systemTool", body.get("toolConfig", {}).get("tools"))]

    def forced(self, body: Json) -> str | None:
        choice = body.get("toolConfig", {}).get("toolChoice", {})
        return ANY_TOOL if "any" in choice else choice.get("tool", {}).get("name")

    def unforced(self, body: Json) -> Json:
        return body | {"toolConfig": base.omit(body["toolConfig"], "toolChoice")}

    def uses(self, message: Json) -> list[ToolUse]:
        calls = [(block, block["toolUse"]) for block in message["content"] if "toolUse" in block]
        return [ToolUse(call["toolUseId"], call["name"], base.arguments_of(call["input"]), at) for at, call in calls]

    def results(self, message: Json) -> list[ToolResult]:
        return [
            ToolResult(each["toolUseId"], None, self._output(each), each.get("status") == "error")
            for each in _of_kind("toolResult", message["content"])
        ]

    def with_results(self, results: Sequence[tuple[ToolUse, ToolResult]], following: list[Json]) -> list[Json]:
        told = [{"toolUseId": use.id, "content": [{"text": base.as_text(result.output)}]} for use, result in results]
        return base.blocks_first([{"toolResult": each} for each in told], following)

    def messages(self, answer: Json) -> list[Json]:
        return [answer["output"]["message"]]

    def counted(self, usage: Json) -> Tokens:
        read, written = count(usage, "cacheReadInputTokens"), count(usage, "cacheWriteInputTokens")
        return Tokens(count(usage, "inputTokens") + read + written, count(usage, "outputTokens"), read, written)

    def assemble(self, events: Sequence[Json]) -> Json:
        answer: Json = {}
        blocks: dict[int, Json] = {}
        for event in events:
            answer |= event.get("messageStop") or event.get("metadata") or {}
            if piece := event.get("contentBlockStart") or event.get("contentBlockDelta"):
                _extend(blocks.setdefault(piece["contentBlockIndex"], {}), piece.get("start") or piece.get("delta", {}))
        content = [block for block in blocks.values() if block]
        for call in _of_kind("toolUse", content):
            call["input"] = base.arguments_of(call.get("input"))
        for block in content:
            if "text" in block.get("reasoningContent", ()):
                block["reasoningContent"] = {"reasoningText": block["reasoningContent"]}
        return answer | {"output": {"message": {"role": "assistant", "content": content}}}

    def events(self, answer: Json) -> Iterable[Json]:
        yield {"messageStart": {"role": "assistant"}}
        for index, block in enumerate(answer["output"]["message"]["content"]):
            at, deltas = {"contentBlockIndex": index}, [block]
            if call := block.get("toolUse"):
                yield {"contentBlockStart": at | {"start": {"toolUse": base.omit(call, "input")}}}
                deltas = [{"toolUse": {"input": json.dumps(call["input"])}}]
            elif reasoning := block.get("reasoningContent", {}).get("reasoningText"):
                deltas = [{"reasoningContent": {key: text}} for key, text in reasoning.items()]
            yield from ({"contentBlockDelta": at | {"delta": delta}} for delta in deltas)
            yield {"contentBlockStop": at}
        yield {"messageStop": {"stopReason": self.stop(answer)}}
        yield {"metadata": {key: answer[key] for key in ("usage", "metrics") if key in answer}}

    def _output(self, result: Json) -> Json:
        return next(iter(_of_kind("json", result["content"])), None) or base.value_of(self.text(result))


def _of_kind(kind: str, blocks: Json) -> list[Json]:
    return [block[kind] for block in blocks or () if kind in block]


def _extend(block: Json, delta: Json) -> None:
    for key, piece in delta.items():
        if isinstance(piece, dict):
            _extend(block.setdefault(key, {}), piece)
        else:
            block[key] = block[key] + piece if key in block else piece
