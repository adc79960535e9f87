"""Replays a second, beside Kitaru from PyPI, and the engine's own cost. Linux only; needs PostgreSQL's programs.

    python -m tests.benchmarks.replay [--peers FOLDER] [--alone] [--runs N] [--memory-trials N]

Both replay one pydantic-ai agent with a scripted model: 8 model calls, 7 tool calls and 20 kB a run. Both use
Kitaru's environment for it, PostgreSQL, one Python function as the evaluator, and two trials at a time.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx

from resolveai.cli.output import out, print_table
from tests.faults.deployment import ROOT, Deployment
from tests.faults.servers import PostgreSQL, free_port, wait_for

PEER = "Kitaru, the whole command"
AGENT = """
import hashlib
from pydantic_ai import Agent
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

async def scripted(messages, info):
    made, order = len(messages) // 2, messages[0].parts[-1].content
    call = ToolCallPart("look_up", {"order": order, "page": made})
    return ModelResponse([call if made < 7 else TextPart(f"Order {order} is on its way.")])

agent = Agent(FunctionModel(scripted))

@agent.tool_plain
async def look_up(order: str, page: int) -> str:
    return hashlib.shake_128(f"{order}{page}".encode()).hexdigest(1400)
"""
OURS = f"""{AGENT}
import resolveai_sdk as resolveai
resolveai.declare(read=["look_up"])

@resolveai.agent("bench")
def handle(message):
    return agent.run_sync(message).output
"""
THEIRS = f"""{AGENT}
import os, sys, uuid
from kitaru_pydantic_ai import KitaruAgent

ids = {{name: uuid.UUID(os.environ[name]) for name in ("agent_id", "agent_version_id") if name in os.environ}}
recorded = KitaruAgent(agent, **ids)
for message in sys.argv[1:] or ["replaced by the replay"]:
    recorded.run_sync(message)
"""
FORKS = f"""{AGENT}
import asyncio, gc, os, sys

asyncio.run(agent.run("so that all which is built on first use is there"))
asyncio.set_event_loop_policy(None)
gc.freeze()
for number, message in enumerate(sys.argv[1:]):
    if number >= 2:
        assert os.wait()[1] == 0
    if not os.fork():
        agent.run_sync(message)
        os._exit(0)
os.wait(), os.wait()
os._exit(0)
"""
BARE = """
import time
import resolveai_sdk as resolveai

@resolveai.tool(effect="read")
def look_up(order, page):
    return "x" * 2800

@resolveai.agent("bench")
def handle(message):
    time.sleep({seconds})
    return str(len([look_up(message, page) for page in range(7)]))
"""
OUR_EVALUATOR = (
    'def evaluate(run):\n    return sum(step.get("layer", "tool") == "tool" for step in run["steps"]) == 7\n'
)
THEIR_EVALUATOR = """
from kitaru.task.evaluator import EvaluationResult

def evaluate(session, **params):
    calls = sum(node.node_type == "tool_call" for node in session.nodes)
    return EvaluationResult(name="seven", score=calls, passed=calls == 7)
"""
RECORD = """
import json, sys, agent, resolveai_sdk
with resolveai_sdk.capture() as runs:
    for message in sys.argv[1:]:
        agent.handle(message)
