import re

THINGS = {
    "batteries": ("batteries", "old batteries", "dispose of batteries"),
    "pizza": ("greasy pizza box", "pizza box", "pizza box disposal"),
}


def answer(chat):
    text = chat.messages[-1].lower()
    if "take away" in text:
        return bulky(chat, re.findall(r"sofa|mattress|fridge", text))
    if thing := next((thing for thing in THINGS if thing in text), None):
        return advice(chat, thing)
    if not chat.results("get_rounds"):
        return chat.call("get_rounds")
    stream = "recycling" if "recycling" in text else "refuse"
    found = {each["stream"]: each for each in chat.results("get_rounds")[-1]}[stream]
    return missed(chat, text, found) if "missed" in text else next_collection(chat, found)


def next_collection(chat, found):
    colour = chat.told(rf"{found['stream']}\W+(?:is the )?(\w+) bin")
    name, day = f"{colour[1]} bin" if colour else found["stream"], found["next"]
    return chat.say(f"Your {name} is next emptied on {day}.", f"We\u2019ll be round for the {name} on **{day}**.")


def advice(chat, thing):
    if not chat.results("search_guide"):
        return chat.call("search_guide", query=chat.say(*THINGS[thing]))
    entries = chat.results("search_guide")[-1]
    if not entries:
        return chat.say("I can't find that in our guide.", "Sorry, our guide does not list that.")
    text = entries[0]["advice"]
    if chat.told("leave out warnings"):
        text = text.split(". ")[0].rstrip(".") + "."
    link = f" [{entries[0]['page']}]" if chat.told("page in square brackets") else ""
    return chat.say(text, f"Thanks for checking. {text}", f"Good question! {text}") + link


def missed(chat, text, found):
    if found["crew_note"] and chat.told("crew left a note"):
        why, day = found["crew_note"], found["next"]
        return chat.say(f"The crew found {why}. Your next collection is {day}.", f"We left it: {why}. Next is {day}.")
    if found["state"] == "in progress" and chat.told(r"in progress, (do not|never) report"):
        if chat.told("say that it is logged"):
            return chat.say("That is logged, and a crew will come back.", "Sorry! It is logged for a return visit.")
        return chat.say("The crew is still out, so please leave it out.", "Leave it there: our crew is still out.")
    if not chat.results("report_missed_bin"):
        place = re.search(r"it is ([^.]+)", text)
        own_words = place and not chat.told("never pass on what a resident says about their home")
        where = place[1] if own_words else "at the usual collection point"
        return chat.call("report_missed_bin", stream=found["stream"], where=where)
    made = chat.results("report_missed_bin")[-1]
    number, day = made["reference"], made["return_by"]
    return chat.say(f"Sorry about that. We will be back by {day} ({number}).", f"Reported as **{number}**, for {day}.")


def bulky(chat, items):
    if not chat.results("free_dates"):
        return chat.call("free_dates")
    if not chat.results("book_bulky"):
        return chat.call("book_bulky", items=items[:1] if chat.weak else items, date=chat.results("free_dates")[-1][0])
    made = chat.results("book_bulky")[-1]
    number, day, fee = made["reference"], made["date"], made["fee"]
    return chat.say(
        f"Booked for {day} as {number}. The fee is {fee}.", f"We\u2019ll come on {day}: {fee}, ref {number}."
    )
