"""One page for an approver. It loads nothing and runs nothing, so it can be attached to a ticket."""

from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from releases.evidence.package import Package
from releases.reports.outline import Bullets, Content, Pairs, Section, Status, Table, sections
from releases.reports.phrases import headline, one_line


def render(package: Package) -> str:
    record = package.record
    style = Element("style")
    style.text = files(__package__).joinpath("report.css").read_text("utf-8")
    head = _tag(
        "head",
        Element("meta", charset="utf-8"),
        Element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", headline(record)),
        style,
    )
    tone = "unsure" if record.dataset.approval_obstacle and not record.verdict.blocking else record.verdict.state
    main = _tag(
        "main",
        _tag("h1", headline(record), **{"class": tone}),
        _tag("p", "The gate does not approve: that decision is yours."),
        *map(_section, sections(package)),
        _tag("p", "This page is not signed. To check the package that it was made from, and make it again:"),
        _tag("pre", "resolveai verify evidence.json --key public.pem --html report.html"),
    )
    page = _tag("html", head, _tag("body", main), lang="en")
    return f"<!doctype html>\n{tostring(page, encoding='unicode', method='html')}"


def _section(section: Section) -> Element:
    frame, title = ("details", "summary") if section.folded else ("section", "h2")
    return _tag(frame, _tag(title, section.heading), _content(section.content))


def _content(content: Content) -> Element:
    match content:
        case Bullets(lines):
            return _tag("ul", *(_tag("li", line) for line in lines))
        case Pairs(pairs):
            return _tag("dl", *(part for name, value in pairs for part in (_tag("dt", name), _tag("dd", value))))
        case Table(columns, rows):
            head = _tag("thead", _tag("tr", *(_tag("th", column) for column in columns)))
            return _tag("table", head, _tag("tbody", *(_tag("tr", *map(_cell, row)) for row in rows)))


def _cell(text: str) -> Element:
    return _tag("td", text, **{"class": f"status {text.replace(' ', '_')}"} if isinstance(text, Status) else {})


def _tag(name: str, *content: Element | str, **attributes: str) -> Element:
    """Text goes in as text, and the serializer escapes it."""
    element = Element(name, attributes)
    element.text = one_line("".join(part for part in content if isinstance(part, str)))
    element.extend(part for part in content if isinstance(part, Element))
    return element
