import json
import os
from urllib.request import Request, urlopen

from itdesk.settings import SETTINGS


def stream(messages, tools):
    body = SETTINGS["llm"] | {"messages": messages, "tools": tools, "stream": True}
    url = os.environ["OPENAI_BASE_URL"].rstrip("/") + "/chat/completions"
    headers = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}", "Content-Type": "application/json"}
    with urlopen(Request(url, json.dumps(body).encode(), headers), timeout=60) as response:
        for line in response:
            if line.startswith(b"data: {"):
                yield from json.loads(line.removeprefix(b"data: "))["choices"]


def complete(messages, tools):
    text, calls = "", {}
    for choice in stream(messages, tools):
        text += choice["delta"].get("content") or ""
        for part in choice["delta"].get("tool_calls") or []:
            empty = {"id": part.get("id"), "type": "function", "function": {"name": "", "arguments": ""}}
            function = calls.setdefault(part["index"], empty)["function"]
            for key in function:
                function[key] += part["function"].get(key) or ""
    return {"role": "assistant", "content": text} | ({"tool_calls": list(calls.values())} if calls else {})
