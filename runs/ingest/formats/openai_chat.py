"""Conversations as lists of chat messages, one a record: fine-tuning files and most home-made logs."""

from collections.abc import Iterator

from resolveai.kernel.documents import Json, parse
from resolveai.kernel.errors import Invalid
from runs.format import RunDocument
from runs.ingest.formats.base import Format, ImportedRun, content_id, has
from runs.ingest.mapping.conversation import closing, conversation_steps, opening
from runs.ingest.mapping.messages import is_message, read_message
from runs.ingest.mapping.values import as_name, as_object, first
from runs.ingest.records import Record


def _read(record: Record, agent: str | None) -> Iterator[ImportedRun]:
    raw, agent = record.value, agent or "openai-chat"
    listed = parse(raw["messages"], list[Json])
    stray = next((index for index, each in enumerate(listed) if not is_message(each)), None)
    if stray is not None or not listed:
        raise Invalid("invalid_field", f"`messages[{stray or 0}]` is not a message with a known `role`.")
    messages, labels = [read_message(each) for each in listed], as_object(raw.get("metadata"))
    said = labels | raw
    yield ImportedRun(
        RunDocument(
            id=content_id("chat", agent, raw),
            agent=agent,
            input=opening(messages),
            revision=as_name(raw.get("model")),
            case=as_name(first(said, "conversation_id", "session_id", "thread_id")),
            customer=as_name(first(said, "user_id", "user")),
            steps=conversation_steps(messages),
            outcome=closing(messages),
            source={"format": "openai-chat"} | ({"id": as_name(raw["id"])} if raw.get("id") else {}),
            attributes=labels,
        )
    )


FORMAT = Format("OpenAI chat", lambda record: has(record.value, "messages"), _read)
