"""Earlier turns that a model is shown, although nothing that the run records holds them.

An agent that keeps its conversations in a global or a database would be replayed without them.
"""

import functools
import json
import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from resolveai_sdk.hooks import own_modules
from resolveai_sdk.providers.requests import Request
from resolveai_sdk.run import Run

REASON = (
    "The model was shown earlier turns that are in none of the agent's arguments. "
    "Pass the history as an argument, or load it in a `@context` function."
)

_ENDS = 40
"""A text is known by this many letters at either end, since an agent may put something before or after it."""
_DISTINCT = 20
"""A shorter answer may well turn up in a prompt by chance."""
_PROMPT_FILES = (".j2", ".jinja", ".jinja2", ".md", ".prompt", ".toml", ".txt", ".yaml", ".yml")
_MAX_FILE_BYTES = 2**20

_answers: deque[tuple[str, str]] = deque(maxlen=16)
"""What models last said in this process, each after the id of its run."""


def remember(run: Run, answer: str, shown: Callable[[], list[str]]) -> None:
    """Keep an answer so that it is recognised in a later run, even if that folds its history into one message."""
    if len(answer := answer.strip()) >= _DISTINCT and not any(answer in text for text in shown()):
        _answers.append((run.fields["id"], answer))


def is_unrecorded(run: Run, request: Request, texts: list[str]) -> bool:
    """Examples that the agent's source holds are no history, though a model is shown them as turns."""
    repeated = [each for by, each in tuple(_answers) if by != run.fields["id"] and any(each in text for text in texts)]
    earlier = _earlier_answers(run, request)
    if not (repeated or earlier):
        return False
    recorded = _letters(json.dumps([run.fields, run.steps], ensure_ascii=False, default=str))
    if any(not _holds(recorded, each) for each in repeated):
        return True
    return any(not _holds(recorded, each) and not _holds(_source(), each) for each in earlier)


def _earlier_answers(run: Run, request: Request) -> list[str]:
    """A last message of the model's is left out: it is the start of the answer that is asked for."""
    dialect = request.dialect
    answers = [text for each in request.history[:-1] if dialect.is_models(each) and (text := dialect.text(each))]
    stored = request.body.get("previous_response_id")
    return [*answers, str(stored)] if stored and not any(step["layer"] == "provider" for step in run.steps) else answers


def _holds(letters: str, text: str) -> bool:
    wanted = _letters(text)
    return wanted[:_ENDS] in letters or wanted[-_ENDS:] in letters


def _letters(text: str) -> str:
    """The same however the text is quoted, escaped or wrapped."""
    return re.sub(r"\\+[nrt]|\W", "", text)


@functools.cache
def _source() -> str:
    """The agent's own modules, and the prompt files near them."""
    own = {Path(str(scope["__file__"])) for scope in own_modules()}
    texts = []
    for folder in {file.parent for file in own}:
        with suppress(OSError):
            near = (
                each for each in (*folder.glob("*"), *folder.glob("*/*")) if each in own or each.suffix in _PROMPT_FILES
            )
            small = (each for each in near if each.is_file() and each.stat().st_size <= _MAX_FILE_BYTES)
            texts += [each.read_text("utf-8", errors="replace") for each in small]
    return _letters("".join(texts))
