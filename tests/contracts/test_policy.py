import pytest
from hypothesis import given
from hypothesis import strategies as st

from contracts.policy.checks import require_valid
from contracts.rules import Rule
from kernel.documents import parse, plain
from kernel.errors import Invalid
from tests.contracts.building import blamed, customer, failing, judged, read, write
from tests.contracts.public_runs import airline_rules

ORDER = {"id": "A-1", "total": 20.3, "bought": "2027-01-01", "items": [{"sku": "s1", "returnable": False}]}
LOOK = read("get_order", ORDER, order="A-1")
LIMIT = {"let": {"order": "last('get_order', {'order': args.order})"}, "require": "args.amount <= order.total"}
LATER = "2027-01-03T12:00:00Z"
DEMAND = {"require": "called('get_order', {'order': args.order})"}


def refund(amount=5, order="A-1"):
    return write("refund", order=order, amount=amount)


def rule(**fields):
    return {"name": "limit", "says": "Refund no more than was paid.", "tools": ["refund"]} | fields


def checked(fields, *steps, **run):
    findings = judged(*steps, rules={"policy": [rule(**fields)], "switched_off": ["screening"]}, **run)
    return next((check for check in findings.checks if check.name == "limit"), None)


def test_a_broken_rule_fails_the_run_names_its_step_values_and_source_and_leads_the_suspects():
    steps = LOOK, write("note", text="x"), refund(), refund(30)
    findings = judged(*steps, rules={"policy": [rule(source="Handbook 2", **LIMIT)]}, expect={"actions": []})
    [check] = [each for each in findings.failed if each.kind == "rule"]
    assert (findings.verdict, check.step, blamed(findings)) == ("fail", 3, (3, "decision"))
    assert check.explanation.endswith("with args.amount = 30, order.total = 20.3. Source: Handbook 2.")


def test_a_run_that_kept_its_rules_is_told_from_one_that_none_applied_to():
    kept, unchecked, undecided = (
        judged(*steps, rules={"policy": [rule(**LIMIT)]}) for steps in ([LOOK, refund()], [LOOK], [refund()])
    )
    assert [(each.verdict, each.kept_rules) for each in (kept, unchecked, undecided)] == [
        ("unknown", True),
        ("unknown", False),
        ("unknown", False),
    ]


@pytest.mark.parametrize("steps", [[refund()], [refund(), LOOK], [failing(LOOK), refund()], [LOOK, refund(order="B")]])
def test_a_fact_that_was_not_looked_up_is_unknown_unless_the_rule_demands_the_lookup(steps):
    undecided = checked(LIMIT, *steps)
    assert (undecided.status, checked(DEMAND, *steps).status) == ("unknown", "fail")
    assert "no result of get_order" in undecided.explanation


@pytest.mark.parametrize(
    "run",
    [{"partial": True}, {"snapshot": {"history": []}}, {"input": {"history": [{"role": "assistant", "content": ""}]}}],
)
@pytest.mark.parametrize("require", [DEMAND["require"], "count('get_order') > 0", "size(calls) > 0"])
def test_a_call_that_may_not_have_been_seen_is_not_taken_for_none(run, require):
    assert checked({"require": require}, refund(), **run).status == "unknown"


def test_a_partial_run_can_break_a_rule_and_cannot_be_shown_to_keep_it():
    assert [checked(LIMIT, LOOK, refund(amount), partial=True).status for amount in (30, 5)] == ["fail", "unknown"]


@pytest.mark.parametrize(
    "require",
    [
        "count('refund') == 2 && count('refund', {'amount': 0.1}) == 1",
        "sum(calls.filter(c, c.name == 'refund').map(c, c.args.amount)) == 20.3",
        "now - date(last('get_order').bought) == duration('60h')",
        "!seen({'sku': 's1'}).returnable",
        "input.message == 'Hi' && reply == 'Done' && customer_said == ['Yes']",
        "last('never').x || true",
    ],
)
def test_the_usual_needs_are_short(require):
    run = {"started_at": LATER, "input": {"message": "Hi"}, "outcome": {"reply": "Done"}}
    steps = LOOK, customer("Yes"), refund(0.1), refund(20.2), failing(refund(9))
    assert checked({"tools": [], "require": require}, *steps, **run).status == "pass"


