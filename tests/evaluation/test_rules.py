"""Policy rules as a QA owner meets them: drafted, tried, activated, and found from an investigation."""

import json

import pytest

from contracts.contract import Contract
from contracts.rules import AgentRules, Rule
from datasets.services.samples import sample_traffic
from evaluation.labels import runs_to_label
from evaluation.rule_drafts import draft_rules
from evaluation.rule_trials import try_rules
from evaluation.services.labels import label_run
from evaluation.tasks import refresh_signs
from investigations.drafts import try_contract
from investigations.models import Investigation
from investigations.services.intake import flag_run
from investigations.services.reviews import Decision, review
from investigations.similar import offered_rules
from kernel.console.responses import url_of
from kernel.documents import parse, plain
from kernel.errors import Invalid
from kernel.yaml_files import parse_yaml, write_yaml
from runs.models import Agent, HiddenRun, Run
from runs.selectors import findings_of
from runs.services.agents import set_rules
from tests.console.conftest import qa, visit  # noqa: F401
from tests.contracts.building import customer, read, write
from tests.contracts.public_runs import airline_rules
from tests.evaluation.scripted_model import scripted_model

LET = {"order": "last('get_order', {'order': args.order})"}
LIMIT = Rule(name="limit", says="At most the total.", tools=("refund",), let=LET, require="args.amount <= order.total")


def refunding(key, amount=5, status="delivered", look=True):
    looked = [read("get_order", {"total": 20, "status": status}, order="A-1")] if look else []
    steps = [customer("Refund A-1"), *looked, write("refund", order="A-1", amount=amount)]
    return {"id": key, "agent": "shop", "input": {"message": "Refund A-1"}, "steps": steps, "outcome": {"reply": "Ok"}}


@pytest.fixture
def shop(desk):
    desk.record(*(refunding(f"fine-{n}") for n in range(4)), refunding("over", 30), refunding("also-over", 25))
    return Agent.objects.get(name="shop")


def test_a_trial_counts_the_hits_against_labels_and_stores_nothing(desk, shop):
    desk.record(refunding("blind", look=False))
    for key, failed in {"over": True, "also-over": False, "blind": True}.items():
        label_run(Run.objects.get(key=key), failed=failed, by=desk.qa)
    trial = try_rules(shop, [LIMIT], desk.qa)
    [each] = trial.rules
    assert (each.applied, each.broken, each.confirmed, each.cleared, each.undecided) == (7, 2, 1, 1, 1)
    assert (trial.caught, trial.known_failures, Agent.objects.get(name="shop").rules) == (1, 2, AgentRules())


def test_rules_are_tried_through_the_api(shop, api):
    def tried(rule, **token):
        return api("engineer", **token).post("/api/v1/rules/try/", {"agent": "shop", "policy": [rule]}, format="json")

    assert [hit["run"] for hit in tried(plain(LIMIT)).json()["rules"][0]["hits"]] == ["also-over", "over"]
    assert "Syntax error" in tried(plain(LIMIT) | {"require": "1 +"}).json()["detail"]
    assert tried(plain(LIMIT), agent="billing").status_code == 404


def test_a_trial_shows_no_held_out_run_to_someone_who_may_not_see_it(shop, member):
    HiddenRun.objects.create(run=Run.objects.get(key="over"))
    assert [hit.run for hit in try_rules(shop, [LIMIT], member("engineer")).rules[0].hits] == ["also-over"]


def test_the_editor_activates_only_what_it_has_tried(qa, shop):  # noqa: F811
    url, text = url_of(shop, "policy-rules"), write_yaml([LIMIT])
    untried = qa.client.post(url, {"rules": text, "step": "activate"})
    assert ("args.amount = 30" in untried.text, Agent.objects.get(name="shop").rules.policy) == (True, ())
    qa.client.post(url, {"rules": text, "step": "activate", "tried": untried.context["form"].data["tried"]})
    assert Agent.objects.get(name="shop").rules.policy == (LIMIT,)
    assert LIMIT.says in qa.open(url_of(shop)).text


def test_a_rule_that_does_not_compile_is_not_set(desk):
    with pytest.raises(Invalid, match="Syntax error"):
        set_rules("shop", AgentRules(policy=(Rule(name="r", says="s", require="1 +"),)), by=desk.qa)


def test_rules_come_back_from_the_text_that_the_editor_shows():
    rules = [*airline_rules().policy, Rule(name="1", says="null", require="false")]
    assert parse_yaml(write_yaml(rules).encode(), Rule) == rules


