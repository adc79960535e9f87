"""Written items, as they are first uploaded and as they are uploaded again."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple, TypeAlias

from django.utils.text import slugify
from msgspec.structs import replace

from contracts.contract import Contract, Reply
from contracts.run import RunDocument
from datasets import merges
from datasets.diffs import changed_fields
from datasets.inputs import as_arguments, parameters_of, plain_columns
from datasets.services.samples import Proposal, propose
from datasets.written_items import WrittenItem
from investigations.drafts import content_of, recent_runs, scenario_version_for, usually_replies
from investigations.models import DEFAULT_DATASET, Candidate, Origin
from investigations.services import candidates
from kernel.documents import Json
from kernel.errors import Invalid, Problem, located
from kernel.hashes import digest
from kernel.models import User
from replay.items.drafts import with_contract
from replay.items.store import draft_from
from replay.models import FrozenItem
from replay.sources.discovery import Parameters, entry_parameters
from replay.sources.revisions import settings_of
from runs.models import Agent
from runs.redaction import redact_fields
from runs.selectors import current_scenario_version, run_keyed
from runs.services.scenarios import require_evaluators

Effect: TypeAlias = Literal["added", "revised", "unchanged", "stays_retired", "stays_withdrawn"]
"""What an upload does with a row. A withdrawn draft is proposed again only if its row has changed."""

_OF_A_RUN = re.compile(r"(case|run)-\d+(-variant|-held_out)?")
_LONGEST_SLUG = 190


class PlannedRow(NamedTuple):
    effect: Effect
    candidate: Candidate
    """The draft to propose, or else the item's newest form."""
    proposal: Proposal | None = None
    changes: dict[str, tuple[Json, Json]] = {}


def propose_written(
    agent: Agent, items: Sequence[WrittenItem], *, by: User, dataset: str = DEFAULT_DATASET
) -> list[Candidate]:
    """Propose the items that are new or changed, all or none."""
    return propose_planned(agent, plan_upload(agent, items, by=by, dataset=dataset), by=by, dataset=dataset)


def propose_planned(agent: Agent, rows: Sequence[PlannedRow], *, by: User, dataset: str) -> list[Candidate]:
    return propose(agent, dataset, [row.proposal for row in rows if row.proposal], by)


def plan_upload(
    agent: Agent, items: Sequence[WrittenItem], *, by: User, dataset: str = DEFAULT_DATASET
) -> list[PlannedRow]:
    """What an upload would do with each item. Nothing is stored."""
    by.require(candidates.PERMISSION, agent=agent.name)
    forms: dict[str, list[Candidate]] = defaultdict(list)
    for form in candidates.lean(agent.candidates.filter(dataset=dataset)):
        forms[form.key].append(form)
    published = set(agent.candidates.filter(dataset=dataset, item__isnull=False).values_list("key", flat=True))
    recent = recent_runs(agent)
    parameters = parameters_of([run.input for run in recent], _declared_parameters(agent))
    plain, reply = plain_columns([item.input for item in items]), Reply() if usually_replies(recent) else None
    titles = {key: _folded(found[0].title) for key, found in forms.items()}
    rows = []
    for item in items:
        with located(repr(item.title)):
            typed = replace(item, input=as_arguments(item.input, parameters, plain))
            written = _written(agent, redact_fields(typed, "title", "input", "expect", "steps", "starting_state"), by)
            written.candidate.key = key = item.key or _key(written.candidate.title, titles)
            rows.append(_planned(written, forms[key], key in published, reply))
    if repeated := [key for key, count in Counter(row.candidate.key for row in rows).items() if count > 1]:
        raise Invalid("repeated_key", f"Two items have the key {repeated[0]!r}. Give each its own `title` or `key`.")
    return rows


