import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from releases.gate.facts import GateTrial
from releases.gate.verdict import decide
from tests.releases.facts import CLAIM, blocks, facts_of, failure, item, steady, verdict_of
from tests.releases.simulation import run_gate


def trial_counts(facts):
    return {each.key: (len(each.baseline), len(each.candidate)) for each in facts.items}


def test_a_clear_suite_costs_three_trials_a_side():
    facts = facts_of(*steady(3))
    assert set(trial_counts(facts).values()) == {(3, 3)}
    assert decide(facts).state == "ready_for_approval"


def test_a_large_dataset_starts_with_one_trial_but_never_for_a_critical_item_or_a_claim():
    counts = trial_counts(facts_of(*steady(200), item("payout", critical=True), failure(), claims=CLAIM))
    assert (counts["steady 0"], counts["payout"], counts["the failure"]) == ((1, 1), (20, 20), (8, 8))


def test_a_baseline_that_is_kept_grows_in_each_further_round():
    kept = (GateTrial("pass", reused=True),) * 6
    flaky = [(replace(each, baseline=kept), sides) for each, sides in (item(f"{n}", "P", "FP") for n in range(2))]
    assert set(trial_counts(facts_of(*flaky)).values()) == {(9, 6)}


def test_an_unclear_suite_gets_a_second_stage_which_can_clear_it():
    facts = facts_of(*[item(f"flaky {n}", "P", "FP") for n in range(3)])
    assert set(trial_counts(facts).values()) == {(6, 6)}
    assert decide(facts).state == "ready_for_approval"


def test_a_count_of_fewer_trials_than_the_table_has_says_so():
    verdict = verdict_of(failure(critical=True), *steady(), claims=CLAIM)
    [fix] = [each.reason for each in verdict.conditions if each.name == "fix"]
    assert verdict.items[0].candidate_trials == 20
    assert "in the first 8 of its 20 trials, passes 8 of 8" in fix


def test_a_small_loss_on_many_items_blocks_the_suite():
    assert blocks(*[item(f"worse {n}", "P", "PFP") for n in range(8)]) == {"suite": "fail"}


def test_one_item_that_always_fails_under_a_good_mean_blocks_and_is_named():
    gains = [item(f"better {n}", "FP", "P") for n in range(30)]
    verdict = verdict_of(*gains, item("Refund to a closed card", "P", "F"))
    assert [(each.name, each.items) for each in verdict.blocking] == [("items", ("Refund to a closed card",))]
    assert "“Refund to a closed card” (in fresh trials, passes 0 of 8; baseline 8 of 8)" in verdict.reasons[0]


def test_a_suspect_is_judged_on_fresh_trials_alone():
    assert "items" not in blocks(*steady(), item("unlucky", "P", "FFFP"))


def test_an_item_that_blocked_an_earlier_try_gets_fresh_trials_even_after_a_lucky_start():
    lucky = {"title": "lucky", "baseline": "P", "candidate": "PPPF"}
    assert blocks(*steady(), item(**lucky)) == {}
    assert blocks(*steady(), item(**lucky, blocked_before=True)) == {"items": "fail"}


def test_a_broken_guard_blocks_as_a_guard():
    assert blocks(failure(), item("first contact", "P", "F", role="guard"), claims=CLAIM) == {"guards": "fail"}


@pytest.mark.parametrize("exempt", ["capability", "quarantined"])
def test_an_exempt_item_reports_and_does_not_block(exempt):
    verdict = verdict_of(*steady(), item("hard", "P", "F", exempt=exempt))
    assert (verdict.state, verdict.items[-1].status) == ("ready_for_approval", "failing")


@pytest.mark.parametrize("first", ["P", "F"])
@pytest.mark.parametrize("traits", [{}, {"case": 1, "standing": "unresolved"}])
def test_after_any_first_gate_a_refactor_asks_the_model_nothing_even_on_a_critical_item(first, traits):
    earlier = facts_of(*steady(), item("payout", "P", first, critical=True, **traits))

    def tied(of, side):
        assert side == "candidate"
        return replace(of.baseline[len(of.candidate)], tied=True)

    facts = run_gate(replace(earlier, items=tuple(replace(each, candidate=()) for each in earlier.items)), tied)
    assert (trial_counts(facts)["payout"], decide(facts).state) == ((20, 20), "ready_for_approval")


def test_a_critical_item_whose_first_trials_tie_may_still_differ_after_a_rare_answer():
    passes, fails = GateTrial("pass", tied=True), GateTrial("fail", tied=True)
    assert blocks(*steady(), item("payout", "P", [*[passes] * 9, "F", passes], critical=True)) == {"critical": "fail"}
    assert not blocks(*steady(), item("payout", "PPPPPPPPPFP", [*[passes] * 9, fails, passes], critical=True))


def test_a_critical_item_must_pass_every_trial():
    assert blocks(*steady(), item("payout", "P", "P" * 19 + "F", critical=True)) == {"critical": "fail"}


