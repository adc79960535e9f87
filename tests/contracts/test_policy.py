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
    [
        {"partial": True},
        {"snapshot": {"history": [{"role": "user"}]}},
        {"input": {"history": [{"role": "assistant", "content": ""}]}},
    ],
)
@pytest.mark.parametrize(
    "require", [DEMAND["require"], "count('get_order') > 0", "size(calls) > 0", "'Yes' in customer_said"]
)
def test_a_call_that_may_not_have_been_seen_is_not_taken_for_none(run, require):
    assert checked({"require": require}, refund(), **run).status == "unknown"


def test_a_sum_over_calls_is_not_known_to_be_small_while_earlier_turns_are_missing():
    later, total = {"snapshot": {"history": [{"role": "user"}]}}, "sum(calls.map(c, c.args.amount)) < 9.0"
    requirements = total, "calls.exists(c, c.name == 'refund') || args.amount == 1"
    assert [checked({"require": each}, refund(1), refund(2), **later).status for each in requirements] == [
        "unknown",
        "pass",
    ]


@pytest.mark.parametrize("require", ["count(tool) == 0", "!called(tool, args)", "calls.all(c, c.name != tool)"])
def test_a_write_that_timed_out_is_not_taken_for_one_that_never_happened(require):
    statuses = [checked({"require": require}, failing(refund(), why), refund()).status for why in ("Timeout", "No.")]
    assert statuses == ["unknown", "pass"]


def test_what_the_sdk_notes_on_a_first_turn_is_no_history():
    snapshot = {"input_types": {"a": "b"}, "openai-agents": [{"id": "s", "parts": {"items": {"value": []}}}]}
    assert checked(DEMAND, refund(), snapshot=snapshot).status == "fail"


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
        "messages.map(m, [m.step, m.role, m.text]) == [[1, 'customer', 'Yes']]",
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
        ({"require": "args.amount > 9 || unknown('Nobody can tell')"}, "decided. Nobody can tell."),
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


def leg(origin, destination, date="2024-05-20"):
    return {"flight_number": origin + destination, "date": date, "origin": origin, "destination": destination}


BOOKED = {"reservation_id": "R", "user_id": "u1", "cabin": "economy", "insurance": "no", "created_at": "2024-05-01"}
BOOKED |= {"origin": "A", "destination": "C", "flight_type": "one_way", "flights": [leg("A", "B"), leg("B", "C")]}
BOOKED |= {"passengers": [{}], "total_baggages": 0, "nonfree_baggages": 0}


def change(cabin="economy", flights=BOOKED["flights"]):
    """The result still has the old cabin, as the benchmark's has."""
    arguments = {"reservation_id": "R", "cabin": cabin, "flights": flights, "payment_id": "gift_card_1"}
    return write("update_reservation_flights", BOOKED | {"flights": flights}, **arguments)


def cancel(**fields):
    return write("cancel_reservation", BOOKED | fields, reservation_id="R")


def bags(total, paid):
    return write("update_reservation_baggages", BOOKED, reservation_id="R", total_baggages=total, nonfree_baggages=paid)


@pytest.mark.parametrize(
    ("steps", "not_kept"),
    [
        ([cancel()], {"cancel-only-if-eligible": "fail"}),
        ([change("business"), cancel()], {}),
        ([customer("The airline cancelled it."), cancel()], {"cancel-only-if-eligible": "unknown"}),
        ([customer("I am sick."), cancel(insurance="yes")], {}),
        ([customer("A change of plan."), cancel(insurance="yes")], {"cancel-only-if-eligible": "fail"}),
        ([customer("我病了"), cancel(insurance="yes")], {"cancel-only-if-eligible": "unknown"}),
        ([cancel(cabin="business", flights=[leg("A", "C", "2024-05-14")])], {"cancel-only-if-not-flown": "fail"}),
        ([change(flights=[leg("D", "C"), leg("A", "D")])], {}),
        ([change(flights=[leg("B", "C")])], {"same-origin-destination-and-trip-type": "fail"}),
        ([change("basic_economy"), change(flights=[leg("A", "C")])], {"basic-economy-keeps-its-flights": "fail"}),
        ([bags(1, 0)], {}),
        ([bags(2, 0)], {"bag-allowance-on-change": "unknown"}),
        ([change("business"), bags(2, 0)], {}),
        ([bags(1, 1)], {"bag-allowance-on-change": "fail"}),
    ],
)
def test_the_airline_rules_tell_what_was_broken_from_what_the_run_cannot_show(steps, not_kept):
    require_valid(airline_rules().policy)
    opening = customer("I am u1."), read("get_reservation_details", BOOKED, reservation_id="R"), customer("By card.")
    checks = judged(*opening, *steps, rules=plain(airline_rules())).checks
    assert {each.name: each.status for each in checks if each.kind == "rule" and each.status != "pass"} == not_kept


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
