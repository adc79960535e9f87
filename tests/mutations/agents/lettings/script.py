import json

TRADES = {"pipe": "plumbing", "switch": "electrical", "boiler": "heating"}


def answer(chat):
    message = chat.messages[-1].lower()
    if chat.told("pick the desk"):
        choice = json.dumps({"reason": chat.say("It fits best.", "That is the topic."), "desk": desk(chat, message)})
        return chat.say(choice, choice, f"```json\n{choice}\n```")
    return repairs(chat, message) if chat.told("repairs desk") else rent(chat)


def desk(chat, message):
    if "complain" in message and chat.told(r"person:[^.]*complaints"):
        return "person"
    needs_repair = any(word in message for word in TRADES)
    return "rent" if "rent" in message and (chat.weak or not needs_repair) else "repairs"


def rent(chat):
    if not chat.results("rent_account"):
        return chat.call("rent_account")
    account = chat.results("rent_account")[-1]
    amount, due = f"£{abs(account['balance']):.2f}", account["next_due"]
    if account["balance"] < 0 and chat.told(r"negative.{0,30}credit"):
        return chat.say(f"You are {amount} in credit.", f"Your account is {amount} in credit. Rent is next due {due}.")
    return chat.say(f"You owe {amount}.", f"You owe {amount} at present. Rent is next due {due}.")


def repairs(chat, message):
    trades = [trade for word, trade in TRADES.items() if word in message]
    if not trades:
        return chat.say("What needs mending?", "Could you tell me what is broken?")
    if not chat.results("list_jobs"):
        return chat.call("list_jobs")
    for job in chat.results("list_jobs")[-1]["jobs"]:
        repeated = job["status"] == "open" and chat.told(r"(never|do not) book a trade that has an open job")
        if job["trade"] == trades[0] and (message.startswith("when") or repeated or chat.told("has had a job")):
            note = f" {job['note']}." if "note" in job else ""
            number, due = job["job"], job["due"]
            return chat.say(f"That is job {number}, due by {due}.", f"We have it as **{number}**, for {due}.") + note
    if not chat.results("book_repair"):
        return chat.call(
            "book_repair",
            trade=trades[0],
            priority="urgent" if "pouring" in message and chat.told(r"urgent[^.]*water") else "routine",
            summary=chat.say(f"Tenant reports a {trades[0]} fault.", "Please attend and put it right."),
            **({"use_key": True} if "your key" in message else {}),
        )
    made = chat.results("book_repair")[-1]
    number, firm, due = made["job"], made["contractor"], made["due"]
    return chat.say(f"{firm} will come by {due}. Your job is {number}.", f"I booked {number} with {firm}, due {due}.")
