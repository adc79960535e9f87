import os
import subprocess
import sys
from types import SimpleNamespace

import resolveai_sdk as resolveai
from resolveai_sdk.instrumentation import around

LATE_IMPORT = """
import resolveai_sdk as resolveai

@resolveai.agent("support")
def handle():
    import {module}

with resolveai.capture() as runs:
    handle(), handle()
print(runs[1].get("not_captured"))
"""


def not_captured(folder, module):
    command = [sys.executable, "-c", LATE_IMPORT.format(module=module)]
    return subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(folder)}, text=True).strip()


def test_the_agents_own_module_is_not_taken_for_a_library_of_that_name(tmp_path):
    (tmp_path / "agents.py").write_text("SUPPORT = 1")
    assert not_captured(tmp_path, "agents") == "None"


def test_a_library_that_the_adapter_does_not_fit_still_imports_but_rules_out_a_replay(tmp_path):
    (tmp_path / "langgraph").mkdir()
    for name, source in {"__init__": "", "pregel": "class Pregel: ..."}.items():
        (tmp_path / f"langgraph/{name}.py").write_text(source)
    assert "does not fit this version of langgraph" in not_captured(tmp_path, "langgraph.pregel")


def test_a_library_whose_tools_only_a_model_calls_falls_back_on_the_gateway(tmp_path):
    (tmp_path / "pydantic_ai.py").write_text("class Agent: ...")
    assert not_captured(tmp_path, "pydantic_ai") == "None"


def test_an_adapter_that_trips_costs_the_recording_but_never_lets_a_replay_run_the_tool(runs, replay):
    ran = []
    library = SimpleNamespace(call_tool=lambda: ran.append(1))
    around(library, "call_tool")(lambda original: original.renamed_since())
    handle = resolveai.agent("support")(lambda: library.call_tool())

    handle()
    assert "does not fit" in runs[0]["not_captured"][0]
    assert (replay(handle, runs[0])["error"]["type"], ran) == ("AttributeError", [1])
