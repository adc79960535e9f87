from datetime import date

import lettings.tools  # noqa: F401
import resolveai_sdk as resolveai
from lettings import router, specialist
from lettings.context import Enquiry, enquiry
from lettings.settings import settings

resolveai.declare(read=["rent_account"])


def reply(desk, text):
    """What the portal shows. It puts the enquiry in the staff's queue when `needs_person` is set."""
    link = settings["agency"]["portal"] + settings["pages"][desk]
    return {"text": text, "link": link, "needs_person": desk == "person"}


@resolveai.agent("lettings")
async def handle(tenancy: str, sent: str, message: str) -> dict:
    enquiry.set(Enquiry(tenancy, date.fromisoformat(sent)))
    desk = await router.route(message)
    if desk == "person":
        return reply(desk, f"Someone from {settings['agency']['name']} will be in touch.")
    return reply(desk, await specialist.answer(desk, message))
