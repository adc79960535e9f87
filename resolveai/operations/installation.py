"""Every process on one database must share one data folder, or each would redact and sign with keys of its own."""

from resolveai.kernel.home import home, secret
from resolveai.operations.models import Installation


def foreign_folder() -> str | None:
    """What is wrong, if this database was first served with another data folder."""
    own = secret("installation")
    if Installation.objects.get_or_create(pk=1, defaults={"folder_id": own})[0].folder_id == own:
        return None
    return f"{home()} does not hold the keys of this database. Give every process the same RESOLVEAI_HOME."
