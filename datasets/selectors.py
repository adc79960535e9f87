"""Reading datasets."""

from typing import Literal, TypeAlias

from django.db.models import Count, F, Q, QuerySet

from datasets.models import Dataset, DatasetVersion, Experiment, Item
from investigations.models import DEFAULT_DATASET, ItemRole, Origin
from kernel.errors import Invalid, NotFound, Refused
from kernel.models import User
from replay.models import Trial
from runs.models import Agent

Concern: TypeAlias = Literal["stale", "flaky", "never_passed", "erased", "loose"]


def visible_datasets(user: User) -> QuerySet[Dataset]:
    user.require("datasets.view_dataset")
    return user.within_reach(Dataset.objects.all())


def visible_versions(user: User) -> QuerySet[DatasetVersion]:
    user.require("datasets.view_datasetversion")
    return user.within_reach(DatasetVersion.objects.all(), "dataset__agent")


def visible_items(user: User) -> QuerySet[Item]:
    """The items whose content the user may see. Of a held-out one, others get only its `label`."""
    user.require("datasets.view_item")
    items = user.within_reach(Item.objects.all(), "candidate__agent")
    return items if user.has_perm("runs.see_held_out") else items.exclude(role=ItemRole.HELD_OUT)


def visible_experiments(user: User) -> QuerySet[Experiment]:
    user.require("datasets.view_experiment")
    return user.within_reach(Experiment.objects.all())


def dataset_named(agent: Agent, name: str | None = None) -> Dataset:
    """An agent's dataset. With no name, its only one or else the default one."""
    datasets = {dataset.name: dataset for dataset in agent.datasets.order_by("name")}
    if name is None and len(datasets) == 1:
        return datasets.popitem()[1]
    if dataset := datasets.get(name or DEFAULT_DATASET):
        return dataset
    if not datasets:
        raise NotFound("unknown_dataset", f"{agent} has no dataset yet. Confirm a failure, then publish.")
    if name is None:
        raise Invalid("ambiguous_dataset", f"Name one of the datasets of {agent}: {', '.join(datasets)}.")
    raise NotFound("unknown_dataset", f"{agent} has no dataset {name!r}. It has: {', '.join(datasets)}.")


def version_named(agent: Agent, reference: str | None = None) -> DatasetVersion:
    """A dataset's version: `NAME` is that dataset's active version, and `NAME@3` its third."""
    name, at, number = (reference or "").rpartition("@")
    if not (at and number.isdecimal() and len(number) < 10):
        return active_version(dataset_named(agent, reference or None))
    dataset = dataset_named(agent, name or None)
    version = dataset.versions.filter(number=int(number)).first()
    if version is None:
        raise NotFound("unknown_version", f"The dataset {dataset.name!r} has no version {number}.")
    return version


def active_version(dataset: Dataset) -> DatasetVersion:
    version = dataset.active
    if version is None:
        raise Refused("not_published", f"{dataset.name!r} has no version yet. Run `resolveai dataset publish`.")
    return version


def items_of(version: DatasetVersion, *, tag: str | None = None) -> list[Item]:
    """Every item, held-out ones too, in the order of publication. Content is loaded only when it is read."""
    items = version.items.select_related("frozen").defer("frozen__spec").order_by("pk")
    return [item for item in items if not tag or tag in item.tags]


def items_to_replay(version: DatasetVersion, tag: str | None) -> list[Item]:
    if not (items := items_of(version, tag=tag)):
        raise Refused("empty_dataset", f"{version} has no items" + (f" tagged {tag!r}." if tag else "."))
    return items


def concerns(version: DatasetVersion) -> dict[int, list[Concern]]:
    """By item id. Stale: its scenario has moved on. Flaky: one revision both passed and failed it.

    Loose: it is good traffic, and is held neither to its arguments nor to its reply.
    """
    items = version.items
    counts = (
        Trial.objects.filter(item__in=items.values("frozen"), state=Trial.State.JUDGED, counts_in_gate=True)
        .values_list("item", "revision")
        .annotate(passed=Count("pk", filter=Q(verdict="pass")), failed=Count("pk", filter=Q(verdict="fail")))
    )
    sampled = items.filter(origin=Origin.SAMPLED).exclude(role=ItemRole.VARIANT).values_list("frozen", "frozen__spec")
    found: dict[Concern, set[int]] = {
        "stale": set(
            items.exclude(scenario_version=None)
            .exclude(scenario_version__scenario__current=F("scenario_version"))
            .values_list("frozen", flat=True)
        ),
        "flaky": {frozen for frozen, _, passed, failed in counts if passed and failed},
        "never_passed": {row[0] for row in counts} - {frozen for frozen, _, passed, _ in counts if passed},
        "loose": {
            frozen for frozen, spec in sampled.iterator(100) if spec and spec.contract and not spec.contract.is_strict
        },
        "erased": set(items.filter(frozen__spec=None).values_list("frozen", flat=True)),
    }
    return {
        item: [concern for concern, frozen_ids in found.items() if frozen in frozen_ids]
        for item, frozen in items.values_list("pk", "frozen")
    }


def replayed_item(trial: Trial) -> Item | None:
    """The trial's item in the dataset that was replayed, since several may hold the same content."""
    held = trial.item.items.order_by("pk")
    return (held.filter(versions__dataset__name=trial.batch.dataset) if trial.batch.dataset else held).last()
