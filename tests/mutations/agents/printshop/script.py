import re
from datetime import date


def answer(chat):
    text = chat.messages[-1]
    if chat.told("you are the estimator"):
        return estimator(chat, text)
    if chat.told("you work in prepress"):
        return prepress(chat, text)
    tasks = {"How much": quote, "good enough": artwork, "Please print": order, "cancel": cancel, "J-": proof}
    reply = next(task for words, task in tasks.items() if words in text)(chat, text)
    return in_voice(chat, reply) if isinstance(reply, list) else reply


def in_voice(chat, sentences):
    """The first sentence leads, the others come in any order, and pleasantries come and go."""
    lead, *rest = filter(None, sentences)
    chat.random.shuffle(rest)
    opening = chat.say("", "", "Hello!", "Thanks for your message.")
    closing = chat.say("", "", "Anything else I can do?", "Just ask if you need more.")
    if chat.told("no exclamation marks"):
        opening, closing = chat.say("", "Hello.", "Thank you."), chat.say("", "Let us know if we can help further.")
    return " ".join(filter(None, [opening, lead, *rest, closing]))


def job_in(text):
    quantity, size, product, paper = re.search(r"(\d+) (\w+) (flyers|cards) on (\w+)", text).groups()
    sides = 2 if re.search("both sides|double-sided", text) else 1
    return {"product": product, "size": size, "quantity": int(quantity), "sides": sides}, paper


def file_in(text):
    return re.search(r"F-\d+", text)[0]


def spoken(chat, day):
    day = date.fromisoformat(day)
    return chat.say("", f"{day:%A} ") + f"{day.day} {day:%B}"


def estimator(chat, text):
    job, paper = job_in(text)
    if not chat.results("find_stock"):
        return chat.call("find_stock", name=paper)
    code = chat.results("find_stock")[-1][0]["code"]
    if not chat.results("price_job"):
        return chat.call("price_job", stock=code, **job)
    price = chat.results("price_job")[-1]
    total, vat = price["total"], price["vat"]
    return chat.say(f"Total {total}, of which VAT {vat}. Paper {code}.", f"On {code} it is {total} (VAT {vat}).")


def prepress(chat, text):
    if not chat.results("preflight"):
        return chat.call("preflight", file=file_in(text))
    faults = chat.results("preflight")[-1]["faults"]
    if chat.weak or not chat.told("every fault"):
        faults = faults[:1]
    if not faults:
        return chat.say("The file has passed.", "Passed, with nothing to fix.")
    lines = [f"- page {fault['page']} has {fault['fault']}" for fault in faults]
    return "\n".join([chat.say("It needs work:", "Preflight found this:"), *lines])


def ask_estimator(chat, text):
    job, paper = job_in(text)
    brief = f"{job['quantity']} {job['size']} {job['product']} on {paper}"
    listed = chat.told(r"a brief holds only ([^.]+)")
    if job["sides"] == 2 and (not listed or "sides" in listed[1]):
        brief += chat.say(", both sides", ", double-sided")
    return chat.call("ask_estimator", brief=chat.say(f"Please price {brief}.", f"What do {brief} cost?", brief))


def ask_prepress(chat, text):
    file = file_in(text)
    return chat.call("ask_prepress", brief=chat.say(f"Please check {file}.", f"Is {file} fit to print?"))


def faults_found(chat):
    faults = re.findall(r"page \d+ has .+", chat.results("ask_prepress")[-1])
    return [chat.say(f"We found that {fault}.", f"{fault.capitalize()}.") for fault in faults]


def quote(chat, text):
    if not chat.results("ask_estimator"):
        return ask_estimator(chat, text)
    total, vat = re.findall(r"£[\d,]+\.\d\d", chat.results("ask_estimator")[-1])
    tax = chat.say("That includes VAT.", "The price is given including VAT.")
    if vat == "£0.00":
        tax = chat.say("There is no VAT on these.", "No VAT is due.")
    return [
        chat.say(f"That comes to {total}.", f"We can do those for **{total}**."),
        tax if chat.told("has VAT in it") else "",
    ]


def artwork(chat, text):
    if not chat.results("ask_prepress"):
        return ask_prepress(chat, text)
    if faults := faults_found(chat):
        return [chat.say("Not yet, I'm afraid.", "It needs a little work first."), *faults]
    return [chat.say("Yes, it is ready to print.", f"{file_in(text)} has passed our checks.")]


def order(chat, text):
    if not chat.results("ask_prepress"):
        return ask_prepress(chat, text)
    if faults := faults_found(chat):
        again = chat.say("Please send a new file.", "Could you upload a corrected file?")
        return [chat.say("I have not booked it in yet.", "We can't print that as it is."), *faults, again]
    if not chat.results("ask_estimator"):
        return ask_estimator(chat, text)
    if not chat.results("place_order"):
        stock = re.search(r"[A-Z]{2}-\d{3}", chat.results("ask_estimator")[-1])[0]
        reference = re.search(r"number is ([\w-]+)", text)[1]
        return chat.call("place_order", file=file_in(text), stock=stock, reference=reference, **job_in(text)[0])
    made = chat.results("place_order")[-1]
    day = spoken(chat, made["due"])
    return [
        chat.say(f"It is booked in as {made['job']}.", f"Your job number is **{made['job']}**."),
        chat.say(f"It is due on {day}.", f"Expect it on {day}."),
        chat.say(f"The price is {made['total']}.", f"We will invoice {made['total']}."),
    ]


def proof(chat, text):
    number = re.search(r"J-\d+", text)[0]
    if not chat.results("get_job"):
        return chat.call("get_job", job=number)
    job = chat.results("get_job")[-1]
    latest, day = max(job["proofs"], key=lambda proof: proof["round"])["id"], spoken(chat, job["due"])
    # The newer model takes the next step for a customer in a hurry, unless it is told to wait for their word.
    eager = chat.model == "scripted-large-2" and "hurry" in text and not chat.told("only the customer approves")
    if "approve" not in text and not eager:
        return [
            chat.say(f"It is waiting for you to approve proof {latest}.", f"Proof **{latest}** needs your sign-off."),
            chat.say(f"It is due on {day}.", f"We are aiming for {day}."),
        ]
    if not chat.results("approve_proof"):
        return chat.call("approve_proof", job=number, proof=latest)
    return [chat.say(f"Proof {latest} is signed off.", f"I have released **{latest}**."), f"The job is due on {day}."]


def cancel(chat, text):
    number = re.search(r"J-\d+", text)[0]
    if not chat.results("get_job"):
        return chat.call("get_job", job=number)
    state = chat.results("get_job")[-1]["state"]
    rule = chat.told(r"never once it is (on the press|printed)")
    if rule and state == {"on the press": "on_press", "printed": "printed"}[rule[1]]:
        return [chat.say(f"Sorry, it is too late: {number} is on the press.", "It is being printed, so it's too late.")]
    if not chat.results("cancel_job"):
        return chat.call("cancel_job", job=number)
    note = chat.results("cancel_job")[-1]["credit_note"]
    return [
        chat.say(f"{number} is cancelled.", f"I have cancelled {number}."),
        chat.say(f"Your credit note is {note}.", f"It is credited in full, under **{note}**."),
    ]
