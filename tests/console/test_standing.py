"""The console calls nothing ready, deployed or active that is not."""

import re
from unittest.mock import patch

from datasets.models import Dataset
from datasets.services.batches import start_experiment
from datasets.services.samples import add_runs
from investigations.services.candidates import approve_candidates
from investigations.services.intake import assign
from kernel.console.responses import url_of
from kernel.documents import dumps
from releases.bindings import standing
from releases.selectors import evidence_of
from releases.services.remediations import verify_remediation
from releases.summaries import show_release
from resolveai.cli.gate.reports import print_package
from tests.console.pages import Page
from tests.releases.conftest import ready, shop  # noqa: F401
from tests.support import bad_run, good_run

RELEASES = "/admin/releases/releasecandidate/"


def test_a_release_is_listed_as_ready_only_while_it_can_be_approved(qa, shop, ready):  # noqa: F811
    assert url_of(ready) in qa.open(f"{RELEASES}?ready=yes").links
    shop.add_guard()
    assert url_of(ready) not in qa.open(f"{RELEASES}?ready=yes").links
    assert "Stale" in qa.open(RELEASES).text
    shop.report(ready, "deployment")
    assert "Deployed without good evidence" in qa.open(RELEASES).text


def test_a_gate_with_no_branch_leaves_a_colleagues_release_ready(shop, ready, member):  # noqa: F811
    shop.engineer = member("engineer", "colleague")
    shop.gate()
    ready.refresh_from_db()
    assert ready.state == "ready_for_approval"


def test_a_release_that_was_rolled_back_or_went_stale_is_ready_on_no_page(visit, shop, ready):  # noqa: F811
    manager = visit("release_manager")
    assert f"{RELEASES}?ready=yes" in manager.open("/admin/").links
    shop.add_guard()
    assert f"{RELEASES}?ready=yes" not in manager.open("/admin/").links
    assert "Ready for approval" not in manager.open(url_of(shop.case)).text
    shop.report(ready, "deployment", "rollback")
    assert standing(type(ready).objects.get()) == "rolled_back"


def test_an_investigation_shows_its_release_as_it_stands_today(qa, shop, ready):  # noqa: F811
    def badges():
        panel = qa.client.get(url_of(shop.case)).text.partition("Whether it is fixed")[2].partition("</ol>")[0]
        overall, *_between, release = re.findall(r'class="badge \w+">(.+?)<', panel)
        return overall, release

    assert badges() == ("Ready for approval", "Ready for approval")
    shop.add_guard()
    assert badges() == ("Stale", "Stale")
    shop.report(ready, "deployment")
    assert badges() == ("Deployed without good evidence", "Deployed without good evidence")
    shop.report(ready, "rollback")
    assert badges() == ("Awaiting verification", "Rolled back")


def test_a_guard_goes_by_what_was_asked_wherever_it_is_listed(qa, desk, shop):  # noqa: F811
    [run] = desk.record(good_run("9f3a", "A-7", input={"message": "Has the zebra's refund for A-7 come?"}))
    [guard] = add_runs(shop.agent, [run], by=desk.qa, role="guard")
    approve_candidates([guard], by=desk.qa)
    dataset = Dataset.objects.get()
    texts = [qa.open(url).text for url in (url_of(guard), url_of(dataset), url_of(dataset, "publish"))]
    version = desk.publish()
    shop.edit("right")
    experiment = start_experiment(version, shop.revision("v1"), shop.revision(), by=shop.engineer, trials=1)
    texts += [qa.open(url_of(each)).text for each in (dataset, version, experiment, experiment.batch, shop.gate())]
    texts += [qa.open("/admin/datasets/item/?q=zebra").text]
    assert [text for text in texts if "Has the zebra's refund" not in text] == []
    assert "zebra" not in guard.title


def test_a_gates_report_says_what_a_broken_guard_was_asked_but_not_to_a_ci_job(desk, shop, member, capsys):  # noqa: F811
    first = bad_run("9f3a", "A-7", scenario=None, input={"message": "Any news of A-7?"})
    first["steps"][0]["output"], first["outcome"] = [], {"reply": "We are on it."}
    [run] = desk.record(first)
    approve_candidates(guards := add_runs(shop.agent, [run], by=desk.qa, role="guard"), by=desk.qa)
    desk.publish()
    shop.edit("over-eager")
    release = shop.gate()
    print_package(evidence_of(release).package, show_release(release, shop.engineer))
    report = " ".join(capsys.readouterr().out.split())
    assert "broke 1 guard: “Any news of A-7?” (in fresh trials, passes 0 of 8, failing required_action of" in report
    assert f"“Any news of A-7?” ({guards[0].title}). create_ticket is required" in report
    assert show_release(release, member("runner")).asked == {}
    assert "Any news" not in dumps(evidence_of(release).package.record)


def test_a_form_that_no_longer_applies_leads_to_the_row_as_it_is(qa, desk):
    page = Page(qa.client.get(url_of(confirmed := desk.confirmed(), "review"), follow=True))
    assert (page.url, "“Review” does not apply here now" in page.text) == (url_of(confirmed), True)


def test_a_syntax_error_is_shown_on_its_remediation_release_and_experiment(qa, shop):  # noqa: F811
    (shop.folder / "now/agent.py").write_text("def handle(:")
    remediation = verify_remediation(shop.propose(), by=shop.engineer)
    sides = shop.revision("v1"), shop.revision()
    experiment = start_experiment(Dataset.objects.get().active, *sides, by=shop.engineer, trials=1)
    assert ["SyntaxError" in qa.open(url_of(each)).text for each in (remediation, shop.gate(), experiment)] == [
        True
    ] * 3


def test_an_experiments_item_that_has_not_run_is_pending(qa, shop):  # noqa: F811
    shop.edit("right")
    with patch("replay.batches.lifecycle.enqueue"):
        sides = shop.revision("v1"), shop.revision()
        text = qa.open(url_of(start_experiment(Dataset.objects.get().active, *sides, by=shop.engineer))).text
    assert ("Pending" in text, "10 of its trials have not run." in text, "Inconclusive" in text) == (True, True, False)


def test_a_run_that_cannot_be_replayed_says_so_before_it_is_confirmed(qa, desk):
    assert "can only be dismissed" in qa.open(url_of(desk.failure(not_captured=["The input was not sent."]))).text


def test_a_group_is_what_the_queues_filter_leaves_of_it(qa, desk):
    mine = [desk.failure(f"bad-{number}") for number in range(4)][:2]
    assign(mine, qa.user, by=desk.qa)
    [link] = [link for link in qa.open("/admin/investigations/investigation/?assignee=me").links if "/change/" in link]
    assert "Include 1 similar" in qa.open(link).text
    [line] = [link for link in qa.open("/admin/investigations/investigation/?assignee=me").links if "view=each" in link]
    assert len([link for link in qa.open(line).links if "/change/" in link]) == 2


def test_a_form_with_nothing_to_choose_from_says_so(visit):
    assert "There is none to choose yet." in visit("engineer").open(f"{RELEASES}do/gate/").text
