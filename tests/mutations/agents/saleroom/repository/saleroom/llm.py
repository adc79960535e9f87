import json
import logging
import os
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from saleroom.settings import CHAT

log = logging.getLogger(__name__)


def request(model, messages, tools):
    body = {"model": model, "temperature": CHAT["temperature"], "messages": messages, "tools": tools}
    url = os.environ["OPENAI_BASE_URL"].rstrip("/") + "/chat/completions"
    headers = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}", "Content-Type": "application/json"}
    with urlopen(Request(url, json.dumps(body).encode(), headers), timeout=60) as response:
        return json.load(response)["choices"][0]["message"]


def complete(messages, tools):
    try:
        return request(CHAT["model"], messages, tools)
    except HTTPError as error:
        log.warning("Falling back after status %s", error.code)
        return request(CHAT["fallback_model"], messages, tools)
