"""Ollama's own chat API, whose requests are much like those of Chat Completions."""

import re
from collections.abc import Iterable, Sequence

from resolveai_sdk.providers.dialects.base import Tokens, ToolUse, count
from resolveai_sdk.providers.dialects.chat import ChatCompletions
from resolveai_sdk.values import Json


class OllamaChat(ChatCompletions):
    name = "ollama.chat"
    path = re.compile(r"/api/chat$")

    def messages(self, answer: Json) -> list[Json]:
        return [answer["message"]]

    def stop(self, answer: Json) -> Json:
        return answer.get("done_reason")

    def tokens(self, answer: Json) -> Tokens | None:
        return Tokens(count(answer, "prompt_eval_count"), count(answer, "eval_count")) if answer.get("done") else None

    def assemble(self, events: Sequence[Json]) -> Json:
        pieces = [event.get("message", {}) for event in events]
        texts = {key: "".join(piece.get(key, "") for piece in pieces) for key in ("content", "thinking")}
        calls = [call for piece in pieces for call in piece.get("tool_calls") or ()]
        return (events[-1] if events else {}) | {"message": {"role": "assistant", **texts, "tool_calls": calls}}

    def events(self, answer: Json) -> Iterable[Json]:
        return [answer]

    def _address(self, use: ToolUse) -> dict[str, Json]:
        return {"role": "tool", "tool_name": use.name} | ({"tool_call_id": use.id} if use.id else {})
