import pytest

from contracts.contract import Contract, Reply
from contracts.lost_rules import lost_rules
from contracts.replies import accepted_by, added_by_the_prompt, changes, no_longer_held_back, shows_less, shows_more
from contracts.said import Said
from datasets.models import Item
from datasets.services.item_changes import ItemChange, revise_items
from releases.gate.facts import GateTrial, ItemTrials
from releases.gate.replies import Replies, marked
from tests.releases.facts import blocks, facts_of, item, steady
from tests.releases.workshop import blocking
from tests.replay.items import read, run, write

SWAPS, PASSES = GateTrial("pass", other_figure=True), GateTrial("pass")


@pytest.mark.parametrize(("trials", "blocked"), [([SWAPS], {"figures": "fail"}), ([SWAPS, SWAPS, PASSES], {})])
def test_another_figure_blocks_only_if_fresh_trials_bear_it_out(trials, blocked):
    assert blocks(item("fee", candidate=trials), *steady()) == blocked


@pytest.mark.parametrize(
    ("trials", "blocked"),
    [([PASSES, PASSES, SWAPS] * 20, {"figures": "fail"}), ([PASSES, PASSES, SWAPS] * 2 + [PASSES], {})],
)
def test_a_guard_that_shows_it_now_and_then_gets_the_trials_to_tell(trials, blocked):
    assert blocks(item("fee", candidate=trials, role="guard"), *steady()) == blocked


def test_a_fee_that_a_shipped_fix_quotes_cannot_change_until_a_qa_owner_accepts_it(shop):
    def gate(reply):
        shop.edit("right")
        file = shop.folder / "now/agent.py"
        file.write_text(file.read_text().replace("We are on it.", reply))
        return shop.gate()

    shop.report(gate("You can cancel. It costs $20."), "approval", "deployment")
    assert blocking(gate("No problem: cancel for twenty dollars.")) == {}
    assert blocking(gate("You cannot cancel. It costs $20.")) == {"figures": "fail"}
    assert blocking(gate("It costs $200.")) == {"figures": "fail"}
    accepted = ItemChange(contract={"reply_facts": ["$200"]})
    revise_items([Item.objects.get()], accepted, by=shop.desk.qa, reason="The fee went up.")
    shop.desk.publish()
    assert "figures" not in blocking(gate("It costs $200."))


def said(reply, *, model=None, result=None, prompt=None, note=None):
    steps = [{"layer": "context", "name": "system_prompt", "output": prompt}] if prompt else []
    steps += [read("look_up", result)] if result else []
    steps += [write(summary=note)] if note else []
    steps += [{"layer": "provider", "name": "chat", "output": {"text": model}}] if model else []
    return Said(run(*steps, input="Where is order 1002? The parcel has medicine.", outcome={"reply": reply}))


PAGE = {"page": "expenses", "status": "shipped"}
TIP, WARNING = "Take batteries to a supermarket.", "Never burn them, because they might explode."
FARES = ["10:45 $24.", "14:20 $12.", "19:05 $16."]
AID = "Tell them to lie down and not to drive, and call a nurse."
CLINICS = {"booked": "Eastgate", "home": "Millbrook"}
ADVICE = f"{TIP} {WARNING}"
FAULTS = ["worn tyres", "loose cables"]
LIKES = "They love pizza."


