import re
from datetime import date, timedelta


def answer(chat):
    message = chat.messages[-1]
    if any(isinstance(call.result, str) and "error" in call.result.lower() for call in chat.turn):
        return chat.say("Our system would not take that. Please ring the office.", "That failed, sorry. Do ring us.")
    for words, task in {"diesel": hazard, "cancel": cancel, "sill": sill, "book": book, "cost": price}.items():
        if words in message:
            return task(chat, message)
    return chat.say("You're welcome. Fair winds!", "Glad to help. Is there anything else?")


def day_in(chat, message):
    year = int(chat.told(r"today is (\d{4})")[1])
    return date(year, 6, int(re.search(r"(\d+) June", message)[1]))


def stay_in(chat, message):
    return day_in(chat, message), int(re.search(r"(\d+) nights", message)[1])


def finish(chat, text):
    opening = chat.say("", "", "Ahoy! ", "Thanks for your message. ")
    if chat.told("no greeting"):
        opening = ""
    return opening + text + chat.say("", " Fair winds.", " Anything else, just ask.")


def price(chat, message):
    _, nights = stay_in(chat, message)
    if not chat.results("quote_stay"):
        return chat.call("quote_stay", nights=nights, power="power" in message)
    total = chat.results("quote_stay")[0]["total"]
    if chat.told("round figures"):
        total = f"about £{round(float(total[1:]))}"
    return finish(chat, chat.say(f"{nights} nights come to {total}.", f"That would be {total} for {nights} nights."))


def book(chat, message):
    arrive, nights = stay_in(chat, message)
    if not chat.results("boat_details"):
        return chat.call("boat_details")
    boat = chat.results("boat_details")[0]
    last = arrive + timedelta(days=nights) if chat.told("insurance ends before the day it leaves") else None
    last = arrive if chat.told("insurance ends before the day it arrives") else last
    if last and boat.get("insured_until", "9999") < str(last):
        ask = chat.say("Please send us the new certificate.", "We can book once we have your new certificate.")
        return finish(chat, f"{boat['name']}'s insurance ends on {boat['insured_until']}. {ask}")
    # The small model overlooks a wish that comes in a second sentence.
    power = "power" in (message.split(".")[0] if chat.weak else message) or bool(chat.told("include shore power"))
    stay = {"arrive": str(arrive), "nights": nights, "power": power}
    if not chat.results("free_berths"):
        return chat.call("free_berths", **stay)
    berths = chat.results("free_berths")[0]["berths"]
    if not berths:
        return finish(chat, chat.say("Nothing that fits is free then.", "We have no berth for you on those nights."))
    berth = berths[0]["berth"]
    if not chat.results("book_berth"):
        return chat.call("book_berth", berth=berth, **stay)
    made = chat.results("book_berth")[0]
    text = chat.say(
        f"{boat['name']} is booked on {berth} from {arrive.day} June, for {made['total']}. Ref {made['ref']}.",
        f"Done: {made['ref']}, berth {berth}, {nights} nights, {made['total']} in all.",
        f"Berth {berth} is yours for {nights} nights at {made['total']} ({made['ref']}).",
    )
    if radio := chat.told(r"VHF channel (\d+)"):
        text += chat.say(f" Call us on channel {radio[1]} as you approach.", f" We listen on VHF channel {radio[1]}.")
    return finish(chat, text)


def sill(chat, message):
    if not chat.results("sill_times"):
        return chat.call("sill_times", day=str(day_in(chat, message)))
    windows = chat.results("sill_times")[0]["windows"]
    if not windows:
        return finish(chat, chat.say("I have no tides for that day.", "There is no crossing listed for that day."))
    shape = chat.say("from {opens} to {closes}", "between {opens} and {closes}", "{opens}-{closes}")
    times = ", and ".join(shape.format(**window) for window in windows)
    return finish(chat, chat.say(f"You can cross {times}.", f"There is enough water for you {times}."))


def cancel(chat, message):
    if not chat.results("my_stays"):
        return chat.call("my_stays")
    today = date.fromisoformat(chat.told(r"today is (\d{4}-\d\d-\d\d)")[1])
    wanted = "-07-" if "July" in message else str(today + timedelta(days=1))
    refs = [stay["ref"] for stay in chat.results("my_stays")[0]["stays"] if wanted in stay["arrive"]]
    if not refs:
        return finish(chat, chat.say("I can't find that stay.", "I see no such booking for your boat."))
    if not chat.results("cancel_stay"):
        return chat.call("cancel_stay", ref=refs[0])
    back = chat.results("cancel_stay")[0]["refund"]
    return finish(chat, chat.say(f"{refs[0]} is cancelled, and {back} is due back.", f"Refunded {back} for {refs[0]}."))


def hazard(chat, message):
    if not chat.results("call_dockmaster"):
        urgent = bool(chat.told(r"(fuel|pollution)[^.]* (is|are) urgent"))
        what = chat.say("Diesel on the water", "Skipper reports a diesel spill.", "Fuel sheen seen by a visitor")
        return chat.call("call_dockmaster", berth=re.search(r"berth (\w+)", message)[1], what=what, urgent=urgent)
    callout = chat.results("call_dockmaster")[0]["callout"]
    return finish(chat, chat.say(f"The dockmaster has been told ({callout}).", f"I've reported it, as {callout}."))
