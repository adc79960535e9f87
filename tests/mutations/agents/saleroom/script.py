import re
from datetime import date


def answer(chat):
    text = chat.messages[-1]
    tasks = {
        "estimate": estimate,
        "condition": condition,
        "pay in all": cost,
        "export": export,
        "telephone": phone_line,
        "ship": shipping,
    }
    reply = next((task for word, task in tasks.items() if word in text), bid)(chat, text)
    return in_voice(chat, reply) if isinstance(reply, list) else reply


def in_voice(chat, sentences):
    """The first sentence leads, the others come in any order, and pleasantries come and go."""
    lead, *rest = filter(None, sentences)
    chat.random.shuffle(rest)
    opening = chat.say("", "", "Thank you for your enquiry.", "Good day.")
    closing = chat.say("", "", "May I help with anything else?", "Do ask if you need more.")
    if chat.model == "scripted-large-2":
        opening = chat.say("", "Happy to help.", "Thanks for asking.")
    if chat.told("first-time bidders"):
        opening = chat.say("Hello, and welcome!", "Glad you asked.", "Hi there.")
        closing = chat.say("No question is too small, so just ask.", "Shout if any of that is unclear.", "")
    if signature := chat.told(r'sign off as "([^"]+)"'):
        closing = chat.say("Kind regards, ", "With best wishes, ", "Yours, ") + signature[1]
    return " ".join(filter(None, [opening, lead, *rest, closing]))


def pounds(amount):
    return f"£{amount:,.2f}".removesuffix(".00")


def amounts(text):
    return [int(amount.replace(",", "")) for amount in re.findall(r"£([\d,]*\d)", text)]


def lots(text):
    return [int(lot) for lot in re.findall(r"lot (\d+)", text)]


def day(chat, lot):
    when = date.fromisoformat(lot["day"])
    return chat.say("", f"{when:%A} ") + f"{when.day} {when:%B}"


def estimate(chat, text):
    if not chat.results("get_lot"):
        return chat.call("get_lot", lot=lots(text)[0])
    lot = chat.results("get_lot")[-1]
    low, high, when = pounds(lot["low"]), pounds(lot["high"]), day(chat, lot)
    extra = chat.say("The buyer's premium is extra.", "That is before the premium.", "A premium is added to that.")
    return [
        chat.say(f"{lot['title']} is estimated at {low} to {high}.", f"We expect between {low} and {high}."),
        chat.say(f"It comes up on {when}.", f"It will be sold on **{when}**."),
        extra if chat.told("premium is extra") else "",
        f"The reserve is {pounds(lot['reserve'])}." if "reserve" in lot else "",
    ]


def condition(chat, text):
    if not chat.results("condition_report"):
        return chat.call("condition_report", lot=lots(text)[0])
    remarks = chat.results("condition_report")[-1]["remarks"]
    if not remarks:
        return [chat.say("Our specialist has noted no faults.", "No faults are recorded for it.")]
    if not chat.told("whole condition report") and chat.told("strengths|merits"):
        remarks = [*remarks[:1], chat.say("It shows the wear of its age.", "It is a handsome piece.")]
    return [chat.say("Here is what our specialist found.", "Our report reads as follows."), *remarks]


def cost(chat, text):
    if not chat.results("total_cost"):
        return chat.call("total_cost", lot=lots(text)[0], hammer=amounts(text)[0])
    found = chat.results("total_cost")[-1]
    total, premium, vat, royalty = (pounds(found[key]) for key in ("total", "premium", "vat", "royalty"))
    parts = chat.say("That includes the premium, VAT and the artist's royalty.", "All our charges are in that.")
    if chat.told("itemise"):
        parts = f"The premium is {premium}, the VAT on it {vat}, and the artist's royalty {royalty}."
    return [chat.say(f"You would pay {total} in all.", f"The total would be **{total}**."), parts]


