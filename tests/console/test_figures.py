"""Each figure on Home is that of the list that it opens."""

import csv
import html
import re
from datetime import timedelta

from django.utils import timezone

from datasets.selectors import dataset_named
from datasets.services.samples import add_runs
from datasets.services.versions import publish_dataset
from investigations.models import Investigation
from investigations.services.intake import assign
from investigations.services.reviews import Decision, review
from kernel.console.cells import percent
from releases.services.remediations import propose_remediation, verify_remediation
from tests.releases.conftest import ready, shop  # noqa: F401
from tests.support import bad_run, good_run


def listed(visitor, link):
    url = html.unescape(link)
    export = visitor.client.get(f"{url}{'&' if '?' in url else '?'}format=csv")
    return len(list(csv.DictReader(b"".join(export).decode().splitlines())))


def test_what_waits_is_as_many_as_its_list_holds(visit, desk, shop, ready):  # noqa: F811
    admin = visit("admin")
    unfixed, _member = desk.failure("lead", "A-2"), desk.failure("member", "A-3")
    review(unfixed, Decision("regression_candidate", whole_group=True, dataset="other"), by=desk.qa)
    begun, verified = (
        desk.confirmed("begun", "A-4", dataset="other"),
        desk.confirmed("verified", "A-5", dataset="other"),
    )
    publish_dataset(dataset_named(shop.agent, "other"), by=desk.qa)
    (shop.folder / "now/prompt.txt").write_text("Another revision, which no gate has seen.")
    propose_remediation(begun, shop.revision(), by=shop.engineer, summary="Look first.")
    proposed = propose_remediation(verified, shop.revision(), by=shop.engineer, summary="Look first.")
    verify_remediation(proposed, by=shop.engineer)
    assign([desk.confirmed("unpublished", "A-6"), desk.failure("mine", "A-7")], admin.user, by=desk.qa)
    desk.failure("nobody's", "A-8")
    add_runs(shop.agent, desk.record(good_run("sampled", "A-9")), by=desk.qa)
    assert Investigation.objects.filter(state="confirmed").count() == 4

    for home in ("/admin/", "/admin/?agent=support"):
        tiles = re.findall(r'waiting" href="(.+?)"><span>(.+?)</span><strong>(\d+)', admin.client.get(home).text)
        counted = {label: int(number) for _link, label, number in tiles}
        assert counted == {label: listed(admin, link) for link, label, _number in tiles}
        assert (len(counted), counted.pop("Failures to review"), set(counted.values())) == (9, 2, {1})
    assert "Failures: 2" in admin.open("/admin/investigations/investigation/").text


def test_a_rate_is_the_share_of_the_runs_that_its_list_holds(qa, desk):
    desk.record(*(good_run(f"good-{n}") for n in range(4)), bad_run(), bad_run("late"))
    desk.record(good_run("unjudged", scenario=None), good_run("unjudged-too", scenario=None))
    desk.record(good_run("late"), on_conflict="supersede")
    desk.record(bad_run("injected", fault_injected=True), bad_run("again", source={"format": "replay"}))
    rates = re.findall(r'<a href="(/admin/runs/run/[^"]+)">([\d.]+%)</a>', qa.client.get("/admin/").text)
    assert len(rates) >= 3
    assert [percent(listed(qa, link) / 8) for link, _rate in rates] == [rate for _link, rate in rates]


def test_the_runs_of_no_revision_open_no_list_of_every_revision(qa, desk):
    desk.record(
        good_run(revision=None), good_run("older", revision=None, started_at=f"{timezone.now() - timedelta(days=1)}")
    )
    page = qa.client.get("/admin/?by=revision").text
    assert ("Not named" in page, "revision=" in page.replace("by=revision", "")) == (True, False)
