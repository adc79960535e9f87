"""The installation of the `operations` benchmark, and what is timed on it."""

import asyncio
import json
import os
import subprocess
import sys
import threading
from contextlib import ExitStack, redirect_stdout
from http.server import HTTPServer
from unittest.mock import patch

from django.conf import settings
from django.db import transaction
from django.test import Client
from mcp import Client as McpClient

import resolveai_sdk as resolveai
from contracts.contract import Truth
from contracts.run import parse_run
from datasets.selectors import dataset_named
from datasets.services.samples import add_runs
from datasets.services.versions import publish_dataset
from fixtures.support.helpdesk import agent, backend
from investigations.diagnosis.mcp_server import build_server, engineer
from investigations.models import Investigation
from investigations.services.candidates import approve_candidates
from kernel import accounts
from kernel.roles import Role
from kernel.yaml_files import read_yaml
from releases.gate.policy import GatePolicy
from releases.services.standards import set_policy
from releases.webhooks.services import add_webhook
from releases.webhooks.tasks import sweep_webhooks
from resolveai.cli.local import open_data
from resolveai.operations import web
from runs.models import Run
from runs.search.index import index_next_batch
from runs.selectors import agent_named
from runs.services.runs import record_runs
from runs.services.scenarios import apply_scenarios
from tests.console import world
from tests.console.pages import Visitor
from tests.console.test_roles import TABLE, attempt
from tests.example.published import EXAMPLE
from tests.releases.test_webhooks import Receiver
from tests.replay.gateways import Trial
from tests.replay.items import read
from tests.sdk.scripted_model import ScriptedModel
from tests.sdk.tool_loops import first_request, loop

RULES = """policy:
  - name: one-ticket
    says: An order gets a ticket only if it has none.
    tools: [create_ticket]
    require: "size(last('list_tickets', {'order': args.order})) == 0"
"""


