"""From a request to a page, and from a row to its address."""

from typing import Any, cast
from urllib.parse import urlencode

from django.conf import settings
from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse

from kernel.documents import printable
from kernel.home import address_file
from kernel.models import User


def user_of(request: HttpRequest) -> User:
    """The site lets nobody reach a page without signing in."""
    return cast(User, request.user)


def pages_of(model: type[Model]) -> Any:
    """Its `Pages`, a class that this module cannot import."""
    return admin.site.get_model_admin(model)


def page(request: HttpRequest, template: str, title: object, *, status: int = 200, **context: object) -> HttpResponse:
    html = render_to_string(template, admin.site.each_context(request) | {"title": title} | context, request)
    return HttpResponse(printable(html), status=status)


def list_url(model: type[Model], /, **query: object) -> str:
    url = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    return f"{url}?{urlencode(query)}" if query else url


def row_url(model: type[Model], number: object, view: str = "change") -> str:
    return f"{list_url(model)}{number}/{view}/"


def url_of(row: Model, view: str = "change") -> str:
    return row_url(type(row), row.pk, view)


def console_link(model: type[Model] | None = None, number: int | None = None, server: str = "") -> str:
    """The full address of a row, a list or Home, for commands and alerts. `reverse` would import every page."""
    pages = f"{model._meta.app_label}/{model._meta.model_name}/" if model else ""
    server = server or settings.PUBLIC_URL or _last_served()
    return f"{server}/admin/{pages}{f'{number}/change/' if number else ''}"


def _last_served() -> str:
    """Until a server has run, the address that `serve` takes by default."""
    return (address_file().read_text() if address_file().exists() else "") or "http://127.0.0.1:8000"
