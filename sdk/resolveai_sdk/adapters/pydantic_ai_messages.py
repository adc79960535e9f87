"""pydantic-ai's messages as JSON, and back.

Their schema is slow to build. It is built on import, so that a replay's warm process does that once for all trials.
"""

from typing import Any

from pydantic_ai.messages import ModelMessagesTypeAdapter

from resolveai_sdk.values import Json

ModelMessagesTypeAdapter.dump_python([])


def as_json(history: Any) -> object:
    try:
        return ModelMessagesTypeAdapter.dump_python(list(history), mode="json")
    except ValueError:
        return history


def from_json(recorded: Json) -> object:
    return ModelMessagesTypeAdapter.validate_python(recorded)