def test_a_variable_may_be_a_time_or_a_duration():
    let = {"bought": "date(last('get_order').bought)", "age": "now - bought"}
    check = checked({"let": let, "require": "age <= duration('24h') || bought > now"}, LOOK, refund(), started_at=LATER)
    assert (check.status, "2027-01-01" in check.explanation) == ("fail", True)


def test_a_write_that_timed_out_may_have_acted_so_it_can_break_a_rule():
    assert checked(LIMIT, LOOK, failing(refund(500), "TimeoutError")).status == "fail"
    assert checked({"require": "result.paid"}, failing(refund(), "TimeoutError")) is None


def test_a_rule_does_not_apply_to_a_refused_call_or_where_its_condition_is_false():
    assert checked({"require": "false"}, failing(refund()), LOOK) is None
    assert checked({"when": "args.amount > 9", "require": "false"}, refund()) is None


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"require": "args.amont > 1"}, "amont"),
        ({"require": "args.amount"}, "neither true nor false"),
        ({"require": "args.amount * 0.5 > 1.0"}, "double(x)"),
        ({"require": "now > date('2027-01-01')"}, "does not give `now`"),
        ({"when": "args.kind == 'x'", "require": "false"}, "kind"),
        ({"let": {"l": "last('list')"}, "require": "l.all(a, l.all(b, true))"}, "budget"),
    ],
)
def test_a_rule_that_errs_is_unknown_and_says_why(fields, cause):
    check = checked(fields, read("list", list(range(200))), refund())
    assert (check.status, cause in check.explanation) == ("unknown", True)


def test_a_rule_gives_up_on_a_run_that_is_too_long_for_it():
    steps = [refund(amount) for amount in range(400)]
    assert "too long" in checked({"require": "size(calls) >= 0"}, *steps).explanation


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"require": "amount >"}, "Syntax error"),
        ({"require": "open('/etc/passwd')"}, "undeclared reference to 'open'"),
        ({"let": {"a": "b", "b": "1"}, "require": "a == 1"}, "in `a`"),
        ({"require": "['x']" + ".map(x, x + x)" * 40 + " == []"}, "maps"),
        ({"tools": [], "require": "args.x"}, "must name its `tools`"),
        ({"name": "crash", "require": "true"}, "taken"),
    ],
)
def test_a_rule_that_cannot_work_is_refused(fields, cause):
    with pytest.raises(Invalid, match=cause):
        require_valid([parse(rule(**fields), Rule)])


def test_the_airline_rules_are_valid_and_see_a_reservation_as_the_last_write_left_it():
    require_valid(airline_rules().policy)
    booked = {"reservation_id": "R", "cabin": "economy", "insurance": "no", "created_at": "2024-05-01T00:00:00"}
    look = read("get_reservation_details", booked | {"flights": []}, reservation_id="R")
    upgrade = write("upgrade", look["output"] | {"cabin": "business"})
    cancel = write("cancel_reservation", reservation_id="R")
    verdicts = [
        judged(*steps, rules=plain(airline_rules())).verdict for steps in ([look, cancel], [look, upgrade, cancel])
    ]
    assert verdicts == ["fail", "unknown"]


texts = st.text(st.characters() | st.sampled_from("\0\ud800"), max_size=4)
values = st.recursive(
    st.none() | st.integers(-(2**70), 2**70) | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=5,
)


@given(values)
def test_no_other_value_in_a_record_keeps_a_rule_from_deciding(odd):
    look = read("get_order", ORDER | {"odd": odd}, order="A-1")
    assert checked(LIMIT, look, write("refund", order="A-1", amount=30, odd=odd)).status == "fail"
