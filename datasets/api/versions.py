from rest_framework.request import Request
from rest_framework.response import Response

from datasets.selectors import visible_datasets, visible_versions
from datasets.services.versions import pending_changes, publish_dataset
from datasets.summaries import (
    DatasetSummary,
    ItemSummary,
    VersionDiff,
    VersionSummary,
    summarize_changes,
    summarize_dataset,
    summarize_diff,
    summarize_items,
    summarize_version,
)
from kernel.api.endpoint import Endpoint, Id, Page, PageQuery
from kernel.api.schema import operation
from kernel.documents import Document
from kernel.ledger import Reason
from kernel.rows import row_numbered


class PublicationNote(Document):
    note: Reason = ""


class DiffQuery(Document, forbid_unknown_fields=False):
    since: Id | None = None
    """The id of the version to compare with. Left out, it is the one before."""


class Datasets(Endpoint):
    @operation({200: Page[DatasetSummary]}, query=PageQuery)
    def get(self, request: Request) -> Response:
        return self.page(visible_datasets(self.user).select_related("agent"), summarize_dataset)


class Publication(Endpoint):
    @operation({200: VersionDiff})
    def get(self, request: Request, id: int) -> Response:
        """What publishing would add, revise and retire."""
        return Response(summarize_changes(pending_changes(row_numbered(visible_datasets(self.user), id)), self.user))

    @operation({201: VersionSummary}, body=PublicationNote)
    def post(self, request: Request, id: int) -> Response:
        """Freeze the approved candidates as the next version."""
        dataset = row_numbered(visible_datasets(self.user), id)
        version = publish_dataset(dataset, by=self.user, note=self.body(PublicationNote).note)
        return Response(summarize_version(version), 201)


class Versions(Endpoint):
    @operation({200: Page[VersionSummary]}, query=PageQuery)
    def get(self, request: Request, id: int) -> Response:
        dataset = row_numbered(visible_datasets(self.user), id)
        return self.page(dataset.versions.select_related("published_by"), summarize_version)


class VersionItems(Endpoint):
    @operation({200: list[ItemSummary]})
    def get(self, request: Request, id: int) -> Response:
        """Every item, with whether it is stale, flaky or has never passed."""
        return Response(summarize_items(row_numbered(visible_versions(self.user), id), self.user))


class VersionChanges(Endpoint):
    @operation({200: VersionDiff}, query=DiffQuery)
    def get(self, request: Request, id: int) -> Response:
        versions, since = visible_versions(self.user), self.query(DiffQuery).since
        version = row_numbered(versions, id)
        before = version.previous if since is None else row_numbered(versions, since)
        return Response(summarize_diff(before, version, self.user))
