"""What the customer is told, out of whatever an agent returns.

A framework's result also holds the question and the tools' answers. Kept whole, those would pass for things said.
"""

from collections.abc import Callable
from typing import Any

_READERS: dict[str, Callable[[Any], object]] = {
    "agents.RunResult": lambda result: result.final_output,
    "agents.RunResultStreaming": lambda result: result.final_output,
    "anthropic.Message": lambda message: "".join(getattr(block, "text", "") for block in message.content),
    "langchain_core.AIMessage": lambda message: str(message.text),
    "langchain_core.AIMessageChunk": lambda chunk: str(chunk.text),
    "langgraph.GraphOutput": lambda output: _graph_reply(output.value, output.interrupts),
    "openai.ChatCompletion": lambda completion: completion.choices[0].message.content,
    "openai.ChatCompletionChunk": lambda chunk: "".join(choice.delta.content or "" for choice in chunk.choices[:1]),
    "openai.Response": lambda response: response.output_text,
    "pydantic_ai.AgentRunResult": lambda result: result.output,
}
_SIGNS_OF_A_STREAM = ("__next__", "__aiter__", "__await__", "stream_response")


def reply_in(result: object) -> object:
    try:
        if isinstance(result, dict) and _name(result["messages"][-1]).startswith("langchain_core."):
            return _graph_reply(result, result.get("__interrupt__"))
        return _READERS[_name(result)](result)
    except Exception:  # The agent's own kind of value, or a library's that has changed.
        return result


def is_unfinished(result: object) -> bool:
    """Whether the work behind a result is still to be done by whoever reads it."""
    if _name(result) == "agents.RunResultStreaming":
        return not getattr(result, "is_complete", True)
    return any(hasattr(type(result), sign) for sign in _SIGNS_OF_A_STREAM)


def _graph_reply(state: dict[str, Any], interrupts: Any) -> object:
    """What a paused graph asks, or else its last message. Other parts of its state stay beside that."""
    last = state["messages"][-1]
    said: object = "" if last.type == "human" else str(last.text)
    if interrupts:
        said = interrupts[0].value if len(interrupts) == 1 else [each.value for each in interrupts]
    rest = {key: value for key, value in state.items() if key not in ("messages", "__interrupt__")}
    return rest | {"messages": [said]} if rest else said


def _name(value: object) -> str:
    return f"{type(value).__module__.partition('.')[0]}.{type(value).__name__}"
