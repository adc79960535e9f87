"""What one trial told the customer, or wrote for another reader."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import combinations, islice, permutations, product

from contracts import cues
from contracts.activity import Activity, leaves, name_words, text_of
from contracts.arguments import free_texts, is_free_text
from contracts.checks.reply import opening, prose, readings_in, results, topic_of
from contracts.figures import Figure, calendar_names, currencies, figures, is_among, plain_text, readings
from contracts.phrases import language, sentences, sides, terms_of, topic_words
from contracts.run import RunDocument
from contracts.sources import Sources
from contracts.turns import earlier_turns

_DENIAL = re.compile(r"(?:\b(?:not|no|never|cannot|nor|without)\b|n't|\bnon-)(?: ?[a-z']+){1,3}")
"""In English, with the words that it is about."""
_ADDRESS = re.compile(r"(?<![\w.+-])(?:[\w.+-]{1,64}@)?(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,}(?:/[\w./%=?#-]*\w)?")
"""A link, a host, an e-mail address or a file's name."""
_EMPTY_WORDS = frozenset(
    {"able", "anything", "done", "find", "have", "help", "hesitate", "know", "need", "ok", "success", "sure", "worry"}
)
"""These come and go with the wording."""
_WORKED_OUT_FROM = 12


class Said:
    def __init__(self, run: RunDocument, text: str | None = None) -> None:
        self._activity = Activity(run, {})
        self.text = prose(self._activity) if text is None else text
        self.answers = [step.output for step in run.steps if step.layer == "provider"]
        self.sources = Sources(self._activity)

    def saying(self, text: str) -> "Said":
        """Another reply to the same prompt, input and results."""
        return Said(self._activity.run, text)

    @cached_property
    def words(self) -> set[str]:
        return words_of(self.text)

    @cached_property
    def figures(self) -> set[Figure]:
        """A currency stands among them as an id."""
        return {*figures(self.text), *(Figure("id", name, frozenset({name})) for name in currencies(self.text))}

    @cached_property
    def labelled(self) -> dict[str, Figure]:
        """By topic word, the one figure of the one clause that has this word."""
        clauses = [each for sentence in sentences(self.text) for each in re.split(r"[,;] | and ", sentence)]
        found: dict[str, list[Figure]] = defaultdict(list)
        for clause in clauses:
            stated = [each for each in figures(clause) if not each.is_count]
            for word in topic_words(clause):
                found[word] += stated
        return {word: stated[0] for word, stated in found.items() if len(stated) == 1}

    @cached_property
    def partners(self) -> dict[tuple[frozenset[str], str], Figure]:
        """For a figure's readings and another kind, the one figure of that kind in its line or, in prose, sentence."""
        lines = self.text.splitlines()
        records = lines if sum(any(figures(each)) for each in lines) > 1 else sentences(self.text.replace("; ", "\n"))
        found: dict[tuple[frozenset[str], str], dict[frozenset[str], Figure]] = defaultdict(dict)
        for record in records:
            stated = [*islice((each for each in figures(record) if not each.is_count), _WORKED_OUT_FROM)]
            for one, other in permutations(stated, 2):
                found[one.readings, other.kind] |= {other.readings: other} if one.kind != other.kind else {}
        return {key: next(iter(each.values())) for key, each in found.items() if len(each) == 1}

    @cached_property
    def commitments(self) -> set[str]:
        """The terms of its sentences that promise or warn of something."""
        return terms_of(" ".join(filter(cues.COMMITS.search, sentences(self.text))))

    @cached_property
    def stances(self) -> dict[str, bool]:
        """Whether it affirms each of its terms. One that it denies anywhere is denied."""
        denied = terms_of(" ".join(_DENIAL.findall(plain_text(self.text).casefold())))
        return {word: word not in denied for word in self.terms - terms_of(" ".join(_EMPTY_WORDS))}

    @cached_property
    def sides(self) -> set[tuple[int, bool]]:
        return sides(self.text)

    @cached_property
    def readings(self) -> set[str]:
        """Each way in which it may be giving a figure. 7:30 may be in the evening."""
        evenings = re.sub(r"\b([1-9]|1[01]):\d\d\b(?! ?[ap]\.?m)", r"\g<0> \g<0> pm", self.text, flags=re.IGNORECASE)
        return readings(evenings) | calendar_names(self.text) | currencies(self.text)

    @cached_property
    def passed_on(self) -> set[Figure]:
        """The figures that come from a tool, the prompt or the agent's code. Not the customer's own, and no sum."""
        looked_up, asked = readings_in(results(self._activity)), readings_in(opening(self._activity))
        numbers = sorted(float(each) for each in looked_up | asked if re.fullmatch(r"\d{1,9}(\.\d+)?", each))
        pairs = combinations(numbers[:_WORKED_OUT_FROM], 2)
        sums = readings_in(round(each, 2) for a, b in pairs for each in (a + b, b - a, a * b)) - looked_up
        return {
            each for each in figures(self.text) if not (each.is_count or each.is_year or is_among(each, asked | sums))
        }

    @cached_property
    def is_cut_off(self) -> bool:
        """By a limit on the model's tokens, as the providers name it."""
        stops = (str(each.get("stop")).lower() for each in self.answers if isinstance(each, dict))
        return any(stop in ("length", "max_tokens", "max_output_tokens") for stop in stops)

    @cached_property
    def language(self) -> str | None:
        return language(self.text)

    @cached_property
    def addresses(self) -> set[str]:
        """Not those that the customer gave."""
        return addresses_in(self.text) - addresses_in(text_of(opening(self._activity)))

    @cached_property
    def labels(self) -> set[str]:
        """The one-word values of tools' results that it passes on, such as a status or the name of a source."""
        values = {leaf.casefold() for leaf in leaves(results(self._activity)) if isinstance(leaf, str)}
        return (values & self.words) - _EMPTY_WORDS - words_of(text_of(opening(self._activity)))

    @cached_property
    def passes_on_an_answer(self) -> bool:
        """Whether it has every word of something that the model wrote."""
        written = (each.get("text") for each in self.answers if isinstance(each, dict))
        return any(words_of(text) <= self.whole for text in written if isinstance(text, str))

    @cached_property
    def whole(self) -> set[str]:
        """Its words, with those of a structured reply's other fields."""
        return self.words | words_of(text_of(self._activity.reply).replace("\\n", " "))

    @cached_property
    def from_code(self) -> set[str]:
        """Those of its values that no model wrote. Ids are left out, since code may draw them anew."""
        told = " ".join([self.text, *(leaf for leaf in leaves(self._activity.reply) if isinstance(leaf, str))])
        plain = " ".join(word for word in told.split() if not any(map(str.isdigit, word)))
        return words_of(plain) - words_of(" ".join(map(str, leaves(self.answers))))

    @cached_property
    def topic(self) -> set[str]:
        return topic_words(self.text)

    @cached_property
    def tokens(self) -> set[str]:
        return self.topic | self.readings

    @cached_property
    def terms(self) -> set[str]:
        return terms_of(self.text)

    @cached_property
    def model_topic(self) -> set[str]:
        """Of all that the model wrote, in any step."""
        return topic_of(each.get("text") for each in self.answers if isinstance(each, dict))

    @cached_property
    def notes(self) -> dict[tuple[str, str], set[str]]:
        """By write tool and source: the topic words of its free text that the customer or a read gave it."""
        reads = leaves([call.step.output for call in self._activity.calls if not call.writes])
        sources = {"customer": self.sources.asked, "tools": topic_of(each for each in reads if is_free_text("", each))}
        found: dict[tuple[str, str], set[str]] = defaultdict(set)
        for call, source in product(self._activity.writes, sources):
            found[call.name, source] |= topic_of(free_texts(call.step.input)) & sources[source]
        return dict(found)

    @cached_property
    def written(self) -> set[str]:
        """The topic words of all that its writes were given."""
        return topic_of(call.step.input for call in self._activity.writes)

    def claims(self, tool: str) -> bool:
        """Whether it says that it has done what this tool does, though it wrote nothing and no tool said so."""
        activity = self._activity
        if any(call.succeeded for call in activity.writes) or earlier_turns(activity.run).partial:
            return False
        deed = topic_words(next((word for word in name_words(tool) if word not in cues.ANY_DEED), ""))
        is_hearsay = deed <= topic_words(text_of(results(activity)))
        claims = (cues.JUST_DONE.search(each) for each in sentences(plain_text(self.text)))
        return any(
            (claim["it"] or deed & topic_words(claim.string)) and (claim["speaker"] or not is_hearsay)
            for claim in claims
            if claim and not cues.NOT_JUST_DONE.search(claim.string)
        )


def words_of(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", plain_text(text).casefold()))


def addresses_in(text: str) -> set[str]:
    return set(_ADDRESS.findall(text.casefold()))
