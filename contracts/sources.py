"""What one trial had to go on: its prompt, the customer's words and the tools' answers."""

import re
from difflib import SequenceMatcher
from functools import cached_property

from contracts.activity import Activity, fields, leaves, name_words, text_of
from contracts.arguments import is_free_text
from contracts.checks.reply import opening, readings_in, results, topic_of
from contracts.figures import figures
from contracts.phrases import sentences, terms_of, topic_words
from contracts.run import SYSTEM_PROMPT

_PASSAGE = 8
"""Words. A name or an address has fewer."""


class Sources:
    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self.prompt = "\n".join(text_of(step.output) for step in activity.run.steps if step.name == SYSTEM_PROMPT)

    @cached_property
    def question(self) -> str:
        return " ".join(map(str, leaves(opening(self._activity))))

    @cached_property
    def asked(self) -> set[str]:
        return topic_words(self.question)

    @cached_property
    def looked_up(self) -> set[str]:
        return topic_of(results(self._activity))

    @cached_property
    def fields(self) -> set[str]:
        """The topic words of the names of the tools that it called, and of their answers' fields."""
        paths = {path for path, _ in fields(results(self._activity))}
        names = (*(call.name for call in self._activity.calls), *(name for path in paths for name in path))
        return topic_words(" ".join(word for name in names for word in name_words(name)))

    @cached_property
    def shown(self) -> set[str]:
        """The topic words of the tools' results that were in a request to the model, and are not the customer's."""
        sent = (step.attributes.get("sent") for step in self._activity.steps)
        requests = topic_of([self.prompt, *(each.get("added") for each in sent if isinstance(each, dict))])
        return (self.looked_up & requests) - self.asked

    @cached_property
    def receipts(self) -> set[str]:
        """The readings of what its writes were given and answered, such as a fee or a booking's reference."""
        return readings_in([call.step.input, call.step.output] for call in self._activity.writes)

    @cached_property
    def values(self) -> dict[str, set[str]]:
        """Each that a tool answered, with its topic words and figures."""
        texts = {str(leaf): None for leaf in leaves(results(self._activity)) if not isinstance(leaf, bool)}
        return {
            text: topic_words(text).union(*(each.readings for each in figures(text) if not each.is_count))
            for text in texts
        }

    @cached_property
    def names(self) -> dict[str, set[str]]:
        """The short ones that are in words, such as a place, each with its topic words."""
        texts = (text for text in self.values if not _is_passage(text))
        return {text: topic for text in texts if (topic := topic_words(text) - self.asked)}

    @cached_property
    def statements(self) -> dict[str, set[str]]:
        """Likewise the sentences and clauses of the others."""
        return _clauses("\n".join(filter(_is_passage, self.values)))

    @cached_property
    def rules(self) -> dict[str, set[str]]:
        """Likewise those of the prompt."""
        return _clauses(self.prompt)

    def answered_under(self, terms: set[str]) -> set[str]:
        """The terms of those `names` whose field is called by one of these."""
        named = (str(leaf) for path, leaf in fields(results(self._activity)) if terms & terms_of("".join(path[-1:])))
        return terms_of(" ".join(text for text in named if self.names.get(text)))

    def rules_not_in(self, other: "Sources") -> list[str]:
        """The sentences of its prompt that the other's lacks, however either is marked up."""
        if other.prompt == self.prompt:
            return []
        theirs = set(map(_spelling, sentences(other.prompt)))
        return [rule for rule in sentences(self.prompt) if _spelling(rule) not in theirs]

    def rules_struck_from(self, other: "Sources") -> list[str]:
        """The sentences of its prompt that have none in their place in the other's."""
        mine, theirs = ([rule for rule in sentences(each.prompt) if _wording(rule)] for each in (self, other))
        edits = SequenceMatcher(None, [*map(_wording, mine)], [*map(_wording, theirs)]).get_opcodes()
        return [rule for edit, start, end, *_ in edits if edit == "delete" for rule in mine[start:end]]


def _clauses(text: str) -> dict[str, set[str]]:
    parts = (part for each in sentences(text) for part in (each, *re.split(r", (?:and|but|so) |; ", each)))
    return {part.strip(): topic_words(part) for part in parts}


def _is_passage(text: str) -> bool:
    return len(text.split()) >= _PASSAGE or is_free_text("", text)


def _spelling(sentence: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", sentence.casefold()))


def _wording(sentence: str) -> tuple[str, ...]:
    """A list's items may have been numbered anew."""
    return tuple(word for word in _spelling(sentence) if not word.isdigit())
