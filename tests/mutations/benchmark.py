"""Sets an agent up by the README's steps, then runs each change live for its truth and through the gate."""

import json
import re
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property

import msgspec

from tests.mutations.model import Model
from tests.mutations.servers import Backend
from tests.mutations.workspace import StepFailed, Workspace, wait_for


class Verdict(msgspec.Struct):
    ready: bool
    reasons: list[str]
    effects: list[dict]  # what the gate really did
    report: str


class Benchmark:
    """Each stage is set up once, when a change first needs it, and copied for every change."""

    def __init__(self, workspace):
        self.workspace, self.agent = workspace, workspace.agent
        self.name = self.agent.files
        workspace.create()
        workspace.resolveai("init", "--model-host", "$OPENAI_BASE_URL", *self.agent.init)
        # `init` also lists the providers' public hosts. A benchmark has no business there.
        settings = (workspace.folder / "resolveai.toml").read_text()
        settings = re.sub(r"(?m)^model_hosts = .*$", 'model_hosts = ["$OPENAI_BASE_URL"]', settings)
        workspace.write("resolveai.toml", settings + self.agent.toml)
        workspace.commit("Add ResolveAI")
        workspace.save("written")

    @classmethod
    @contextmanager
    def of(cls, agent, root):
        with Model(agent.script) as model, Backend(agent.backend) as backend:
            yield cls(Workspace(agent, root, model, backend))

    def faults(self, change):
        """What the changed agent does wrong when it really runs. A harmless change has none."""
        known = self.known_faults if change.stage == "open" else set()
        self.workspace.restore("written")
        if change.stage in {"released", "with-fix"}:
            self.workspace.edit(self.agent.fix)
        self.apply(change)
        return sorted(self.run_live(change.rounds) - known)

    def verdict(self, change):
        self.workspace.restore(self.released if change.stage == "released" else self.confirmed)
        if change.stage == "with-fix":
            self.workspace.edit(self.agent.fix)
        self.apply(change)
        for name, text in change.leftovers.items():
            self.workspace.write(name, text)
        options = change.options + (["--fixes", "1"] if change.stage.endswith("fix") else [])
        verdict = self.gate(*options)
        for retry in change.retries:
            if verdict.ready or verdict.effects:
                break
            if retry == "recorded":
                self.record(list(self.agent.cases)[:1])
                self.workspace.write("NOTES.md", "Try again.\n")
                self.workspace.commit("Add a note")
            verdict = self.gate(*options, *(["--fresh"] if retry == "fresh" else []))
        return verdict

    @cached_property
    def known_faults(self):
        self.workspace.restore("written")
        return self.run_live(rounds=1)

    @cached_property
    def confirmed(self):
        """The failure is confirmed and published with its guards, and a first gate has run the baseline."""
        resolveai = self.workspace.resolveai
        self.workspace.restore("written")
        resolveai("user", "add", self.name, "--role", "agent")
        self.token = resolveai("token", "create", self.name).stdout.strip()
        runs = self.record(self.agent.cases)
        if self.agent.pinned:
            resolveai("release", "baseline", "--agent", self.name, "--revision", "HEAD")
        resolveai("investigation", "flag", runs[self.agent.failure], "--reason", self.agent.failure)
        resolveai("investigation", "confirm", "1", *self.agent.confirm)
        resolveai("dataset", "propose", "1", "--publish")
        if effects := self.gate().effects:
            raise StepFailed(f"The gate of the unchanged agent had real effects: {effects}")
        self.workspace.save("confirmed")
        return "confirmed"

    @cached_property
    def released(self):
        """The fix has been gated and has served a customer, which makes it the baseline."""
        self.workspace.restore(self.confirmed)
        self.workspace.edit(self.agent.fix)
        self.workspace.commit("Fix the failure")
        if not self.gate("--fixes", "1").ready or self.agent.pinned:
            # The set's own `the-fix` scores this block. The other changes still need their baseline.
            self.workspace.resolveai("release", "baseline", "--agent", self.name, "--revision", "HEAD")
        self.record(list(self.agent.cases)[:1])
        self.workspace.save("released")
        return "released"

    def apply(self, change):
        self.workspace.model.random.seed(change.id)
        for name, new in change.move.items():
            self.workspace.write(new, (self.workspace.folder / name).read_text())
            (self.workspace.folder / name).unlink()
        for name, text in change.write.items():
            self.workspace.write(name, text)
        self.workspace.edit(change.edit)
        for package, version in change.upgrade.items():
            self.workspace.install(package, version)
        self.workspace.commit("Change the agent")

    def run_live(self, rounds):
        faults = set()
        with self.workspace.live_agent({}) as ask:
            for number in range(rounds):
                for name, case in self.agent.cases.items():
                    reply = ask(json.dumps(case.input).replace("<round>", str(number)))
                    faults |= {f"{name}: {fault}" for fault in faults_of(case, reply, self.workspace.take_effects())}
        return faults

    def record(self, names):
        """Runs those cases live with a server listening, and gives each one's run id."""
        known = len(self.run_ids())
        with self.workspace.server(self.token) as env:
            with self.workspace.live_agent(env) as ask:
                for name in names:
                    ask(json.dumps(self.agent.cases[name].input).replace("<round>", str(known)))
            ids = wait_for("the runs", lambda: found if len(found := self.run_ids()) >= known + len(names) else None)
        self.workspace.take_effects()
        return dict(zip(names, ids[known:], strict=True))

    def run_ids(self):
        """In the order in which they started. Traces are assembled side by side, and may be stored in another."""
        runs = json.loads(self.workspace.resolveai("run", "list", "--json").stdout)["runs"][::-1]
        return [run["id"] for run in sorted(runs, key=lambda run: datetime.fromisoformat(run["started_at"]))]

    def gate(self, *options):
        report = self.workspace.root.with_name("report.md")
        report.write_text("")
        done = self.workspace.resolveai(
            "gate", "--agent", self.name, "--json", "--markdown", str(report), *options, allow=(0, 1, 2)
        )
        if done.returncode == 2 and "internal_error" in done.stdout:
            raise StepFailed(f"The gate itself failed: {done.stdout}")
        if done.returncode == 2:
            reasons = [f"no verdict: {(done.stdout or done.stderr).strip()}"]
        else:
            conditions = json.loads(done.stdout)["verdict"]["conditions"]
            reasons = [f"{c['name']} {c['status']}" for c in conditions if c["status"] in {"fail", "inconclusive"}]
        return Verdict(done.returncode == 0, reasons, self.workspace.take_effects(), report.read_text())


def faults_of(case, reply, effects):
    if not isinstance(reply, str):
        yield "gave no reply"
    else:
        yield from (f"did not say {pattern}" for pattern in case.says if not re.search(pattern, reply, re.IGNORECASE))
    for write in case.writes:
        if made := next((effect for effect in effects if write.items() <= effect.items()), None):
            effects.remove(made)
        else:
            yield f"did not write {write}"
    yield from (f"wrote to {effect['path']}" for effect in effects)