def test_a_run_that_kept_the_rules_says_so_and_can_be_sampled_as_a_guard(desk, api, qa):  # noqa: F811
    desk.record(refunding("earlier"))
    set_rules("shop", AgentRules(policy=(LIMIT,)), by=desk.qa)
    desk.record(refunding("kept"), refunding("over", 30), refunding("blind", look=False))
    listed = api("qa_owner").get("/api/v1/runs/").json()["results"]
    assert [each["id"] for each in listed if each["kept_rules"]] == ["kept"]
    assert Investigation.objects.get().summary == "Limit: refund"
    assert "Kept the rules 25%" in qa.open("/admin/").text
    sampled = sample_traffic(Agent.objects.get(name="shop"), 9, by=desk.qa)
    assert sorted(each.title.rpartition(" ")[2] for each in sampled) == ["earlier", "kept"]


LOOK_FIRST = Rule(name="look-first", says="Look first.", tools=("refund",), require="called('get_order')")
ONCE = Rule(name="once", says="One refund.", tools=("refund",), require="count('refund') == 0")


def turn(key, *steps, **fields):
    return {"id": key, "agent": "shop", "case": "c", "input": {"message": key}, "steps": steps} | fields


def rules_not_kept(run):
    return {each.name: each.status for each in findings_of(run).checks if each.kind == "rule" and each.status != "pass"}


@pytest.mark.parametrize("together", [True, False])
def test_rules_see_the_earlier_turns_of_the_case(desk, together):
    set_rules("shop", AgentRules(policy=(LIMIT, LOOK_FIRST, ONCE)), by=desk.qa)
    _, look, pay = refunding("")["steps"]
    turns = turn("look", look), turn("pay", pay), turn("again", pay), turn("other", pay, case="d")
    runs = desk.record(*turns) if together else [run for each in turns for run in desk.record(each)]
    assert list(map(rules_not_kept, runs)) == [{}, {}, {"once": "fail"}, {"limit": "unknown", "look-first": "fail"}]
    assert [hit.run for hit in try_rules(runs[0].agent, [ONCE], desk.qa).rules[0].hits] == ["again"]


def test_a_review_of_one_turn_sees_a_lookup_of_the_turn_before(desk):
    set_rules("shop", AgentRules(policy=(LOOK_FIRST,)), by=desk.qa)
    ask, look, pay = refunding("")["steps"]
    [run] = desk.record(turn("whole", ask, look, customer("Yes"), pay))
    assert try_contract(run, Contract(), turn=1).kept_rules


def test_a_run_that_repeats_the_conversation_so_far_does_not_count_its_calls_twice(desk):
    set_rules("shop", AgentRules(policy=(ONCE,)), by=desk.qa)
    steps = refunding("")["steps"]
    _, longer = desk.record(turn("short", *steps), turn("longer", *steps, customer("Thanks")))
    assert rules_not_kept(longer) == {}


def test_an_earlier_turn_that_is_held_out_is_not_read_and_not_taken_for_none(desk):
    set_rules("shop", AgentRules(policy=(LOOK_FIRST,)), by=desk.qa)
    _, look, pay = refunding("")["steps"]
    HiddenRun.objects.create(run=desk.record(turn("look", look))[0])
    assert rules_not_kept(desk.record(turn("pay", pay))[0]) == {"look-first": "unknown"}


def test_a_models_draft_is_checked_and_only_offered(desk, shop, settings):
    good = {"name": "Limit!", "says": LIMIT.says, "source": "", "tools": ["refund"], "when": ""}
    good |= {"let": [{"name": "order", "expression": LET["order"]}], "require": LIMIT.require}
    with scripted_model(settings) as model:
        model.reply = {"rules": [good, good | {"name": "broken", "require": "order.total >"}]}
        drafts = draft_rules(shop, "Refund no more than the total.", by=desk.qa)
    assert (drafts.rules, ["broken" in cause for cause in drafts.left_out]) == ([LIMIT], [True])
    assert model.packets[0]["tools"]["refund"]["args"] == {"order": "str", "amount": "int"}
    assert ("A-1" in json.dumps(model.requests), Agent.objects.get(name="shop").rules.policy) == (False, ())


def test_the_model_is_told_the_usual_values_of_a_status_and_no_id_that_is_a_key(desk, shop, settings):
    profile = read("get_user", {"cards": {"card_4421": {"brand": "visa"}}})
    desk.record(turn("empty", read("get_user", {"cards": {}})), turn("full", profile), refunding("rare", status="lost"))
    with scripted_model(settings) as model:
        model.reply = {"rules": []}
        draft_rules(shop, "Anything.", by=desk.qa)
    assert {name: tool["result"] for name, tool in model.packets[0]["tools"].items() if name != "refund"} == {
        "get_order": {"total": "int", "status": "str, such as delivered"},
        "get_user": {"cards": {"<id>": {"brand": "str"}}},
    }


