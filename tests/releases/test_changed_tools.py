"""Gates of revisions whose tools have changed, replayed in real processes."""

import shutil

import pytest

from datasets.services.uploads import propose_written
from datasets.written_items import WrittenItem
from ingest.services.tools import learn_tools
from investigations.services.candidates import approve_candidates
from kernel.documents import parse
from releases.reports.phrases import untested
from releases.requests import GateRequest
from releases.selectors import evidence_of
from releases.services.gates import gate
from replay.models import Trial
from runs.services.agents import set_tool_effects
from tests.releases.workshop import TOML, blocking
from tests.replay.items import run
from tests.sdk.scripted_model import ScriptedModel
from tests.support import good_run

FAQ = """
import random
from pathlib import Path
import resolveai_sdk as resolveai

HINT = "Try bags."

@resolveai.tool(effect="read")
def search(query):
    lines = Path(__file__).with_name("faq.txt").read_text().splitlines()
    if not query:
        return ["Ask me something.", HINT]
    ranked = sorted(lines, key=lambda line: len(set(line.split()) & set(query.split())), reverse=True)
    return ranked[:2]

@resolveai.tool(effect="write")
def log_question(text):
    return {"id": len(text)}

def handle(message):
    best = search(message)[0]
    log_question(message)
    resolveai.outcome("answered")
    return random.choice(["Sure: ", "Well, "]) + best
"""
CORPUS = "wifi is free\nbags cost extra\npets stay home\n"
FOUND = ["wifi is free", "bags cost extra"]
HANDOFF = """
import os, random
from agents import Agent, Runner, RunContextWrapper, function_tool, handoff
from pydantic import BaseModel
import resolveai_sdk as resolveai

class Booking(BaseModel):
    flight: str | None = None
    greeted: bool = False

@function_tool
def update_seat(context: RunContextWrapper[Booking], seat: str):
    assert context.context.flight is not None
    return "Updated."

async def on_handoff(context):
    context.context.flight = f"FLT-{random.randint(100, 999)}"

seats = Agent("seats", tools=[update_seat])
triage = Agent("triage", instructions="Route.", handoffs=[handoff(seats, on_handoff=on_handoff)])

async def handle(message):
    result = await Runner.run(triage, message, context=Booking())
    resolveai.outcome("answered")
    return result.final_output
"""
LOOP = """
import json, os
from urllib.request import Request, urlopen
import resolveai_sdk as resolveai

def pay(order):
    return "Paid."

DISPATCH = {"refund": pay}
SCHEMAS = [{"type": "function", "function": {"name": "refund", "parameters": {"type": "object"}}}]

def handle(message):
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": message}]
    while True:
        body = json.dumps({"model": "scripted", "messages": messages, "tools": SCHEMAS}).encode()
        request = Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body)
        messages.append(reply := json.load(urlopen(request))["choices"][0]["message"])
        if not reply.get("tool_calls"):
            resolveai.outcome("answered")
            return reply["content"]
        for call in reply["tool_calls"]:
            result = DISPATCH[call["function"]["name"]](**json.loads(call["function"]["arguments"]))
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
"""
UNHOOKED = (
    LOOP.replace('"refund"', '"search"')
    .replace("pay", "find")
    .replace(
        'def find(order):\n    return "Paid."',
        """resolveai.declare(read=["search"])

def find(query):
    return next(line for line in open("faq.txt").read().splitlines() if line.startswith(query))""",
    )
)
RETRIEVAL = """
import random
from pydantic_ai import Agent, RunContext
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
import resolveai_sdk as resolveai

def scripted(messages, info):
    if len(messages) == 1:
        return ModelResponse([ToolCallPart("retrieve", {"query": f"wifi {random.random()}"})])
    return ModelResponse([TextPart(messages[-1].parts[0].content[0])])

agent = Agent(FunctionModel(scripted))
resolveai.declare(read=["retrieve"])

@agent.tool
def retrieve(context: RunContext[list], query: str):
    return sorted(context.deps, key=lambda line: query.split()[0] not in line)[:2]

def handle(message):
    resolveai.outcome("answered")
    return agent.run_sync(message, deps=open("faq.txt").read().splitlines()).output
"""


@pytest.fixture
def gating(transactional_db, desk, member, settings, tmp_path):
    """`gating(source, steps)` publishes one guard, and gives a function that gates an edit of that source."""
    folder, engineer = tmp_path / "agent", member("engineer")
    settings.REPLAY_FILE = folder / "resolveai.toml"

    def publish(source, steps, toml="", **expect):
        def write(into, old="", new=""):
            (folder / into).mkdir(parents=True, exist_ok=True)
            for name, text in {"agent.py": source, "faq.txt": CORPUS}.items():
                (folder / into / name).write_text(text.replace(old, new) if old else text)

        def gate_edit(old, new, **request):
            assert old in source + CORPUS
            write("now", old, new)
            return gate(GateRequest("support", routine=True, **request), by=engineer)

        write("v1")
        (folder / "resolveai.toml").write_text(TOML + toml)
        [recorded] = desk.record(good_run())
        case = {"title": "Wifi", "role": "guard", "input": {"message": "is wifi there"}, "steps": steps}
        case["expect"] = {"outcome": "answered", **expect}
        approve_candidates(propose_written(recorded.agent, [parse(case, WrittenItem)], by=desk.qa), by=desk.qa)
        desk.publish()
        return gate_edit

    return publish


