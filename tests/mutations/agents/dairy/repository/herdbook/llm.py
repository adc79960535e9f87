import json
import os
from urllib.request import Request, urlopen


class ChatModel:
    def __init__(self, settings):
        self.settings = settings
        self.url = os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1").rstrip("/") + "/chat/completions"
        self.headers = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}", "Content-Type": "application/json"}

    def complete(self, messages, tools):
        body = {
            "model": self.settings.name,
            "temperature": self.settings.temperature,
            "messages": messages,
            "tools": tools,
        }
        return self.send(body)["choices"][0]["message"]

    def send(self, body):
        with urlopen(Request(self.url, json.dumps(body).encode(), self.headers), timeout=60) as response:
            return json.load(response)
