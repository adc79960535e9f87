"""Names that people type, which must not make a near twin of one that exists."""

from collections.abc import Collection, Iterable

from django.apps import apps

from kernel.errors import Invalid


def require_distinct(name: str, known: Collection[str], noun: str) -> None:
    """Refuse a new name that is a list of names, or a known one in other letters."""
    if name in known:
        return
    if twin := next((each for each in known if each.casefold() == name.strip().casefold()), None):
        raise Invalid("similar_name", f"There is already the {noun} {twin!r}. Write it so, or choose another name.")
    if "," in name:
        raise Invalid("invalid_name", f"{name!r} reads as a list. Give each {noun} on its own.")


def check_agent_names(names: Iterable[str]) -> None:
    """Refuse near twins of agents' names. An unknown one is allowed, since a limit may precede a first run."""
    for name in filter(None, names):
        require_distinct(name, set(apps.get_model("runs", "Agent").objects.values_list("name", flat=True)), "agent")
