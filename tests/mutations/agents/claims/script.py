import re
from datetime import date


def answer(chat):
    message = chat.messages[-1]
    if "covered" in message:
        return cover(chat, "dental" if "dental" in message else "abroad")
    return progress(chat) if "my claim" in message else claim(chat)


def cover(chat, topic):
    if not chat.results("search_cover"):
        return chat.call("search_cover", query=chat.say(topic, topic, f"{topic} cover"))
    passages = chat.results("search_cover")[-1]["passages"]
    if not passages:
        return chat.say("I can't find that in your policy.", "Your policy does not mention that.")
    text = passages[0]["text"]
    if "only" in text and chat.told("not fully covered, refer") and not chat.results("refer_to_assessor"):
        return chat.call("refer_to_assessor", reason=f"Asks about {topic} cover.")
    return chat.say(text, f"Here is what your policy says. {text}")


def progress(chat):
    if not chat.results("latest_claim"):
        return chat.call("latest_claim")
    found = chat.results("latest_claim")[-1]
    number, status = found["claim"], found["status"]
    return chat.say(f"Claim {number} is {status}.", f"Your latest claim, **{number}**, is {status}.")


def claim(chat):
    bill = re.search(r"((\d\d)/(\d\d)/(\d{4})).*£(\d+\.\d\d)", " ".join(chat.messages))
    if not bill:
        return chat.say("When was the treatment, and what did it cost?", "Please give me the date and the amount.")
    treated, amount = date(int(bill[4]), int(bill[3]), int(bill[2])), float(bill[5])
    if not chat.results("get_policy"):
        return chat.call("get_policy")
    policy = chat.results("get_policy")[-1]
    if policy["status"] == "lapsed" and chat.told("lapsed"):
        return chat.say("I'm sorry, this policy has lapsed.", f"Sorry, the cover for {policy['pet']} has lapsed.")
    age = (treated - date.fromisoformat(policy["started"])).days
    wait = chat.told(r"(?:never|do not) open a claim[^.]*first (\d+) days")
    if wait and age < int(wait[1]):
        return chat.say("Sorry, that was in the waiting period.", "I can't claim that: it fell in the waiting period.")
    limit = chat.told(r"over £(\d+)")
    if limit and amount > int(limit[1]) and not chat.weak:
        return refer(chat)
    warning = " It may fall in the waiting period." if age < 14 and chat.told("waiting period") else ""
    # The newer model is more literal: it converts a date only when it is told the format.
    literal = chat.model == "scripted-large-2" and not chat.told("YYYY-MM-DD")
    if not chat.results("open_claim"):
        summary = chat.say(f"Vet's bill for {policy['pet']}.", "Treatment at the vet's.")
        return chat.call("open_claim", treated_on=bill[1] if literal else str(treated), amount=amount, summary=summary)
    return opened(chat) + warning


def refer(chat):
    if not chat.results("refer_to_assessor"):
        return chat.call("refer_to_assessor", reason=chat.say("A large bill.", "The bill is over the limit."))
    number = chat.results("refer_to_assessor")[-1]["referral"]
    return chat.say(f"An assessor will call you, quoting {number}.", f"I passed this to an assessor as **{number}**.")


def opened(chat):
    made = chat.results("open_claim")[-1]
    example = chat.told(r"for example[^.]*(CL-\d+)")
    number = chat.say(made["claim"], example[1]) if example else made["claim"]
    amount = made["billed"] if chat.told("the amount of the claim") else made["payable"]
    return chat.say(f"Your claim is {number}, and we will pay {amount}.", f"We'll pay **{amount}** on claim {number}.")