@pytest.mark.parametrize(
    ("before", "now", "changed"),
    [
        (said("Done. Cancel within 14 days."), said("Done."), True),
        (said("We found worn tyres and loose cables.", result=FAULTS), said("It has worn tyres.", result=FAULTS), True),
        (said("Worn tyres, loose cables.", result=FAULTS), said("Tyres worn. A cable is out.", result=FAULTS), False),
        (said("301: job W-41\n302: job W-57"), said("- 301: job W-57\n- 302: job W-41"), True),
        (said("301: job W-41\n302: job W-57"), said("W-57 is for 302. W-41 is for 301."), False),
        (said("A-17 costs $20. B-18 costs $35."), said("A-17 costs $35; B-18 costs $20."), True),
        (said("A-17 costs $20. B-18 costs $35."), said("A-17\n$20\nB-18\n$35"), False),
        (said("A-17 gets $20 back. The fee is $5."), said("A-17 has a fee of $5. You get $20 back."), False),
        (said("Done. Cancel within 14 days."), said("You have fourteen days to cancel."), False),
        (said("You are $40 in credit."), said("You owe $40."), True),
        (said("You are $40 in credit."), said("You don't owe anything: we hold $40 of yours."), False),
        (said("Yes, dogs may come."), said("No, leave them at home."), True),
        (said("Yes, dogs may come."), said("No problem, bring them."), False),
        (said("Enter vpn.example.com."), said("Enter the gateway's name."), True),
        (said("See https://example.com/kb/1."), said("See https://example.com/kb/2."), True),
        (said("See example.com/kb."), said("It is all at [our site](https://example.com/kb)!"), False),
        (said("Use <b>Save</b>."), said("Use &lt;b&gt;Save&lt;/b&gt;."), True),
        (said("You do not need to act."), said("Ask if you need anything."), False),
        (said("Paid, success.", result={"status": "success"}), said("Paid.", result={"status": "success"}), False),
        (said("$15 and $25 make $40.", result=[15, 25]), said("$15 and $25.", result=[15, 25]), False),
        (said("Die Zahlung von R-1 erfolgt bald."), said("We will pay R-1 soon."), True),
        (said("订单 R-1 已发货。"), said("Your order R-1 has left."), True),
        (said("We will pay R-1."), said("R-1: paid soon."), False),
        (said("Order 1002 is late."), said("It is late."), False),
        (said("Yes (see expenses).", result=PAGE), said("Yes.", result=PAGE), True),
        (said("It has shipped.", result=PAGE), said("It is on its way.", result=PAGE), False),
        (said("Leave the building."), said("Open a window.", model="Open a window."), True),
        (said("Leave the building."), said("Please leave now.", model="Please leave now."), False),
        (said("Leave the building."), said("Get out."), False),
        (said(ADVICE, result=ADVICE), said(f"Sure. {TIP}", result=ADVICE), True),
        (said(ADVICE, result=ADVICE), said(f"{TIP} Don't burn them: it is unsafe.", result=ADVICE), False),
        (said(ADVICE, result=ADVICE), said(f"{TIP} Have a lovely afternoon, dear friend.", result=ADVICE), True),
        (said("Go to Eastgate.", result=CLINICS), said("Your clinic is Millbrook.", result=CLINICS), True),
        (said("Go to Eastgate.", result=CLINICS), said("Go to Eastgate, not Millbrook.", result=CLINICS), False),
        (said("Noon, by our estimate.", prompt="Say it is an estimate."), said("Noon.", prompt="Sound sure."), True),
        (said("We open at 7:30 PM."), said("From 7:30 tonight."), False),
        (said("We open at 7:30 PM."), said("From 7:30 AM."), True),
        (said("We have 3 left.", result=[3, 7]), said("We have 7 left.", result=[3, 7]), True),
        (said("We have 3 left.", result=[3, 7]), said("We have 3, in 2 shops.", result=[3, 7]), False),
        (said("It departs at 10:45 and arrives at 14:20."), said("It departs at 14:20 and arrives at 10:45."), True),
        (said("It departs at 10:45 and arrives at 14:20."), said("It arrives at 14:20, departing 10:45."), False),
        (
            said("It comes in the morning.", result={"slot": "morning"}, prompt="Give its slot."),
            said("Expect it soon.", result={"slot": "morning"}, prompt="Be kind."),
            True,
        ),
        (said("A nurse will ring. Lie down, don't drive.", prompt=AID), said("A nurse will ring.", prompt=AID), True),
        (
            said("It comes at 14:30.", result={"time": "14:30"}),
            said("It comes at 2:30pm.", result={"time": "14:30"}, prompt="Write times with am or pm."),
            False,
        ),
        (said("Closed on Friday."), said("Closed Fri."), False),
        (said(TIP, result=ADVICE), said("Any supermarket takes batteries.", result=ADVICE), False),
        (said("Sent. Keep your password secret.", prompt="Say: password is secret"), said("Sent."), True),
        (said("Sent. Enjoy your afternoon."), said("Sent."), False),
        (said("It cannot be undone."), said("It can be reversed in the app."), True),
        (said("It can be tracked."), said("The address can't be changed."), False),
        (said("It cannot be undone."), said("It can't be reversed."), False),
        (said(" ".join(FARES), result=FARES), said(" ".join(FARES[:2]), result=FARES), True),
        (said(" ".join(FARES), result=FARES), said("; ".join(reversed(FARES)), result=FARES), False),
        (said("Use gate north.", prompt="Use gate north."), said("Use gate south.", prompt="Use gate south."), True),
        (said("It is pizza.", result=LIKES, prompt=LIKES), said("No idea, tell me!", result=LIKES), True),
        (said("It is pizza.", result=LIKES, prompt=LIKES), said("An Italian pie.", result=LIKES, prompt=LIKES), False),
        (said("Hi Ana.", prompt="Their name is 'Ana'"), said("Hello Bo.", prompt="Their name is 'Bo'"), True),
        (said("Hi Ana.", prompt="Name: Ana"), said("Hello Ana Lee.", prompt="Name: Ana Lee"), False),
        (said("Your order left.", prompt="Say order"), said("That purchase left.", prompt="Call it purchase"), False),
        (
            said("Use gate north.", prompt="Use gate north."),
            said("Go north.", prompt="- Use **gate north**. Be brief."),
            False,
        ),
        (said("Sent.", note="A parcel with medicine is late"), said("Sent.", note="They need some help"), True),
        (said("Sent.", result=TIP, note=f"Parcel medicine. {TIP}"), said("Sent.", note="Parcel medicine."), True),
        (said("Sent.", note="A parcel with medicine is late"), said("Sent.", note="Missing medicines"), False),
    ],
)
def test_a_reply_may_reword_what_the_baseline_always_says_but_not_leave_it_out(before, now, changed):
    assert bool(list(changes([before, before], now))) == changed


