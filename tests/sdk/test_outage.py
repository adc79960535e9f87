"""A real agent process and a real server, which is killed while the agent works."""

import json
import subprocess
import sys

from tests.faults.deployment import Deployment
from tests.faults.servers import wait_for

AGENT = """
import sys
import resolveai_sdk as resolveai

look_up = resolveai.tool(effect="read", name="look_up")(lambda order: {"order": order, "state": "late"})
handle = resolveai.agent("support")(lambda order: look_up(order)["state"])

for line in sys.stdin:
    print(all(handle(order) == "late" for order in range(*map(int, line.split()))), flush=True)
"""


def test_all_of_a_thousand_runs_arrive_once_though_the_server_is_killed_among_them(tmp_path):
    with Deployment(tmp_path) as deployment:
        deployment.run("user", "add", "support", "--role", "agent")
        token, server = deployment.run("token", "create", "support"), deployment.serve().ready()
        env = {"RESOLVEAI_URL": server.url, "RESOLVEAI_TOKEN": token, "RESOLVEAI_SPOOL": str(tmp_path / "spool")}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", AGENT], env=deployment.env | env, **pipes) as agent:

            def work(first, last):
                print(first, last, file=agent.stdin, flush=True)
                assert agent.stdout.readline() == "True\n"

            def stored():
                return deployment.sql("select count(*) from runs_run")[0][0]

            work(0, 400)
            wait_for(stored, lambda: "No run arrived.")
            server.kill()
            work(400, 800)
            wait_for(lambda: list(tmp_path.glob("spool/*/*.jsonl")), lambda: "Nothing was spooled.")
            server.launch()
            server.ready()
            work(800, 1000)
            wait_for(lambda: stored() >= 1000, stored)

        exported = [json.loads(line) for line in deployment.run("export", "runs").splitlines()]
    assert agent.returncode == 0
    assert sorted(run["input"]["order"] for run in exported) == list(range(1000))
    assert not list(tmp_path.glob("spool/*/*"))
