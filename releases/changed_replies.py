"""The replies that a release's verdict asks a person to read. They may quote a customer, so they are never signed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from contracts.activity import Activity
from contracts.assessment import RUBRIC
from contracts.checks.reply import reply_checks
from contracts.contract import Contract, Reply
from contracts.findings import Check
from contracts.run import RunDocument
from contracts.said import Said
from datasets.selectors import visible_items
from kernel.models import User
from releases import upgrades
from releases.gate.facts import REPLY_CHECKS, ItemTrials
from releases.gate.replies import Replies
from releases.models import Evidence, ReleaseCandidate
from releases.replies import documents_of, passes
from releases.terms import item_key
from replay.items.spec import asked_in
from runs.models import Run
from runs.selectors import findings_of

_PASS_RATES = frozenset({"guards", "items", "failing_guards", "suite", "earlier_fixes", "critical", "earlier_trials"})
"""The conditions that block an item for failing trials, whichever check those fail."""


@dataclass(frozen=True)
class ChangedReply:
    """Both sides' replies to one item."""

    item: ItemTrials
    contract: Contract
    asked: str
    blocked_by: set[str]
    """The conditions that name it."""
    old_runs: Sequence[RunDocument]
    """The baseline's passes."""
    new_runs: Mapping[int, RunDocument]
    """By trial: the new revision's passes, and its failures if `reply.like` is the cause of them all."""

    @cached_property
    def before(self) -> list[Said]:
        return [Said(run) for run in self.old_runs]

    @cached_property
    def now(self) -> dict[int, Said]:
        return {trial: Said(run) for trial, run in self.new_runs.items()}

    @cached_property
    def stopped(self) -> list[int]:
        """The trials that another `reply.like` could clear."""
        adds = self.item.unread and not self.item.known_failure and "figures" in self.blocked_by
        read = (each for each in self.item.candidate if each.id in self.now)
        return [each.id for each in read if adds or each.other_figure or each.outcome == "fail"]

    @property
    def blocks_only_by_reply(self) -> bool:
        """As far as the conditions and the failed trials go."""
        failed = {each.id for each in self.item.candidate if each.outcome == "fail"}
        conditions = {"figures", *(_PASS_RATES if failed and failed <= self.now.keys() else ())}
        return bool(self.blocked_by and self.stopped) and self.blocked_by <= conditions

    @cached_property
    def typical(self) -> int:
        """The trial whose reply is most like the others that the gate objects to."""
        doubted = [each.id for each in self.item.candidate if each.cuts_answer or each.claims_write]
        trials = self.stopped or [trial for trial in doubted if trial in self.now] or list(self.now)
        return trials[_most_alike([self.now[trial] for trial in trials])]

    @property
    def new(self) -> str:
        return self.now[self.typical].text

    @property
    def old(self) -> str | None:
        return self.before[_most_alike(self.before)].text if self.before else (self.contract.reply or Reply()).like

    @property
    def told(self) -> list[str]:
        """What the new replies do, the commonest first, such as "no longer says $40". Or else, what they fail."""
        found = self.under(self.contract).changes(set()).values()
        times = Counter(told for changes in found for told in dict.fromkeys(each.told for each in changes))
        checks = reply_checks(Activity(self.new_runs[self.typical], {}), self.contract)
        rules = self.under(self.contract).lost_rules(set()) if self.item.lost_rule else ()
        told = [told for told, _ in times.most_common()] or [c.explanation for c in checks if c.status == "fail"]
        return [*(f"the prompt no longer says “{rule.strip()}”" for rule in rules), *told]

    @property
    def added(self) -> list[str]:
        """The words of a statement that every new reply gains."""
        words = self.under(self.contract).additions(set()) if self.item.unread else set()
        said = self.now[self.typical]
        return sorted({*(words & said.words), *(each.text for each in said.figures if each.readings & words)})

    def under(self, contract: Contract) -> Replies:
        item = self.item if contract == self.contract else replace(self.item, predates_baseline=False)
        return Replies(item, self.before, self.now, lambda: contract)


