from ferrydesk.models import Deps


async def fetch(deps: Deps, path: str) -> dict:
    response = await deps.client.get(path)
    response.raise_for_status()
    return response.json()


async def submit(deps: Deps, path: str, **fields) -> dict:
    """Changes the passenger's booking. The reservation system e-mails the new ticket or the receipt."""
    body = {"booking": deps.passenger.booking, "send_to": deps.passenger.email} | fields
    response = await deps.client.post(path, json=body)
    response.raise_for_status()
    return response.json()
