"""What the customer was told, against the contract."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial, reduce
from itertools import combinations

from contracts.activity import Activity, brief, fields, is_call, leaves
from contracts.arguments import free_texts, is_free_text, is_prose_name
from contracts.contract import Contract, Reply
from contracts.figures import Figure, calendar_names, currencies, figures, is_among, plain_text, readings
from contracts.findings import Check
from contracts.matchers import differences
from contracts.phrases import states, statuses, topic_words, yes_or_no
from contracts.run import SYSTEM_PROMPT
from kernel.documents import Json

_TIMES = re.compile(r"(?<![\w$.])(\d\d?) ?[×x] | [×x] ?(\d\d?)\b")
_RANDOM_DIGITS = 5
_TOPIC_WORDS = 3
_ADDED_UP = 20


def reply_checks(activity: Activity, contract: Contract) -> Iterator[Check]:
    if contract.reply_facts or contract.reply_forbidden:
        yield from _phrases(activity, contract)
    if contract.reply is None:
        return
    yield (given := _given(activity))
    if given.status == "pass":
        yield from _fields(activity, contract.reply)
        if contract.reply.like is not None:
            yield _founded(activity, contract.reply)
            yield from _same_answer(activity, contract.reply)
            yield from _details(activity, contract.reply)


def has_reply(activity: Activity) -> bool:
    """Where a trace has no reply of its own, it is what the agent said after its last call."""
    if activity.reply is not None or activity.run.source.get("format") == "replay":
        return not _is_blank(activity.reply)
    last_call = activity.calls[-1].position if activity.calls else -1
    return any(message.position > last_call and message.text.strip() for message in activity.said)


def prose(activity: Activity) -> str:
    """All that the agent said. Of a structured reply, the fields that hold text for a reader."""
    reply = activity.reply
    texts = [str(leaf) for path, leaf in fields(reply) if not path or is_prose_name(path[-1]) or is_free_text("", leaf)]
    return "\n".join(dict.fromkeys([*(message.text for message in activity.said), *texts]))


def results(activity: Activity) -> list[Json]:
    """What tools and retrievals answered."""
    return [step.output if step.error is None else step.error for step in filter(is_call, activity.steps)]


def opening(activity: Activity) -> list[Json]:
    """What the customer said and the run began with. The prompt is not among it: it is what is being tested."""
    run = activity.run
    context = (step for step in run.steps if step.layer == "context" and step.effect is None)
    heard = [step.output for step in context if step.name != SYSTEM_PROMPT]
    return [run.input, run.snapshot, run.starting_state, run.customer, *heard]


def passed_on(activity: Activity, said: str) -> list[Figure]:
    """The figures and ids in a reply that the customer could only have from a tool."""
    looked_up = readings_in(results(activity))
    return [each for each in _beyond(said, readings_in(opening(activity))) if not each.readings.isdisjoint(looked_up)]


def readings_in(values: Iterable[Json]) -> set[str]:
    """With each fraction and each large number as it may be rounded."""
    found: set[str] = set()
    for text in set(_texts(list(values))):
        found |= readings(text)
    fractions = [float(each) for each in found if re.fullmatch(r"\d{1,15}\.\d+", each)]
    large = [int(each) for each in found if re.fullmatch(r"\d{5,13}", each)]
    found |= {str(round(number, digits - len(str(number)))) for number in large for digits in (2, 3)}
    return found.union(*(_spellings(round(number, places)) for number in fractions for places in (0, 1, 2)))


def topic_of(values: Iterable[Json]) -> set[str]:
    return topic_words(" ".join(map(str, leaves(list(values)))))


def _phrases(activity: Activity, contract: Contract) -> Iterator[Check]:
    told = [*(message.text for message in activity.said), *map(str, leaves(activity.reply))]
    silent = not told and activity.reply is None and activity.run.source.get("format") != "replay"
    for name, phrases, wanted in (
        ("reply_fact", contract.reply_facts, True),
        ("forbidden_phrase", contract.reply_forbidden, False),
    ):
        for phrase in phrases:
            check = partial(Check, name, "contract", expected=phrase)
            if not phrase.strip():
                yield check("unknown", "A phrase of the contract is blank, so any reply would state it.")
            elif any(states(text, phrase) for text in told):
                yield check("pass" if wanted else "fail", f"The agent said {brief(phrase)}.")
            elif activity.run.partial or silent:
                yield check("unknown", f"Too little was captured to tell whether the agent said {brief(phrase)}.")
            else:
                yield check("fail" if wanted else "pass", f"The agent never said {brief(phrase)}.")


def _given(activity: Activity) -> Check:
    check = partial(Check, "reply_given", "contract")
    if has_reply(activity):
        return check("pass", "The agent replied.")
    if activity.run.partial or activity.run.not_captured:
        return check("unknown", "Too little was captured to tell whether the agent replied.")
    return check("fail", "The agent gave no reply.")


def _fields(activity: Activity, reply: Reply) -> Iterator[Check]:
    check = partial(Check, "reply_field", "contract")
    wrong = list(differences(reply.fields, activity.reply if isinstance(activity.reply, dict) else {}))
    for name, expected, actual in wrong:
        explanation = f"The reply has {name} = {brief(actual)}, where {brief(expected)} is required."
        yield check("fail", explanation, argument=name, expected=expected, actual=actual)
    if reply.fields and not wrong:
        yield check("pass", "The reply has the required fields.")


def _founded(activity: Activity, reply: Reply) -> Check:
    """Free text in a write, such as an e-mail's body, reaches a reader too."""
    check = partial(Check, "unfounded_figure", "contract")
    answers = results(activity)
    notes: list[str] = []
    done: list[str] = []
    for call in activity.writes:
        for path, leaf in fields(call.step.input) if call.succeeded else ():
            (notes if is_free_text("".join(path[-1:]), leaf) else done).append(str(leaf))
    sources = [*_unechoed(activity), *opening(activity), *done, reply.like, *reply.may_state]
    known = "\n".join(set(_texts(sources)))
    days = re.findall(r"\d{4}-\d\d-\d\d", " ".join(_texts([call.step.input for call in activity.calls])))
    given = readings_in(sources) | _totals(answers) | calendar_names(" ".join([known, *days]))
    told = "\n".join([prose(activity), *notes])
    stated = list(figures(told))
    asked = [figure for text in _texts(opening(activity)) for figure in figures(text)]
    founded = [figure for figure in stated if is_among(figure, given)]
    given |= _sums(founded, told) | _sums([*founded, *asked], told) | _gaps([*founded, *asked])
    drawn = {_shape(figure) for figure in figures("\n".join([reply.like or "", *reply.may_state]))}
    drawn -= {_shape(figure) for text in _texts([*answers, *opening(activity)]) for figure in figures(text)}
    if (usual := currencies(known)) and (other := currencies(told) - usual) and not activity.may_lack_calls:
        return check("fail", f"The agent spoke of {min(other)}, and was given {min(usual)}.", actual=min(other))
    for figure in stated:
        is_next_year = figure.is_year and f"#{int(figure.text) - 1}" in given
        if (
            figure.is_count
            or is_next_year
            or is_among(figure, given)
            or (_is_random(figure) and _shape(figure) in drawn)
        ):
            continue
        if activity.may_lack_calls:
            return check("unknown", f"The agent said {figure.text}, and part of the run is missing.")
        explanation = f"The agent said {figure.text}, which neither a tool nor the customer gave it."
        return check("fail", f"{explanation} If that is right, list it in `reply.may_state`.", actual=figure.text)
    return check("pass", "Every figure and id that the agent stated was given to it.")


