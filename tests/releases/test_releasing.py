import pytest

from datasets.models import Item
from datasets.selectors import dataset_named
from datasets.services.item_changes import ItemChange, retire_items, revise_items
from datasets.services.samples import add_runs
from datasets.services.versions import publish_dataset
from evaluation.services.evaluators import activate, load_functions
from evaluation.services.results import try_again
from investigations.evidence.projection import evidence_package
from investigations.services.candidates import approve_candidates
from investigations.services.reviews import Decision, correct_review
from kernel.documents import dumps
from kernel.errors import NotFound, Refused
from releases.gate.policy import GatePolicy
from releases.reports.phrases import caveats, headline, untested
from releases.selectors import evidence_of
from releases.services.releases import update_release
from releases.services.remediations import verify_remediation
from releases.services.standards import set_policy
from runs.services.scenarios import apply_scenarios
from tests.releases.workshop import blocking, git
from tests.support import good_run, truth


def test_an_edit_that_fixes_the_failure_is_found_proved_and_left_for_others_to_approve(shop, ready):
    improvement = evidence_package(ready.affected_investigations.get()).improvement_evidence
    assert (shop.case_state, ready.remediations.get().state) == ("resolved", "verified")
    assert improvement.improvement == "ready_for_external_approval"
    assert {improvement.release.external_approval, improvement.release.production_release} == {"waiting_integration"}
    assert ready.way_back.startswith("Go back to v1")


def test_a_candidate_that_still_fails_never_reads_as_a_fix(shop):
    shop.edit("buggy", note="tidied")
    assert blocking(shop.gate()) == {"dataset": "fail"}
    shop.add_guard()
    routine = shop.gate()
    assert (routine.state, routine.verdict.fixes, shop.case_state) == ("ready_for_approval", (), "confirmed")
    assert [item.title for item in routine.verdict.still_failing] == ["Duplicate ticket"]
    assert blocking(shop.gate(fixes=(shop.case.pk,))) == {"fix": "fail", "forbidden_writes": "fail"}


def test_an_over_eager_fix_is_blocked_by_the_guard_that_it_broke_and_reopens_its_case(shop):
    shop.edit("over-eager")
    verify_remediation(shop.propose(), by=shop.engineer)
    assert shop.case_state == "resolved"
    shop.add_guard()
    release = shop.gate()
    assert blocking(release) == {"guards": "fail"}
    assert "“First contact gets a ticket”" in release.reasons[0]
    assert shop.case_state == "confirmed"
    assert evidence_package(shop.case).improvement_evidence.improvement == "blocked"


def test_an_item_that_is_edited_keeps_its_old_content_in_old_results(shop, ready):
    item = Item.objects.get()
    revise_items([item], ItemChange(contract={"reply_facts": ["T-7"]}), by=shop.desk.qa, reason="Name the ticket.")
    shop.desk.publish()
    successor = update_release(ready, by=shop.engineer)
    assert (successor.state, successor.comparison.reused.count()) == ("blocked", 0)
    assert evidence_of(ready).package.record.facts.items[0].digest == item.frozen.digest
    assert {trial.item.spec.contract.reply_facts for trial in ready.comparison.trials} == {()}


def test_an_item_whose_review_was_corrected_resolves_nothing_until_the_next_publish(shop):
    correct_review(shop.case, Decision("regression_candidate", "Stricter.", {"reply_facts": ["T-7"]}), by=shop.desk.qa)
    shop.edit("right")
    assert (shop.gate().verdict.fixes, shop.case_state) == ((), "confirmed")
    assert "Publish the dataset" in shop.gate(fixes=(shop.case.pk,)).reasons[0]


def test_an_empty_dataset_blocks(shop):
    retire_items(list(Item.objects.all()), by=shop.desk.qa, reason="The rule changed.")
    shop.desk.publish()
    assert blocking(shop.gate()) == {"dataset": "fail"}


def test_trials_that_never_come_back_block(shop):
    (shop.folder / "now" / "agent.py").write_text("import nothing_of_the_kind")
    assert blocking(shop.gate())["completeness"] == "inconclusive"


def test_a_fix_that_is_undone_blocks_though_the_baseline_never_had_it(shop, ready):
    shop.add_guard()
    shop.edit("buggy", note="reverted")
    assert "earlier_fixes" in blocking(shop.gate())


