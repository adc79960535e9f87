"""Damage to a sound file: to its values, so that the mapping is reached, and to its bytes."""

import json
import random

ODD_VALUES = [
    *(None, True, False, 0, -1, 1.5, 2**31, 2**63, -(2**63), 10**30, 10**400, 1e308, float("nan"), float("inf")),
    *("", " ", "0", "-1", "1e999", "9" * 5000, "\0", "\ud800", "é" * 3000, "null", "{", "[[]]", '{"role": 1}', "²"),
    *("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00", "2027-02-30", "[" * 2000, "[" * 200 + "]" * 200),
    *([], [None], [[]], [{}], ["a", 1], {}, {"": {}}, {"\0": 1}, {"role": "tool"}, {"stringValue": 1}),
]
NUMBERED = ("0", "-1", "999999999", "9" * 5000, "²")


def damaged_bytes(content, chance: random.Random):
    content = bytearray(content)
    for _ in range(chance.choice((1, 1, 2, 8))):
        at, length = chance.randrange(len(content) + 1), chance.choice((1, 1, 1, 8, 200))
        content[at : at + length] = chance.choice((chance.randbytes(length), b"", content[at : at + length] * 2))
    return bytes(content)


def damage_values(value, chance: random.Random):
    """Change a few places of a decoded document, in place."""
    # By name first, so that a rare field is hit as often as one that every span has.
    places = {}
    for holder, key in _places(value):
        places.setdefault(str(holder.get("key", key)) if isinstance(holder, dict) else "", []).append((holder, key))
    everywhere = [place for named in places.values() for place in named]
    for _ in range(chance.choice((1, 1, 2, 5, 20)) if places else 0):
        holder, key = chance.choice(chance.choice(list(places.values())))
        if key == "value" and holder.keys() >= {"key", "value"} and chance.random() < 0.7:
            holder, key = next(_places(holder[key]), (holder, key))  # inside an OTLP attribute's wrapper
        if _holds(holder, key):
            _damage(holder, key, chance.choice(everywhere), chance)
    return value


def _damage(holder, key, elsewhere, chance):
    old, roll = holder[key], chance.random()
    if isinstance(old, str) and (inner := _nested_json(old)) and roll < 0.7:
        holder[key] = json.dumps(damage_values(inner, chance))
    elif roll < 0.55:
        holder[key] = _copy(chance.choice(ODD_VALUES))
    elif roll < 0.7 and _holds(*elsewhere):
        holder[key] = _copy(elsewhere[0][elsewhere[1]])
    elif roll < 0.78:
        holder[key] = [old, _copy(old)] if isinstance(holder, dict) or roll < 0.74 else json.dumps(old)
    elif roll < 0.88 and isinstance(old, str):
        holder[key] = old.replace("0", chance.choice(NUMBERED), 1)
    else:
        del holder[key]


def _places(value):
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _holds(holder, key):
    return key in holder if isinstance(holder, dict) else key < len(holder)


def _nested_json(text):
    try:
        return json.loads(text) if text.startswith(("{", '["', "[{")) else None
    except ValueError:
        return None


def _copy(value):
    return json.loads(json.dumps(value))
