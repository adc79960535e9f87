"""Each member of the crew is a file in crew/: front matter, then a prompt."""

import inspect
import json
import os
from string import Template

import httpx
import yaml

from pressroom.settings import ROOT, SHOP

TYPES = {str: "string", int: "integer"}
TOOLS = {}
provider = httpx.Client(timeout=60)


def offered(tool):
    TOOLS[tool.__name__] = tool
    return tool


def schema(name):
    tool = TOOLS[name]
    properties = {key: {"type": TYPES[p.annotation]} for key, p in inspect.signature(tool).parameters.items()}
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    return {"type": "function", "function": {"name": name, "description": tool.__doc__, "parameters": parameters}}


class Member:
    def __init__(self, name):
        _, front, body = (ROOT / "crew" / f"{name}.md").read_text().split("---\n", 2)
        self.name = name
        self.options = SHOP["models"] | yaml.safe_load(front)
        self.prompt = Template(body).substitute(shop=SHOP["name"])

    def think(self, messages):
        body = {key: self.options[key] for key in ("model", "temperature")}
        response = provider.post(
            os.environ["OPENAI_BASE_URL"].rstrip("/") + "/chat/completions",
            json=body | {"messages": messages, "tools": [schema(name) for name in self.options["tools"]]},
            headers={"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}"},
        )
        return response.raise_for_status().json()["choices"][0]["message"]

    def act(self, call):
        try:
            result = TOOLS[call["function"]["name"]](**json.loads(call["function"]["arguments"]))
        except (httpx.HTTPError, LookupError) as error:
            result = {"error": str(error)}
        return {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)}

    def ask(self, text):
        messages = [{"role": "system", "content": self.prompt}, {"role": "user", "content": text}]
        for _ in range(self.options["max_steps"]):
            answer = self.think(messages)
            if not answer.get("tool_calls"):
                return answer["content"]
            messages += [answer, *map(self.act, answer["tool_calls"])]
        return "I could not finish that. Please ring the shop."