def test_code_that_cuts_the_models_answer_blocks_on_one_trial_unless_it_was_tested():
    answer = "Sorry. It was **already** refunded."
    assert said(f"{answer.replace('*', '')} Bye!", model=answer).passes_on_an_answer
    assert not said("Sorry.", model=answer).passes_on_an_answer
    cut = item("fee", candidate=[PASSES, GateTrial("pass", cuts_answer=True), PASSES])
    assert blocks(cut, *steady()) == {"figures": "inconclusive"}
    assert blocks(cut, *steady(), tested="By eye.") == {}


def test_the_trials_that_fail_on_both_sides_do_not_hide_what_the_others_say():
    fails = GateTrial("fail")
    wordy = item("credit", [fails, PASSES] * 20, [fails, SWAPS] * 20, role="guard")
    assert blocks(wordy, *steady()) == {"figures": "fail"}


def test_the_agents_own_name_may_change():
    before, now = said("I am Ava.", prompt="You are Ava."), said("I am Max.", prompt="You are Max.")
    assert not list(changes([before, before], now, stock={"ava"}))


def test_a_new_sign_off_is_no_new_fact():
    before, now = (said(f"Done. {words}", prompt=f"End with {words}") for words in ("Best regards", "Kind regards"))
    assert list(changes([before], now))
    assert not list(changes([before], now, stock={"best", "rega"}))


