import os
from pathlib import Path

from lettings.settings import settings
from lettings.transport import request

PROMPTS = Path(__file__).with_name("prompts")


def opening(prompt, message):
    system = (PROMPTS / f"{prompt}.txt").read_text()
    return [{"role": "system", "content": system}, {"role": "user", "content": message}]


async def complete(role, messages, **extra):
    body = {"model": settings[role]["model"], "max_tokens": settings[role].getint("max_tokens"), "messages": messages}
    url = os.environ["OPENAI_BASE_URL"].rstrip("/") + "/chat/completions"
    headers = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}"}
    completion = await request("POST", url, json=body | extra, headers=headers)
    return completion["choices"][0]["message"]
