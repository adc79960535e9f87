from html.parser import HTMLParser
from xml.etree.ElementTree import fromstring

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from contracts.prices import Spend
from contracts.revision import revision_label
from releases.gate.facts import GateTrial
from releases.reports import html, junit, markdown
from releases.reports.phrases import cost, untested
from tests.releases.facts import facts_of, failure, item, steady
from tests.releases.packages import package_of

HOSTILE = "a | b <script>alert(1)</script> [x](http://example.com) @team \0\x1b[2J\ud800\n# c"
FACTS = facts_of(*steady(), item(HOSTILE, "P", "F"), failure(candidate="F"))


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(text.encode().decode())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_junit_fails_what_blocks_skips_what_is_unfixed_and_names_each_test_once():
    twins = tuple(replace(each, title="twin") for each in FACTS.items[:2])
    root = fromstring(junit.render(package_of(replace(FACTS, items=twins + FACTS.items[2:]))).encode())
    cases = {(case.get("classname"), case.get("name")): [child.tag for child in case] for case in root.iter("testcase")}
    assert len(cases) == sum(int(suite.get("tests")) for suite in root)
    assert [name[:5] for (_, name), results in cases.items() if results == ["failure"]] == ["items", "suite", "a | b"]
    assert cases["support.items", "the failure"] == ["skipped"]


def test_the_html_report_is_self_contained_and_shows_titles_as_text():
    page = Page(html.render(package_of(FACTS, in_both_roles=("sam",))))
    assert page.tags.isdisjoint({"script", "link", "img", "a", "iframe"})
    for expected in ["<script>alert(1)</script>", "Blocked: release 7", "Not fixed by this release", "sam both"]:
        assert expected in page.text


def test_the_markdown_summary_shows_titles_as_text():
    page = Page(MarkdownIt().enable("table").render(markdown.render(package_of(FACTS))))
    assert page.tags.isdisjoint({"script", "a", "h1"})
    assert "a | b <script>alert(1)</script>" in page.text
    assert "@team" not in page.text


def test_a_dataset_of_nothing_but_failures_is_called_out():
    def told(*items):
        return " ".join(untested(package_of(facts_of(*items)).record))

    assert "dataset sample" in told(failure())
    assert "dataset sample" not in told(failure(), *steady(1))


def test_a_report_leads_with_the_verdict_what_blocks_what_went_untested_and_the_cost():
    facts = facts_of(*steady(), item("broken", "P", "F"), item("never worked", "F", "F"))
    shown, folded = markdown.render(package_of(facts)).split("<details>", 1)
    headings = [line.lstrip("# ") for line in shown.splitlines() if line.startswith("#")]
    assert headings[:4] == ["Blocked: release 7 of support", "Why it is blocked", "Not tested", "Cost"]
    assert "no regression could show: “never worked”" in shown
    assert ("steady 1" in shown, "steady 1" in folded) == (False, True)


@pytest.mark.parametrize(("price", "told"), [(0.25, "$0.5000"), (None, "price unknown")])
def test_the_cost_leaves_out_reused_trials_and_takes_no_unknown_price_for_free(price, told):
    trials = [GateTrial("pass", id=n, spent=Spend(1, 600, price), reused_answers=2, reused=n > 1) for n in range(6)]
    record = package_of(facts_of(item("any", trials[3:], trials[:3]))).record
    assert (
        cost(record)
        == f"2 trials run: 2 model calls, 1,200 tokens, {told}. Reused 4 earlier trials and 4 model answers."
    )


@pytest.mark.parametrize(
    ("name", "shown"),
    [("HEAD", ""), ("HEAD~1", ""), ("HEAD at cccccccccccc", ""), ("c" * 40, ""), ("main", "main at ")],
)
def test_a_revision_is_named_by_its_commit(name, shown):
    assert revision_label(name, "c" * 40, "f" * 64) == f"{shown}cccccccccccc (ffffffff)"


def test_items_with_one_title_are_told_apart(shop):
    shop.add_guard("Twin", "B-1")
    shop.add_guard("Twin", "B-2", key="other")
    assert len({each.title for each in shop.gate().verdict.items}) == 3


def test_a_report_leads_with_what_was_declared_tested_though_no_tool_changed():
    facts = facts_of(item("dates", role="guard", lost_rule=True), tested="Read every reply.")
    assert "Read every reply." in untested(package_of(facts).record)[0]