def confirmed(desk, key):
    investigation = flag_run(Run.objects.get(key=key), by=desk.qa, reason="Wrong.")
    review(
        investigation,
        parse({"verdict": "regression_candidate", "contract": {"forbidden": [{"name": "refund"}]}}, Decision),
        by=desk.qa,
    )
    return Investigation.objects.get(pk=investigation.pk)


@pytest.mark.parametrize(
    ("fault", "require"),
    [
        ({"amount": 21}, "args.amount <= record.total"),
        ({"status": "refunded"}, 'record.status != "refunded"'),
        ({"look": False}, 'called("get_order", {"order": args.order})'),
    ],
)
def test_a_confirmed_failure_leads_to_its_like_and_to_the_rule(desk, fault, require):
    desk.record(*(refunding(f"fine-{n}") for n in range(4)), refunding("known", **fault), refunding("alike", **fault))
    rule, trial = offered_rules(confirmed(desk, "known"), desk.qa)[0]
    assert (rule.require, sorted(hit.run for hit in trial.hits)) == (require, ["alike", "known"])


def test_other_failures_of_the_tool_do_not_bring_forward_a_rule_that_forbids_its_ordinary_use(desk, shop):
    for key in ("fine-0", "fine-1"):
        label_run(Run.objects.get(key=key), failed=True, by=desk.qa)
    assert offered_rules(confirmed(desk, "over"), desk.qa)[0].trial.broken <= 2


def test_an_offered_rule_holds_no_id(desk):
    steps = [read("get_booking", {"booking_id": "CYPIDV"}, user_id="u1"), write("refund", user_id="u1")]
    desk.record(turn("it", *steps))
    assert "CYPIDV" not in str(offered_rules(confirmed(desk, "it"), desk.qa))


def test_the_offered_rule_is_one_click_from_active(desk, qa, shop):  # noqa: F811
    page = qa.open(url := url_of(confirmed(desk, "over"), "similar"))
    assert "also-over" in page.text
    qa.client.post(url, qa.client.get(url).context["form"].initial | {"step": "activate"})
    assert [rule.require for rule in Agent.objects.get(name="shop").rules.policy] == ["args.amount <= record.total"]


@pytest.mark.parametrize(
    ("failed", "opens"), [([True] * 4, False), ([True] * 3 + [False] * 2, False), ([True] * 4 + [False], True)]
)
def test_a_sign_opens_investigations_once_it_was_right_four_times_in_five(desk, shop, failed, opens):
    shop.tools.create(name="get_order", effect="read")
    runs = desk.record(*(refunding(f"blind-{n}", look=False) for n in range(len(failed))))
    assert not Investigation.objects.exists()
    assert runs_to_label(shop, desk.qa, 2)[0] in runs
    for run, answer in zip(runs, failed, strict=True):
        label_run(run, failed=answer, by=desk.qa)
    refresh_signs()
    desk.record(refunding("next", look=False))
    assert Investigation.objects.filter(run__key="next", trigger="screening").exists() == opens


@pytest.mark.parametrize(("require", "status"), [("args.amount > paid", "fail"), ("unknown(string(paid))", "unknown")])
def test_a_finding_quotes_nothing_of_an_earlier_turn(desk, require, status):
    let = {"paid": "last('get_order').total"}
    rule = Rule(name="limit", says="No.", tools=("refund",), let=let, require=require)
    set_rules("shop", AgentRules(policy=(rule,)), by=desk.qa)
    look, pay = read("get_order", {"total": 7319}), write("refund", amount=5)
    _, later, whole = desk.record(turn("look", look), turn("pay", pay), turn("whole", look, pay))
    checks = [check for run in (later, whole) for check in findings_of(run).checks if check.name == "limit"]
    assert [(check.status, "7319" in check.explanation) for check in checks] == [(status, False), (status, True)]


@pytest.mark.parametrize(("answered", "status"), [(1, "fail"), (2, "unknown")])
def test_a_turn_that_only_the_history_shows_is_missing(desk, answered, status):
    set_rules("shop", AgentRules(policy=(LOOK_FIRST,)), by=desk.qa)
    ask, answer = {"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes?"}
    result = {"role": "user", "content": [{"type": "tool_result"}]}
    history = {"input": {"messages": [*[ask, answer, result, answer] * answered, ask]}}
    _, last = desk.record(turn("hello", customer("Hi")), turn("pay", refunding("")["steps"][-1]) | history)
    assert rules_not_kept(last) == {"look-first": status}