open("../runs.jsonl", "w").writelines(json.dumps(run | {"scenario": "seven"}) + "\\n" for run in runs)
"""


class Ours:
    def __init__(self, folder, source, runs, *, concurrency=2, function=False, python=sys.executable, **env):
        self.deployment, self.runs = Deployment(folder, **env), runs
        (folder / "src").mkdir()
        (folder / "src/agent.py").write_text(source)
        (folder / "seven.py").write_text(OUR_EVALUATOR)
        settings = f'[agents.bench]\nsource = "src"\nentry = "agent:handle"\nconcurrency = {concurrency}\n'
        settings += f'python = "{python}"\n'
        evaluator = '[evaluators.seven]\nagent = "bench"\nentry = "seven:evaluate"\n'
        (folder / "resolveai.toml").write_text(settings + evaluator * function)
        expect = "must_pass: [seven]" if function else "actions: [{name: look_up, arguments: {page: 6}}]"
        (folder / "seven.yaml").write_text(f"name: seven\nagent: bench\nexpect:\n  {expect}\n")
        with_sdk = os.environ | {"PYTHONPATH": str(ROOT / "sdk")}
        subprocess.run([python, "-c", RECORD, *orders(runs)], cwd=folder / "src", env=with_sdk, check=True)
        if function:
            self.deployment.run("evaluator", "load")
        self.deployment.run("scenario", "apply", "seven.yaml")
        self.deployment.run("import", "runs.jsonl")

    def replay(self, trials=1):
        """Seconds for the whole command, seconds from the stored request to the last verdict, and peak bytes."""
        arguments = ["-m", "resolveai", "replay", "--agent", "bench", "--last", self.runs, "--trials", trials, "--json"]
        began = time.perf_counter()
        process = self.deployment.popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        printed = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
        seconds, result = time.perf_counter() - began, json.loads(printed)
        assert [trial["verdict"] for trial in result["trials"]] == ["pass"] * self.runs * trials, result["trials"][0]
        return seconds, result["seconds"], usage.ru_maxrss * 1024


def kitaru(folder, programs, database, runs):
    """Seconds for `experiment run start --wait`, with the server and the worker already up."""
    port = free_port()
    server = {"HOST": "127.0.0.1", "PORT": port, "DB_HOST": "127.0.0.1", "DB_PORT": database.port}
    server |= {"ANALYTICS_OPT_IN": "false", "JWT_SIGNING_KEY": "k" * 64, "SECRET_ENCRYPTION_KEY": "s" * 64}
    env = {"PATH": f"{programs}:{os.environ['PATH']}", "HOME": str(folder), "DO_NOT_TRACK": "1"}
    env |= {"KITARU_API_URL": f"http://127.0.0.1:{port}"} | {f"KITARU_SERVER_{k}": str(v) for k, v in server.items()}
    folder.mkdir()
    (folder / "agent.py").write_text(THEIRS)
    (folder / "seven.py").write_text(THEIR_EVALUATOR)

    def run(*arguments):
        done = subprocess.run(["kitaru", *arguments, "-o", "json"], cwd=folder, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    with ExitStack() as stack:
        stack.enter_context(running(["python", "-m", "kitaru.server.api.main"], folder, env))
        wait_for(lambda: answers(f"http://127.0.0.1:{port}/health"), "Kitaru's server")
        stack.enter_context(running(["kitaru", "worker", "start", "--concurrency", "2"], folder, env))
        agent = run("agent", "register", "bench", "--command", "python agent.py", "--working-dir", folder)["item"]
        ids = {"agent_id": agent["agent"]["id"], "agent_version_id": agent["version"]["id"]}
        subprocess.run(["python", "agent.py", *orders(runs)], cwd=folder, env=env | ids, check=True)
        run("evaluator", "register", "seven", "--script", "seven.py", "--entrypoint", "evaluate")
        cohort = run("cohort", "create", "all", "--agent", "bench", "--all")["item"]["version"]["id"]
        policy = '{"default":{"type":"history","scope":"baseline","on_miss":"fail"}}'
        run("experiment", "create", "e", "--agent", "bench", "--evaluator", "seven@latest", "--tool-policy", policy)
        options = ["--agent", "bench@1", "--baseline-evaluation-mode", "none", "--wait", "--interval", "0.2"]
        began = time.perf_counter()
        run("experiment", "run", "start", "e", "--cohort-version", cohort, *options)
        seconds = time.perf_counter() - began
        passed = [each["passed"] for each in run("evaluation", "list", "--size", "1000")["items"]]
        assert passed == [True] * runs, passed
        return seconds


def forks(python, runs):
    """Seconds for the least that a process for each trial takes: no sandbox, no tools served, nothing stored."""
    began = time.perf_counter()
    subprocess.run(
        [python, "-c", f"import gc; gc.disable(){FORKS}", *orders(runs)], check=True, stderr=subprocess.DEVNULL
    )
    return time.perf_counter() - began


def install(folder):
    if not (folder / "bin/kitaru").exists():
        subprocess.run([sys.executable, "-m", "uv", "venv", "-q", "--clear", folder], check=True)
        packages = ["kitaru[cli,worker,server]", "kitaru-pydantic-ai"]
        command = [sys.executable, "-m", "uv", "pip", "install", "-q", "--compile-bytecode", "-p", folder, *packages]
        subprocess.run(command, check=True)
    return folder


@contextmanager
def running(command, folder, env):
    with (folder / "kitaru.log").open("a") as log:
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log, start_new_session=True)
    try:
        yield
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def answers(url):
    try:
        return httpx.get(url, trust_env=False)
    except httpx.TransportError:
        return None


def orders(count):
    return [f"A-{number}" for number in range(count)]


def requests(runs):
    """Called inside the deployment, as a worker has it: seconds from a request to its verdicts, cold and then warm."""
    from kernel.accounts import local_operator
    from replay.batches.lifecycle import start_batch
    from replay.batches.plans import latest_runs, plan_of_runs
    from replay.sources.revisions import resolve_revision
    from runs.models import Agent

    agent, by = Agent.objects.get(), local_operator()
    seconds = []
    for _ in range(2):
        began = time.perf_counter()
        plan = plan_of_runs(latest_runs(agent, by, runs), resolve_revision(agent, by=by), 1)
        batch = start_batch(agent, plan, by=by, purpose="benchmark")
        seconds.append(time.perf_counter() - began)
        assert batch.trials.filter(verdict="pass").count() == runs
    return seconds


def beside_kitaru(folder, options):
    # Kitaru's packages are compiled as they are installed, so ours must be too.
    packages = [sysconfig.get_path("purelib"), "sdk", *(each.parent for each in ROOT.glob("*/__init__.py"))]
    subprocess.run([sys.executable, "-m", "compileall", "-qq", *packages], cwd=ROOT, check=False)
    python, runs = install(options.peers / "kitaru") / "bin/python", options.runs
    with PostgreSQL() as database:
        ours = Ours(folder / "ours", OURS, runs, function=True, python=python, DATABASE_URL=database.new_database())
        command = sorted(ours.replay()[0] for _ in range(3))[1]
        cold, warm = ours.deployment.call("tests.benchmarks.replay:requests", runs)
        rows = {
            "The limit: importing the agent, and a fork for each run": sorted(forks(python, runs) for _ in range(3))[1],
            "ResolveAI, revision already warm": warm,
            "ResolveAI, request to verdicts": cold,
            "ResolveAI, the whole command": command,
        }
        if not options.alone:
            rows[PEER] = kitaru(folder / "kitaru", python.parent, database, runs)
    table = [
        (name, f"{seconds:.2f}", f"{runs / seconds:.1f}", f"{rows[PEER] / seconds:.1f}×" if PEER in rows else "")
        for name, seconds in rows.items()
    ]
    print_table((f"{runs} runs", "seconds", "a second", "ratio"), table)


def engine(folder, options):
    serial = Ours(folder / "serial", BARE.format(seconds=0), 50, concurrency=1)
    out.print(f"An agent that only makes its 7 calls, one trial at a time: {serial.replay(4)[1] * 5:.1f} ms a trial.")
    slow = Ours(folder / "slow", BARE.format(seconds=1), 32, concurrency=16)
    out.print(f"32 trials of a second each, 16 at a time: {slow.replay()[1]:.2f} s.")
    many = Ours(folder / "many", BARE.format(seconds=0), 50, concurrency=8)
    for trials in (options.memory_trials // 10, options.memory_trials):
        _, seconds, peak = many.replay(trials // 50)
        out.print(
            f"{trials:,} trials, 8 at a time: {trials / seconds:.0f} a second, peak memory {peak / 2**20:.0f} MiB."
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, default=Path(tempfile.gettempdir(), "resolveai-peers"))
    parser.add_argument("--alone", action="store_true", help="leave Kitaru out")
    parser.add_argument("--runs", type=int, default=50)
    parser.add_argument("--memory-trials", type=int, default=5000)
    parser.add_argument("--only", choices=["peer", "engine"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name, part in {"peer": beside_kitaru, "engine": engine}.items():
            if options.only in (None, name):
                part(Path(folder), options)


if __name__ == "__main__":
    main()
