"""The base of every API view: a bearer token in, and typed documents in and out."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Generic, NamedTuple, TypeVar, cast, get_type_hints

from django.db.models import Model, QuerySet
from django.http import HttpResponseBase
from msgspec import Meta
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from kernel.accounts import authenticate
from kernel.documents import Document, View, dumps, loads, parse
from kernel.ledger import Reason
from kernel.models import User
from kernel.rows import row_numbered

T = TypeVar("T")
M = TypeVar("M", bound=Model)
Handler = TypeVar("Handler", bound=Callable[..., Any])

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


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, object] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        user = authenticate(secret.strip())
        if user is None:
            message = "This token is unknown, expired or revoked. Make one with `resolveai token create`."
            raise AuthenticationFailed(message, "invalid_token")
        return user, user.token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class DocumentRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: object, accepted_media_type: Any = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else dumps(data).encode()


class Operation(NamedTuple):
    """What a handler takes and gives. The OpenAPI schema is written from it."""

    statuses: tuple[int, ...] = (200,)
    permission: str = ""
    body: Any = None
    returns: Any = Any
    query: Any = None


def operation(
    *statuses: int, permission: str = "", body: Any = None, returns: Any = Any
) -> Callable[[Handler], Handler]:
    """Say what a handler's signature cannot: a status other than 200, or a permission to check before all else.

    `body` and `returns` are for a handler that reads the request, or builds the response, itself.
    """

    def mark(handler: Handler) -> Handler:
        vars(handler)["operation"] = Operation(statuses or (200,), permission, body, returns)
        return handler

    return mark


def among(visible: Callable[[User], QuerySet[M]]) -> Callable[[int, User], M]:
    """Finds the row with a path's `id` among those that the user may see."""
    return lambda number, user: row_numbered(visible(user), number)


class Endpoint(APIView):
    """A view whose `get` and `post` take typed values, call one service or selector, and return a typed value.

    The parameters `body` and `query` are parsed by their annotations. One that is `Annotated[Model, find]` is the row
    that `find(id, user)` gives. Any other is that part of the path. They are filled in their order.
    """

    authentication_classes = [BearerAuthentication]
    renderer_classes = [DocumentRenderer]

    def __init_subclass__(cls) -> None:
        for method in vars(cls).keys() & {"get", "post"}:
            setattr(cls, method, _as_view_method(getattr(cls, method)))

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def page(self, query: PageQuery, rows: QuerySet[M], show: Callable[[M], T]) -> Page[T]:
        """Newest first, by key rather than by offset, so that the last page costs what the first does."""
        if query.before is not None:
            rows = rows.filter(pk__lt=query.before)
        found = list(rows.order_by("-pk")[: query.limit + 1])
        shown, following = found[: query.limit], None
        if len(found) > query.limit:
            following = replace_query_param(self.request.build_absolute_uri(), "before", shown[-1].pk)
        return Page([show(row) for row in shown], following)

    def _argument(self, name: str, kind: Any) -> object:
        if name == "body":
            return parse(loads(self.request.body or b"{}"), kind)
        if name == "query":
            return parse(self.request.query_params.dict(), kind, strict=False)
        return self.kwargs[name] if name in self.kwargs else kind.__metadata__[0](self.kwargs["id"], self.user)


def _as_view_method(handler: Callable[..., object]) -> Callable[..., HttpResponseBase]:
    kinds = get_type_hints(handler, include_extras=True)
    declared, returns = getattr(handler, "operation", Operation()), kinds.pop("return")

    @wraps(handler)
    def respond(view: Endpoint, request: Request, **_path: object) -> HttpResponseBase:
        if declared.permission:
            view.user.require(declared.permission)
        answer = handler(view, **{name: view._argument(name, kind) for name, kind in kinds.items()})
        return answer if isinstance(answer, HttpResponseBase) else Response(answer, declared.statuses[0])

    vars(respond)["operation"] = declared._replace(
        body=kinds.get("body", declared.body),
        query=kinds.get("query"),
        returns=returns if declared.returns is Any else declared.returns,
    )
    return respond
