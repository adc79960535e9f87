"""Variants and guards for a confirmed investigation, found without a model. A QA owner approves the right ones."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, zip_longest

from django.utils.crypto import salted_hmac
from msgspec.structs import replace

from contracts.activity import Activity, is_call
from contracts.checks.reply import passed_on, prose
from contracts.contract import Contract
from contracts.run import RunDocument
from datasets.identifiers import new_identifiers, renamed
from datasets.services.samples import Proposal, from_run, propose
from investigations.drafts import content_of, contract_for, scenario_version_for, standing_candidate, try_contract
from investigations.findings import current_findings
from investigations.models import Candidate, Investigation, ItemRole, Origin
from investigations.selectors import uninvestigated_runs
from investigations.services import candidates
from kernel.documents import parse, plain
from kernel.errors import Invalid, Refused
from kernel.hashes import canonical
from kernel.models import User
from replay.items.spec import ItemSpec
from runs.models import Run

_OF_EACH = 3
_ENOUGH_GUARDS = 10
_LOOK_BACK = 500


def propose_variants_and_guards(investigation: Investigation, *, by: User) -> list[Candidate]:
    """Propose variants, which repeat the failure on other input, and guards: good runs that a fix must keep."""
    by.require(candidates.PERMISSION, agent=investigation.agent.name)
    original = standing_candidate(investigation)
    if original is None or original.frozen.spec is None:
        raise Refused("not_confirmed", f"This investigation is `{investigation.state}`, and has no candidate to vary.")
    proposals = [
        *_under_other_names(investigation, original, original.frozen.spec),
        *_from_failures(_like_failures(investigation), original.frozen.spec.contract or Contract()),
        *_guards(investigation, original.dataset),
    ]
    for proposal in proposals:
        proposal.candidate.investigation = investigation
    return propose(investigation.agent, original.dataset, proposals, by)


def _under_other_names(investigation: Investigation, original: Candidate, spec: ItemSpec) -> Iterator[Proposal]:
    for role in (ItemRole.VARIANT, ItemRole.HELD_OUT):
        key = f"{original.key}-{role}"
        # Keyed and salted, or an engineer could work out the held-out input from the original and a digest.
        secret = salted_hmac("variant", key, algorithm="sha256").hexdigest()
        names = new_identifiers(content_of(investigation.run), seed=secret)
        if names:
            title = f"{original.title} ({'held out' if role == ItemRole.HELD_OUT else 'other identifiers'})"
            candidate = Candidate(
                key=key, title=title, origin=Origin.AUTHORED, role=role, scenario_version=original.scenario_version
            )
            varied = replace(parse(renamed(plain(spec), names), ItemSpec), origins=spec.origins, salt=secret)
            yield Proposal(candidate, varied, list(original.frozen.sources.all()))


def _like_failures(investigation: Investigation) -> Iterator[Run]:
    alike = Investigation.objects.filter(signature=investigation.signature, run__hidden=None, candidates=None)
    alike = alike.exclude(state=Investigation.State.DISMISSED).select_related("run__payload").order_by("-pk")
    seen = [content_of(investigation.run).input]
    for other in alike[:_LOOK_BACK].iterator():
        if other.run.document and other.run.document.input not in seen:
            seen.append(other.run.document.input)
            yield other.run


def _guards(investigation: Investigation, dataset: str) -> Iterator[Proposal]:
    """Runs that made the blamed call rightly. While a dataset has few guards, also runs of each other kind."""
    agent, bad = investigation.agent, content_of(investigation.run)
    blamed = {check.tool for check in current_findings(investigation).failed if check.tool}
    good = uninvestigated_runs(investigation.agent)
    kinds: dict[frozenset[str], dict[bytes, int]] = defaultdict(dict)
    for pk, run in good.order_by("-pk").values_list("pk", "payload__document")[:_LOOK_BACK].iterator():
        if run and not _repeats(run, bad, blamed):
            calls = [step for step in run.steps if is_call(step) and step.error is None]
            asked = canonical([run.input, [step.input for step in calls]])
            kinds[frozenset(step.name for step in calls)].setdefault(asked, pk)

    def runs(*, blamed_call: bool) -> Iterator[Run]:
        """One of each kind in turn, the commonest kinds first."""
        chosen = (each.values() for called, each in kinds.items() if called.isdisjoint(blamed) != blamed_call)
        turns = zip_longest(*sorted(chosen, key=len, reverse=True))
        return (Run.objects.select_related("payload").get(pk=pk) for turn in turns for pk in turn if pk)

    yield from (rightful := list(_from_runs(runs(blamed_call=True), ItemRole.GUARD, _OF_EACH)))
    standing = agent.candidates.filter(dataset=dataset, origin=Origin.SAMPLED).exclude(role=ItemRole.VARIANT)
    keys = {*standing.values_list("key", flat=True), *(each.candidate.key for each in rightful)}
    whole = (run for run in runs(blamed_call=False) if run.replayable and not run.partial)
    others = (run for run in whole if f"run-{run.pk}" not in keys)
    yield from _from_runs(others, ItemRole.GUARD, max(_ENOUGH_GUARDS - len(keys), 0))


def _repeats(run: RunDocument, bad: RunDocument, blamed: set[str]) -> bool:
    """It may be wrong in the same way: it acted on the same facts or, with no call to blame, said the same."""
    both = Activity(run, {}), Activity(bad, {})
    if blamed:
        found, found_then = ([call.step.output for call in each.calls if call.name not in blamed] for each in both)
        return (run.input, found) == (bad.input, found_then)
    said, said_then = ({figure.readings for figure in passed_on(each, prose(each))} for each in both)
    return run.input == bad.input or not said.isdisjoint(said_then)


def _from_failures(runs: Iterator[Run], original: Contract) -> Iterator[Proposal]:
    """A run with no scenario takes what the original's contract forbids. It must fail, or it would guard the fault."""
    general = Contract(forbidden=original.forbidden, must_pass=original.must_pass, sla_ms=original.sla_ms)
    if original.actions == ():
        general = replace(general, actions=(), allowed=original.allowed)

    def contract(run: Run) -> Contract:
        return contract_for(run) if scenario_version_for(run) else general

    failing = (run for run in runs if try_contract(run, contract(run), locate=False).failed)
    return _from_runs(failing, ItemRole.VARIANT, _OF_EACH, general)


def _from_runs(runs: Iterator[Run], role: ItemRole, most: int, contract: Contract | None = None) -> Iterator[Proposal]:
    def decidable() -> Iterator[Proposal]:
        for run in runs:
            with suppress(Invalid):
                yield from_run(run, role, contract)

    return islice(decidable(), most)