def _unechoed(activity: Activity) -> Iterator[str]:
    """The texts of the results. One that repeats the agent's own free text does not vouch for it."""
    for step in filter(is_call, activity.steps):
        notes = free_texts(step.input)
        for text in _texts(step.output if step.error is None else step.error):
            yield reduce(lambda rest, note: rest.replace(note, ""), notes, text)


def _same_answer(activity: Activity, reply: Reply) -> Iterator[Check]:
    """Wrong replies that keep every figure: the good one's opposite, another status, a bare amount, or raw data."""
    check, like, said = partial(Check, "reply_field", "contract", "fail"), reply.like or "", prose(activity)
    before, now = yes_or_no(like), yes_or_no(said)
    for state in sorted(state for state, answers in now.items() if before.get(state, answers).isdisjoint(answers)):
        yield check(f"On {brief(state)}, the reply says the opposite of the good one.")
    given = set() if activity.writes else statuses(" ".join(map(str, leaves(results(activity)))))
    if given & statuses(like) - statuses(said) and statuses(said, asserted=True) - given - statuses(like):
        yield check("The reply gives another status than the tool and the good reply do.")
    if negated := (_negatives(said) - _negatives(like)) & readings(like):
        yield check(f"The reply gives {min(negated)} a minus sign, unlike the good reply.")
    if amount := _without_its_currency(activity, said, like):
        yield check(f"The reply gives {amount.text} with no currency, unlike the tool and the good reply.")
    is_data = said.lstrip().startswith(("{", "[{")) or (
        isinstance(activity.reply, dict) and activity.reply in results(activity)
    )
    if is_data and like and not (reply.fields or "{" in like):
        yield check("The reply is raw data, where the good one is in words.")


def _negatives(text: str) -> set[str]:
    signed = re.findall(r"(?<![\w%.])-[$€£¥₹]?(\d+(?:[.,]\d+)*)", plain_text(text))
    return {min(figure.readings) for each in signed for figure in figures(each)}