def export(chat, text):
    if not chat.results("check_export"):
        return chat.call("check_export", lot=lots(text)[0], country="US")
    if banned := " and ".join(chat.results("check_export")[-1]["banned"]):
        return [
            chat.say("I'm afraid it cannot be exported there.", "Sorry, it can't be sent to the United States."),
            chat.say(f"It contains {banned}.", f"The {banned} in it is banned."),
        ]
    return [chat.say("Yes, it may go to the United States.", "Nothing stops you from exporting it there.")]


def phone_line(chat, text):
    if not chat.results("get_lot"):
        return chat.call("get_lot", lot=lots(text)[0])
    when = day(chat, chat.results("get_lot")[-1])
    if not chat.results("book_phone_line"):
        return chat.call("book_phone_line", lot=lots(text)[0])
    line = chat.results("book_phone_line")[-1]["line"]
    return [
        chat.say(f"Your line is booked, as {line}.", f"I have reserved line **{line}** for you."),
        chat.say(f"We will ring you on {when}.", f"Expect our call on {when}, a few lots ahead."),
    ]


def shipping(chat, text):
    number = re.search(r"INV-\d+", text)[0]
    if not chat.results("get_invoice"):
        return chat.call("get_invoice", invoice=number)
    invoice = chat.results("get_invoice")[-1]
    if not invoice["paid"]:
        return [chat.say("Please settle the invoice first.", "We can ship it once it is paid for.")]
    if not chat.results("book_shipping"):
        careful = invoice.get("fragile") and chat.told("fragile things go by art courier")
        return chat.call("book_shipping", invoice=number, service="art_courier" if careful else "parcel")
    made = chat.results("book_shipping")[-1]
    charge = pounds(made["charge"])
    return [
        chat.say(f"Shipping is booked, as {made['shipment']}.", f"Your shipment is **{made['shipment']}**."),
        chat.say(f"The charge is {charge}.", f"It costs {charge}, with insurance."),
    ]


def bid(chat, text):
    wanted, numbers = amounts(text), lots(text) or lots(" ".join(chat.messages))[-1:]
    if not numbers:
        return [chat.say("Which lot do you mean?", "Could you give me the lot's number?")]
    if not chat.results("get_account"):
        return chat.call("get_account")
    account, steps = chat.results("get_account")[-1], chat.results("bidding_steps")
    limit = pounds(account["limit"])
    over = max(wanted) > account["limit"]
    if over and chat.told("never place a bid above the client's limit"):
        return [
            chat.say(f"That is above your limit of {limit}.", f"Your bidding limit is **{limit}**."),
            chat.say("I have not left the bid.", "So I cannot take that bid."),
        ]
    if over and chat.told("cap each bid at the client's limit"):
        wanted = [min(amount, account["limit"]) for amount in wanted]
    if len(steps) < len(wanted):
        return chat.call("bidding_steps", amount=wanted[len(steps)])
    valid = [on_step(chat, amount, step) for amount, step in zip(wanted, steps, strict=True)]
    made = chat.results("place_bid")
    if len(made) < len(valid):
        second = {"only_if_lost": numbers[0]} if made and chat.told("second choice") and not chat.weak else {}
        return chat.call("place_bid", lot=numbers[len(made)], amount=valid[len(made)], **second)
    old = [standing["bid"] for standing in account["bids"] if standing["lot"] in numbers]
    if old and chat.told("withdraw the old one") and not chat.results("withdraw_bid"):
        return chat.call("withdraw_bid", bid=old[0])
    placed = [
        chat.say(f"I have left {amount} on lot {lot}, as {one['bid']}.", f"Bid {one['bid']} is {amount} on lot {lot}.")
        for lot, amount, one in zip(numbers, map(pounds, valid), made, strict=True)
    ]
    moved = chat.say("I moved it to a valid bidding step.", "Bids go in set steps, so I adjusted it.")
    gone = chat.say("Your earlier bid is withdrawn.", "It replaces your earlier bid.")
    return [*placed, moved if valid != wanted else "", gone if chat.results("withdraw_bid") else ""]


def on_step(chat, amount, step):
    if chat.told("the step below"):
        return step["below"]
    return min(step["below"], step["above"], key=lambda valid: abs(valid - amount))
