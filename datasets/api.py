"""The API of candidates, datasets, their versions and items, and experiments."""

from typing import Annotated, Literal

from django.urls import path
from msgspec import Meta

from contracts.run import Name
from datasets import summaries
from datasets.comparison import Comparison, StepPair, compare, step_diff
from datasets.models import Dataset, DatasetVersion, Experiment, Item
from datasets.selectors import visible_datasets, visible_experiments, visible_items, visible_versions
from datasets.services.batches import EXPERIMENT_TRIALS, PERMISSION, start_experiment, start_regression_batch
from datasets.services.item_changes import (
    ItemChange,
    fill_miss,
    propose_stricter,
    retire_items,
    reveal_item,
    revise_items,
)
from datasets.services.proposals import propose_variants_and_guards
from datasets.services.samples import add_runs, sample_traffic
from datasets.services.uploads import plan_upload, propose_written
from datasets.services.versions import pending_changes, publish_dataset
from datasets.written_items import MAX_ITEMS, WrittenItem
from investigations.api import VisibleInvestigation
from investigations.models import DEFAULT_DATASET, Candidate, ItemRole
from investigations.selectors import visible_candidates
from investigations.services.candidates import approve_candidates, withdraw_candidates
from kernel.api.endpoint import Endpoint, Id, Page, PageQuery, Reasoned, Selection, among, operation
from kernel.documents import Document, Json, View
from kernel.errors import NotFound
from kernel.ledger import Reason
from kernel.rows import row_numbered, rows_numbered, where
from replay.batches.limits import BatchLimits
from replay.items.spec import ItemSpec, ToolError
from replay.runner.transcript import Miss
from replay.sources.revisions import resolve_revision
from runs.selectors import agent_named, run_keyed

VisibleDataset = Annotated[Dataset, among(visible_datasets)]
VisibleVersion = Annotated[DatasetVersion, among(visible_versions)]
VisibleItem = Annotated[Item, among(visible_items)]
VisibleExperiment = Annotated[Experiment, among(visible_experiments)]

Shown = list[summaries.CandidateSummary]


class CandidateQuery(PageQuery):
    agent: Name | None = None
    state: Literal["draft", "approved", "promoted", "withdrawn"] | None = None


class Authoring(Document):
    agent: Name
    cases: Annotated[list[WrittenItem], Meta(max_length=MAX_ITEMS)]
    dataset: Name = DEFAULT_DATASET


class Sample(Document):
    agent: Name
    runs: Annotated[list[Name], Meta(max_length=1000)] = []
    """These runs, in `role`. Without any, `count` random ones that passed."""
    role: ItemRole = ItemRole.ORIGINAL
    count: Annotated[int, Meta(ge=1, le=1000)] = 20
    dataset: Name = DEFAULT_DATASET


class Candidates(Endpoint):
    def get(self, query: CandidateQuery) -> Page[summaries.CandidateSummary]:
        """List candidates, newest first."""
        rows = where(visible_candidates(self.user), agent__name=query.agent, state=query.state)
        return self.page(query, rows.select_related("agent"), summaries.summarize_candidate)

    def post(self, body: Authoring) -> Shown:
        """Propose written items, as drafts."""
        agent = agent_named(body.agent, self.user)
        return _shown(propose_written(agent, body.cases, by=self.user, dataset=body.dataset))


class UploadPreview(Endpoint):
    def post(self, body: Authoring) -> list[summaries.RowSummary]:
        """What proposing these items would add and change. Nothing is stored."""
        rows = plan_upload(agent_named(body.agent, self.user), body.cases, by=self.user, dataset=body.dataset)
        return [summaries.summarize_row(row) for row in rows]


class StricterDrafts(Endpoint):
    def post(self, dataset: VisibleDataset) -> Shown:
        """Propose stricter forms of the published items that check too little, as drafts."""
        return _shown(propose_stricter(dataset, by=self.user))


