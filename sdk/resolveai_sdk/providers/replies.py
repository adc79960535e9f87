"""What a model answered, from a whole body or from a stream of events."""

import json
from dataclasses import dataclass, field

from resolveai_sdk.providers.requests import text_of
from resolveai_sdk.values import Json

_INPUT_PARTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


@dataclass
class Reply:
    text: list[str] = field(default_factory=list)
    tool_calls: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    model: str | None = None
    stop: str | None = None
    error: Json = None

    @property
    def usage(self) -> dict[str, int]:
        """A gateway may give the counts in both providers' terms. They are the same tokens."""
        counts = self.counts
        return {
            "input_tokens": counts.get("prompt_tokens") or sum(counts.get(name, 0) for name in _INPUT_PARTS),
            "output_tokens": counts.get("completion_tokens") or counts.get("output_tokens", 0),
        }

    def add(self, event: Json) -> None:
        """Take in a whole body, or one event. The three APIs share no field that means two things."""
        if event.get("type") == "error":
            self.error = event.get("error") or event
            return
        if event.get("type") == "response.output_text.delta":
            self.text.append(text_of(event["delta"]))
            return
        body = event.get("response") or event.get("message") or event
        if body.get("output"):
            self.text, self.tool_calls = [], []  # The last event of a Responses stream repeats everything.
        self.error = body.get("error") or self.error
        self.model = body.get("model") or self.model
        # Counts in a stream are running totals.
        self.counts |= {name: count for name, count in (body.get("usage") or {}).items() if _is_count(count)}
        for choice in (body.get("choices") or ())[:1]:
            self._add_choice(choice)
        for block in body.get("output") or body.get("content") or [body.get("content_block"), body.get("delta")]:
            if isinstance(block, dict):
                self._add_block(block)
        self.stop = body.get("stop_reason") or (body.get("incomplete_details") or {}).get("reason") or self.stop

    def _add_choice(self, choice: Json) -> None:
        message = choice.get("message") or choice.get("delta") or {}
        self.text.append(text_of(message.get("content")))
        names = [(call.get("function") or {}).get("name") for call in message.get("tool_calls") or ()]
        self.tool_calls += filter(None, names)
        self.stop = choice.get("finish_reason") or self.stop

    def _add_block(self, block: Json) -> None:
        if block.get("type") in ("tool_use", "function_call"):
            self.tool_calls.append(block["name"])
        elif block.get("type") in ("text", "text_delta", "message"):
            self.text.append(text_of(block.get("text") or block.get("content")))
        self.stop = block.get("stop_reason") or self.stop


def _is_count(value: object) -> bool:
    return type(value) is int and value >= 0


def read_reply(body: bytes) -> Reply:
    """As much as can be read. A stream may have been cut anywhere."""
    reply = Reply()
    events = [line.removeprefix(b"data:") for line in body.splitlines() if line.startswith(b"data:")]
    for event in events or [body]:
        try:
            reply.add(json.loads(event))
        except (ValueError, TypeError, LookupError, AttributeError):
            continue
    return reply
