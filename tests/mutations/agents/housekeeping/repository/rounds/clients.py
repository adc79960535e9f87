"""The model, and the property management system."""

import json
import os
from urllib.request import Request, urlopen

from rounds.settings import HOTEL


def send(url, body=None, **headers):
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(url, data, {"Content-Type": "application/json"} | headers), timeout=60) as response:
        return json.load(response)


def complete(job, messages):
    url = os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1").rstrip("/") + "/chat/completions"
    body = HOTEL["models"][job] | {"messages": messages}
    answer = send(url, body, Authorization=f"Bearer {os.environ['OPENAI_API_KEY']}")
    return answer["choices"][0]["message"]["content"]


def pms(path, body=None):
    return send(HOTEL["pms_url"] + path, body)
