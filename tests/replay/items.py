"""Short ways to write runs and items."""

from contracts.contract import Contract
from contracts.run import parse_run
from kernel.documents import parse
from replay.items.drafts import draft
from replay.runner.player.answers import Player
from resolveai_sdk.replay.protocol import Called


def read(name="list_tickets", output=None, **arguments):
    return {"name": name, "effect": "read", "input": arguments, "output": output}


def write(name="create_ticket", output=None, **arguments):
    return {"name": name, "effect": "write", "input": arguments, "output": output}


def failed(step, error):
    return step | {"output": None, "error": error}


def user(text):
    return {"layer": "context", "name": "user_message", "output": text}


def assistant(text):
    return {"layer": "decision", "name": "assistant_message", "output": text}


def run(*steps, **fields):
    return parse_run({"id": "r", "agent": "support", "input": {"message": "Hello"}, "steps": steps} | fields)


def contract(**expect):
    return parse(expect, Contract)


def item(*steps, expect=None, repeats=(), turn=None, **fields):
    return draft(run(*steps, **fields), contract(**expect) if expect else None, {}, repeats=repeats, turn=turn)


def play(spec, *steps):
    """The player, once it has been asked for each of these calls."""
    player = Player(spec)
    for step in steps:
        asked = Called(
            step["name"], step["input"], step.get("effect"), step.get("volatile", ()), step.get("defaults", {})
        )
        player.override(asked) or player.answer(asked)
    return player


def answers(spec, *steps):
    return ["MISS" if call.by == "miss" else call.error or call.output for call in play(spec, *steps).calls]
