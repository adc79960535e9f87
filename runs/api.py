"""The API of runs, erasures and scenarios."""

from typing import Annotated

from django.urls import path
from msgspec import Meta
from rest_framework.response import Response

from contracts.contract import Truth
from contracts.run import Name, RunDocument, parse_run
from kernel.api.endpoint import Endpoint, Id, Page, PageQuery, operation
from kernel.documents import Json, View, loads, printable
from kernel.errors import TooLarge, located
from runs.admission import admitted
from runs.search.filters import RunFilter, matching_runs, unindexed
from runs.selectors import run_keyed
from runs.services.erasure import Erasure, erase
from runs.services.losses import Loss, record_loss
from runs.services.runs import Status, record_runs
from runs.services.scenarios import apply_scenarios
from runs.summaries import (
    AppliedScenario,
    RunSummary,
    ScenarioView,
    exported,
    show_applied,
    show_scenario,
    summarize_run,
    visible_scenarios,
    with_names,
)

MAX_BATCH = 1000


class RunQuery(RunFilter):
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100
    before: Id | None = None


class RunPage(Page[RunSummary]):
    unindexed: int
    """About how many runs the filter could not see, since they are still being indexed."""


class RunReceipt(View):
    id: str
    verdict: str
    status: Status


class Erased(View):
    runs: int


class RunsEndpoint(Endpoint):
    @operation(permission="runs.view_run")
    def get(self, query: RunQuery) -> RunPage:
        """Search or list runs, newest first. Superseded runs are left out, and an unknown filter is refused."""
        behind = unindexed(query)
        found = with_names(matching_runs(self.user, query, query.limit + 1, query.before))
        page = self.page(PageQuery(query.limit, query.before), found, summarize_run)
        return RunPage(page.results, page.next, behind)

    @operation(200, 201, body=RunDocument | list[RunDocument], returns=RunReceipt | list[RunReceipt])
    def post(self) -> Response:
        """Store one run or a list, all or none. 201 if any is new, 200 if none is, 409 if an id has other content."""
        with admitted(self.request, self.user) as body:
            posted = loads(body)
            receipts = record_runs(_batch(posted) if isinstance(posted, list) else [parse_run(posted)], by=self.user)
        shown = [RunReceipt(run.key, run.verdict, status) for run, status in receipts]
        any_new = any(each.status == "created" for each in shown)
        return Response(shown if isinstance(posted, list) else shown[0], 201 if any_new else 200)


class RunEndpoint(Endpoint):
    def get(self, key: str) -> dict[str, Json]:
        """One run as it is exported: `run-v1` with its verdict, checks and first divergence."""
        return exported(run_keyed(printable(key), self.user))


class LossesEndpoint(Endpoint):
    @operation(permission="runs.post_run")
    def post(self, body: Loss) -> Loss:
        """Report runs that a sender had to drop, as the SDK does when its spool was full."""
        record_loss(body, by=self.user)
        return body


class ErasuresEndpoint(Endpoint):
    @operation(permission="ingest.erase_content")
    def post(self, body: Erasure) -> Erased:
        """Erase a customer's content for good. Hashes and the ledger stay valid."""
        return Erased(erase(body, by=self.user))


def _batch(posted: list[Json]) -> list[RunDocument]:
    if len(posted) > MAX_BATCH:
        raise TooLarge("too_large", f"A request may hold {MAX_BATCH} runs. Send smaller batches.")
    documents = []
    for index, value in enumerate(posted):
        with located(f"Run [{index}]"):
            documents.append(parse_run(value))
    return documents


class ScenarioQuery(PageQuery):
    agent: Name | None = None


class ScenariosEndpoint(Endpoint):
    def get(self, query: ScenarioQuery) -> Page[ScenarioView]:
        """List each scenario's current version."""
        return self.page(query, visible_scenarios(self.user, query.agent), show_scenario)

    @operation(200, 201, permission="runs.apply_scenario", returns=AppliedScenario | list[AppliedScenario])
    def post(self, body: Truth | Annotated[list[Truth], Meta(max_length=1000)]) -> Response:
        """Apply one scenario or a list, all or none. 201 if any got a new version."""
        applied = apply_scenarios(body if isinstance(body, list) else [body], by=self.user)
        shown = [show_applied(*each) for each in applied]
        return Response(shown if isinstance(body, list) else shown[0], 201 if any(a.changed for a in shown) else 200)


urlpatterns = [
    path("runs/", RunsEndpoint.as_view()),
    path("runs/<path:key>/", RunEndpoint.as_view()),
    path("losses/", LossesEndpoint.as_view()),
    path("erasures/", ErasuresEndpoint.as_view()),
    path("scenarios/", ScenariosEndpoint.as_view()),
]
