"""The state that a turn starts from: kept while recording, handed back in a replay."""

import gc
import re
import weakref
from itertools import chain
from typing import Any

from resolveai_sdk.interception import current, player, trial
from resolveai_sdk.restoration import loss, restore
from resolveai_sdk.values import Copy, Json, leaves, plain

_STORES = "stores in memory"
_MAX_ID = 200
_MADE_UP = re.compile(r"[0-9a-f]{8}|\d{6}|[\w-]{20}")
"""Part of a random id, or of a time."""


def keep(kind: str, conversation: object, part: str, state: object) -> None:
    """Note one part of a conversation's state. The first word on each part stands."""
    if not (run := current().run):
        return
    kept = run.snapshot().setdefault(kind, [])
    entry = next((each for each in kept if each["id"] == str(conversation)), None)
    if entry is None:
        kept.append(entry := {"id": str(conversation), "parts": {}})
    if part not in entry["parts"]:
        copy = Copy(state)
        entry["parts"][part] = {"value": copy.json, "types": copy.types}
        if lost := loss(copy):
            run.lacks(f"The {kind} state holds a {lost}, which cannot be recorded. Keep it out of the state.")


def take(kind: str, conversation: object, *, any_id: bool = False) -> dict[str, Any]:
    """A conversation's recorded parts, the first time that a replay asks for them, and after that none."""
    snapshot: Json = getattr(player(), "snapshot", None)
    left, asked = trial.setdefault(kind, (list(snapshot.get(kind, ())) if isinstance(snapshot, dict) else [], set()))
    if not left or str(conversation) in asked:
        return {}
    asked.add(str(conversation))
    same = (each for each in left if each["id"] == str(conversation))
    renamed = (each for each in left if any_id or _stands_for(str(conversation), each["id"]))
    if not (entry := next(chain(same, renamed), None)):
        return {}
    left.remove(entry)
    return {name: restore(plain(part["value"]), types=part["types"]) for name, part in entry["parts"].items()}


def held_in_memory(store: object) -> None:
    """Note a store of conversations that a replay stands in for, and that lasts only as long as this object does."""
    trial.setdefault(_STORES, []).append(weakref.ref(store))


def is_forgotten() -> bool:
    """Whether such a store has ended with its turn, so that a live agent would start the next one afresh."""
    if stores := trial.pop(_STORES, ()):
        gc.collect()
    return any(store() is None for store in stores)


def _stands_for(asked: str, recorded: str) -> bool:
    """Whether another id means the same conversation. If it does not, a live agent would have forgotten that too."""
    run = current().run
    values = (str(each) for each in leaves(run.fields["input"] if run else None) if type(each) in (str, int))
    given = [value for value in values if len(value) <= _MAX_ID and _is_part(value, recorded)]
    if given:
        return any(_is_part(value, asked) for value in given)
    # Made up by the process, or held in an argument that is not recorded.
    return bool(_MADE_UP.search(recorded) and _MADE_UP.search(asked)) or "None" in asked


def _is_part(value: str, name: str) -> bool:
    return bool(value and re.search(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])", name))