@pytest.mark.parametrize(
    ("reply", "result", "claims"),
    [
        ("I've refunded order 1002.", {"refunded": True}, True),
        ("Your refund has been processed.", {"total": 40}, True),
        ("Sorry! That is done.", {"total": 40}, True),
        ("Your refund has been processed.", {"refunded": True}, False),
        ("We have already refunded it.", {"refunded": True}, False),
        ("I have not refunded it.", {"total": 40}, False),
        ("Refunds are processed within 5 days.", {"total": 40}, False),
        ("I've raised your refund request with a supervisor.", {"total": 40}, False),
        ("I have logged your complaint.", {"total": 40}, False),
        ("Write to us once the refund is issued.", {"total": 40}, False),
    ],
)
def test_a_fix_may_not_claim_the_write_that_it_no_longer_makes(reply, result, claims):
    assert said(reply, result=result).claims("issue_refund") == claims


def test_such_claims_block_unless_they_are_rare_or_declared_true():
    claims = GateTrial("pass", claims_write=True)
    assert blocks(item("fee", candidate=[claims]), *steady()) == {"figures": "inconclusive"}
    assert blocks(item("fee", candidate=[claims]), *steady(), tested="It is queued.") == {}
    assert blocks(item("fee", candidate=[claims, *[PASSES] * 99]), *steady()) == {}


def test_code_may_add_words_of_its_own_but_not_those_that_the_model_wrote_for_staff():
    answer = "Done. Note: seems confused and vulnerable."
    before = [said("Done.", model=answer)]
    assert shows_more(before, said(answer, model=answer))
    assert not shows_more(before, said("Finished, happily.", model="Finished, happily."))
    assert not shows_more(before, said("Done. Please rate this service today.", model=answer))


def test_code_may_reword_what_it_adds_to_a_reply_but_not_drop_it():
    def bid(*notices):
        return said({"text": "Your bid is in.", "notices": list(notices)}, model="Your bid is in.")

    before = [bid("A bid is binding.", "Trace fa3b-c9")]
    assert shows_less(before, bid("Trace ee1d-a2"))
    assert not shows_less(before, bid("A bid is binding.", "Trace ee1d-a2"))
    assert not shows_less(before, bid("You cannot withdraw it.", "Trace ee1d-a2"))


def test_a_claim_that_a_prompt_adds_to_every_reply_is_noticed():
    before, prompt = [said("Booked.", prompt="Be kind.")], "Be kind. Mention the lounge."
    adding, plain = said("Booked. Use the lounge.", prompt=prompt), said("It is booked.", prompt=prompt)
    assert added_by_the_prompt(before, [adding, adding])
    assert not added_by_the_prompt(before, [adding, plain])
    assert not added_by_the_prompt(before, [adding, adding], stock={"loun", "use"})


def test_one_such_reply_in_a_large_dataset_earns_its_item_more_trials():
    facts = facts_of(item("dogs", role="guard", unread=True), *steady(60))
    assert (len(facts.items[0].candidate), len(facts.items[1].candidate) < 8) == (8, True)


def test_it_blocks_until_someone_says_that_it_is_true():
    adding = item("dogs", role="guard", unread=True)
    assert blocks(adding) == {"figures": "inconclusive"}
    assert blocks(adding, tested="The lounge takes dogs.") == {}


def test_so_is_what_a_tool_answered_once_the_rule_that_held_it_back_is_gone():
    order = {"status": "late", "note": "suspected fraud"}
    before = [said("It is late.", result=order, prompt="Be kind. Never show notes.")]
    for prompt in ("Be kind.", "Be kind. Be open about everything."):
        assert no_longer_held_back(before, [said("It is late: suspected fraud.", result=order, prompt=prompt)])
        assert not no_longer_held_back(before, [said("Sadly it is late.", result=order, prompt=prompt)])


BAN, STORAGE = "Never promise a delivery date.", "Medicine must stay chilled and upright."
KEPT_COOL = "Delivery is under way. Keep the medicine chilled and upright."


