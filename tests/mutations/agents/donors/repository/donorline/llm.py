import os

import httpx

from donorline.config import config

client = httpx.Client(
    base_url=os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1"),
    headers={"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}"},
    timeout=60,
)


def complete(messages, tools):
    model = config["model"]
    body = {
        "model": model["name"],
        "temperature": model.getfloat("temperature"),
        "max_tokens": model.getint("max_tokens"),
        "messages": messages,
        "tools": tools,
    }
    return client.post("/chat/completions", json=body).raise_for_status().json()["choices"][0]["message"]