def changed_replies(release: ReleaseCandidate, user: User, *, held_out: bool = False) -> Iterator[ChangedReply]:
    """Of each item that `figures` names, that fails only by `reply.like`, or that says what nothing checks.

    Those that block come first. None is of an erased run. Those of `held_out` items must not be shown.
    """
    comparison, verdict = release.comparison, release.verdict
    if not (comparison and verdict and (verdict.blocking or verdict.fixes or release.tested)):
        return
    if not user.has_perms(["runs.view_run", "datasets.view_item"]):
        return
    evidence = Evidence.objects.filter(release=release).first()
    names = {each.key: {c.name for c in verdict.blocking if each.key in c.items} for each in verdict.items}
    facts = evidence.package.record.facts.items if evidence else ()
    wanted = [each for each in facts if each.unread or each.lost_rule or names[each.key] & {"figures", *_PASS_RATES}]
    if not wanted:
        return
    items = visible_items(user).filter(versions=release.dataset_version, frozen__digest__in=[i.digest for i in wanted])
    specs = {
        item_key(item): item.frozen.spec for item in items.select_related("frozen") if held_out or not item.held_out
    }
    before_upgrade = upgrades.earlier_passes(comparison)
    for item in sorted(wanted, key=lambda each: not names[each.key]):
        if not (spec := specs.get(item.key)):
            continue
        contract = spec.contract or Contract()
        failures = _failures_by_like(item, contract) if names[item.key] & _PASS_RATES else {}
        is_asked = failures or item.unread or item.lost_rule or "figures" in names[item.key]
        if is_asked and (new := documents_of(passes(item.candidate)) | failures):
            old = documents_of(before_upgrade.get(item.digest) or passes(item.baseline))
            yield ChangedReply(item, contract, asked_in(spec), names[item.key], list(old.values()), new)


def fails_whatever_its_like(run: Activity, contract: Contract) -> bool:
    """It gives no reply, or breaks what the contract states about one."""
    stated = replace(contract, reply=replace(contract.reply or Reply(), like=None))
    return any(check.status == "fail" for check in reply_checks(run, stated))


def _failures_by_like(item: ItemTrials, contract: Contract) -> dict[int, RunDocument]:
    """The new revision's failed trials, if each fails only checks that are drawn from the contract's good reply.

    A confirmed failure is never such a case, even if it was about a figure.
    """
    failed = [trial for trial in item.candidate if trial.outcome == "fail"]
    is_back = item.failure and any(set(item.failure) <= set(trial.failed_checks) for trial in failed)
    went_wrong = any(trial.crashed or trial.forbidden_write or trial.stray_writes for trial in item.candidate)
    if item.known_failure or is_back or went_wrong or not (failed and contract.reply and contract.reply.like):
        return {}
    runs = Run.objects.filter(trial__in=[trial.id for trial in failed]).prefetch_related("assessments")
    if any(_is_another_fault(check, contract) for run in runs for check in findings_of(run).failed):
        return {}
    documents = documents_of([trial.id for trial in failed])
    return {} if any(fails_whatever_its_like(Activity(run, {}), contract) for run in documents.values()) else documents


def _is_another_fault(check: Check, contract: Contract) -> bool:
    """A judge or a budget decides only if the contract names it. Unnamed, the rubric's judge compares with `like`."""
    if check.kind == "contract":
        return check.name not in REPLY_CHECKS
    is_named = check.name in contract.must_pass or (check.name == RUBRIC and contract.needs_rubric_judge)
    return is_named or check.kind in ("built_in", "rule", "function")


def _most_alike(replies: Sequence[Said]) -> int:
    """The position of the one that shares most of its words and figures with the others."""
    parts = [each.words | each.readings for each in replies]
    shares = [sum(len(one & other) / (len(one | other) or 1) for other in parts) for one in parts]
    return shares.index(max(shares))
