import shlex
from collections.abc import Sequence
from typing import IO

import click
from msgspec import UNSET

from contracts.activity import brief
from datasets.models import DatasetVersion, Item
from datasets.selectors import dataset_named, items_of, version_named
from datasets.services import item_changes, samples, uploads
from datasets.services.allowances import allow_write
from datasets.services.proposals import propose_variants_and_guards
from datasets.services.versions import pending_changes, publish_dataset, schedule_dataset
from datasets.summaries import (
    VersionDiff,
    summarize_candidate,
    summarize_changes,
    summarize_diff,
    summarize_items,
    summarize_row,
    summarize_version,
)
from datasets.written_items import MAX_FILE_BYTES, read_items
from investigations.drafts import standing_candidate
from investigations.models import DEFAULT_DATASET, Candidate, ItemRole
from investigations.selectors import investigation_numbered, visible_candidates
from investigations.services.candidates import approve_candidates
from kernel.documents import Json, loads, parse
from kernel.errors import NotFound, located
from kernel.models import User
from kernel.rows import rows_numbered
from releases.selectors import release_numbered
from releases.services.acceptances import accept_replies, plan_acceptance
from releases.summaries import show_acceptance
from replay.items.spec import asked_in
from resolveai.cli import json_option
from resolveai.cli.gate.reports import print_replies
from resolveai.cli.local import note_link, open_data
from resolveai.cli.output import notes, out, print_json, print_table
from runs.selectors import agent_named, run_by_prefix

