import os

from cardhelp import web
from cardhelp.config import SETTINGS


def complete(stage, messages, **extra):
    url = os.environ["OPENAI_BASE_URL"].rstrip("/") + "/chat/completions"
    body = SETTINGS[stage] | {"messages": messages} | extra
    return web.post(url, body, Authorization=f"Bearer {os.environ['OPENAI_API_KEY']}")["choices"][0]["message"]
