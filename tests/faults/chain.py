"""The example agent's chain, driven over HTTP on a running deployment."""

import shutil
import subprocess
import sys

from tests.faults.deployment import ROOT, client
from tests.faults.servers import wait_for

ROLES = ("agent", "qa_owner", "engineer", "integration", "admin")

SLOW_MODEL = """
import time
from helpdesk import agent

def handle(message):
    time.sleep({seconds})
    return agent.handle(message)
"""


class Chain:
    def __init__(self, deployment, *, trial_seconds=0, concurrency=8):
        """Lays the agent out in the deployment's working folder. Start its processes next, then call `connect`."""
        self.deployment, self.source = deployment, deployment.folder / "support"
        shutil.copytree(ROOT / "fixtures" / "support", self.source, ignore=shutil.ignore_patterns("__pycache__"))
        (self.source / "slow.py").write_text(SLOW_MODEL.format(seconds=trial_seconds))
        file = self.source / "resolveai.toml"
        file.write_text(file.read_text().replace('"helpdesk.agent:handle"', f'"slow:handle"\n{concurrency = }'))
        deployment.env["RESOLVEAI_TOML"] = str(file)
        self.tokens = deployment.call("tests.faults.inside:set_up", ROLES, str(self.source / "scenarios"))

    def connect(self, server):
        self.server = server.ready()
        self.clients = {role: client(server, token) for role, token in self.tokens.items()}
        return self

    def post(self, role, path, **body):
        return self._answer(self.clients[role].post(f"/api/v1/{path}/", json=body))

    def get(self, path, **query):
        return self._answer(self.clients["qa_owner"].get(f"/api/v1/{path}/", params=query))

    def record_failure(self):
        """Run the real agent, and return the path of the investigation that its fault opens."""
        env = {"RESOLVEAI_URL": self.server.url, "RESOLVEAI_TOKEN": self.tokens["agent"]}
        env = self.deployment.env | env | {"RESOLVEAI_REVISION": "duplicate-ticket"}
        command = [sys.executable, "-B", "-m", "helpdesk.traffic"]
        subprocess.run(command, cwd=self.source, env=env, check=True, stdout=subprocess.DEVNULL)
        (self.case,) = [each["id"] for each in self.get("investigations")["results"] if each["run"] == "asked-twice"]
        return f"investigations/{self.case}"

    def add_variants(self):
        """Returns the dataset's path."""
        proposed = self.post("qa_owner", f"investigations/{self.case}/propose")
        self.post("qa_owner", "candidates/approve", ids=[each["id"] for each in proposed])
        return f"datasets/{self.get('datasets')['results'][0]['id']}"

    def publish(self):
        self.post("qa_owner", f"{self.record_failure()}/review", verdict="regression_candidate", reason="A duplicate.")
        return self.post("qa_owner", f"{self.add_variants()}/publish")

    def gate(self, revision, **options):
        started = self.post("engineer", "releases", agent="support", revision=revision, **options)
        return self.outcome(f"releases/{started['id']}")

    def outcome(self, path):
        def ended():
            return (found := self.get(path))["state"] not in {"evaluating", "verifying"} and found

        return wait_for(ended, lambda: f"{path}: {self.deployment.errors()}", seconds=240, pause=0.25)

    def _answer(self, reply):
        assert reply.is_success, reply.text
        return reply.json()
