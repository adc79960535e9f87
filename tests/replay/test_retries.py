"""Code that repeats a write after a timeout, which no recording holds."""

from pathlib import Path

import pytest

from tests.replay.items import read, write
from tests.sdk.scripted_model import ScriptedModel

AGENT = """
from loops import loop

def ask(message): return loop("chat", os.environ["MODEL_URL"], message, {})

def retried(work, check=lambda: None):
    try: return work()
    except TimeoutError: return check() or work()

def told(work):
    try: return work()
    except TimeoutError: return ask("It timed out.")

def file(): return create_ticket("A")

def handle(message): return %s
"""
ONCE, AGAIN = 'ask("Hello") and file()', 'ask("Hello") and retried(file)'


@pytest.mark.parametrize(
    ("before", "now", "seen"),
    [
        (ONCE, AGAIN, True),
        (ONCE, f"retried(lambda: {ONCE})", True),
        (AGAIN, f"({AGAIN})", False),
        (ONCE, 'ask("Hello") and retried(file, lambda: list_tickets("A"))', False),
        (ONCE, 'ask("Hello") and told(file)', False),
    ],
)
def test_a_gate_sees_a_new_retry_that_checks_nothing_and_pays_nothing_for_it(project, monkeypatch, before, now, seen):
    loops = (Path(__file__).parents[1] / "sdk/tool_loops.py").read_text()
    with ScriptedModel() as model:
        monkeypatch.setenv("MODEL_URL", model.url)
        model.script["Hello"] = ["Done"]
        project.write(AGENT % before, 'model_hosts = ["$MODEL_URL"]', loops=loops)
        baseline = project.revision()
        project.write(AGENT % now, 'model_hosts = ["$MODEL_URL"]')
        spec = project.spec(read("list_tickets", [], order="A"), write("create_ticket", "T-1", order="A"))
        trial = project.one(spec, baseline=baseline)
        model.shutdown()
    assert (trial.verdict, trial.writes) == ("pass", ("create_ticket (again after a timeout)",) * seen)
    assert (len(model.requests), project.marker.exists()) == (1, False)
