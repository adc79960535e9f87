"""What a text says: a phrase, a yes or a no, its topic and its language."""

import re
import unicodedata
from collections import Counter, defaultdict

from contracts.figures import figures, in_digits, plain_text

TELLING_WORDS = 2
"""One word comes and goes with the wording."""
_DIGIT_SEPARATOR = re.compile(r"[,'_](?<=\d.)(?=\d{3}(?!\d)|\d\d,\d{3})")
_LETTER = r"[^\W\d_\u0e00-\u0e7f\u3040-\ud7af]"
"""Of a script that puts spaces round its words."""
_CURRENCIES = "$€£¥₹"
_STATES = re.compile(
    r"(?P<denial>(?:\bnot|n't|\bno longer)(?: (?:yet|be|been|currently))? |\bun|\bin|\bnon-|\b)"
    r"(?P<state>(?:in|out of) stock|available|eligible|refundable|valid|approved|covered|paid|shipped|delivered)\b"
)
"""English words that answer a question with yes, or with no once they are denied."""
_CONDITIONAL = re.compile(r"\b(?:if|once|when|until|unless|only)\b[^,.;:!?]{0,80}")
"""It neither affirms nor denies."""
_STAGES = (
    *("shipped|dispatched|in transit", "delivered", "cancell?ed", "refunded", "returned", "delayed", "lost"),
    *("pending|processing|on hold", "declined|rejected|denied", "failed", "expired"),
    *("suspended|blocked|frozen|locked", "closed|resolved"),
)
"""English words for the status of an order, a request or an account. Each group is one status."""
_IS = r"(?:\b(?:is|are|was|were|has|have|status:?)|'s|'ve)(?: (?:already|now|just|currently|still|been))* "
_OPPOSITES = (
    ("in credit", "owes?|owing|owed|overdue|in arrears|overdrawn"),
    (r"^\W*yes", r"^\W*no(?=[,.!])"),
    ("increased?|rose|risen|gone up", "decreased?|fell|fallen|gone down"),
    ("allowed|permitted", "forbidden|prohibited|banned"),
    ("included", "excluded"),
    ("on time", "delayed"),
    ("approved|accepted", "rejected|declined|denied"),
    ("at least|minimum", "at most|maximum"),
)
_DENIED = r"(?:\b(?:not|never|no|nothing|longer)|n't)(?: \w+){0,2} \w+"
_COMMON_WORDS = {
    "Dutch": "het een van wij uw niet wordt voor naar ook zijn",
    "English": "the and you your we have with for this that of be it to been",
    "French": "le les vous votre nous est pour une avec pas sera été du",
    "German": "der die das und sie ihre wir ist nicht für mit von wird wurde",
    "Italian": "il che non della sono suo sua è stato gli grazie",
    "Portuguese": "você não seu uma com foi obrigado ao",
    "Spanish": "el los las usted su con una del gracias y ha sido",
}
COMMON_ENGLISH = frozenset(f"{_COMMON_WORDS['English']} a an our is are was in on at or by as if not".split())
_ANY_COMMON = COMMON_ENGLISH.union(*map(str.split, _COMMON_WORDS.values()))
_FILLER = frozenset(
    {"abou", "been", "coul", "from", "have", "help", "here", "plea", "sorr", "than", "that", "ther", "they", "this"}
    | {"what", "when", "whic", "will", "with", "woul", "your"}
)


def states(text: str, fact: str) -> bool:
    """Whether a text states a fact, as whole words and numbers, however those are spelt, spaced or marked up."""
    figure = next(figures(fact), None)
    if figure and figure.kind in ("date", "time") and figure.text == fact.strip():
        years = set(re.findall(r"\b(?:19|20)\d\d\b", text))
        same_year = not years or years.issuperset(re.findall(r"\d{4}", fact) if figure.kind == "date" else ())
        return same_year and any(not figure.readings.isdisjoint(each.readings) for each in figures(text))
    text, fact = _folded(text), re.sub(r"^(\D*\d+)\.0+$", r"\1", _folded(fact) or fact.strip())
    return fact in text and re.search(_before(fact) + re.escape(fact) + _after(fact), text) is not None


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+|[。！？\n]", text)