def _without_its_currency(activity: Activity, said: str, like: str) -> Figure | None:
    if currencies(said) or not currencies(like):
        return None
    priced = (text for text in _texts(results(activity)) if currencies(text))
    amounts = {each.readings for text in priced for each in figures(text) if each.kind == "amount"}
    bare = (each for each in figures(said) if each.kind == "number" and not each.is_count)
    return next((each for each in bare if each.readings in amounts), None)


def _details(activity: Activity, reply: Reply) -> Iterator[Check]:
    """Other wording may leave out some of the good reply's details, but not all, and puts no other in their place."""
    if activity.may_lack_calls:
        return
    like, said = reply.like or "", prose(activity)
    good, stated = _beyond(like, readings_in([*opening(activity), *reply.may_state])), passed_on(activity, said)
    usual, told = readings(like), readings(said) | calendar_names(said)
    others = {each.kind: each for each in stated if not is_among(each, usual)}
    for old in good:
        if old.kind != "number" and (new := others.get(old.kind)) and not is_among(old, told):
            explanation = f"The agent said {new.text}, where the good reply has {old.text}."
            yield Check("reply_fact", "contract", "fail", explanation, expected=old.text, actual=new.text)
            return
    drawn = topic_words(like) & topic_of(results(activity))
    rests_on_tools = any(not _is_random(each) for each in good) or (not activity.writes and len(drawn) >= _TOPIC_WORDS)
    shared = (each for each in figures(said) if each.kind == "amount" or each.is_count or each in good)
    if rests_on_tools and not (stated or any(is_among(each, usual) for each in shared) or drawn & topic_words(said)):
        yield Check("reply_given", "contract", "fail", "The reply has nothing of what the good one tells.")


def _beyond(text: str, known: set[str]) -> list[Figure]:
    """Its figures and ids that are not among these."""
    found = (each for each in figures(text) if not (each.is_count or each.is_year or is_among(each, known)))
    return list({each.readings: each for each in found}.values())


def _is_blank(value: Json) -> bool:
    """A structured reply is blank if all its text for a reader is."""
    if isinstance(value, dict):
        return all(map(_is_blank, [value[name] for name in value if is_prose_name(name)] or value.values()))
    if isinstance(value, list):
        return all(map(_is_blank, value))
    return value is None or (isinstance(value, str) and value.strip() in ("", "None", "null", "undefined"))


def _texts(value: Json) -> Iterator[str]:
    """Keys too: a result may be a table of prices by product id."""
    for path, leaf in fields(value):
        yield from (*path, str(leaf))


def _totals(answers: list[Json]) -> set[str]:
    """The sum and the length of each column of a result."""
    found: set[str] = set()
    for answer in answers:
        columns: dict[tuple[str, ...], list[float]] = defaultdict(list)
        for path, leaf in fields(answer):
            columns[path].append(0 if isinstance(leaf, str) or not abs(leaf) < 1e15 else leaf)
        for column in (column for column in columns.values() if len(column) > 1):
            found |= {f"#{len(column)}", *(_spellings(sum(column)) if any(column) else ())}
    return found


def _sums(stated: list[Figure], text: str) -> set[str]:
    """What a reader can check: the sum or difference of two amounts in the reply, their total, or a stated multiple."""
    values = (min(figure.readings) for figure in stated if figure.kind == "amount")
    amounts = [float(value) for value in values if re.fullmatch(r"\d{1,15}(\.\d+)?", value)][:_ADDED_UP]
    pairs = list(combinations(dict.fromkeys(amounts), 2))
    found = [*([sum(amounts)] if pairs else []), *(a + b for a, b in pairs), *(abs(a - b) for a, b in pairs)]
    counts = {int(before or after) for before, after in _TIMES.findall(text)}
    return set().union(*map(_spellings, [*found, *(amount * count for amount in amounts for count in counts)]))


def _gaps(stated: list[Figure]) -> set[str]:
    """The time between two of the reply's times of day, in minutes, in hours or in both."""
    clocks = (min(figure.readings).split(":") for figure in stated if figure.kind == "time")
    minutes = sorted({60 * int(hour) + int(minute) for hour, minute in clocks})[:_ADDED_UP]
    gaps = (later - earlier for earlier, later in combinations(minutes, 2))
    return {each for gap in gaps for number in (gap, *divmod(gap, 60), round(gap / 60)) for each in _spellings(number)}


def _spellings(number: float) -> set[str]:
    return {f"{abs(number):.2f}".rstrip("0").rstrip(".")}


def _is_random(figure: Figure) -> bool:
    """An agent's own code may draw a new reference for each reply."""
    return figure.kind == "id" and sum(map(str.isdigit, figure.text)) >= _RANDOM_DIGITS


def _shape(figure: Figure) -> str:
    return re.sub(r"[0-9a-f]", "0", figure.text.lower())
