import json
import os
from pathlib import Path
from urllib.request import Request, urlopen

from payables import config

PROMPTS = Path(__file__).with_name("prompts")


def ask(step, content, **fields):
    system = (PROMPTS / f"{step}.txt").read_text().format(**fields)
    messages = [{"role": "system", "content": system}, {"role": "user", "content": content}]
    body = {"model": config.MODELS[step], "messages": messages, "temperature": 0}
    url = os.environ["OPENAI_BASE_URL"].rstrip("/") + "/chat/completions"
    headers = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}", "Content-Type": "application/json"}
    with urlopen(Request(url, json.dumps(body).encode(), headers), timeout=60) as response:
        return json.load(response)["choices"][0]["message"]["content"]