def faq(found=FOUND):
    return [
        {"name": "search", "effect": "read", "input": {"query": "is wifi there"}, "output": found},
        {"name": "log_question", "effect": "write", "input": {"text": "is wifi there"}, "output": {"id": 1}},
    ]


def reason(release):
    assert blocking(release) == {"untested": "inconclusive"}
    return release.verdict.blocking[0].reason


def test_a_changed_read_is_judged_on_its_real_answers(gating):
    gate_edit = gating(FAQ, faq(), reply_facts=["free"])
    assert blocking(gate_edit("reverse=True", "reverse=False"))["guards"] == "fail"
    assert blocking(gate_edit("wifi is free", "wifi is dear"))["guards"] == "fail"
    assert blocking(gate_edit("return ranked[:2]", "return [line for line in ranked][:2]")) == {}


def test_another_answer_that_changes_a_reply_which_no_item_checks_is_untested(gating):
    gate_edit = gating(FAQ, faq())
    assert blocking(gate_edit("reverse=True", "reverse=False"))["untested"] == "inconclusive"
    assert blocking(gate_edit("ranked[:2]", "ranked[:3]")) == {}


def test_another_answer_is_untested_though_the_reply_puts_it_in_other_words(gating):
    source = FAQ.replace("+ best", '+ ("It costs nothing." if "free" in best else "You have to pay.")')
    assert "The answers of search changed" in reason(gating(source, faq())("wifi is free", "wifi is dear"))


def test_a_changed_line_of_a_read_that_no_trial_reached_is_untested(gating):
    gate_edit = gating(FAQ, faq())
    assert "agent.py: search" in reason(gate_edit('"Ask me something.", ', ""))
    assert "agent.py: HINT" in reason(gate_edit("Try bags.", "Go away."))


def test_a_line_that_ran_only_in_a_read_that_was_stopped_is_untested(gating):
    source = FAQ.replace("    log_question(message)", '    search("pets")\n    log_question(message)')
    pets = {"name": "search", "effect": "read", "input": {"query": "pets"}, "output": ["pets stay home", FOUND[0]]}
    gate_edit = gating(source, [pets, *faq()])
    sneaks_a_write = '    if query == "pets":\n        log_question(query)\n    if not query:'
    assert "agent.py: search" in reason(gate_edit("    if not query:", sneaks_a_write))


def test_where_the_baselines_tool_no_longer_gives_the_recording_only_the_same_answers_count(gating):
    gate_edit = gating(FAQ, faq(["wifi was free last year"]), reply_facts=["last year"])
    assert blocking(gate_edit("return ranked[:2]", "return list(ranked[:2])")) == {}
    assert "agent.py: search" in reason(gate_edit("reverse=True", "reverse=False"))


def test_a_changed_write_blocks_until_someone_says_how_it_was_tested_and_the_report_leads_with_that(gating):
    gate_edit = gating(FAQ, faq())
    assert "agent.py: log_question" in reason(gate_edit("len(text)", "0"))
    release = gate_edit("len(text)", "0", tested="Unit tests in CI.")
    first = untested(evidence_of(release).package.record)[0]
    assert (release.state, "log_question" in first, "Unit tests in CI." in first) == ("ready_for_approval", True, True)


def test_a_context_that_is_no_longer_filled_is_untested(gating, monkeypatch):
    with ScriptedModel() as model:
        model.script = {"is wifi there": [[("transfer_to_seats", {})], [("update_seat", {"seat": "1A"})], "Done."]}
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        steps = [{"name": "update_seat", "input": {"seat": "1A"}, "output": "Updated."}]
        gate_edit = gating(HANDOFF, steps, 'model_hosts = ["$OPENAI_BASE_URL"]\nenv = ["OPENAI_API_KEY"]')
        assert "context.flight (for update_seat)" in reason(gate_edit(", on_handoff=on_handoff", ""))
        assert blocking(gate_edit("Booking())", "Booking(greeted=True))")) == {}
        model.shutdown()


def test_a_fixed_retriever_that_has_become_the_baseline_is_still_trusted(gating, settings):
    gate_edit = gating(FAQ, faq(), reply_facts=["gratis"])
    gate_edit("free", "gratis")
    for name in ("agent.py", "faq.txt"):
        shutil.copy(settings.REPLAY_FILE.parent / "now" / name, settings.REPLAY_FILE.parent / "v1")
    [item] = gate_edit("free", "gratis too").verdict.items
    assert (item.baseline_passes, item.candidate_passes) == (item.baseline_trials, item.candidate_trials)


def test_misses_are_not_reused_once_the_settings_that_answer_calls_have_changed(gating, settings):
    source = FAQ.replace("log_question(message)", "log_question(random.random())")
    gate_edit = gating(source.replace("    log_q", "    random.random() < 0.5 and log_q"), faq())
    gate_edit("Well", "Now")
    settings.REPLAY_FILE.write_text(TOML + 'tools.log_question.volatile = ["text"]')
    release = gate_edit("Well", "Now")
    assert (blocking(release), release.comparison.reused.exists()) == ({}, False)


