"""An export request of OTLP, read into fragments from either of its encodings."""

from dataclasses import dataclass, field

from ingest.mapping.spans import Event, Fragment, Span
from ingest.mapping.values import as_object
from kernel.documents import Json

STATUS_ERROR = 2
PARENT_IS_REMOTE = 0x200


@dataclass
class Export:
    """One request's spans, by resource and trace."""

    fragments: list[Fragment] = field(default_factory=list)
    rejected: int = 0
    reason: str = ""
    _resource: dict[str, Json] = field(default_factory=dict)
    _open: dict[str, Fragment] = field(default_factory=dict)

    def begin(self, resource: dict[str, Json]) -> None:
        self._resource, self._open = resource, {}

    def add(self, trace: str, span: Span) -> None:
        if not trace or not span.id:
            self.reject(1, "A span needs a trace id and a span id.")
        elif trace in self._open:
            self._open[trace].spans.append(span)
        else:
            self._open[trace] = Fragment(trace, "otlp", self._resource, [span])
            self.fragments.append(self._open[trace])

    def add_log(self, trace: str, span: str, name: str, time: int, attributes: dict[str, Json], body: Json) -> None:
        """A GenAI log event is a piece of its span. Other logs are none of our business."""
        name = name or str(attributes.get("event.name", ""))
        if name.startswith("gen_ai.") and trace and span:
            self.add(trace, Span(span, end=time, events=[Event(name, attributes | as_object(body))]))

    def reject(self, spans: int, reason: str) -> None:
        self.rejected += spans
        self.reason = self.reason or reason
