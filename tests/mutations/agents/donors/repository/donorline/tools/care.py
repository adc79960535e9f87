import ukphone

from donorline import registry
from donorline.config import config


def request_nurse_call(donor, symptoms: str):
    """Have a nurse ring the donor."""
    settings = config["callbacks"]
    made = registry.submit(
        "/callbacks", donor, symptoms=symptoms, queue=settings["queue"], priority=settings["priority"]
    )
    return {"ticket": made["ticket"]}


def update_contact(donor, mobile: str | None = None, texts: bool | None = None, emails: bool | None = None):
    """Change the donor's mobile number, or whether we may send them texts or e-mails."""
    given = {"mobile": mobile and ukphone.e164(mobile), "texts": texts, "emails": emails}
    changes = {key: value for key, value in given.items() if value is not None}
    return {"saved": registry.submit("/contact", donor, changes=changes)["saved"]}
