import timespans

import resolveai_sdk as resolveai
from itdesk import service
from itdesk.settings import SETTINGS


@resolveai.tool(effect="write")
def grant_access(employee: str, app: str, role: str, duration: str) -> dict:
    days = min(timespans.in_days(duration), SETTINGS["access"]["longest_days"])
    made = service.call("/grants", {"employee": employee, "app": app, "role": role, "days": days})
    return {"grant": made["grant"], "days": days}


@resolveai.tool(effect="write")
def open_ticket(employee: str, category: str, priority: str, summary: str, asset: str = "", approver: str = "") -> dict:
    queue = SETTINGS["queues"].get(category, SETTINGS["queues"]["other"])
    ticket = {"employee": employee, "queue": queue, "priority": priority, "summary": summary}
    made = service.call("/tickets", ticket | {"asset": asset, "approver": approver})
    return {"ticket": made["ticket"]}
