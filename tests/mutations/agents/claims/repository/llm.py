import json
import os
from urllib.request import Request, urlopen

import config


def create_response(**fields):
    body = {"model": config.MODEL, "max_output_tokens": config.MAX_OUTPUT_TOKENS} | fields
    url = os.environ["OPENAI_BASE_URL"].rstrip("/") + "/responses"
    headers = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}", "Content-Type": "application/json"}
    with urlopen(Request(url, json.dumps(body).encode(), headers), timeout=60) as response:
        return json.load(response)["output"]


def text_of(output):
    return "".join(part["text"] for item in output if item["type"] == "message" for part in item["content"])