class Installation:
    def __init__(self, folder, size, timed):
        self.folder, self.size, self.timed, self.operator = folder, size, timed, open_data()
        settings.REPLAY_FILE = os.environ["RESOLVEAI_TOML"] = str(EXAMPLE / "resolveai.toml")
        settings.WEBHOOK_PRIVATE_HOSTS = ["127.0.0.1"]
        self.receiver = HTTPServer(("127.0.0.1", 0), Receiver)
        self.receiver.received, self.receiver.status = [], 204
        threading.Thread(target=self.receiver.serve_forever, daemon=True).start()
        add_webhook(f"http://127.0.0.1:{self.receiver.server_port}", by=self.operator, events=["investigation.opened"])
        truths = [truth for path in EXAMPLE.glob("scenarios/*") for truth in read_yaml(path, Truth)]
        apply_scenarios(truths, by=self.operator)
        runs = list(self._runs())
        with timed("store and judge N runs"):
            for start in range(0, size, 500):
                record_runs(runs[start : start + 500], by=self.operator)
        with timed("index them"):
            while index_next_batch():
                pass
        self.agent = agent_named("support", self.operator)
        good = Run.objects.filter(verdict="pass")[: size // 50]
        approve_candidates(add_runs(self.agent, good, by=self.operator, role="guard"), by=self.operator)
        publish_dataset(dataset_named(self.agent), by=self.operator)

    def _runs(self):
        """Five to a case. The first tenth are one customer's."""
        with (
            patch.dict(os.environ, SUPPORT_PLAYBOOK="always_open"),
            patch.object(backend, "tickets", list(backend.tickets)),
            resolveai.capture() as real,
        ):
            agent.handle("Where is my refund for A-1005?", {"scenario": "refund-timeout-first-contact"})
            agent.handle("Where is my refund for A-1003?", {"scenario": "refund-timeout"})
        for n in range(self.size):
            run = json.loads(json.dumps(real[n % 10 == 9]).replace("A-100", f"B-{n}"))
            customer = "customer-many" if n < self.size // 10 else f"customer-{n // 5}"
            names = {"id": f"run-{n}", "case": f"case-{n // 5}", "customer": customer, "revision": "duplicate-ticket"}
            yield parse_run(run | names)

    def command(self, name, line, **env):
        arguments = [sys.executable, "-m", "resolveai", *line.split()]
        with self.timed(name):
            done = subprocess.run(arguments, cwd=self.folder, env=os.environ | env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


def webhooks(site):
    with site.timed("deliver N / 10 webhook events"):
        while len(site.receiver.received) < site.size // 10:
            sweep_webhooks()


def search(site):
    assert site.command("search for a common word", "run list refund -q")


def rules(site):
    (site.folder / "rules.yaml").write_text(RULES)
    site.command("try a rule", "rule try rules.yaml --agent support")
    site.command("activate it", "agent rules support rules.yaml")
    site.command("judge N runs again", "evaluate --agent support")


def remote_gate(site):
    token = accounts.create_token(accounts.add_user("ci", [Role.RUNNER], by=site.operator), by=site.operator)
    set_policy(site.agent, GatePolicy(trusted_runners=("ci",)), by=site.operator, reason="Our CI.")
    listener = web.listen("127.0.0.1", 0)
    gate = f"gate --agent support --revision right-fix --server {web.address(listener)} --evidence evidence.json"
    with web.answering(listener):
        site.command("remote gate on N / 50 items", gate, RESOLVEAI_TOKEN=token)
        site.command("the same gate again", gate, RESOLVEAI_TOKEN=token)
    (site.folder / "key.pem").write_text(site.command("print the key", "release key"))
    site.command("verify its evidence", "verify evidence.json --key key.pem --ready --html report.html")
    site.command("verify the ledger", "ledger verify")


def mcp(site):
    case, run = {"id": Investigation.objects.latest("pk").pk}, {"run": "run-9"}
    calls = {"list_cases": {}, "get_case": case, "get_contract": case, "get_replays": case, "get_run": run}
    calls |= {"get_step": run | {"step": 1}, "search_runs": {"filters": {"q": "refund"}}}

    async def session(server):
        async with McpClient(server) as client:
            for tool, arguments in [*calls.items()] * 2:  # The first call of each imports what it needs.
                with site.timed(f"MCP {tool}"):
                    result = await client.call_tool(tool, arguments)
                assert not result.is_error, result

    asyncio.run(session(build_server(engineer())))


def backups(site):
    site.command("backup", "backup backup.zip")
    site.command("restore", "restore backup.zip", RESOLVEAI_HOME=str(site.folder / "restored"))


def forms(site):
    """Each is opened and sent, and then undone. So its background tasks are not counted."""
    settings.ALLOWED_HOSTS = ["testserver"]
    with transaction.atomic(), redirect_stdout(None):
        rows = world.build(settings, site.operator)
        admin = Visitor(Client(), accounts.add_user("root", [], by=site.operator, admin=True))
        for target, slug, _, typed, event in TABLE * 2:
            with site.timed(f"form {target.rpartition('.')[2].lower()}: {slug}"):
                status, events = attempt(admin, rows, target, slug, typed)
            assert status in {200, 302}, (target, slug, status)
            assert event is None or ("root", event) in events, (target, slug)
        transaction.set_rollback(True)


def erasure(site):
    site.command("erase a customer's 5 runs", f"erase --customer customer-{site.size // 5 - 1} --reason asked")
    site.command("erase a customer's N / 10 runs", "erase --customer customer-many --reason asked")


def gateway(site):
    turns, tools = site.size // 50, {"look_up": None}
    with ScriptedModel() as model, ExitStack() as stack:
        trial = Trial(model, stack, [read("look_up", "Paid " * 200, order=n) for n in range(turns)])
        model.script = {f"Turn {n}": [[("look_up", {"order": n})], f"Answer {n}"] for n in range(turns)}
        history = []
        for n in range(turns):
            history += first_request("chat", f"Turn {n}", tools)["messages"]
            with site.timed("gateway: turn N / 50 of a conversation"):
                history += [{"role": "assistant", "content": loop("chat", trial.url, "", tools, messages=history)}]
        model.script["Long"] = ["x" * site.size]
        with site.timed("gateway: a stream of N events"):
            assert len(loop("chat", trial.url, "Long", {}, stream=True)) == site.size
        model.shutdown()


PARTS = (webhooks, search, rules, remote_gate, mcp, backups, forms, erasure, gateway)
