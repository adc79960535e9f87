"""Filters through which templates show values."""

import re

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from kernel.console import cells, vocabulary
from kernel.console.markdown import markdown
from kernel.console.panels import Row

register = template.Library()

register.filter("show", cells.show)
register.filter("markdown", markdown)
register.filter("label", vocabulary.label_of)
register.filter("tone", vocabulary.tone_of)
register.filter("event_label", vocabulary.event_label)
register.filter("event_tone", vocabulary.event_tone)


@register.filter
def badge(word: str) -> SafeString:
    return cells.Badge(word).html()


@register.filter
def prose(message: object) -> SafeString:
    """A message that is also printed in terminals, with what it has in backticks as code."""
    parts = re.split("`([^`]+)`", cells.clipped(str(message)))
    return SafeString("".join(format_html("<code>{}</code>" if i % 2 else "{}", part) for i, part in enumerate(parts)))


@register.filter
def icon(name: str) -> SafeString:
    """Drawn by the style sheet, so that its name is neither read out nor copied."""
    return format_html('<span class="icon" data-icon="{}" aria-hidden="true"></span>', name)


@register.filter
def table_cells(row: Row) -> SafeString:
    """A template loop over a page's cells would take most of its time."""
    return format_html_join("", '<td data-label="{}">{}</td>', ((name, cells.show(cell)) for name, cell in row.items()))
