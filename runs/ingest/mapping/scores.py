"""Feedback and scores as checks."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated

from msgspec import Meta

from resolveai.kernel.documents import Document, Json
from runs.evaluation.findings import Check, Status
from runs.format import Name
from runs.ingest.mapping.spans import Event, Fragment
from runs.ingest.mapping.values import as_name, first

_EVENT = "gen_ai.evaluation.result"
_GOOD = {"c", "correct", "good", "pass", "passed", "positive", "thumbs_up", "true", "up", "yes", "👍"}
_BAD = {"i", "incorrect", "bad", "fail", "failed", "negative", "thumbs_down", "false", "down", "no", "👎"}
_MEASURES_HARM = re.compile(r"hallucinat|toxic|harm|bias|error|violat|risk|leak|inject|latency|cost|count|distance")


class Score(Document):
    name: Name
    value: bool | float | Name
    passed: bool | None = None
    """Whether the value is good enough. Left out, it follows from the value, where that is plain."""
    comment: Annotated[str, Meta(max_length=10_000)] = ""


def as_check(score: Score) -> Check:
    explanation = score.comment or f"{score.name} is {score.value}."
    return Check(score.name, "feedback", _status(score), explanation, value=score.value)


def read_score(name: Json, value: Json, comment: Json = None) -> Score | None:
    """A score as another tool wrote it. None if it has no value."""
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        value = float(value) if abs(value) < 1e300 else None
    elif not isinstance(value, bool):
        value = as_name(value)
    return None if value is None else Score(as_name(name) or "score", value, comment=str(comment or "")[:10_000])


def score_event(name: Json, value: Json, comment: Json = None) -> Event:
    """How an importer hands a trace's score on: as the GenAI conventions do."""
    said = {"name": name, "score.value": value, "explanation": comment}
    return Event(_EVENT, {f"gen_ai.evaluation.{key}": each for key, each in said.items()})


def trace_scores(fragments: Iterable[Fragment]) -> Iterator[Score]:
    for event in (event for fragment in fragments for span in fragment.spans for event in span.events):
        if event.name == _EVENT:
            said = {key.removeprefix("gen_ai.evaluation."): value for key, value in event.attributes.items()}
            label = said.get("score.label")
            value = label if str(label).lower() in _GOOD | _BAD else first(said, "score.value", "score.label")
            if score := read_score(said.get("name"), value, said.get("explanation")):
                yield score


def _status(score: Score) -> Status:
    """A number's scale is unknown, so only 0 and 1, its usual ends, decide anything. So does a negative vote."""
    good, value = score.passed, score.value
    if good is None and not _MEASURES_HARM.search(score.name.lower()):
        if isinstance(value, str):
            good = True if value.lower() in _GOOD else False if value.lower() in _BAD else None
        elif value <= 0 or value == 1:
            good = value == 1
    return "unknown" if good is None else "pass" if good else "fail"