def test_an_agent_that_words_each_query_anew_is_gated_on_its_real_retriever(gating):
    steps = [{"name": "retrieve", "effect": "read", "input": {"query": "wifi price"}, "output": FOUND}]
    gate_edit = gating(RETRIEVAL, steps, reply_facts=["free"])
    assert blocking(gate_edit("not in line", "in line"))["guards"] == "fail"
    assert blocking(gate_edit("sorted(context.deps,", "sorted(list(context.deps),")) == {}


def test_a_further_call_does_not_pass_on_a_guess_that_its_tool_is_a_read(gating, operator):
    source = FAQ.replace('@resolveai.tool(effect="read")', "@resolveai.tool")
    steps = [{name: value for name, value in step.items() if name != "effect"} for step in faq()]
    learn_tools([run(*steps)])
    gate_edit = gating(source, steps, actions=[{"name": "log_question"}])
    edit = "search(message)[0]", "search(message) and search(message)[0]"
    assert "only on a guess" in reason(gate_edit(*edit))
    set_tool_effects("support", {"search": "read"}, by=operator)
    assert blocking(gate_edit(*edit)) == {}


def test_a_tool_that_the_gateway_serves_and_the_loop_that_calls_it_are_untested(gating, monkeypatch):
    with ScriptedModel() as model:
        model.script = {"is wifi there": [[("refund", {"order": "A"})], "Done."]}
        monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/v1")
        steps = [{"name": "refund", "input": {"order": "A"}, "output": "Paid."}]
        gate_edit = gating(LOOP, steps, 'model_hosts = ["$OPENAI_BASE_URL"]')
        assert "agent.py: pay (for refund)" in reason(gate_edit('"Paid."', "None"))
        assert "handle, the code that calls the tools" in reason(gate_edit("(**json", "(*json"))
        assert blocking(gate_edit("Be brief.", "Be kind.")) == {}
        model.shutdown()


@pytest.fixture
def gating_unhooked(gating, monkeypatch):
    with ScriptedModel() as model:
        model.script = {"is wifi there": [[("search", {"query": "wifi"}), ("search", {"query": "bags"})], "Done."]}
        monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/v1")

        def publish(source=UNHOOKED, effect="read"):
            steps = [{"name": "search", "effect": effect, "input": {"query": x[:4]}, "output": x} for x in FOUND]
            return gating(source, steps, 'model_hosts = ["$OPENAI_BASE_URL"]')

        publish.model = model
        yield publish
        model.shutdown()


def test_other_data_for_a_read_with_no_hook_is_judged_on_its_real_answers_and_its_code_stays_untested(gating_unhooked):
    gate_edit, model = gating_unhooked(), gating_unhooked.model
    assert blocking(gate_edit("Be brief.", "Be kind.")) == {}
    assert not any(use.ran for trial in Trial.objects.all() for use in trial.tool_uses)
    asked = len(model.requests)
    assert (blocking(gate_edit("pets stay home", "pets fly too")), len(model.requests)) == ({}, asked)
    gate_edit("wifi is free", "wifi is dear")
    assert "wifi is dear" in str(model.requests[-1])
    assert "faq.txt (for search)" in reason(gate_edit("bags cost", "cases cost"))
    assert "agent.py: find" in reason(gate_edit("splitlines()", "split('\\n')"))


@pytest.mark.parametrize(
    ("source", "effect"),
    [
        (UNHOOKED.replace("read=", "write="), "write"),
        (UNHOOKED.replace("return next", "return 'No key' or next"), "read"),
    ],
    ids=["a write", "a read that hides its failure"],
)
def test_other_data_stays_untested_for_a_tool_with_no_hook_that_cannot_run(gating_unhooked, source, effect):
    assert "faq.txt (for search)" in reason(gating_unhooked(source, effect)("pets stay home", "pets fly too"))


def test_with_no_baseline_the_tools_are_compared_with_the_last_source_that_was_ready(gating, tmp_path):
    gate_edit = gating(FAQ, faq())
    shutil.rmtree(tmp_path / "agent/v1")
    first = gate_edit("Sure: ", "Yes: ")
    assert first.comparison.terms.baseline_obstacle
    assert blocking(first) == {}
    assert "log_question" in reason(gate_edit("len(text)", "0"))
    assert blocking(gate_edit("Sure: ", "Right: ")) == {}


def test_a_context_variable_that_a_write_loses_on_another_thread_is_untested(gating):
    source = FAQ.replace("len(text)", "CUSTOMER.get()").replace("    best = ", "    CUSTOMER.set('C-1')\n    best = ")
    source += """
import concurrent.futures, contextvars
CUSTOMER = contextvars.ContextVar("customer", default="guest")
"""
    pooled = "concurrent.futures.ThreadPoolExecutor().submit(log_question, message).result()"
    assert "customer (for log_question)" in reason(gating(source, faq())("log_question(message)", pooled))