agent_option = click.option("--agent", required=True)
dataset_option = click.option("--dataset", "name", help="Needed only if the agent has several.")
target_option = click.option("--dataset", "name", default=DEFAULT_DATASET, show_default=True)
approve_option = click.option("--approve", is_flag=True, help="Approve them at once.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
reason_option = click.option("--reason", required=True)


@click.group()
def dataset() -> None:
    """Add to, publish and compare datasets."""


@dataset.command()
@agent_option
@dataset_option
@click.option("--note", default="")
@dry_run_option
@json_option
def publish(agent: str, name: str | None, note: str, dry_run: bool) -> None:
    """Freeze the approved candidates as the next version."""
    operator = open_data()
    chosen = dataset_named(agent_named(agent, operator), name)
    if dry_run:
        _print_changes(summarize_changes(pending_changes(chosen), operator), "Nothing would change.")
        return
    version = publish_dataset(chosen, by=operator, note=note)
    print_json(summarize_version(version))
    _print_published(version, operator)


@dataset.command()
@agent_option
@dataset_option
@json_option
def show(agent: str, name: str | None) -> None:
    """List a version's items, with those that need attention. NAME@3 is an older version."""
    operator = open_data()
    items = summarize_items(version_named(agent_named(agent, operator), name), operator)
    print_json({"items": items})
    rows = [(each.key, each.title, each.role, " ".join(each.tags), " ".join(each.concerns)) for each in items]
    print_table(["Key", "Title", "Role", "Tags", "Concerns"], rows, empty="This version has no items.")
    if any("loose" in each.concerns for each in items):
        notes.print(f"Loose items check too little. Next: resolveai dataset tighten --agent {shlex.quote(agent)}")


@dataset.command()
@agent_option
@click.argument("before")
@click.argument("after")
@json_option
def diff(agent: str, before: str, after: str) -> None:
    """Compare two versions, each given as NAME@NUMBER."""
    operator = open_data()
    old, new = (version_named(agent_named(agent, operator), reference) for reference in (before, after))
    _print_changes(summarize_diff(old, new, operator), "The two versions hold the same items.")


@dataset.command()
@agent_option
@target_option
@click.argument("file", type=click.File("rb"))
@approve_option
@dry_run_option
@json_option
def add(agent: str, name: str, file: IO[bytes], approve: bool, dry_run: bool) -> None:
    """Propose the items in an Excel, CSV or JSON Lines file."""
    operator = open_data()
    owner = agent_named(agent, operator)
    with located(file.name):
        planned = uploads.plan_upload(owner, read_items(file.read(MAX_FILE_BYTES + 1)), by=operator, dataset=name)
        proposed = [] if dry_run else uploads.propose_planned(owner, planned, by=operator, dataset=name)
    if dry_run:
        print_json({"rows": [summarize_row(row) for row in planned]})
    if dry_run or any(row.effect != "added" for row in planned):
        shown = (row for row in planned if row.effect != "unchanged")
        rows = [
            (row.effect.replace("_", " "), row.candidate.key, _described(row.changes) or row.candidate.title)
            for row in shown
        ]
        print_table(["Change", "Key", "What"], rows, empty="No row has changed.")
        if any(row.effect == "stays_retired" for row in planned):
            notes.print("A retired item stays retired. To bring it back, give its row a new `key`.")
    if not dry_run:
        same = [row.candidate for row in planned if approve and row.effect == "unchanged"]
        _report([*proposed, *(each for each in same if each.state == Candidate.State.DRAFT)], operator, approve)


@dataset.command()
@agent_option
@dataset_option
@approve_option
@json_option
def tighten(agent: str, name: str | None, approve: bool) -> None:
    """Propose stricter forms of the published items that check too little."""
    operator = open_data()
    proposed = item_changes.propose_stricter(dataset_named(agent_named(agent, operator), name), by=operator)
    _report(proposed, operator, approve)


@dataset.command()
@agent_option
@target_option
@click.option("--count", type=click.IntRange(1, 1000), default=20, show_default=True)
@click.option("--run", "keys", multiple=True, metavar="ID", help="Take these runs, not random ones.")
@click.option("--role", type=click.Choice(ItemRole.values), default=ItemRole.ORIGINAL.value, help="For --run.")
@approve_option
@json_option
def sample(agent: str, name: str, count: int, keys: tuple[str, ...], role: str, approve: bool) -> None:
    """Propose good traffic."""
    if role != ItemRole.ORIGINAL and not keys:
        raise click.UsageError("--role is for runs that you choose. Name them with --run.")
    operator = open_data()
    owner = agent_named(agent, operator)
    if runs := list(dict.fromkeys(run_by_prefix(key, operator) for key in keys)):
        proposed = samples.add_runs(owner, runs, by=operator, dataset=name, role=ItemRole(role))
    else:
        proposed = samples.sample_traffic(owner, count, by=operator, dataset=name)
    _report(proposed, operator, approve)


@dataset.command()
@click.argument("investigation", type=int)
@approve_option
@click.option("--publish", "at_once", is_flag=True, help="Approve its drafts, and publish the next version.")
@json_option
def propose(investigation: int, approve: bool, at_once: bool) -> None:
    """Propose variants and guards for a confirmed investigation."""
    operator = open_data()
    failure = investigation_numbered(investigation, operator)
    proposed = propose_variants_and_guards(failure, by=operator)
    if at_once:  # Also the drafts that an earlier `propose` left.
        proposed = list(failure.candidates.filter(state=Candidate.State.DRAFT).order_by("pk"))
    _report(proposed, operator, approve or at_once)
    if guards := [each for each in proposed if each.role == ItemRole.GUARD]:
        notes.print("Nobody has reviewed the guards' runs. Retire any in which the agent was wrong too:")
        for guard in guards:
            notes.print(f"  {guard.key}: {asked_in(guard.frozen.spec)}")
    if not failure.candidates.filter(role=ItemRole.GUARD).exists():
        notes.print("No run is known to have made the blamed call rightly. To guard one that did:")
        notes.print(f"  resolveai dataset sample --agent {shlex.quote(failure.agent.name)} --run ID --role guard")
    if at_once and (original := standing_candidate(failure)):
        version = publish_dataset(dataset_named(failure.agent, original.dataset), by=operator, note="")
        _print_published(version, operator, f" --fixes {failure.pk}")


@dataset.command()
@click.argument("investigation", type=int)
@click.argument("tool")
@click.option("--result", metavar="JSON", help='What a replay answers it with. Default: "ok", and its arguments.')
@click.option("--reason", default="The fix rightly makes this write.", show_default=True)
def allow(investigation: int, tool: str, result: str | None, reason: str) -> None:
    """Allow a write that a fix makes on a failure's items, and publish that."""
    operator = open_data()
    failure, stated = investigation_numbered(investigation, operator), UNSET if result is None else loads(result)
    action, version = allow_write(failure, tool, by=operator, reason=reason, result=stated)
    out.print(
        f"Allowed one call of {tool}, with {brief(action.arguments, 300) if action.arguments else 'any arguments'}."
    )
    _print_published(version, operator, f" --fixes {failure.pk}")


@dataset.command()
@click.argument("release", type=int)
@click.argument("keys", nargs=-1)
@reason_option
@dry_run_option
@json_option
def accept(release: int, keys: tuple[str, ...], reason: str, dry_run: bool) -> None:
    """Accept the new replies that stopped RELEASE, or only those of the items KEYS, and publish that."""
    operator = open_data()
    blocked = release_numbered(release, operator)
    if dry_run:
        plan, version = plan_acceptance(blocked, by=operator, keys=keys), None
    else:
        plan, version = accept_replies(blocked, by=operator, reason=reason, keys=keys)
    shown = show_acceptance(plan, version)
    print_json(shown)
    out.print("Would accept:" if dry_run else "Accepted:")
    print_replies(shown.accepted)
    for key in shown.held_out:
        out.print(f"- {key}, which changes in the same way. Its replies are not shown.")
    for key, why in shown.left.items():
        out.print(f"Not accepted: {key}. {why}")
    if version:
        out.print(f"Published {version}.")
        note_link(DatasetVersion, version.pk)
        notes.print(f"Next, from the agent's folder: resolveai gate --agent {shlex.quote(blocked.agent.name)}")


@dataset.command("approve")
@click.argument("candidates", type=int, nargs=-1, required=True)
@json_option
def approve_(candidates: tuple[int, ...]) -> None:
    """Approve draft candidates, by number."""
    operator = open_data()
    _report(rows_numbered(visible_candidates(operator), candidates), operator, True)


@dataset.command()
@agent_option
@dataset_option
@click.argument("keys", nargs=-1, required=True)
@click.option("--change", required=True, metavar="JSON", help='Such as {"add_tags": ["pr"]}; see docs/datasets.md.')
@reason_option
def revise(agent: str, name: str | None, keys: tuple[str, ...], change: str, reason: str) -> None:
    """Change items in the next version."""
    operator = open_data()
    items = _items(operator, agent, name, keys)
    item_changes.revise_items(items, parse(loads(change), item_changes.ItemChange), by=operator, reason=reason)
    out.print("Revised. Publish to make it count.")


@dataset.command()
@agent_option
@dataset_option
@click.argument("keys", nargs=-1, required=True)
@reason_option
def retire(agent: str, name: str | None, keys: tuple[str, ...], reason: str) -> None:
    """Leave items out of the next version."""
    operator = open_data()
    item_changes.retire_items(_items(operator, agent, name, keys), by=operator, reason=reason)
    out.print("Retired. Publish to make it count.")


@dataset.command()
@agent_option
@dataset_option
@click.option("--every-hours", type=click.IntRange(0, 8760), required=True, help="0 ends the schedule.")
def schedule(agent: str, name: str | None, every_hours: int) -> None:
    """Have the workers replay the active version regularly."""
    operator = open_data()
    schedule_dataset(dataset_named(agent_named(agent, operator), name), every_hours, by=operator)
    out.print("Scheduled." if every_hours else "No longer scheduled.")


def _items(operator: User, agent: str, name: str | None, keys: Sequence[str]) -> list[Item]:
    items = {item.key: item for item in items_of(version_named(agent_named(agent, operator), name))}
    if unknown := [key for key in keys if key not in items]:
        raise NotFound("unknown_item", f"No item has the key {unknown[0]!r}. See `resolveai dataset show`.")
    return [items[key] for key in dict.fromkeys(keys)]


def _print_published(version: DatasetVersion, operator: User, claim: str = "") -> None:
    out.print(f"Published {version}. Items: {version.items.count()}. Digest: {version.digest[:12]}.")
    note_link(DatasetVersion, version.pk)
    changes = summarize_diff(version.previous, version, operator)
    if changes.revised or changes.retired:
        _print_diff(changes)
    agent = shlex.quote(version.dataset.agent.name)
    notes.print(f"Next, from the agent's folder: resolveai gate --agent {agent}{claim}")


def _print_changes(changes: VersionDiff, empty: str) -> None:
    print_json(changes)
    _print_diff(changes, empty)


def _print_diff(changes: VersionDiff, empty: str = "") -> None:
    rows = [
        *(("added", each.key, each.title) for each in changes.added),
        *(("revised", each.item.key, _described(each.changes)) for each in changes.revised),
        *(("retired", each.key, each.title) for each in changes.retired),
    ]
    print_table(["Change", "Key", "What"], rows, empty=empty)


def _described(changes: dict[str, tuple[Json, Json]]) -> str:
    return "\n".join(f"{name}: {brief(old, 60)} -> {brief(new, 60)}" for name, (old, new) in changes.items())


def _report(candidates: list[Candidate], operator: User, approve: bool) -> None:
    if approve:
        candidates = approve_candidates(candidates, by=operator)
    print_json({"candidates": [summarize_candidate(each) for each in candidates]})
    rows = [(each.pk, each.title, each.role, each.state) for each in candidates]
    print_table(["#", "Title", "Role", "State"], rows, empty="There is nothing new to propose.")
    if candidates and not approve:
        notes.print("Approve those that are right with `resolveai dataset approve`, then publish.")
