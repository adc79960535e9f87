"""The one filter of runs, for the console, the API, the commands and MCP."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated, Literal

from django.db.models import Exists, F, Max, Min, Model, OuterRef, Q, QuerySet
from msgspec import Meta

from contracts.findings import Verdict
from contracts.run import Name
from kernel.documents import Document, printable
from kernel.models import User
from runs.models import Agent, Case, IndexEntry, Revision, Run
from runs.redaction import redact
from runs.search.backends import backend
from runs.search.index import WAITED_FOR, catch_up, last_key
from runs.search.terms import FACTS, fact_term, query_terms
from runs.selectors import current, of_customer, spellings, visible_runs

ALL = 2**62
FEW = 10_000
"""Up to this many runs are fetched by their keys. More are dense enough to be met by walking back from the newest."""

Dollars = Annotated[float, Meta(ge=0, le=1e9)]


class RunFilter(Document):
    q: Annotated[str, Meta(max_length=400)] | None = None
    """Words that must all be in the input, the replies, or the tools' arguments and results."""
    id: Name | None = None
    """The start of the run's id."""
    agent: Name | None = None
    customer: Name | None = None
    case: Name | None = None
    scenario: Name | None = None
    revision: Name | None = None
    tool: Name | None = None
    model: Name | None = None
    verdict: Verdict | None = None
    kept_rules: bool | None = None
    origin: Run.Origin | None = None
    feedback: Literal["any", "negative", "positive"] | None = None
    min_cost: Dollars | None = None
    max_cost: Dollars | None = None
    since: datetime | None = None
    until: datetime | None = None
    """Runs that started before this. A time without a zone is UTC."""


def unindexed(wanted: RunFilter, wait_for: float = WAITED_FOR) -> int:
    """Bring the index up to date if the filter needs it, and say about how many runs it cannot see yet."""
    needs = (wanted.q, wanted.tool, wanted.model, wanted.feedback, wanted.min_cost, wanted.max_cost)
    return catch_up(wait_for) if any(each is not None for each in needs) else 0


def matching_runs(user: User, wanted: RunFilter, newest: int = ALL, before: int | None = None) -> QuerySet[Run]:
    return narrowed(current(visible_runs(user)), wanted, newest, before)


def narrowed(runs: QuerySet[Run], wanted: RunFilter, newest: int = ALL, before: int | None = None) -> QuerySet[Run]:
    """A search for words stops once it has the `newest` matches, so any other filter must be applied first."""
    first, last = 0, min(last_key(Run.objects.all()), ALL if before is None else before - 1)
    plain = {FACTS[name]: getattr(wanted, name) for name in ("scenario", "verdict", "origin", "kept_rules")}
    runs = runs.filter(**{name: value for name, value in plain.items() if value is not None})
    if wanted.agent:
        runs = runs.filter(agent__in=list(Agent.objects.filter(name=wanted.agent)))
    few, ends = None, None
    for model, condition in _conditions(wanted):
        # Asked for the newest runs that meet it, a planner would walk through all. So it is told where they are.
        rows = model._default_manager.filter(condition)
        if len(keys := list(rows.values_list("pk", flat=True)[:FEW])) < FEW:
            runs, few = runs.filter(backend().keyed(keys)), keys
            continue
        runs = runs.filter(condition if model is Run else Exists(rows.filter(pk=OuterRef("pk"))))
        if few is None and ends is None:
            ends = rows.aggregate(first=Min(F("pk") + 0), last=Max(F("pk") + 0))  # 0 keeps it off the keys' index
            first, last = ends["first"], min(last, ends["last"])
    terms = _terms(wanted)
    if terms is None:
        return runs if few is not None else runs.filter(pk__range=(first, last))
    if not terms or few == []:
        return runs.none()
    keys = backend().among(terms, few) if few else _newest_holding(runs, terms, first, last, newest)
    return runs.filter(backend().keyed(keys))


def _newest_holding(runs: QuerySet[Run], terms: set[str], first: int, last: int, newest: int) -> list[int]:
    """The index gives keys from the highest down, until enough of them pass the other filters."""
    found: list[int] = []
    asked = min(2 * newest, FEW)
    while len(found) < newest and (keys := backend().newest(terms, first, last, asked)):
        found += runs.filter(backend().keyed(keys), pk__range=(keys[-1], keys[0])).values_list("pk", flat=True)
        if len(keys) < asked:
            break
        last, asked = keys[-1] - 1, FEW + FEW // 2
    return sorted(found)[-newest:]


def _conditions(wanted: RunFilter) -> Iterator[tuple[type[Model], Q]]:
    """Those with an index of their own, and first those whose runs lie closest together.

    Names are looked up beforehand: through a join, PostgreSQL walks every run.
    """
    if wanted.case:
        cases = Case.objects.filter(agent__in=list(Agent.objects.only("pk")), key__in=spellings(wanted.case))
        yield Run, Q(case__in=list(cases))
    if wanted.customer:
        yield Run, of_customer(wanted.customer)
    ends = {"started_at__gte": wanted.since, "started_at__lt": wanted.until}
    if period := {name: end.replace(tzinfo=end.tzinfo or UTC) for name, end in ends.items() if end}:
        yield Run, Q(**period)
    if wanted.revision:
        yield Run, Q(revision__in=list(Revision.objects.filter(name=wanted.revision)))
    if wanted.id:
        yield Run, backend().starting(printable(wanted.id))
    if wanted.feedback:
        kinds = IndexEntry.Feedback.values if wanted.feedback == "any" else [wanted.feedback]
        yield IndexEntry, Q(feedback__gt="", feedback__in=kinds)
    costs = {"cost__gte": wanted.min_cost, "cost__lte": wanted.max_cost}
    if given := {name: cost for name, cost in costs.items() if cost is not None}:
        yield IndexEntry, Q(**given)


def _terms(wanted: RunFilter) -> set[str] | None:
    """None if no filter needs them. A card number is found by its placeholder, as it is stored."""
    words = (wanted.q or "").strip()
    if not (words or wanted.tool or wanted.model):
        return None
    terms = query_terms(redact(words))
    if words and not terms:
        return terms
    facts = ((name, getattr(wanted, name)) for name in ("tool", "model", *FACTS))
    return terms | {fact_term(name, value) for name, value in facts if value is not None}
