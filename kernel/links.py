"""Addresses of console pages, for where there is no request: commands and alerts."""

from django.conf import settings
from django.db.models import Model


def console_link(model: type[Model] | None = None, number: int | None = None, server: str = "") -> str:
    """Of a row, a list, or Home. Reversing the URL would make every command import the whole console."""
    pages = f"{model._meta.app_label}/{model._meta.model_name}/" if model else ""
    server = server or settings.PUBLIC_URL or "http://127.0.0.1:8000"
    return f"{server}/admin/{pages}{f'{number}/change/' if number else ''}"
