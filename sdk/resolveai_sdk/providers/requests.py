"""What a request to OpenAI's Chat Completions or Responses, or to Anthropic's Messages, asks for."""

import hashlib
import json

from resolveai_sdk.values import Json

ENDPOINTS = {"/chat/completions": "openai.chat", "/responses": "openai.responses", "/messages": "anthropic.messages"}
SAMPLING = ("temperature", "top_p", "top_k", "seed", "reasoning_effort", "reasoning", "thinking")

_RUN_BY_THE_AGENT = (
    "function",
    "custom",
    "namespace",
    "bash",
    "text_editor",
    "computer",
    "memory",
    "tool_search",
    "local_shell",
    "apply_patch",
)
_RUN_BY_THE_PROVIDER = ("web_search_options", "mcp_servers", "conversation")


def api_of(path: str) -> str | None:
    return next((name for ending, name in ENDPOINTS.items() if path.endswith(ending)), None)


def system_prompt(body: Json) -> str:
    messages = body.get("messages") or body.get("input")
    stated = [body.get("system"), body.get("instructions")]
    if isinstance(messages, list):
        stated += [each.get("content") for each in messages if each.get("role") in ("system", "developer")]
    return "\n\n".join(filter(None, map(text_of, stated)))


def prompt_identity(body: Json, system: str) -> str:
    """The same for every call with the same instructions and tools, whatever the conversation."""
    identifying = json.dumps([system, body.get("tools"), body.get("prompt")], sort_keys=True)
    return f"sha256:{hashlib.sha256(identifying.encode()).hexdigest()[:16]}"


def hosted_tools(body: Json) -> list[str]:
    """What the provider would do or store by itself, where no hook and no guard can see it."""
    kinds = [tool.get("type") or "custom" for tool in body.get("tools") or ()]
    tools = [kind for kind in kinds if not kind.startswith(_RUN_BY_THE_AGENT)]
    return tools + [key for key in _RUN_BY_THE_PROVIDER if body.get(key) not in (None, [])]


def hosted(tool: str) -> str:
    return f"The model is given {tool}, which the provider runs itself. Use a function tool instead."


def text_of(content: Json) -> str:
    if isinstance(content, list):
        return "".join(text_of(part.get("text")) for part in content)
    return content if isinstance(content, str) else ""
