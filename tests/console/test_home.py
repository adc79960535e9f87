"""The home page's rates."""

import html
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from contracts.run import parse_run
from kernel.console.cells import percent
from runs.search import index
from runs.services.runs import record_runs
from tests.support import bad_run, good_run


def ago(days):
    return (timezone.now() - timedelta(days=days)).isoformat()


def tally():
    while index.index_next_batch():
        pass


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(index, "BATCH", 2)


def test_only_real_traffic_counts(qa, desk):
    desk.record(*(good_run(f"good-{n}", started_at=ago(n)) for n in range(4)), bad_run(started_at=ago(5)))
    desk.record(bad_run("injected", fault_injected=True), bad_run("again", source={"format": "replay"}))
    assert "Failed a check 20% Of 5 runs, on arrival" in qa.open("/admin/").text


def test_a_run_that_was_superseded_before_the_index_reached_it_counts_once(qa, desk, operator):
    desk.record(bad_run("late"), good_run("a"), good_run("b"))
    record_runs([parse_run(good_run("late"))], by=operator, on_conflict="supersede")
    assert "Failed a check 0% Of 3 runs, on arrival" in qa.open("/admin/").text


def test_cost_tokens_and_duration_are_shown_by_model_and_each_figure_opens_its_runs(qa, desk):
    def call(model, cost):
        return {"layer": "provider", "model": model, "usage": {"input_tokens": 100, "cost": cost}}

    desk.record(good_run("both", steps=[call("small", 1), call("large", 4)], duration_ms=1000, started_at=ago(1)))
    desk.record(good_run("cheap", steps=[call("small", 2)], duration_ms=3000, started_at=ago(2)))
    page = qa.open("/admin/?by=model")
    assert "Cost $7.00 Of 2 runs Tokens used 300 Of 2 runs Duration, p95 2.9 s" in page.text
    assert re.search(r"small 2 \d+% \$3.00 200 2.9 s large 1 \d+% \$4.00 100 1.0 s", page.text)
    [link] = re.findall(r'href="([^"]+)">\$4.00<', qa.client.get("/admin/").text)
    listed = qa.open(html.unescape(link)).text
    assert ("both" in listed, "cheap" in listed) == (True, False)


def test_a_run_that_is_superseded_after_it_was_tallied_counts_once(qa, desk, operator):
    desk.record(bad_run("late"), good_run("a"))
    tally()
    record_runs([parse_run(good_run("late")), parse_run(good_run("b"))], by=operator, on_conflict="supersede")
    assert "Failed a check 0% Of 3 runs, on arrival" in qa.open("/admin/").text
    tally()
    assert "Failed a check 0% Of 3 runs, on arrival" in qa.open("/admin/").text


@pytest.mark.parametrize(("days", "rate"), [(7, "0% Of 1"), (30, "50% Of 2"), (90, "67% Of 3")])
def test_the_period_ends_at_the_newest_run_that_is_not_in_the_future(days, rate, qa, desk):
    desk.record(good_run(started_at=ago(400)), *(bad_run(f"bad-{n}", started_at=ago(n)) for n in (410, 450, -9)))
    tally()
    assert f"Failed a check {rate} runs" in qa.open(f"/admin/?days={days}").text


def test_a_team_gets_the_rates_of_its_own_agents(visit, desk):
    desk.record(good_run("a"), good_run("b"), *(bad_run(key, agent="billing", error="Boom") for key in "cde"))
    tally()
    assert "Failed a check 100% Of 3 runs" in visit("qa_owner", "biller", agents=["billing"]).open("/admin/").text


def test_an_earlier_revision_keeps_its_reliability_beside_a_busier_one(qa, desk, monkeypatch):
    monkeypatch.setattr("runs.admin.trends.SAMPLE", 20)
    desk.record(good_run("a", revision="old"), bad_run("b", revision="old"))
    desk.record(*(good_run(f"good-{n}", revision="new") for n in range(30)))
    assert "new support 30 0% 100% 100% 100% 100% old support 2 50% 50% 0%" in qa.open("/admin/").text


def test_a_rare_failure_is_not_rounded_to_none():
    assert [percent(share) for share in (0, 0.002, 0.5, 0.998, 1)] == ["0%", "0.2%", "50%", "99.8%", "100%"]
