from urllib.parse import quote

import resolveai_sdk as resolveai
from itdesk import service


@resolveai.tool(effect="read")
def get_employee(user: str) -> dict:
    return service.call(f"/people/{quote(user)}")


@resolveai.tool(effect="read")
def find_app(name: str) -> dict:
    return service.call(f"/apps/{quote(name.lower())}")


@resolveai.tool(effect="read")
def list_devices(employee: str) -> dict:
    devices = service.call(f"/employees/{employee}/devices")["devices"]
    return {"devices": [{"asset": d["asset"], "type": d["type"]} for d in devices if d["state"] == "in use"]}
