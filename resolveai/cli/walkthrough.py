"""The demo's chain. Each step calls the service that the console would, as the role that would."""

import os
import secrets
import subprocess
import sys
from itertools import count
from pathlib import Path

from rich.console import Console
from rich.padding import Padding

from contracts.contract import Truth
from datasets.selectors import dataset_named
from datasets.services.proposals import propose_variants_and_guards
from datasets.services.versions import publish_dataset
from investigations.evidence.projection import evidence_package
from investigations.models import Investigation
from investigations.services.candidates import approve_candidates
from investigations.services.reviews import Decision, review
from kernel.accounts import add_user, create_token
from kernel.documents import View, dumps
from kernel.roles import Role
from kernel.yaml_files import read_yaml
from releases.models import ReleaseCandidate
from releases.selectors import evidence_of
from releases.services.releases import create_release, evaluate_release
from releases.services.remediations import propose_remediation, verify_remediation
from releases.services.standards import current_key
from replay.sources.revisions import resolve_revision
from resolveai.cli.local import open_data
from resolveai.operations import web
from runs.services.scenarios import apply_scenarios


class DemoRelease(View):
    revision: str
    state: str
    reasons: list[str]
    external_approval: str
    production_release: str


class DemoResult(View):
    releases: list[DemoRelease]
    evidence: str
    public_key: str
    home: str


class Walkthrough:
    def __init__(self, example: Path, folder: Path, console: Console) -> None:
        self.example, self.folder, self.console = example, folder, console
        self.steps = count(1)
        self.operator, password = open_data(), secrets.token_urlsafe(9)
        self.qa, self.engineer, self.manager = (
            add_user(role.value, [role], by=self.operator, password=password)
            for role in (Role.QA_OWNER, Role.ENGINEER, Role.RELEASE_MANAGER)
        )
        self.login = f"Sign in as qa_owner, engineer or release_manager, with the password {password}"

    def run(self) -> DemoResult:
        self.write_truth()
        self.record_traffic()
        self.dismiss_false_alarm()
        failure = self.confirm_failure()
        self.publish(failure)
        releases = [
            self.ship(failure, "over-eager-fix", "Never open a ticket."),
            self.ship(failure, "right-fix", "Open a ticket only if the order has none."),
        ]
        evidence, key = self.export_evidence(releases[-1])
        return DemoResult([_summarize(release) for release in releases], str(evidence), str(key), str(self.folder))

    def write_truth(self) -> None:
        self.step("A QA owner states the business truth")
        truths = [truth for path in sorted(self.example.glob("scenarios/*.yaml")) for truth in read_yaml(path, Truth)]
        for applied in apply_scenarios(truths, by=self.qa):
            self.say(f"{applied.version}: {applied.version.truth.goal}")

    def record_traffic(self) -> None:
        self.step("The agent answers customers with a scripted model, and posts its runs")
        token = create_token(add_user("support-agent", [Role.AGENT], by=self.operator), by=self.operator)
        listener = web.listen("127.0.0.1", 0)
        environment = os.environ | {
            "RESOLVEAI_URL": web.address(listener),
            "RESOLVEAI_TOKEN": token,
            "RESOLVEAI_REVISION": "duplicate-ticket",
            "SUPPORT_PLAYBOOK": "always_open",
        }
        with web.answering(listener):
            command = [sys.executable, "-B", "-m", "helpdesk.traffic"]
            self.say(subprocess.check_output(command, cwd=self.example, env=environment, encoding="utf-8").rstrip())
        for investigation in Investigation.objects.order_by("pk"):
            self.say(f"Run {investigation.run} opened investigation {investigation}")

    def dismiss_false_alarm(self) -> None:
        self.step("The QA owner dismisses the false alarm")
        reason = "The bank is late, and the agent said so. The scenario is too strict."
        review(Investigation.objects.get(run__key="refund-late"), Decision("false_positive", reason), by=self.qa)
        self.say(reason)

    def confirm_failure(self) -> Investigation:
        self.step("The QA owner confirms the real failure")
        failure = Investigation.objects.get(run__key="asked-twice")
        if first := evidence_package(failure).execution_evidence.first_divergence:
            self.say(f"First divergence: step {first.step}, in the {first.layer} layer. {first.reason}")
        decision = Decision("regression_candidate", "The order already had a ticket.", title="No second ticket")
        review(failure, decision, by=self.qa)
        return failure

    def publish(self, failure: Investigation) -> None:
        self.step("The QA owner approves the proposed variants and guard, and publishes")
        approve_candidates(propose_variants_and_guards(failure, by=self.qa), by=self.qa)
        version = publish_dataset(dataset_named(failure.agent), by=self.qa, note="Duplicate tickets.")
        for item in version.items.order_by("pk"):
            self.say(f"{version}, {item.role}: {item.title}")

    def ship(self, failure: Investigation, name: str, summary: str) -> ReleaseCandidate:
        self.step(f"An engineer proposes {name}, and the gate replays it beside the baseline")
        revision = resolve_revision(failure.agent, by=self.engineer, name=name)
        remediation = propose_remediation(failure, revision, by=self.engineer, summary=summary)
        self.say(f"{summary} Verification: {verify_remediation(remediation, by=self.engineer).state}")
        release = evaluate_release(create_release(revision, by=self.manager, branch=name), by=self.manager)
        self.say(f"Release: {release.state}", "green" if release.state == "ready_for_approval" else "red")
        for reason in release.reasons:
            self.say(reason)
        return release

    def export_evidence(self, release: ReleaseCandidate) -> tuple[Path, Path]:
        self.step("The evidence is signed, and the rest is up to other systems")
        evidence, key = self.folder / "evidence.json", self.folder / "public-key.pem"
        evidence.write_text(dumps(evidence_of(release).package.envelope))
        key.write_text(current_key().public_pem)
        self.say(f"Approval: {release.external_approval}. Release: {release.production_release}. To check it:")
        self.console.print(f"   resolveai verify {evidence} --key {key}")
        return evidence, key

    def step(self, title: str) -> None:
        self.console.print(f"{next(self.steps)}. {title}", style="bold")

    def say(self, text: str, style: str = "") -> None:
        self.console.print(Padding.indent(text, 3), style=style)


def _summarize(release: ReleaseCandidate) -> DemoRelease:
    outside = (release.external_approval, release.production_release)
    return DemoRelease(release.revision.name, str(release.state), list(release.reasons), *outside)
