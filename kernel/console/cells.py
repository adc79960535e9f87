"""Values as a page shows them. `str()` of each is what a CSV file gets."""

import json
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib import admin
from django.db.models import Model
from django.utils import timezone
from django.utils.formats import number_format
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from kernel.console.responses import pages_of, url_of
from kernel.console.vocabulary import label_of, tone_of
from kernel.documents import Json, plain, printable

MAX_SHOWN = 4_000


class Cell(ABC):
    @abstractmethod
    def html(self) -> SafeString: ...


@dataclass(frozen=True)
class Badge(Cell):
    word: str

    def __str__(self) -> str:
        return self.word

    def html(self) -> SafeString:
        return format_html('<span class="badge {}">{}</span>', tone_of(self.word), label_of(self.word))


@dataclass(frozen=True)
class Link(Cell):
    text: object
    url: str

    def __str__(self) -> str:
        return str(self.text)

    def html(self) -> SafeString:
        return format_html('<a href="{}">{}</a>', self.url, clipped(str(self.text)))


@dataclass(frozen=True)
class Code(Cell):
    value: Json
    limit: int = 300

    def __str__(self) -> str:
        return as_text(self.value)

    def html(self) -> SafeString:
        return format_html("<code>{}</code>", excerpt(self.value, self.limit))


@dataclass(frozen=True)
class Hash(Cell):
    digest: str | None

    def __str__(self) -> str:
        return self.digest or ""

    def html(self) -> SafeString:
        return format_html('<code title="{}">{}</code>', self.digest, self.digest[:12]) if self.digest else show(None)


@dataclass(frozen=True)
class Noted(Cell):
    """A value with a quieter line below it."""

    value: object
    note: object

    def __str__(self) -> str:
        return str(self.value)

    def html(self) -> SafeString:
        return format_html("{}<small>{}</small>", show(self.value), show(self.note)) if self.note else show(self.value)


@dataclass(frozen=True)
class Share(Cell):
    part: int
    whole: int
    url: str = ""

    def __str__(self) -> str:
        return f"{self.part} of {self.whole}"

    def html(self) -> SafeString:
        bar = '<span class="share"><progress aria-hidden="true" value="{}" max="{}"></progress>{}</span>'
        count = f"{self.part}/{self.whole}"
        return format_html(bar, self.part, self.whole or 1, Link(count, self.url).html() if self.url else count)


@dataclass(frozen=True)
class Age(Cell):
    since: datetime

    def __str__(self) -> str:
        return self.since.isoformat(timespec="seconds")

    def html(self) -> SafeString:
        return _time(self.since, duration(timezone.now() - self.since))


def show(value: object) -> SafeString:
    """Any value as HTML. Text is always escaped, and a row links to its page."""
    match value:
        case Cell():
            return value.html()
        case None | "" | []:
            return SafeString('<span class="quiet">–</span>')
        case bool():
            return show(_("Yes") if value else _("No"))
        case int():
            return show(number_format(value, force_grouping=True))
        case datetime():
            return _time(value, f"{timezone.localtime(value):%Y-%m-%d %H:%M}")
        case Model() if admin.site.is_registered(type(value)):
            return Link(pages_of(type(value)).name_of(value), url_of(value)).html()
        case list() | tuple():
            return format_html('<span class="several">{}</span>', _each(value))
    return format_html("{}", clipped(str(value)))


def as_text(value: Json, *, indent: int | None = None) -> str:
    return value if isinstance(value, str) else json.dumps(plain(value), ensure_ascii=False, indent=indent)


def excerpt(value: Json, limit: int = MAX_SHOWN, *, indent: int | None = None) -> str:
    """The start of a value. The rest is never encoded, however large it is."""
    if isinstance(value, str):
        return clipped(value, limit)
    text = ""
    for piece in json.JSONEncoder(ensure_ascii=False, indent=indent, default=plain).iterencode(value):
        text += piece[: limit + 1]
        if len(text) > limit:
            break
    return clipped(text, limit)


def clipped(text: str, limit: int = MAX_SHOWN) -> str:
    return printable(text if len(text) <= limit else f"{text[:limit]}…")


def abbreviated(revision: object) -> str:
    """For a heading or a link: a git commit goes by its first characters."""
    return re.sub(r"\b([0-9a-f]{12})[0-9a-f]{28,52}\b", r"\1", str(revision))


def percent(share: float | None) -> str | None:
    """A share that is near none or all keeps a decimal, so that rare failures do not read as none."""
    if share is None:
        return None
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def milliseconds(count: float | None) -> str | None:
    if count is None:
        return None
    return f"{count:.0f} ms" if count < 1000 else f"{count / 1000:,.1f} s"


def duration(span: timedelta) -> str:
    now = timezone.now()
    return timesince(now - span, now, depth=1) if span >= timedelta(minutes=1) else _("under a minute")


def _each(values: list[object] | tuple[object, ...]) -> SafeString:
    return format_html_join(" ", "<span>{}</span>", ((show(value),) for value in values))


def _time(moment: datetime, text: str) -> SafeString:
    local = timezone.localtime(moment)
    return format_html('<time datetime="{}" title="{}">{}</time>', local.isoformat(), f"{local:%F %T %Z}", text)
