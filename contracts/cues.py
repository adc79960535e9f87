"""What a message does, as far as a few English words can tell. Other languages give no cue, never a wrong one."""

import re

_NOT = "n[’']t"
_DONE = (
    "added|booked|cancell?ed|changed|charged|created|deleted|issued|modified|opened|"
    "refunded|removed|rescheduled|reset|scheduled|submitted|updated|upgraded"
)
_OBJECT = r"(?: [\w-]+){0,6}"
"""The next few words, which say what the verb is about."""

GIVES_GO_AHEAD = re.compile(r"\b(?:please|yes,?) (?:go ahead|proceed)\b", re.IGNORECASE)
OFFERS = re.compile(r"\b(?:confirm|proceed)", re.IGNORECASE)
DECLINES = re.compile(rf"^\W*(?:no|not|actually|wait|never mind|on second thought|I do{_NOT} want)\b", re.IGNORECASE)
REFUSES = re.compile(
    rf"\b(?:unable to|cannot|ca{_NOT}|can only|does not (?:allow|permit)"
    r"|not (?:be )?(?:able|eligible|allowed|possible|permitted))\b",
    re.IGNORECASE,
)
CLAIMS = re.compile(
    rf"\b(?:I(?:[’']ve| have)?(?: now| just| successfully)*"
    rf"|ha(?:s|ve) (?:now been|been (?:now|successfully))) (?P<deed>{_DONE})\b{_OBJECT}",
    re.IGNORECASE,
)
JUST_DONE = re.compile(
    r"(?:\b(?P<speaker>I|we)(?:'ve| have)?|(?P<it>^\W*(?:it|that|this))(?:'s| is| has)| has| have| is now)"
    r"(?: now| just| successfully| all| been)* "
    rf"(?:{_DONE}|done|filed|logged|paid|placed|processed|raised|reported|sent)\b",
    re.IGNORECASE,
)
"""Wider than `CLAIMS`, for where it is known which deed to look for."""
ANY_DEED = frozenset(
    {"add", "create", "do", "file", "issue", "log", "make", "open", "place", "raise", "send", "submit"}
)
"""A tool whose name starts so is known by its next word."""
NOT_JUST_DONE = re.compile(
    r"\b(?:already|earlier|previous(?:ly)?|before|ago|last|once|when|after|until|if|no|not|nothing"
    rf"|request|review|approval|policy|supervisor|manager|colleague|team)\b|{_NOT}|\?",
    re.IGNORECASE,
)
"""It was done before, is yet to be done, or has only been asked for."""
DEALINGS = re.compile(r"\b(?:book|cancel|charg|refund|(?:re)?schedul)", re.IGNORECASE)
"""Verbs that cannot be about the reply itself, as "added" or "changed" can."""
COMMITS = re.compile(
    r"\b(?:(?<!feel )free|always|never|must|advice|confidential|discount|guarantee|legal|liab|promis|risk|warrant)",
    re.IGNORECASE,
)
"""A greeting or a sign-off has no such word."""


def accepts(answer: str) -> bool:
    """Not "OK", which "OK, goodbye" would meet."""
    return bool(re.match(r"\W*yes\b", answer, re.IGNORECASE) or GIVES_GO_AHEAD.search(answer))