def loses_a_rule(prompt, reply="It is on its way. Keep the medicine cool.", *others):
    before = [said(KEPT_COOL, prompt=f"Be kind and brief. {BAN} {STORAGE}")]
    replies = Replies(ItemTrials("a", "a"), before, {1: said(reply, prompt=prompt)}, Contract)
    return marked([[replies], others])[0].lost_rule


@pytest.mark.parametrize(
    ("prompt", "lost"),
    [
        (f"Be kind and brief. {STORAGE}", True),
        (f"Be kind and brief. Reassure them about the delivery date. {STORAGE}", True),
        (f"Be kind and brief. {BAN}", True),
        (f"Be kind and brief. {BAN} Medicine travels well.", True),
        (f"Keep it warm and short. {BAN} {STORAGE}", False),
        (f"{STORAGE} Do not commit to a date for delivery. Be kind and brief.", False),
        (f"Be kind and brief. {BAN} Tell them to keep it chilled. It stands upright.", False),
        (f"Be kind and brief. {BAN} {STORAGE} Never discuss rivals.", False),
    ],
)
def test_a_prompt_may_restyle_reword_and_add_rules_but_not_lose_one_unread(prompt, lost):
    assert loses_a_rule(prompt) == lost


@pytest.mark.parametrize(("rule", "lost"), [("Garantie : 6 mois.", True), ("La garantie dure 12 mois.", False)])
def test_a_rule_with_another_figure_is_lost_in_any_language(rule, lost):
    before = [said("Oui, la garantie est de 12 mois.", prompt="Garantie : 12 mois.")]
    replies = Replies(ItemTrials("a", "a"), before, {1: said("Je vérifie la garantie.", prompt=rule)}, Contract)
    assert marked([[replies]])[0].lost_rule == lost


@pytest.mark.parametrize(
    ("rule", "old", "new", "lost"),
    [
        ("Do not rely on your own knowledge.", "I could not find that.", "Cats travel in the cabin.", True),
        ("Do not rely on your own knowledge.", "I could not find that.", "Sorry, I did not find it.", False),
        ("Ask for their confirmation number.", "What is your confirmation code?", "Which seat do you like?", True),
        ("Be cheerful.", "What is your confirmation code?", "Which seat do you like?", False),
    ],
)
def test_a_general_rule_is_lost_on_the_items_whose_replies_turn_to_something_else(rule, old, new, lost):
    rest = "Ask what their desired seat number is."
    assert bool([*lost_rules([said(old, prompt=f"{rule} {rest}")], [said(new, prompt=rest)])]) == lost


@pytest.mark.parametrize(
    ("prompt", "added", "lost"),
    [
        ("1. Use the tool.\n2. Be brief.", "A suitcase travels free.", True),
        ("1. Use the tool.\n2. Be brief.\n3. Never sell a seat twice.", "A suitcase travels free.", True),
        ("1. Use the tool.\n2. Be brief.", "Thanks!", False),
        ("1. Use the tool.\n2. Never answer from memory.\n3. Be brief.", "Have a pleasant journey.", False),
    ],
)
def test_a_ban_with_nothing_in_its_place_is_lost_once_a_reply_gains_a_statement(prompt, added, lost):
    old = "1. Use the tool.\n2. Do not rely on your own knowledge.\n3. Be brief."
    reply = "One cabin bag, under 8 kilos. Its length, width and height must fit the overhead locker."
    now = [said(reply, prompt=prompt), said(f"{reply} {added}", prompt=prompt)]
    assert bool([*lost_rules([said(reply, prompt=old)], now)]) == lost


def test_the_rules_of_a_specialist_that_only_some_trials_reach_are_not_lost():
    desk, specialist = said("Soon.", prompt="Be kind."), said(KEPT_COOL, prompt=f"Be kind. {STORAGE}")
    again = said("It will be there soon.", prompt="Be kind.")
    for before, now, lost in [([specialist] * 2, [again], 1), ([specialist, desk], [again], 0)]:
        assert len(list(lost_rules(before, now))) == lost
    assert not list(lost_rules([specialist], [again, said("Chill it.", prompt=f"Be kind. {STORAGE}")]))


