"""JUnit XML: one test for each condition and each item."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from releases.evidence.package import Package
from releases.reports.phrases import one_line, spaced

_Test = tuple[str, str | None, str]
"""A name, `failure`, `skipped` or None for a pass, and a message."""


def render(package: Package) -> str:
    verdict, agent = package.record.verdict, package.record.agent
    conditions: list[_Test] = [
        (
            each.name,
            "failure" if each.blocks else "skipped" if each.status == "not_required" else None,
            f"{each.reason} {each.next_step}".strip(),
        )
        for each in verdict.conditions
    ]
    titles = Counter(one_line(item.title) for item in verdict.items)
    items: list[_Test] = [
        (
            item.title if titles[one_line(item.title)] == 1 else f"{item.title} [{item.key}]",
            "failure" if item.status == "blocking" else None if item.status in ("passing", "fixed") else "skipped",
            f"{spaced(item.status)}: passes {item.candidate_passes} of {item.candidate_trials}",
        )
        for item in verdict.items
    ]
    root = Element("testsuites", name="resolveai gate")
    root.extend([_suite(f"{agent}.conditions", conditions), _suite(f"{agent}.items", items)])
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _suite(name: str, tests: list[_Test]) -> Element:
    results = Counter(result for _, result, _ in tests)
    counts = {"tests": len(tests), "failures": results["failure"], "errors": 0, "skipped": results["skipped"]}
    suite = Element("testsuite", {key: str(value) for key, value in counts.items()}, name=one_line(name))
    for title, result, message in tests:
        test = SubElement(suite, "testcase", classname=one_line(name), name=one_line(title))
        if result:
            SubElement(test, result, message=one_line(message)).text = one_line(message)
    return suite
