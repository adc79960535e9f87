"""OpenAI's Responses, at OpenAI and at Azure."""

import re
from collections.abc import Iterable, Iterator, Sequence

from resolveai_sdk.providers.dialects import base
from resolveai_sdk.providers.dialects.base import ANY_TOOL, Dialect, Tokens, ToolResult, ToolUse, count
from resolveai_sdk.values import Json

_BUILT_IN = ("computer", "local_shell", "apply_patch")
"""Tools that the provider defines and the agent runs."""
_RUN_BY_THE_AGENT = ("function", "custom", "namespace", "tool_search", *_BUILT_IN)
_CALLS = tuple(f"{kind}_call" for kind in ("function", "custom_tool", *_BUILT_IN))


class Responses(Dialect):
    name = "openai.responses"
    path = re.compile(r"/responses$")
    history_key = "input"

    def history(self, body: Json) -> list[Json]:
        given = body.get("input", []) if "prompt" in body else body["input"]
        return [{"role": "user", "content": given}] if isinstance(given, str) else list(given)

    def system(self, body: Json) -> str:
        return base.instructions(body.get("instructions"), messages=self.history(body))

    def tools(self, body: Json) -> list[Json]:
        listed = (each for tool in body.get("tools") or () for each in tool.get("tools") or [tool])
        return [{"name": tool.get("type")} | tool for tool in listed]

    def hosted(self, body: Json) -> list[str]:
        kinds = [tool.get("type") or "function" for tool in body.get("tools") or ()]
        stored = [key for key in ("conversation", "background") if body.get(key)]
        return [kind for kind in kinds if not kind.startswith(_RUN_BY_THE_AGENT)] + stored

    def forced(self, body: Json) -> str | None:
        choice = body.get("tool_choice")
        return choice.get("name") if isinstance(choice, dict) else ANY_TOOL if choice == "required" else None

    def is_models(self, message: Json) -> bool:
        return super().is_models(message) or message.get("type") in ("reasoning", *_CALLS)

    def text(self, message: Json) -> str:
        return "" if message.get("type") == "reasoning" else super().text(message)

    def uses(self, message: Json) -> list[ToolUse]:
        if message.get("type") not in _CALLS:
            return []
        given = next((message[key] for key in ("arguments", "input", "action", "operation") if key in message), None)
        name = message.get("name") or message["type"].removesuffix("_call")
        return [ToolUse(message.get("call_id"), name, base.arguments_of(given), message)]

    def results(self, message: Json) -> list[ToolResult]:
        if not str(message.get("type")).endswith("_call_output"):
            return []
        return [ToolResult(message.get("call_id"), None, base.value_of(base.text_of(message.get("output"))))]

    def with_results(self, results: Sequence[tuple[ToolUse, ToolResult]], following: list[Json]) -> list[Json]:
        return [
            {"type": f"{use.node['type']}_output", "call_id": use.id, "output": base.as_text(result.output)}
            for use, result in results
        ] + following

    def messages(self, answer: Json) -> list[Json]:
        return list(answer["output"])

    def stop(self, answer: Json) -> Json:
        return (answer.get("incomplete_details") or {}).get("reason")

    def counted(self, usage: Json) -> Tokens:
        return Tokens(
            count(usage, "input_tokens"),
            count(usage, "output_tokens"),
            cached_tokens=count(usage, "input_tokens_details", "cached_tokens"),
            reasoning_tokens=count(usage, "output_tokens_details", "reasoning_tokens"),
        )

    def assemble(self, events: Sequence[Json]) -> Json:
        answer: Json = {}
        items: dict[Json, Json] = {}
        text = []
        for event in events:
            answer = event.get("response") or answer
            if event.get("type") == "response.output_text.delta":
                text.append(base.text_of(event["delta"]))
            elif event.get("type") in ("response.output_item.added", "response.output_item.done"):
                items[event.get("output_index")] = event["item"]
        others = [item for item in items.values() if item.get("type") != "message"]
        said = [{"type": "message", "role": "assistant", "content": "".join(text)}] if text else []
        return answer | {"output": answer.get("output") or [*said, *others]}

    def events(self, answer: Json) -> Iterable[Json]:
        events = [{"type": "response.created", "response": answer | {"status": "in_progress", "output": []}}]
        for index, item in enumerate(answer["output"]):
            events += [{"output_index": index} | event for event in _item_events(item)]
        events.append({"type": "response.completed", "response": answer})
        return [event | {"sequence_number": number} for number, event in enumerate(events)]


def _item_events(item: Json) -> Iterator[Json]:
    emptied = {"message": {"content": []}, "function_call": {"arguments": ""}}.get(item["type"], {})
    yield {"type": "response.output_item.added", "item": item | emptied}
    of_item = {"item_id": item.get("id")}
    if item["type"] == "function_call":
        yield of_item | {"type": "response.function_call_arguments.delta", "delta": item["arguments"]}
        yield of_item | {"type": "response.function_call_arguments.done", "arguments": item["arguments"]}
    for index, part in enumerate(item["content"] if item["type"] == "message" else ()):
        of_part = of_item | {"content_index": index}
        yield of_part | {"type": "response.content_part.added", "part": part | {"text": ""}}
        yield of_part | {"type": "response.output_text.delta", "delta": part.get("text", ""), "logprobs": []}
        yield of_part | {"type": "response.content_part.done", "part": part}
    yield {"type": "response.output_item.done", "item": item}