class Sampling(Endpoint):
    def post(self, body: Sample) -> Shown:
        """Propose good traffic, as drafts."""
        agent = agent_named(body.agent, self.user)
        if runs := [run_keyed(key, self.user) for key in dict.fromkeys(body.runs)]:
            return _shown(add_runs(agent, runs, by=self.user, dataset=body.dataset, role=body.role))
        return _shown(sample_traffic(agent, body.count, by=self.user, dataset=body.dataset))


class Proposals(Endpoint):
    def post(self, investigation: VisibleInvestigation) -> Shown:
        """Propose variants and guards for a confirmed investigation, as drafts."""
        return _shown(propose_variants_and_guards(investigation, by=self.user))


class CandidateApproval(Endpoint):
    def post(self, body: Selection) -> Shown:
        """Approve drafts for the next version, all or none."""
        chosen = rows_numbered(visible_candidates(self.user), body.ids)
        return _shown(approve_candidates(chosen, by=self.user, reason=body.reason))


class CandidateWithdrawal(Endpoint):
    def post(self, body: Selection) -> Shown:
        """Withdraw candidates. One that was published is retired with the next version."""
        chosen = rows_numbered(visible_candidates(self.user), body.ids)
        return _shown(withdraw_candidates(chosen, by=self.user, reason=body.reason))


def _shown(candidates: list[Candidate]) -> Shown:
    return [summaries.summarize_candidate(candidate) for candidate in candidates]


class PublicationNote(Document):
    note: Reason = ""


class DiffQuery(Document, forbid_unknown_fields=False):
    since: Id | None = None
    """The id of the version to compare with. Left out, it is the one before."""


class Datasets(Endpoint):
    def get(self, query: PageQuery) -> Page[summaries.DatasetSummary]:
        """List datasets, each with its active version."""
        return self.page(query, visible_datasets(self.user).select_related("agent"), summaries.summarize_dataset)


class Publication(Endpoint):
    def get(self, dataset: VisibleDataset) -> summaries.VersionDiff:
        """What publishing would add, revise and retire."""
        return summaries.summarize_changes(pending_changes(dataset), self.user)

    @operation(201)
    def post(self, dataset: VisibleDataset, body: PublicationNote) -> summaries.VersionSummary:
        """Freeze the approved candidates as the next version."""
        return summaries.summarize_version(publish_dataset(dataset, by=self.user, note=body.note))


class Versions(Endpoint):
    def get(self, dataset: VisibleDataset, query: PageQuery) -> Page[summaries.VersionSummary]:
        """List a dataset's versions, newest first."""
        return self.page(query, dataset.versions.select_related("published_by"), summaries.summarize_version)


class VersionItems(Endpoint):
    def get(self, version: VisibleVersion) -> list[summaries.ItemSummary]:
        """Every item, with whether it is stale, flaky or has never passed."""
        return summaries.summarize_items(version, self.user)


class VersionChanges(Endpoint):
    def get(self, version: VisibleVersion, query: DiffQuery) -> summaries.VersionDiff:
        """What this version added, revised and retired."""
        before = version.previous if query.since is None else row_numbered(visible_versions(self.user), query.since)
        return summaries.summarize_diff(before, version, self.user)


class Revising(Selection, kw_only=True):
    change: ItemChange


class Filling(Reasoned):
    miss: Miss
    """As a trial of this item reported it."""
    result: Json = None
    error: ToolError | None = None
    """Text, which may start with a class as in `TimeoutError: too slow`, or an error as a run records it."""


class ItemContent(Endpoint):
    def get(self, item: VisibleItem) -> ItemSpec:
        """What a replay gets, and the contract that judges it."""
        spec = item.frozen.spec
        if spec is None:
            raise NotFound("item_erased", "This item's content was erased.")
        return spec


class ItemRevision(Endpoint):
    def post(self, body: Revising) -> Shown:
        """Change items in the next version."""
        items = rows_numbered(visible_items(self.user), body.ids)
        return _shown(revise_items(items, body.change, by=self.user, reason=body.reason))


class ItemRetirement(Endpoint):
    @operation(204)
    def post(self, body: Selection) -> None:
        """Leave items out of the next version."""
        retire_items(rows_numbered(visible_items(self.user), body.ids), by=self.user, reason=body.reason)


