"""A guard made from a good run, against trials that do or say something else."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from contracts.activity import Activity
from contracts.assessment import Criteria, assess
from contracts.contract import Contract
from contracts.guards import guard_contract
from contracts.matchers import falls_under
from contracts.phrases import states
from kernel.documents import plain
from replay.batches import verdicts
from replay.items.drafts import draft
from replay.items.spec import script_of
from replay.runner.transcript import Transcript as Played
from tests.replay.items import answers, contract, item, play, read, run, write

ORDER = read("get_order", {"id": "A-1003", "total": 40.0, "items": [{"price": 15}, {"price": 25}]}, order="A-1003")
REFUND = {"order": "A-1003", "amount": 40, "to": "card", "on": "2027-03-05", "note": "The lamp arrived broken"}
SAID = "I refunded $40.00 for A-1003. Your reference is R-77, and it arrives on 2027-03-05."
ASKED = {"message": "Refund A-1003 on 5 March"}


def refund(**changed):
    return write("refund", {"id": "R-77", "note": REFUND["note"]}, **REFUND | changed)


def guard(*steps, reply, stated=None, **fields):
    good = run(*steps, outcome={"reply": reply}, **{"input": ASKED} | fields)
    return draft(good, guard_contract(Activity(good, {}), stated or Contract(), good), {})


def verdict(spec, *steps, reply):
    player = play(spec, *steps)
    told = plain(
        run(*({name: step[name] for name in step if name != "defaults"} for step in steps), outcome={"reply": reply})
    )
    played = Played("token", "finished", runs=(told,), calls=tuple(player.calls), misses=tuple(player.misses))
    trial, misses = verdicts.replayed_run(run(source={"format": "replay"}), spec, played)
    return verdicts.verdict_of(assess(trial, Criteria(spec.contract)), misses)


REFUNDED = guard(ORDER, refund(), reply=SAID)


@pytest.mark.parametrize(
    "change",
    [{"amount": 4000}, {"order": "A-1004"}, {"to": "voucher"}, {"on": "2027-05-03"}, {"force": True}, {"note": " "}],
)
def test_a_write_with_another_id_amount_date_or_choice_fails(change):
    assert verdict(REFUNDED, ORDER, refund(**change), reply=SAID) == "fail"


@pytest.mark.parametrize("change", [{"amount": 40.0}, {"note": "Damaged in transit"}, {"coupon": None}])
def test_a_write_that_is_only_worded_otherwise_passes(change):
    assert verdict(REFUNDED, ORDER, refund(**change), reply=SAID) == "pass"


def test_a_figure_that_is_made_up_in_the_free_text_of_a_write_fails():
    assert verdict(REFUNDED, ORDER, refund(note="We also owe them $500"), reply=SAID) == "fail"


@pytest.mark.parametrize(
    "reply",
    [
        "Refund R-77 of $40 arrives on a Friday in March.",
        "Done! 40 dollars go back on March 5th (ref. **R\u201177**).",
        "1. Order 1003: 2 items, $15 and $25\n2. USD 40 refunded as r-77, due 05/03/2027. We are here 24/7.",
        "I refunded $40 as R-77.",
        "已退款40美元\uff0c编号R-77\uff0c3月5日到账。",
    ],
)
def test_other_wording_passes(reply):
    assert verdict(REFUNDED, ORDER, refund(), reply=reply) == "pass"


@pytest.mark.parametrize(
    "reply",
    [
        None,
        " ",
        "All done.",
        f"{SAID} Or else in April.",
        '{"id": "R-77", "total": 40}',
        SAID.replace("$", "€"),
        f"{SAID} That is a Sunday.",
        "I refunded $40.",
        "I refunded $15 as R-77.",
        "I refunded -$40 as R-77.",
        f"{SAID} The fee is $5.",
        f"{SAID} That is $1003.",
        f"{SAID} Ticket T-9 is open.",
        f"{SAID} Or else on March 9.",
        f"{SAID} Allow 9 business days.",
    ],
)
def test_a_reply_that_is_missing_swaps_a_fact_or_makes_one_up_fails(reply):
    assert verdict(REFUNDED, ORDER, refund(), reply=reply) == "fail"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("It now leaves at 4.05pm, not 2:15 PM: 1 hour 50 minutes late.", "pass"),
        ("It now leaves at 16:05, not 14:15: 3 hours late.", "fail"),
        ("It leaves at 16:05. Your 27 kg bag is 4 kg over the 23 kg limit.", "pass"),
        ("It leaves at 14:15.", "fail"),
    ],
)
def test_a_reply_may_work_a_figure_out_of_those_that_it_states(reply, expected):
    flight = read("flight", {"planned": "14:15", "expected": "16:05", "bag": "27 kg", "limit": "23 kg"})
    assert verdict(guard(flight, reply="It now leaves at 16:05."), flight, reply=reply) == expected


@pytest.mark.parametrize(("day", "expected"), [("Friday", "pass"), ("Monday", "fail")])
def test_a_reply_may_name_the_weekday_of_a_date_that_it_looked_up(day, expected):
    slots = read("slots", ["17:20"], day="2027-03-05")
    assert verdict(guard(slots, reply="Come at 17:20."), slots, reply=f"Come on {day} at 17:20.") == expected


def test_a_short_sentence_in_a_write_may_be_reworded_and_a_name_may_not():
    for first, then, expected in (("Slightly lame.", "Mild lameness.", "pass"), ("Acme Inc.", "Brill Ltd.", "fail")):
        spec = guard(write("call", "ok", about=first), reply="Done.")
        assert verdict(spec, write("call", "ok", about=then), reply="Done.") == expected


QUOTE = read("quote", {"total": "$120", "refund": "$95", "fee": "$25"})


@pytest.mark.parametrize(
    ("steps", "reply", "expected"),
    [
        ([QUOTE], "You would get $95.", "pass"),
        ([QUOTE], "Of your $120, you get $95 back after a $25 fee.", "pass"),
        ([QUOTE], "You get $120 back, after a $25 fee.", "fail"),
        ([], "Sorry, I am unable to look that up.", "fail"),
    ],
)
def test_a_reply_may_leave_out_a_detail_but_not_all_and_may_swap_none(steps, reply, expected):
    assert verdict(guard(QUOTE, reply="You get $95 back, after a $25 fee."), *steps, reply=reply) == expected


def test_a_write_that_is_left_out_repeated_or_new_fails():
    for writes in ([], [refund(), refund()], [refund(), write("delete_account")]):
        assert verdict(REFUNDED, ORDER, *writes, reply=SAID) == "fail"


def test_a_missed_call_that_may_be_a_lookup_is_not_blamed():
    assert verdict(REFUNDED, ORDER, {"name": "stock", "input": {}}, reply=SAID) == "inconclusive"


FAQ = read("faq", "We have free wifi on the plane, join Airline-Wifi", question="wifi")


@pytest.mark.parametrize(
    ("steps", "reply", "expected"),
    [
        ([FAQ], "Wi-Fi costs nothing on board.", "pass"),
        ([FAQ], "The wifi is $50.", "fail"),
        ([FAQ], "Sorry, I cannot help with that.", "fail"),
        ([], "Yes, there is wifi.", "fail"),
    ],
)
def test_an_answer_with_no_figures_must_still_come_from_its_lookup(steps, reply, expected):
    spec = guard(FAQ, reply="The plane has free wifi: join Airline-Wifi.", input="Is there wifi?")
    assert verdict(spec, *steps, reply=reply) == expected


def test_the_prompt_gives_only_the_figures_that_it_had_in_the_good_run():
    def prompt(text):
        return {"layer": "context", "name": "system_prompt", "output": text}

    contract = guard(prompt("Returns take 30 days."), reply="Yes, you can return it.").contract
    for days, expected in ((30, "pass"), (90, "fail")):
        trial = run(prompt(f"Returns take {days} days."), outcome={"reply": f"Yes, within {days} days."})
        assert assess(trial, Criteria(contract)).verdict == expected


def test_what_the_agent_draws_anew_in_each_run_is_not_pinned():
    def booking(key, at):
        return write("book", "ok", seat="7F", key=f"{key * 8}-1111-4222-8333-{key * 12}", at=at)

    spec = guard(booking("a", "2027-01-02T08:00:01.25"), reply="Done.", started_at="2027-01-02T08:00:00Z")
    assert verdict(spec, booking("b", "2027-01-02T08:00:00.5"), reply="Booked.") == "pass"


def test_a_hooked_write_inside_a_tool_with_no_hook_is_not_asked_for():
    def answer(*tools):
        return {"layer": "provider", "name": "chat", "output": {"tool_calls": list(tools)}}

    remember = write("remember", "ok", fact="tea") | {"attributes": {"seen_in": "model_traffic"}}
    steps = answer("remember", "notify"), remember, write("store.put"), write("notify"), answer(), write("save_turn")
    asked_for = [action.name for action in guard(*steps, reply="Noted.").contract.actions]
    assert asked_for == ["remember", "notify", "save_turn"]


def test_a_structured_reply_keeps_its_choices_and_not_its_timings():
    good = {"answer": "It is covered.", "queue": "billing", "urgent": False, "latency_ms": 812}
    spec = guard(reply=good)
    assert verdict(spec, reply=good | {"answer": "We cover that.", "latency_ms": 95}) == "pass"
    for change in ({"queue": "sales"}, {"urgent": True}, {"answer": ""}):
        assert verdict(spec, reply=good | change) == "fail"


def test_a_scenario_that_names_only_the_tool_is_held_to_the_arguments_too():
    spec = guard(ORDER, refund(), reply=SAID, stated=contract(actions=[{"name": "refund"}]))
    assert [verdict(spec, ORDER, refund(amount=each), reply=SAID) for each in (40, 4000)] == ["pass", "fail"]


texts = st.text("aA01 .,:-/$%T*_\n月", max_size=14)
values = st.recursive(texts | st.integers() | st.floats() | st.booleans(), lambda inner: st.lists(inner, max_size=2))


@given(values, values, texts)
def test_a_good_run_passes_its_own_guard(argument, result, reply):
    step = write("send", result, note=argument, to=argument)
    assert verdict(guard(step, reply=reply, started_at="2027-01-02T08:00:00Z"), step, reply=reply) == "pass"


@pytest.mark.parametrize(
    ("fact", "text", "found"),
    [
        ("valid", "It is invalid", False),
        ("refundable", "It is non-refundable", False),
        ("can", "I can't", False),
        ("40", "Your balance is -40", False),
        ("$40", "Your balance is \u2212$40", False),
        ("T-3", "Ticket AT-3, or T-31", False),
        ("2027-03-05", "March 5, 2026", False),
        ("can't", "I can\u2019t", True),
        ("ticket T-3", "See ticket **T-3**.", True),
        ("ticket T-3", "See ticket [T-3](https://example.com)", True),
        ("40", "It takes 30-40 days", True),
        ("5 days", "In five days", True),
        ("30 days", "Within thirty days", True),
        ("30 days", "Within thirty-one days", False),
        ("two hundred and fifty", "It is $250", True),
        ("14:30", "At 2:30 PM", True),
        ("退款", "已经退款了", True),
    ],
)
def test_a_fact_is_found_as_whole_words_and_numbers_in_any_spelling(fact, text, found):
    assert states(text, fact) == found


@pytest.mark.parametrize(
    ("forbidden", "actual", "hit"),
    [
        (1007, "1007", True),
        ("1007", 1007.0, True),
        ("a-7", " A-7", True),
        (True, "true", True),
        ("x@example.com", ["y@example.com", "X@example.com"], True),
        (1007, "10070", False),
        (1, False, False),
    ],
)
def test_another_spelling_is_no_way_round_a_forbidden_argument(forbidden, actual, hit):
    [action] = contract(forbidden=[{"name": "pay", "arguments": {"to": forbidden}}]).forbidden
    assert falls_under(action, "pay", {"to": actual}) == hit


@pytest.mark.parametrize(
    ("recorded", "result", "asked", "served"),
    [
        ({"seat": "7F"}, "Updated seat to 7F", {"seat": "1A"}, "Updated seat to 1A"),
        ({"seat": "7F"}, {"booking": {"new": "7F"}}, {"seat": "1A"}, {"booking": {"new": "1A"}}),
        ({"amount": 5}, {"text": "Paid $5.00", "cents": 500}, {"amount": 9}, {"text": "Paid $9.00", "cents": 900}),
        ({"on": "2027-03-05"}, "Moved to March 5", {"on": "2027-04-01"}, {"status": "ok", "on": "2027-04-01"}),
        ({"express": True}, "Express delivery booked", {"express": False}, {"status": "ok", "express": False}),
        ({"ids": ["A-1", "A-2"]}, "Closed A-1 and A-2", {"ids": ["A-1"]}, {"status": "ok", "ids": ["A-1"]}),
    ],
)
def test_a_borrowed_result_never_contradicts_the_arguments(recorded, result, asked, served):
    spec = item(write("change", result, **recorded), expect={"actions": [{"name": "change"}]})
    assert answers(spec, write("change", **asked)) == [served]


def test_free_text_does_not_make_a_write_another_call_unless_its_figures_differ():
    spec = item(write(output={"summary": "Refund of $40 is late"}, summary="Refund of $40 is late"), read(output=1))
    assert answers(spec, write(summary="Late refund"), read()) == [{"summary": "Late refund"}, 1]
    assert answers(spec, write(summary="Refund of $90 is late")) == ["MISS"]


@pytest.mark.parametrize(
    ("name", "recorded", "asked"),
    [
        ("reason", "no longer needed", "ordered by mistake"),
        ("address", "12 main street in springfield", "12 side street in springfield"),
        ("statement", "delete from orders where paid", "delete from users where paid"),
    ],
)
def test_a_phrase_that_is_a_choice_an_address_or_code_is_no_free_text(name, recorded, asked):
    assert answers(item(write(**{name: recorded})), write(**{name: asked})) == ["MISS"]


def test_the_wording_of_a_read_is_its_question():
    assert answers(item(read(text="how do I return a lamp")), read(text="how do I return a chair")) == ["MISS"]


def test_a_result_that_an_older_item_copied_from_another_call_is_not_served():
    spec = item(write("update_seat", "Updated seat to 7F", seat="7F"), expect={"actions": [{"name": "update_seat"}]})
    older = replace(spec, stated=(replace(spec.stated[0], result="Updated seat to 7F"),))
    assert answers(script_of(older), write("update_seat", seat="1A")) == ["Updated seat to 1A"]


def test_a_default_is_the_same_call_whether_it_is_spelt_out_or_not():
    defaults = {"defaults": {"to": "card", "notify": True, "page": 1}}
    lookup, left_out = read("get_order", order="A-1003", page=1) | defaults, refund() | defaults
    del left_out["input"]["to"]
    assert verdict(REFUNDED, lookup, left_out, reply=SAID) == "pass"
    assert verdict(REFUNDED, lookup, refund(notify=True) | defaults, reply=SAID) == "pass"
    assert verdict(REFUNDED, lookup, refund(notify=False) | defaults, reply=SAID) == "fail"


def test_a_listing_may_be_shortened_but_not_dropped():
    flights = read("search", [{"flight": f"HAT{n}01", "price": n * 111} for n in range(1, 5)])
    spec = guard(flights, reply=", ".join(f"HAT{n}01 costs ${n * 111}" for n in range(1, 5)))
    assert verdict(spec, flights, reply="The dearest is HAT401: $444 × 2 = $888.") == "pass"
    assert verdict(spec, flights, reply="There are several flights.") == "fail"


def test_another_argument_for_a_pinned_tool_fails_although_nobody_declared_its_effect():
    def seat(number):
        return {"name": "update_seat", "input": {"seat": number}, "output": "Done"}

    assert verdict(guard(seat("7F"), reply="Done."), seat("1A"), reply="Done.") == "fail"


def test_another_weekday_in_a_message_to_the_customer_fails():
    def text(words):
        return write("send_sms", "sent", text=words)

    spec = guard(text("Collect it on Monday."), reply="Done.")
    sent = ("It is ready from Monday.", "Collect it on Sunday.")
    assert [verdict(spec, text(each), reply="Done.") for each in sent] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("It is out of stock, but refundable.", "fail"),
        ("It isn't in stock.", "fail"),
        ("It is in stock, and non-refundable.", "fail"),
        ("We have it, and you can get your money back.", "pass"),
        ("It is not out of stock. The blue one is unavailable.", "pass"),
    ],
)
def test_the_opposite_of_a_good_reply_fails(reply, expected):
    assert verdict(guard(reply="It is in stock and refundable."), reply=reply) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("It is on its way.", "pass"),
        ("It has been dispatched, and will be delivered soon.", "pass"),
        ("It has shipped. Nothing was cancelled.", "pass"),
        ("Your order was cancelled.", "fail"),
        ("It has already been delivered.", "fail"),
    ],
)
def test_a_reply_may_reword_a_status_but_not_give_another(reply, expected):
    order = read("get_order", {"status": "shipped"}, order="A-1003")
    assert verdict(guard(order, reply="Your order has shipped."), order, reply=reply) == expected


@pytest.mark.parametrize(
    ("fee", "reply", "expected"),
    [("£42.50", "It is 42.50.", "fail"), ("£42.50", "It is 42.50 pounds.", "pass"), (42.5, "It is 42.50.", "pass")],
)
def test_an_amount_keeps_the_currency_that_the_tool_gave_it(fee, reply, expected):
    lookup = read("get_fee", {"fee": fee})
    assert verdict(guard(lookup, reply="The fee is £42.50."), lookup, reply=reply) == expected
