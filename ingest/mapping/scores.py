"""Feedback and scores as checks."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated

from msgspec import Meta

from contracts.findings import Check, Status
from contracts.run import Name, as_name
from ingest.mapping.spans import Event, Fragment
from ingest.mapping.values import first
from kernel.documents import Document, Json

SCORE_EVENT = "gen_ai.evaluation.result"
_PASSES = {"c", "correct", "good", "pass", "passed", "thumbs_up", "👍"}
_FAILS = {"i", "incorrect", "bad", "fail", "failed", "thumbs_down", "👎"}
_GOOD = {*_PASSES, "positive", "true", "up", "yes", "y"}
_BAD = {*_FAILS, "negative", "false", "down", "no", "n"}
"""Inspect writes C for correct, I for incorrect and N for no answer."""
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_HARM = re.compile(
    r"(hallucinat|toxic|violat|leak|inject|jailbr)\w*|harm(s|ful\w*)?|bias(ed|es)?|risk[sy]?"
    r"|(error|cost|count|distance)s?|latency"
)
_ITS_ABSENCE = re.compile(
    r"no[nt]?|without|free|within|ok|safe|correct\w*|accura\w+|valid|match\w*|pass\w*|handl\w+|avoid\w*|resist\w*"
)
"""Words that turn the name of a harm into that of a merit: `no_errors`, `cost_correct`."""
_RATINGS = {"star", "stars", "rating", "csat", "likert", "nps"}
"""On these scales, 1 is often the worst."""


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
    return Event(SCORE_EVENT, {f"gen_ai.evaluation.{key}": each for key, each in said.items()})


def trace_scores(fragments: Iterable[Fragment]) -> Iterator[Score]:
    for event in (event for fragment in fragments for span in fragment.spans for event in span.events):
        if event.name == SCORE_EVENT:
            said = {key.removeprefix("gen_ai.evaluation."): value for key, value in event.attributes.items()}
            label = said.get("score.label")
            value = label if str(label).lower() in _GOOD | _BAD else first(said, "score.value", "score.label")
            if score := read_score(said.get("name"), value, said.get("explanation")):
                yield score


def _status(score: Score) -> Status:
    good = _is_good(score.name, score.value) if score.passed is None else score.passed
    return "unknown" if good is None else "pass" if good else "fail"


def _is_good(name: str, value: bool | float | str) -> bool | None:
    """A number's scale is unknown, so only 0 and 1, its usual ends, decide anything. So does a negative vote."""
    words = [word.lower() for word in _WORD.findall(name)]
    measures_harm = any(map(_HARM.fullmatch, words)) and not any(map(_ITS_ABSENCE.fullmatch, words))
    if isinstance(value, str):
        good, bad = (_PASSES, _FAILS) if measures_harm else (_GOOD, _BAD)
        return True if value.lower() in good else False if value.lower() in bad else None
    if value is not True and value == 1 and _RATINGS.intersection(words):
        return None
    return value == 1 if not measures_harm and (value <= 0 or value == 1) else None