class MissFilling(Endpoint):
    def post(self, item: VisibleItem, body: Filling) -> summaries.CandidateSummary:
        """Supply the result of a call that missed, for the next version."""
        filled = fill_miss(item, body.miss, body.result, by=self.user, reason=body.reason, error=body.error)
        return summaries.summarize_candidate(filled)


class Revelation(Endpoint):
    @operation(201)
    def post(self, item: VisibleItem, body: Reasoned) -> summaries.VersionSummary:
        """Make a held-out item an ordinary variant, in a new version."""
        return summaries.summarize_version(reveal_item(item, by=self.user, reason=body.reason))


class BatchRequest(Document):
    revision: Name | None = None
    """A git ref, or a name in the worker's resolveai.toml. Left out, it is the source as it stands."""
    trials: Annotated[int, Meta(ge=1, le=100)] = 3
    tag: Name | None = None
    limits: BatchLimits | None = None


class ExperimentRequest(BatchRequest, kw_only=True):
    baseline: Name
    trials: Annotated[int, Meta(ge=1, le=100)] = EXPERIMENT_TRIALS


class StartedBatch(View):
    batch: int
    trials: int


class RegressionBatches(Endpoint):
    @operation(201, permission=PERMISSION)
    def post(self, version: VisibleVersion, body: BatchRequest) -> StartedBatch:
        """Replay one revision on this version."""
        revision = resolve_revision(version.agent, by=self.user, name=body.revision)
        started = start_regression_batch(
            version, revision, by=self.user, trials=body.trials, tag=body.tag, limits=body.limits
        )
        return StartedBatch(started.batch.pk, started.batch.size)


class Experiments(Endpoint):
    @operation(201, permission=PERMISSION)
    def post(self, version: VisibleVersion, body: ExperimentRequest) -> Comparison:
        """Compare `revision` with `baseline` on this version."""
        baseline, new = (
            resolve_revision(version.agent, by=self.user, name=name) for name in (body.baseline, body.revision)
        )
        experiment = start_experiment(
            version, baseline, new, by=self.user, trials=body.trials, tag=body.tag, limits=body.limits
        )
        return compare(experiment, self.user)


class ExperimentEndpoint(Endpoint):
    def get(self, experiment: VisibleExperiment) -> Comparison:
        """Fixed, broken, unchanged and inconclusive items, so far."""
        return compare(experiment, self.user)


class StepDiff(Endpoint):
    def get(self, experiment: VisibleExperiment, item: int) -> list[StepPair]:
        """The steps of a trial on each side, aligned."""
        for row in compare(experiment, self.user).items:
            if row.item == item:
                return step_diff(row)
        raise NotFound("unknown_item", f"Item {item} is not in this experiment.")


urlpatterns = [
    path("candidates/", Candidates.as_view()),
    path("candidates/preview/", UploadPreview.as_view()),
    path("candidates/sample/", Sampling.as_view()),
    path("candidates/approve/", CandidateApproval.as_view()),
    path("candidates/withdraw/", CandidateWithdrawal.as_view()),
    path("investigations/<int:id>/propose/", Proposals.as_view()),
    path("datasets/", Datasets.as_view()),
    path("datasets/<int:id>/publish/", Publication.as_view()),
    path("datasets/<int:id>/tighten/", StricterDrafts.as_view()),
    path("datasets/<int:id>/versions/", Versions.as_view()),
    path("dataset-versions/<int:id>/items/", VersionItems.as_view()),
    path("dataset-versions/<int:id>/diff/", VersionChanges.as_view()),
    path("dataset-versions/<int:id>/batches/", RegressionBatches.as_view()),
    path("dataset-versions/<int:id>/experiments/", Experiments.as_view()),
    path("experiments/<int:id>/", ExperimentEndpoint.as_view()),
    path("experiments/<int:id>/items/<int:item>/", StepDiff.as_view()),
    path("items/<int:id>/", ItemContent.as_view()),
    path("items/<int:id>/reveal/", Revelation.as_view()),
    path("items/<int:id>/fill/", MissFilling.as_view()),
    path("items/revise/", ItemRevision.as_view()),
    path("items/retire/", ItemRetirement.as_view()),
]