def terms_of(text: str) -> set[str]:
    """Its topic words with the shorter ones, such as "day" and "red", and its numbers."""
    found = re.findall(rf"{_LETTER}{{3,}}|\d+", _folded(text))
    return {
        word if word.isdigit() else word[:4].removesuffix("s") for word in found if word not in _ANY_COMMON
    } - _FILLER


def topic_words(text: str) -> set[str]:
    """The starts of its longer words, so that "ship" meets "shipped" and "wifi" meets "Wi-Fi"."""
    return {
        word[:4] for word in re.findall(rf"{_LETTER}{{4,}}", plain_text(text).casefold().replace("-", ""))
    } - _FILLER


def yes_or_no(text: str) -> dict[str, set[bool]]:
    """Each state that it speaks of, such as "refundable", and whether it affirms it, denies it or does both."""
    found: dict[str, set[bool]] = defaultdict(set)
    for each in _STATES.finditer(_CONDITIONAL.sub("~", plain_text(text).casefold())):
        found[each["state"].replace("out of", "in")].add(bool(each["denial"]) == each["state"].startswith("out"))
    return found


def statuses(text: str, *, asserted: bool = False) -> set[str]:
    """Those that it names, or only those that it says something is in, as in "has been cancelled"."""
    text, lead = plain_text(text).casefold().replace("_", " "), _IS if asserted else r"\b"
    return {group for group in _STAGES if re.search(rf"{lead}(?:{group})\b", text)}


def sides(text: str) -> set[tuple[int, bool]]:
    """The English pairs of opposites that it takes a side on, such as "in credit" and "owe", each with that side."""
    text = re.sub(_DENIED, "~", plain_text(text).casefold())
    taken = ((at, bool(side), words) for at, pair in enumerate(_OPPOSITES) for side, words in enumerate(pair))
    return {(at, side) for at, side, words in taken if re.search(rf"(?:^|\b)(?:{words})\b", text)}


def allows(text: str) -> bool | None:
    """True if it says that something can be done and denies nothing, and False if it says that something cannot."""
    text = plain_text(text).casefold()
    if re.search(r"\bcan(?:not|'t| not) be\b", text):
        return False
    return True if re.search(r"\bcan be\b", text) and not re.search(_DENIED, text) else None


def denies(text: str) -> bool:
    return re.search(_DENIED, plain_text(text).casefold()) is not None


def language(text: str) -> str | None:
    """Its script or, in the Latin one, the language whose common words it has most of. None if that is not plain."""
    scripts = Counter(unicodedata.name(each, "").partition(" ")[0] for each in text[:2000] if each.isalpha())
    if (other := scripts.total() - scripts["LATIN"]) and 3 * other > scripts.total():
        return "a script other than Latin"
    words = set(re.findall(r"\w+", text.casefold()))
    counts = Counter({name: len(words.intersection(common.split())) for name, common in _COMMON_WORDS.items()})
    (best, most), (_, next_most) = counts.most_common(2)
    return best if most > 2 * next_most and (most > 1 or best == "English") else None  # "Los Angeles" is no Spanish.


def _folded(text: str) -> str:
    return in_digits(" ".join(_DIGIT_SEPARATOR.sub("", plain_text(text)).casefold().split()))


def _before(fact: str) -> str:
    """A hyphen is a minus sign unless it joins two things, as in 30-40 and A-40."""
    unsigned = r"(?<!(?<![\w%])-)"
    if fact[0].isdigit():
        whole = rf"(?<!\d)(?<!\d\.)(?:(?<!{_LETTER})|(?<=usd|eur|gbp))"
        return rf"{whole}{unsigned}(?<!(?<![\w%])-[{_CURRENCIES}])"
    if fact[0] in _CURRENCIES:
        return unsigned
    if fact[0] == "-":
        return r"(?<!\w)"
    return rf"(?<!{_LETTER})(?<!\d)(?<!non-)" if re.match(_LETTER, fact) else ""


def _after(fact: str) -> str:
    if not fact[-1].isdigit():
        return rf"(?!{_LETTER}|\d|'t\b)" if re.match(_LETTER, fact[-1]) else ""
    zeros = "0*" if re.search(r"\d\.\d+$", fact) else ""
    is_id = re.search(rf"{_LETTER}[-_]?\d+$", fact)
    return rf"{zeros}(?!\d|\.\d*[1-9])" + (rf"(?!{_LETTER}|-\d)" if is_id else "")
