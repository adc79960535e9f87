import json

import amounts
import mailtrim

import resolveai_sdk as resolveai
from payables import config, erp, llm, matching


def settle(fields, supplier):
    order = erp.get_order(fields["order"])
    cents = amounts.to_cents(fields["total"])
    facts = matching.compare(cents, order)
    decision = json.loads(llm.ask("decide", json.dumps(facts), tolerance=config.TOLERANCE_PERCENT))
    if decision["action"] == "hold":
        return erp.hold_invoice(supplier["id"], fields["invoice"], decision["reason"], order["buyer"])
    if decision["action"] == "wait":
        return {"waiting_for": decision["reason"]}
    due = matching.due_date(fields["issued"], supplier)
    return erp.schedule_payment(supplier["id"], fields["invoice"], cents, due)


@resolveai.agent("payables")
def on_mail(sender: str, body: str) -> str:
    supplier = erp.get_supplier(sender.split("@")[1].lower())
    text = mailtrim.trim(body)[: config.MAX_MAIL_CHARACTERS]
    fields = json.loads(llm.ask("extract", text))
    is_invoice = fields["kind"] == "invoice"
    outcome = settle(fields, supplier) if is_invoice else erp.get_status(supplier["id"], fields["invoice"])
    summary = json.dumps({"invoice": fields["invoice"]} | outcome)
    return llm.ask("reply", summary, name=supplier["name"], language=supplier["language"])
