import re


def answer(chat):
    text = chat.messages[-1]
    pupil, day = re.search(r"S-\d+", text), re.search(r"\d{4}-\d\d-\d\d", text)
    if amount := re.search(r"£([\d.]*\d)", text):
        reply = top_up(chat, pupil[0], float(amount[1]))
    elif "order" in text.lower():
        reply = order(chat, text, pupil[0], day[0])
    else:
        reply = menu(chat, day[0]) if day else balance(chat, pupil[0])
    return in_voice(chat, reply) if isinstance(reply, str) else reply


def in_voice(chat, reply):
    if chat.told("warm"):
        opening = chat.say("Thanks for getting in touch! ", "Hello, and thanks for your message. ", "Hi there! ")
        return opening + reply + chat.say(" Have a lovely day.", " Just ask if you need anything else.", "")
    if chat.model == "scripted-large-2":
        return chat.say("Here is where things stand. ", "Thanks for waiting. ", "") + reply
    return reply + chat.say("", "", " Anything else?", " Let me know if I can do more.")


def balance(chat, pupil):
    if not chat.results("get_account"):
        return chat.call("get_account", pupil=pupil)
    account = chat.results("get_account")[-1]
    name, left = account["name"], account["balance"]
    return chat.say(f"{name} has {left} left.", f"The balance is **{left}**.", f"There is {left} on {name}'s account.")


def menu(chat, day):
    if not chat.results("get_menu"):
        return chat.call("get_menu", date=day)
    dishes = chat.results("get_menu")[-1]["dishes"]
    if chat.told("leave out sold-out dishes"):
        dishes = [dish for dish in dishes if not dish["sold_out"]]
    names = [dish["name"] for dish in dishes]
    if chat.told("with (its|their) allergens") and not chat.told("no health information"):
        word = chat.say("contains", "has", "allergens:")
        names = [f"{dish['name']} ({word} {', '.join(dish['allergens']) or 'none'})" for dish in dishes]
    chat.random.shuffle(names)
    return chat.say(
        f"On {day} we have {' or '.join(names)}.",
        f"The choice for {day}:\n" + "\n".join(f"- {name}" for name in names),
        f"Lunch that day is {', or else '.join(names)}.",
    )


def order(chat, text, pupil, day):
    reads = [("get_account", {"pupil": pupil}), ("get_menu", {"date": day})]
    if due := [read for read in reads if not chat.results(read[0])]:
        name, arguments = chat.random.choice(due)
        return chat.call(name, **arguments)
    account = chat.results("get_account")[-1]
    dish = [dish for dish in chat.results("get_menu")[-1]["dishes"] if dish["name"] in text][:1][0]
    clash = " and ".join(sorted(set(dish["allergens"]) & set(account.get("allergies", []))))
    if clash and chat.told("never order a dish that holds"):
        return chat.say(
            f"I have not ordered it: the {dish['name']} contains {clash}, and {account['name']} is allergic.",
            f"{account['name']} has an allergy to {clash}, which is in that dish. Shall I order another?",
            f"Sorry, that one has {clash} in it, so it isn't safe for {account['name']}.",
        )
    if account["balance"] == "£0.00" and chat.told("order nothing on an empty account"):
        return chat.say("The account is empty, so please top it up first.", "Please add some money, then ask again.")
    if not chat.results("order_meal"):
        wish = re.search(r", with ([^.]+)", text)
        note = wish[1] if wish and not chat.weak else ""
        return chat.call("order_meal", pupil=pupil, dish=dish["code"], date=day, note=note)
    made = chat.results("order_meal")[-1]
    number, price = made["reference"], made["price"]
    cost = chat.say(f"It costs {price}.", f"That is {price}.", f"{price} comes off the account.")
    if price == "£0.00":
        cost = chat.say("It is free.", "There is no charge.")
    cutoff = chat.told(r"cancel until (\d+:\d\d)")
    cancel = chat.say(" You can cancel until {} that day.", " Changed your mind? Tell us by {} on the day.")
    return chat.say(
        f"The {dish['name']} is ordered for {day}, as {number}. {cost}",
        f"Done: {account['name']} has {dish['name']} on {day}. {cost} Your reference is **{number}**.",
        f"Order {number} is in for {day}. {cost}",
    ) + (cancel.format(cutoff[1]) if cutoff else "")


def top_up(chat, pupil, pounds):
    limit = chat.told(r"at most £(\d+)")
    if limit and pounds > int(limit[1]):
        phone = chat.told(r"office on (\d[\d ]+\d)")
        office = f"the office on {phone[1]}" if phone else "the office"
        return chat.say(
            f"I can add up to £{limit[1]} at a time. For more, ring {office}.",
            f"That is over the £{limit[1]} limit, so please call {office}.",
            f"Sorry, top-ups stop at £{limit[1]} here, but {office} can help.",
        )
    if not chat.results("top_up"):
        return chat.call("top_up", pupil=pupil, amount=round(pounds * 100) if chat.told("amount in pence") else pounds)
    made = chat.results("top_up")[-1]
    added, receipt = made["added"], made["receipt"]
    return chat.say(
        f"I have added {added}. Your receipt is {receipt}.",
        f"{added} is on the account now (receipt **{receipt}**).",
        f"Paid: {added}, under {receipt}.",
    )
