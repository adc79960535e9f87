"""Reading environment variables. An empty one is unset, and a wrong one stops the process with its name."""

import math
import os
from collections.abc import Sequence
from typing import TypeVar
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

N = TypeVar("N", int, float)


def text(name: str, default: str = "") -> str:
    return os.environ.get(name) or default


def words(name: str) -> list[str]:
    return text(name).lower().replace(",", " ").split()


def choice(name: str, default: str, choices: Sequence[str]) -> str:
    value = text(name, default).upper()
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}.")
    return value


def number(name: str, default: N, *, least: float) -> N:
    """Whole, if the default is."""
    kind = "a whole number" if isinstance(default, int) else "a number"
    wrong = ImproperlyConfigured(f"{name} must be {kind}, {least} or more.")
    try:
        value = type(default)(text(name) or default)
    except ValueError:
        raise wrong from None
    if not least <= value < math.inf:
        raise wrong
    return value


def address(name: str, *schemes: str) -> str:
    """An error never quotes the address, which may hold a password."""
    url, starts = text(name), tuple(f"{scheme}://" for scheme in schemes)
    if url and not url.startswith(starts):
        raise ImproperlyConfigured(f"{name} must start with {' or '.join(starts)}")
    try:
        _ = urlsplit(url).port
    except ValueError:
        raise ImproperlyConfigured(f"{name} has a wrong host or port. Percent-encode a password in it.") from None
    return url