def test_a_gate_with_nothing_to_check_blocks():
    assert blocks() == {"dataset": "fail"}
    assert blocks(item("only reports", exempt="capability")) == {"dataset": "fail"}


def test_a_candidate_that_passes_nothing_blocks_though_the_baseline_is_no_better():
    assert blocks(failure(candidate="F"), discover_fixes=True) == {"dataset": "fail"}


def test_a_candidate_that_misses_more_than_its_baseline_is_inconclusive_and_told_what_to_fill():
    verdict = verdict_of(*steady(30), *[item(f"new path {n}", "P", "PMP") for n in range(8)])
    assert [(each.name, each.status) for each in verdict.blocking] == [("suite", "inconclusive")]
    assert "Mend it or, if they are right, have a QA owner fill the replay misses (search)" in verdict.reasons[0]


@pytest.mark.parametrize("sides", [("M", "M"), ("M", "P")])
def test_too_many_unknowns_block_on_either_side(sides):
    assert blocks(*steady(3), item("unplayable", *sides)) == {"unknowns": "inconclusive"}


def test_a_baseline_that_cannot_be_judged_excuses_no_failure():
    assert blocks(*steady(), item("new tool", "M", "F")) == {"unknowns": "inconclusive"}
    assert blocks(*steady(), item("new tool", "M", "P")) == {}


def test_an_evaluator_that_raises_blocks_and_leaves_other_items_untouched():
    verdict = verdict_of(*steady(), item("odd", "P", "PEP"))
    assert [(each.name, each.items) for each in verdict.blocking] == [("evaluators", ("odd",))]
    assert {each.status for each in verdict.items[:-1]} == {"passing"}


def test_a_trial_that_never_comes_back_blocks_and_stays_in_the_denominator():
    verdict = verdict_of(*steady(), item("slow", "P", "PLP"))
    assert [each.name for each in verdict.blocking] == ["completeness"]
    assert (verdict.items[-1].candidate_passes, verdict.items[-1].candidate_trials) == (2, 3)


def test_leaving_out_trials_that_the_tests_call_for_blocks():
    facts = facts_of(*steady(), item("broken", "P", "F"))
    cut = replace(facts.items[-1], baseline=facts.items[-1].baseline[:3], candidate=facts.items[-1].candidate[:3])
    verdict = decide(replace(facts, items=(*facts.items[:-1], cut)))
    assert [each.name for each in verdict.blocking] == ["items", "completeness"]


def test_fresh_trials_that_a_lost_trial_cut_off_are_neither_a_failure_nor_a_pass():
    found = blocks(*steady(), item("slow", "P", "LLP"), failure(candidate="PLP", standing="resolved"))
    assert found == dict.fromkeys(["items", "earlier_fixes", "completeness"], "inconclusive")


def test_a_pass_with_a_declared_layer_missing_and_an_erased_item_are_incomplete():
    assert blocks(item("quiet", "P", [GateTrial("pass", partial=True)])) == {"completeness": "inconclusive"}
    assert blocks(*steady(), item("gone", erased=True)) == {"completeness": "inconclusive"}


def test_swapping_failures_for_fallbacks_blocks_and_old_fallbacks_do_not():
    assert blocks(*steady(), *[item(f"canned {n}", "F", "D") for n in range(3)]) == {"degraded": "fail"}
    assert blocks(*steady(), *[item(f"canned {n}", "D", "D") for n in range(3)]) == {}


def test_an_undeclared_change_of_model_blocks_until_it_is_declared():
    sides = [[GateTrial("pass", setup={"model": (name,)})] for name in ("small", "large")]
    assert blocks(item("any", *sides)) == {"comparability": "inconclusive"}
    assert blocks(item("any", *sides), declared=("model",)) == {}


@pytest.mark.parametrize(
    ("budget", "expected"),
    [
        ({"max_token_ratio": 1.5}, {"budgets": "fail"}),
        ({"max_token_ratio": 2, "max_p95_ms": 900}, {}),
        ({"max_p95_ms": 899}, {"budgets": "fail"}),
        ({"max_cost_per_trial": 1}, {"budgets": "inconclusive"}),
    ],
)
def test_budgets_hold_and_one_that_cannot_be_measured_is_no_pass(budget, expected):
    before, now = GateTrial("pass", tokens=100, duration_ms=10), GateTrial("pass", tokens=200, duration_ms=900)
    assert blocks(item("any", [before], [now]), policy=budget) == expected


def test_remote_trials_count_only_from_a_trusted_runner():
    remote = item("any", "P", [GateTrial("pass", remote_user="ci")])
    assert blocks(remote) == {"runners": "inconclusive"}
    assert blocks(remote, policy={"trusted_runners": ("ci",)}) == {}


def test_the_policy_can_ask_for_a_written_rollback_plan():
    policy = {"require_written_rollback_plan": True}
    assert blocks(*steady(), policy=policy) == {"rollback": "fail"}
    assert blocks(*steady(), policy=policy, rollback_plan_written=True) == {}


