"""The base of every API view."""

from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar, cast

from django.db.models import Model, QuerySet
from msgspec import Meta
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from kernel.documents import Document, View, loads, parse
from kernel.ledger import Reason
from kernel.models import User

T = TypeVar("T")
M = TypeVar("M", bound=Model)

Id = Annotated[int, Meta(ge=0, le=2**53)]


class Page(View, Generic[T]):
    results: list[T]
    next: str | None


class PageQuery(Document, forbid_unknown_fields=False):
    """Subclass it to add a list's filters."""

    limit: Annotated[int, Meta(ge=1, le=1000)] = 100
    before: Id | None = None


class Reasoned(Document):
    """The body of an action that only needs a why."""

    reason: Reason


class Selection(Document):
    """The body of an action on many rows."""

    ids: Annotated[list[Id], Meta(min_length=1, max_length=20_000)]
    reason: Reason = ""


class Endpoint(APIView):
    """Parses into typed values, calls one service or selector, and returns typed values."""

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def body(self, kind: type[T]) -> T:
        return parse(loads(self.request.body or b"{}"), kind)

    def query(self, kind: type[T]) -> T:
        return parse(self.request.query_params.dict(), kind, strict=False)

    def page(self, rows: QuerySet[M], show: Callable[[M], Any]) -> Response:
        """Newest first, by key rather than by offset, so that the last page costs what the first does."""
        query = self.query(PageQuery)
        if query.before is not None:
            rows = rows.filter(pk__lt=query.before)
        found = list(rows.order_by("-pk")[: query.limit + 1])
        shown, following = found[: query.limit], None
        if len(found) > query.limit:
            following = replace_query_param(self.request.build_absolute_uri(), "before", shown[-1].pk)
        return Response(Page([show(row) for row in shown], following))
