"""State that a service keeps between requests."""

import json
import sys

import pytest
from msgspec.structs import replace

from resolveai_sdk.replay import memory
from tests.replay.test_launchers import program

SERVICE = """
import json, os
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.request import urlopen

kept = {}

def ask(messages):
    body = json.dumps({"model": "m", "messages": messages}).encode()
    answer = json.load(urlopen(os.environ["MODEL_URL"] + "/chat/completions", body))["choices"][0]["message"]
    messages.append(answer)
    return answer["content"]

def chat(user, text, history=None):
    history = [] if history is None else history
    history += [{"role": "system", "content": f"The customer is {user}."}, {"role": "user", "content": text}]
    return ask(history)

def cached(key, make):
    return kept[key] if key in kept else kept.setdefault(key, make())

class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        user, text = asked["user_id"], asked["message"]
        reply = %s
        self.send_response(200)
        self.end_headers()
        self.wfile.write(reply.encode())

HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""


@pytest.mark.parametrize(
    ("handler", "seen"),
    [
        ("chat(user, text)", False),
        ("chat(user, text, kept.setdefault(user, []))", False),
        ("cached((user, text), lambda: chat(user, text))", False),
        ("chat('someone', text, kept.setdefault('all', []))", True),
        ("cached(text, lambda: chat(user, text))", True),
        ("cached(user, lambda: chat(user, text))", True),
        ("chat(kept.setdefault('user', user), text)", True),
    ],
)
def test_a_gate_sees_what_would_reach_another_request_and_pays_nothing_for_it(
    project, server, monkeypatch, handler, seen
):
    model = server(lambda _: {"choices": [{"message": {"role": "assistant", "content": "It left on Monday."}}]})
    monkeypatch.setenv("MODEL_URL", model.url)
    toml = f'command = {json.dumps([sys.executable, "main.py"])}\nrequest = {{}}\nmodel_hosts = ["$MODEL_URL"]'
    program(project, toml, {"main.py": SERVICE % handler})
    spec = replace(project.spec(), input={"user_id": "u-1009", "message": "Where is my parcel?"})
    trial = project.one(spec, baseline=project.revision())
    assert (trial.verdict, trial.writes, len(model.requests)) == ("pass", (memory.TEXTS,) * seen, 1)


def test_a_gate_sees_a_request_that_a_service_makes_after_its_reply(project, server, monkeypatch):
    model, backend = server(lambda _: {"choices": [{"message": {"role": "assistant", "content": "Done."}}]}), server()
    monkeypatch.setenv("MODEL_URL", model.url)
    toml = f'command = {json.dumps([sys.executable, "main.py"])}\nrequest = {{}}\nmodel_hosts = ["$MODEL_URL"]'
    late = f"write(reply.encode()); self.connection.shutdown(2); time.sleep(0.1); urlopen({backend.url!r})"
    source = SERVICE.replace("json, os", "json, os, time").replace("write(reply.encode())", late)
    program(project, toml, {"main.py": source % "chat(user, text)"})
    spec = replace(project.spec(), input={"user_id": "u-1009", "message": "Where is my parcel?"})
    trial = project.one(spec, baseline=project.revision())
    assert (trial.verdict, trial.writes, backend.requests) == ("pass", ("the network (after the reply)",), [])