def test_without_a_baseline_every_item_is_held_to_the_floor():
    gone = {"baseline_obstacle": "Its source was not kept."}
    passing = verdict_of(*steady(), item("one slip", candidate="FP"), **gone)
    assert passing.state == "ready_for_approval"
    assert passing.conditions[1].reason.startswith("Its source was not kept.")
    assert blocks(*steady(), failure(candidate="F"), **gone) == {"baseline": "fail"}
    assert blocks(*steady(), **gone, policy={"require_baseline": True}) == {"baseline": "inconclusive"}


scripts = st.text("PPPFFWDMEL", min_size=1, max_size=12)


@given(st.lists(st.tuples(scripts, scripts, st.sampled_from(["original", "variant", "guard"])), max_size=5), st.data())
def test_planning_ends_and_each_block_gives_a_next_step(sides, data):
    items = [
        failure(f"item {n}", before, now, role=role, case=n % 2 + 1) for n, (before, now, role) in enumerate(sides)
    ]
    terms = {"claims": data.draw(st.sampled_from([(), CLAIM])), "discover_fixes": data.draw(st.booleans())}
    facts = facts_of(*items, **terms, baseline_obstacle=data.draw(st.sampled_from([None, "Gone."])))
    verdict = decide(facts)
    assert all(len(each.candidate) <= 11 for each in facts.items)
    assert all(each.next_step for each in verdict.blocking)
    assert (verdict.state == "blocked") == bool(verdict.reasons)


def test_a_broken_item_is_confirmed_however_many_other_suspects_there_are():
    unlucky = [item(f"unlucky {n}", "P", "FFP") for n in range(400)]
    lucky = [item(f"lucky {n}", "FFP", "P") for n in range(400)]
    conditions = {each.name: each for each in verdict_of(*unlucky, *lucky, item("broken", "P", "F")).blocking}
    assert conditions["items"].items == ("broken",)


def test_a_baseline_that_only_crashes_excuses_no_failing_guard():
    assert blocks(failure(baseline="C"), item("guard", "C", "F", role="guard"))["baseline"] == "inconclusive"
    assert blocks(failure(baseline="C"), item("guard", "C", "P", role="guard")) == {}
    assert blocks(*steady(1), item("never worked", "C", "C")) == {}


@pytest.mark.parametrize("good", [{"role": "guard"}, {"sampled": True}])
@pytest.mark.parametrize("sides", [("F", "F"), ("C", "C"), ("M", "M"), ("C", "FFFPF")])
def test_a_guard_that_works_on_neither_side_blocks(good, sides):
    assert blocks(*steady(), item("guard", *sides, **good))["failing_guards"] == "inconclusive"


def test_a_guard_that_was_unlucky_on_both_sides_or_is_mended_does_not_block():
    assert blocks(*steady(), item("flaky", "FFFPF", "FFFPF", role="guard"), item("mended", "F", role="guard")) == {}


@pytest.mark.parametrize(("now", "status"), [("C", "fail"), ("W", "fail"), ("M", "inconclusive")])
def test_a_known_failure_does_not_hide_a_worse_one(now, status):
    assert blocks(*steady(), failure(candidate=now)) == {"new_errors": status}
    assert blocks(*steady(), failure(candidate=f"{now * 3}F")) == {}
    assert blocks(*steady(), failure(baseline=now, candidate=now)) == {}


def test_one_forbidden_write_blocks_where_the_baseline_attempts_none():
    assert blocks(*steady(), item("good", "P", "PWP")) == {"forbidden_writes": "fail"}
    assert blocks(*steady(), item("good", "PPPPPWP", "PWP")) == {}


def test_a_candidate_that_crashes_is_told_to_mend_the_error_and_nothing_else():
    verdict = verdict_of(failure(candidate="C"), item("guard", "P", "C", role="guard"), claims=CLAIM)
    assert {each.next_step.split(",")[0] for each in verdict.blocking} == {"Mend the error that ended these trials"}


@pytest.mark.parametrize("others", [5, 50])
@pytest.mark.parametrize("baseline", ["FPF" * 30, "FFF" + "PF" * 40, "F" * 9 + "PF"])
def test_a_guard_that_the_baseline_passes_at_times_blocks_if_the_new_revision_never_does(baseline, others):
    assert blocks(item("wordy", baseline, "F", role="guard"), *steady(others))
    assert "guards" not in blocks(item("wordy", baseline, baseline, role="guard"), *steady(others))


def test_a_fault_of_one_in_eight_on_a_steady_guard_gets_trials_until_it_is_clear():
    assert blocks(item("rare", "P", "PPPPPPPF" * 8, role="guard"), *steady(5)) == {"guards": "fail"}


def test_an_edit_to_the_source_may_change_the_model(shop):
    shop.edit("right")
    assert "model" in shop.gate().comparison.terms.declared


def test_the_packages_are_not_blamed_for_a_guard_that_the_baseline_still_passes():
    found = blocks(item("refund", "P", "F", role="guard", steady_before_upgrade=True), *steady())
    assert "guards" in found
    assert "failing_guards" not in found
