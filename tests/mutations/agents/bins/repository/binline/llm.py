import json
import os
from urllib.request import Request, urlopen

from binline.settings import CONFIG


def complete(messages, tools):
    model = CONFIG["model"]
    body = {"model": model["name"], "temperature": model["temperature"], "messages": messages, "tools": tools}
    url = os.environ["OPENAI_BASE_URL"].rstrip("/") + "/chat/completions"
    headers = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}", "Content-Type": "application/json"}
    with urlopen(Request(url, json.dumps(body).encode(), headers), timeout=60) as response:
        return json.load(response)["choices"][0]["message"]
