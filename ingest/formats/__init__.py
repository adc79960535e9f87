"""Importers: one module a format, each a pure function from a record to runs or spans."""

from collections.abc import Iterator
from importlib import import_module

from ingest.formats.base import Format, Imported
from ingest.records import Record
from kernel.documents import check_depth
from kernel.errors import Invalid

_MODULES = (
    *("tau_bench", "tau2_bench", "inspect_log", "otlp_json", "jaeger", "mlflow", "langsmith", "langfuse", "phoenix"),
    *("flat_spans", "adk_eval_set", "claude_code", "run_v1", "openai_chat"),
)
FORMATS: list[Format] = [import_module(f"{__name__}.{module}").FORMAT for module in _MODULES]
"""The first that recognises a record reads it, so the loosest come last."""

UNKNOWN_FORMAT = "unknown_format"
KNOWN = (
    f"Known formats, as JSON or JSON Lines: {', '.join(each.title for each in FORMATS)}. "
    f"As CSV, with their own column names: {', '.join(each.title for each in FORMATS if each.columns)}."
)


def read_record(record: Record, agent: str | None = None) -> Iterator[Imported]:
    check_depth(record.value)
    found = next((each for each in FORMATS if each.recognises(record)), None)
    if found is None:
        raise Invalid(UNKNOWN_FORMAT, f"This record is in no known format. {KNOWN}")
    try:
        yield from found.read(record, agent)
    except KeyError as error:
        raise Invalid("invalid_field", f"This {found.title} record lacks {error}.") from None
    except (AttributeError, TypeError, ValueError, OverflowError) as error:
        raise Invalid("invalid_field", f"This {found.title} record has a value of the wrong type: {error}.") from None
