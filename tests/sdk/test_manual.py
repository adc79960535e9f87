import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["docs/agents.md", "sdk/README.md"])
def test_the_examples_on_a_page_record_a_run(page, runs):
    names = {"__name__": __name__}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL):
        exec(example, names)
    names["handle"]("Hello")
    assert [(step["name"], step["effect"]) for step in runs[-1]["steps"]] == [("list_tickets", "read")]