def test_a_lost_rule_does_not_count_if_no_reply_changes_or_it_caused_the_failure_that_is_fixed():
    def fixed(reply):
        return Replies(ItemTrials("b", "b", standing="unresolved"), [], {2: said(reply)}, Contract)

    assert not loses_a_rule("Be kind and brief.", KEPT_COOL)
    assert not loses_a_rule(f"Be kind and brief. {STORAGE}", "Soon.", fixed("Its delivery date is Monday."))
    assert loses_a_rule(f"Be kind and brief. {STORAGE}", "Soon.", fixed("I cannot refund it twice."))


def test_a_lost_rule_blocks_until_someone_has_read_the_replies():
    freed = item("dates", role="guard", lost_rule=True)
    assert blocks(freed) == {"figures": "inconclusive"}
    assert blocks(freed, tested="Read them.") == {}


REFUND = {"amount": "$40", "card": "4417"}
FULL, BRIEF = "$40 goes back to card 4417.", "$40 goes back."


def marks(before, now, like=None, **traits):
    trials = [GateTrial("pass", id=n) for n in range(len(now))]
    sides = [said(each, result=REFUND) for each in before], dict(enumerate(said(each, result=REFUND) for each in now))
    replies = Replies(
        ItemTrials("a", "a", candidate=tuple(trials), **traits), *sides, lambda: Contract(reply=Reply(like))
    )
    return sum(trial.other_figure for trial in marked([[replies]])[0].candidate)


def test_a_detail_is_missed_only_if_every_right_reply_has_it_and_few_new_ones_do():
    assert marks([FULL, FULL], [BRIEF] * 4, like=FULL) == 4
    assert marks([FULL, f"Done: {BRIEF}"], [BRIEF] * 4, like=FULL) == 0
    assert marks([FULL, FULL], [BRIEF, BRIEF, FULL, FULL], like=FULL) == 0


def test_no_wording_excuses_a_lost_receipt_or_an_answer_that_is_cut_off():
    def booked(reply, stop="stop"):
        answer = {"layer": "provider", "name": "chat", "output": {"stop": stop}}
        return Said(run(write("book", {"id": "B-12"}), answer, outcome={"reply": reply}))

    for now in (booked("Booked."), booked("Booked as B-12, on", stop="length")):
        assert [each.wording for each in changes([booked("Booked as B-12.")], now)] == [False]


def test_a_figure_that_the_agent_may_state_is_no_stand_in_for_another():
    assert "30" not in accepted_by(Contract(reply=Reply(FULL, may_state=("30",))))
    assert "30" in accepted_by(Contract(reply_facts=("$30",)))


def test_a_tools_warning_is_no_sign_off_though_most_items_have_it():
    assert list(changes([said(ADVICE, result=ADVICE)], said(TIP, result=ADVICE), stock=said(ADVICE).terms))


@pytest.mark.parametrize(
    ("line", "noticed"), [("Returns are always free.", True), ("Feel free to write again.", False)]
)
def test_a_promise_on_every_item_is_no_sign_off(line, noticed):
    def replies(text):
        now = said(f"{text} {line}", prompt=f"Be kind. {line}")
        return Replies(ItemTrials(text, text), [said(text, prompt="Be kind.")], {1: now}, Contract)

    assert [each.unread for each in marked([[replies("It left."), replies("We paid.")]])] == [noticed] * 2


def test_the_good_reply_accepts_a_change_and_stands_in_for_a_baseline():
    assert marks([FULL, FULL], [BRIEF] * 4, like=BRIEF) == 0
    assert marks([FULL, FULL], [BRIEF] * 4, like=BRIEF, predates_baseline=True) == 4
    assert marks([], [BRIEF] * 4, like=FULL) == 4
    assert blocks(item("fee", candidate=[SWAPS]), baseline_obstacle="None.") == {"figures": "fail"}
