"""A support agent on disk, with the fixes that an engineer might try."""

import subprocess
from unittest.mock import patch

from datasets.services.proposals import propose_variants_and_guards
from datasets.services.uploads import propose_written
from datasets.written_items import WrittenItem
from investigations.services.candidates import approve_candidates
from kernel.documents import parse
from releases.requests import GateRequest
from releases.selectors import evidence_of
from releases.services.gates import gate
from releases.services.remediations import propose_remediation
from releases.services.write_backs import write_back
from replay.sources.revisions import resolve_revision

AGENT = """
import resolveai_sdk as resolveai

@resolveai.tool(effect="read")
def list_tickets(order): ...

@resolveai.tool(effect="write")
def create_ticket(order): ...

@resolveai.agent("support")
def handle(message):
    order = message.rstrip("?").split()[-1]
    tickets = list_tickets(order)
    if {opens}:
        create_ticket(order)
        resolveai.outcome("ticket_created")
    else:
        resolveai.outcome("waiting_on_ticket")
    return "We are on it."  # {note}
"""
OPENS = {
    "buggy": "True",
    "right": "not tickets",
    "over-eager": "False",
    "special-cased": "order != 'A-1001'",
    "crashing": "1 / 0",
    "missing": "list_tickets('another order')",
}
TOML = """
[agents.support]
source = "now"
entry = "agent:handle"
revisions.v1.source = "v1"
"""


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True).strip()


class Workshop:
    def __init__(self, folder, desk, engineer):
        self.folder, self.desk, self.engineer = folder, desk, engineer
        self.edit("buggy", into="v1")
        self.edit("buggy")
        (folder / "resolveai.toml").write_text(TOML)
        self.case = desk.confirmed(order="A-1001", title="Duplicate ticket")
        self.agent = self.case.agent
        desk.publish()

    def edit(self, fix, note="", into="now"):
        (self.folder / into).mkdir(parents=True, exist_ok=True)
        (self.folder / into / "agent.py").write_text(AGENT.format(opens=OPENS[fix], note=note))

    def add_guard(self, title="First contact gets a ticket", order="B-2002", **traits):
        case = {
            "title": title,
            "role": "guard",
            "input": {"message": f"Where is my refund for {order}?"},
            "steps": [{"name": "list_tickets", "effect": "read", "input": {"order": order}, "output": []}],
            "expect": {"actions": [{"name": "create_ticket", "result": {"id": "T-1"}}]},
        }
        drafts = propose_written(self.agent, [parse(case | traits, WrittenItem)], by=self.desk.qa)
        approve_candidates(drafts, by=self.desk.qa)
        return self.desk.publish()

    def add_variants(self):
        """One variant and one held-out item."""
        approve_candidates(propose_variants_and_guards(self.case, by=self.desk.qa), by=self.desk.qa)
        return self.desk.publish()

    def revision(self, name=None):
        return resolve_revision(self.agent, by=self.engineer, name=name)

    def propose(self, **options):
        return propose_remediation(self.case, self.revision(), by=self.engineer, summary="Look first.", **options)

    def gate(self, **request):
        return gate(GateRequest("support", **request), by=self.engineer)

    def report(self, release, *kinds):
        digest = evidence_of(release).digest
        return [write_back(release, kind, by=self.desk.operator, evidence_digest=digest) for kind in kinds][-1]

    @property
    def case_state(self):
        self.case.refresh_from_db()
        return self.case.state


def blocking(judged):
    return {condition.name: condition.status for condition in judged.verdict.blocking}


def unattended(shop, **request):
    """A gate whose first round of trials nobody has run yet."""
    with patch("replay.batches.lifecycle.enqueue"):
        return shop.gate(**request)


def state_of(release):
    release.refresh_from_db()
    return release.state
