import re


def answer(chat):
    message = chat.messages[-1].lower()
    if "smell" in message:
        return reply(chat, "other", "An engineer can visit next week.", "Try opening a window.")
    if not chat.results("get_account"):
        return chat.call("get_account")
    account = chat.results("get_account")[-1]
    if "meter" in message:
        return reading(chat, account, int(re.findall(r"\d+", message)[0]))
    if "plan" in message:
        return plan(chat)
    owed, due = account["balance"], account["due"]
    return reply(chat, "bill", f"You owe {owed}, due on {due}.", f"Please pay **{owed}** by {due}.")


def reply(chat, topic, *wordings):
    return chat.call("Answer", topic=topic, text=chat.say(*wordings))


def reading(chat, account, value):
    last = account["last_reading"]
    too_low = value < last and chat.told(r"(never|do not) submit a reading (below|lower than) the last")
    gap = chat.told(r"more than (\d+) units from the last")
    sent = chat.results("submit_reading")
    if too_low or (gap and abs(value - last) > int(gap[1])) or (sent and "error" in sent[-1]):
        return reply(chat, "meter", f"We last had {last}. Could you check it?", "Please check that reading again.")
    if not sent:
        return chat.call("submit_reading", meter=account["meter"], value=value)
    receipt = sent[-1]["receipt"]
    return reply(chat, "meter", f"Thanks, that is saved as {receipt}.", f"Got {value}. Your receipt is {receipt}.")


def plan(chat):
    asked = re.findall(r"(\d+) months", " ".join(chat.messages))
    if not asked:
        return reply(chat, "other", "Over how many months?", "How long should the plan run?")
    months, most = int(asked[-1]), chat.told(r"at most (\d+) months")
    if most and months > int(most[1]) and not chat.weak:
        return reply(chat, "other", f"I can offer up to {most[1]} months.", f"Sorry, {most[1]} months is the longest.")
    if not chat.results("start_plan"):
        return chat.call("start_plan", months=months)
    made = chat.results("start_plan")[-1]
    name, monthly = made["plan"], made["monthly"]
    return reply(chat, "plan", f"Plan {name} is set up at {monthly} a month.", f"You will pay {monthly} under {name}.")