def _planned(written: Proposal, forms: list[Candidate], published: bool, reply: Reply | None) -> PlannedRow:
    candidate, spec, sources = written
    standing = next((form for form in reversed(forms) if form.state != Candidate.State.WITHDRAWN), None)
    if published and standing is None:
        return PlannedRow("stays_retired", forms[-1])
    before = _row_of(standing or forms[-1], forms[0]) if forms else {}
    changed = merges.changed_parts(before, candidate.row)
    if not changed:
        return PlannedRow("unchanged", standing) if standing else PlannedRow("stays_withdrawn", forms[-1])
    if standing is None or standing.frozen.spec is None:
        contract = spec.contract or Contract()
        spec = with_contract(spec, replace(contract, reply=contract.reply or reply))
        return PlannedRow("added", candidate, Proposal(candidate, spec, sources))
    spec = candidates.require_decidable(merges.merged_spec(standing.frozen.spec, spec, changed))
    traits = standing.traits() | {name: getattr(candidate, name) for name in merges.TRAITS if name in changed}
    traits["tags"] = merges.merged_tags(standing.tags, candidate.tags, before)
    revised = Candidate(row=candidate.row, review_id=standing.review_id, **traits)
    revised.frozen = standing.frozen if spec == standing.frozen.spec else FrozenItem(spec=spec)
    if revised.traits() == standing.traits():
        return PlannedRow("unchanged", standing)
    proposal = Proposal(revised, spec, [*sources, *standing.frozen.sources.all()])
    return PlannedRow("revised", revised, proposal, changed_fields(standing, revised))


def _row_of(form: Candidate, first: Candidate) -> merges.Parts:
    """An item that kept no row of its own is compared with how it began."""
    if form.row or first.frozen.spec is None:
        return form.row or {"tags": []}
    return merges.parts_of(first.traits(), first.frozen.spec)


def _key(title: str, titles: dict[str, str]) -> str:
    """The title's slug, marked if another title has that, or a run's item could. `titles` learns of it."""
    slug, folded = slugify(title, allow_unicode=True)[:_LONGEST_SLUG] or title[:_LONGEST_SLUG], _folded(title)
    marked = f"{slug}-{digest(folded)[:6]}"
    is_free = titles[slug] == folded if slug in titles else not _OF_A_RUN.fullmatch(slug)
    key = slug if is_free and marked not in titles else marked
    titles.setdefault(key, folded)
    return key


def _folded(title: str) -> str:
    return " ".join(title.casefold().split())


def _declared_parameters(agent: Agent) -> Parameters | None:
    with suppress(Problem):  # This server's resolveai.toml need not list the agent.
        settings = settings_of(agent)
        return entry_parameters(settings.path(settings.source), settings.entry)
    return None


def _written(agent: Agent, item: WrittenItem, by: User) -> Proposal:
    like = run_keyed(item.like, by) if item.like else None
    if like and like.agent != agent:
        raise Invalid("wrong_agent", f"`like` names a run of {like.agent}.")
    if like and item.role != "held_out":
        candidates.require_not_held_out(like)
    version = current_scenario_version(agent.name, item.scenario) if item.scenario else None
    if item.scenario and version is None:
        raise Invalid("unknown_scenario", f"There is no scenario {item.scenario!r}. Apply it first.")
    if like and not (version or item.expect):
        version = scenario_version_for(like)
    base = content_of(like) if like else RunDocument("authored", agent.name, None)
    document = replace(base, input=item.input, starting_state=item.starting_state or base.starting_state)
    if item.steps:  # The state in which that run ended says nothing of other calls.
        document = replace(document, steps=item.steps, outcome=None)
    contract = merges.with_additions(version.truth.expect if version else Contract(), item.expect or Contract())
    require_evaluators(agent.name, contract)
    spec = candidates.require_decidable(draft_from(agent, document, contract))
    candidate = Candidate(
        title=item.title[:200],
        origin=Origin.AUTHORED,
        role=item.role,
        critical=item.critical,
        capability=item.capability,
        tags=sorted(set(item.tags)),
        scenario_version=version,
    )
    candidate.row = merges.parts_of(candidate.traits(), spec)
    return Proposal(candidate, spec, [like] if like else [])
