import asyncio
import re
from pathlib import Path

import pytest

from tests.sdk.steps import reply
from tests.sdk.test_openai_agents import build

ROOT = Path(__file__).parents[2]


def defined_on(page):
    names = {"__name__": __name__}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL):
        exec(example, names)
    return names


@pytest.mark.parametrize("page", ["docs/agents.md", "sdk/README.md"])
def test_the_examples_on_a_page_record_a_run(page, runs):
    defined_on(page)["handle"]("Hello")
    assert [(step["name"], step["effect"]) for step in runs[-1]["steps"]] == [("list_tickets", "read")]


def test_the_turn_of_a_chat_loop_is_recorded_with_its_agent_and_reply(model, runs):
    model.script["Hello"] = ["Hi"]
    asyncio.run(defined_on("docs/agents.md")["turn"](build(model), [{"role": "user", "content": "Hello"}], None))
    assert (runs[-1]["input"]["agent"], reply(runs[-1])) == ("support", "Hi")
