import json

import pytest

import resolveai_sdk as resolveai
from contracts.run import parse_run
from resolveai_sdk import hooks, interception, tools
from resolveai_sdk.replay.entry import run_once
from tests.sdk.scripted_model import ScriptedModel


@pytest.fixture(autouse=True)
def _own_declarations(monkeypatch):
    """Tools are declared by name for the whole process, and these tests reuse names."""
    monkeypatch.setattr(hooks, "hooked", set())
    before = tools.declarations.copy()
    tools.declarations.clear()
    yield
    tools.declarations.clear()
    tools.declarations.update(before)
    tools.hinted.clear()


@pytest.fixture
def runs():
    """The runs recorded during the test. Each must be one that the server would take."""
    with resolveai.capture() as captured:
        yield captured
    for run in captured:
        parse_run(json.loads(json.dumps(run)))


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server
        server.shutdown()


class ExactPlayer:
    """The least that a player can be, so that these tests are of the SDK alone."""

    def __init__(self, run):
        self.snapshot = run.get("snapshot")
        self.steps = [step for step in run["steps"] if step["layer"] == "tool" or "effect" in step]

    def answer(self, call):
        if call.effect == "pure":
            return None
        for step in self.steps:
            if (step["name"], step["input"]) == (call.name, call.arguments):
                self.steps.remove(step)
                return interception.Answer(
                    step.get("output"), step.get("error"), step.get("attributes", {}).get("types")
                )
        return self.refuse(f"No recording of {call.name}.")

    def refuse(self, reason):
        raise resolveai.ReplayMiss(reason)


@pytest.fixture
def replay():
    """`replay(entry, run)` runs `entry` in this process against that run's recordings."""

    def play(entry, run):
        run = json.loads(json.dumps(run))
        interception.install(ExactPlayer(run))
        try:
            replayed = run_once(entry, run["input"], name=run["agent"])
        finally:
            interception.install(None)
        parse_run(json.loads(json.dumps(replayed)))
        return replayed

    return play