def test_an_evaluator_that_raises_blocks_and_is_not_the_agents_failure(shop):
    (shop.folder / "checks.py").write_text("def tone(run):\n    raise ValueError('no tone')")
    with (shop.folder / "resolveai.toml").open("a") as file:
        file.write('[evaluators.tone]\nagent = "support"\nentry = "checks:tone"')
    [version] = load_functions(shop.folder / "resolveai.toml", by=shop.desk.qa)
    try_again(version, by=shop.desk.qa)
    activate(version, by=shop.desk.qa)
    shop.edit("right")
    found = blocking(shop.gate())
    assert (found["evaluators"], set(found.values())) == ("inconclusive", {"inconclusive"})


def test_held_out_content_is_in_no_evidence(shop):
    shop.add_guard("The secret title", "Z-9999", role="held_out", key="secret-key")
    shop.edit("missing")
    package = evidence_of(shop.gate()).package
    assert "secret" not in dumps(package.record)
    assert [{trial.missed for trial in item.candidate} for item in package.record.facts.items] == [
        {("list_tickets",)},
        {()},
    ]


def test_a_tag_that_leaves_out_a_cases_variants_resolves_nothing(shop):
    revise_items([Item.objects.get()], ItemChange(add_tags=("pr",)), by=shop.desk.qa, reason="For pull requests.")
    shop.add_variants()
    shop.edit("special-cased")
    assert (shop.gate(tag="pr").verdict.fixes, shop.case_state) == ((), "confirmed")


def test_a_resolved_cases_revision_can_be_gated_again_after_its_scenario_moves(shop, ready):
    apply_scenarios([truth(sla_ms=60_000)], by=shop.desk.qa)
    assert update_release(ready, by=shop.engineer).state == "ready_for_approval"


def test_evidence_for_other_settings_than_a_commits_own_does_not_vouch_for_the_commit(shop):
    with (shop.folder / "resolveai.toml").open("a") as file:
        file.write('config.MODEL = "small"')
    shop.edit("right")
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Fix"]):
        git(shop.folder / "now", *command)
    record = evidence_of(shop.gate(routine=True, config={"MODEL": "large"})).package.record
    assert record.revision.commit is None
    assert "MODEL" in " ".join(caveats(record))


def test_an_easier_dataset_proves_no_claim_and_cannot_be_approved_unless_the_policy_names_it(shop, ready):
    drafts = add_runs(shop.agent, shop.desk.record(good_run()), by=shop.desk.qa, dataset="easy")
    approve_candidates(drafts, by=shop.desk.qa)
    publish_dataset(dataset_named(shop.agent, "easy"), by=shop.desk.qa)
    assert (shop.gate(dataset="easy").state, shop.case_state) == ("ready_for_approval", "resolved")
    shop.edit("over-eager")
    with pytest.raises(Refused, match="does not hold"):
        shop.gate(dataset="easy", fixes=(shop.case.pk,))
    easy = shop.gate(dataset="easy")
    assert headline(evidence_of(easy).package.record).startswith("Passed, but not for approval")
    with pytest.raises(Refused, match="judged by the dataset “regressions”"):
        shop.report(easy, "approval")

    with pytest.raises(NotFound, match="no dataset 'esay'"):
        set_policy(shop.agent, GatePolicy(dataset="esay"), by=shop.desk.operator, reason="A slip.")
    set_policy(shop.agent, GatePolicy(dataset="easy"), by=shop.desk.operator, reason="It replaces the old one.")
    shop.report(named := shop.gate(), "approval")
    assert "The agent's other datasets were not run: regressions." in untested(evidence_of(named).package.record)


def test_a_tag_does_not_leave_out_a_resolved_case_that_the_change_names(shop, ready):
    shop.add_guard(tags=["pr"])
    shop.edit("buggy", note="reverted")
    assert "earlier_fixes" in blocking(shop.gate(tag="pr", fixes=(shop.case.pk,)))


def test_a_deployed_fix_stays_protected_when_its_review_is_corrected(shop, ready):
    shop.report(ready, "approval", "deployment")
    assert shop.case_state == "resolved"
    correct_review(shop.case, Decision("regression_candidate", "A better title.", title="Twice"), by=shop.desk.qa)
    shop.edit("buggy")
    assert "forbidden_writes" in blocking(shop.gate())
    shop.desk.publish()
    assert "forbidden_writes" in blocking(shop.gate())
