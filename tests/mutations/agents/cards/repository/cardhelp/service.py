import tidytext

import resolveai_sdk as resolveai
from cardhelp import planner, worker
from cardhelp.config import SETTINGS

VERIFY = "Please open the app and confirm it is you, then ask me again."
UNKNOWN = "I can only help with cards. Please call us for anything else."


def allowed(topic, customer):
    return customer["verified"] or topic in SETTINGS["policy"]["open_to_unverified"]


@resolveai.agent("cards")
def handle(request: dict) -> str:
    customer = request["customer"]
    resolveai.annotate(customer=customer["id"])
    plan = planner.plan(request["text"])
    parts = [worker.work(topic, request) if allowed(topic, customer) else VERIFY for topic in plan["tasks"]]
    if SETTINGS["show_staff_notes"]:
        parts.append(plan["staff_note"])
    body = tidytext.tidy(" ".join(parts) or UNKNOWN)
    return f"Hello {customer['name']},\n{body}"
