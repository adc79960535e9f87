"""A Schemathesis hook. Random ids and names all end in a 404, so most are swapped for ones that exist."""

import random

import schemathesis

KNOWN = {
    "id": [1, 1, 2, 2, 3],
    "item": [1, 2],
    "key": ["asked-twice", "refund-paid"],
    "run": ["asked-twice", "refund-paid"],
    "runs": [["asked-once"]],
    "ids": [[1], [2, 3], [5]],
    "investigation": [1, 2],
    "agent": ["support"],
    "dataset": ["regressions"],
    "revision": ["right-fix", "over-eager-fix"],
    "baseline": ["duplicate-ticket"],
}
chance = random.Random(0)


@schemathesis.hook
def before_call(context, case, kwargs):
    for values in (case.path_parameters, case.query, case.body):
        for name in KNOWN.keys() & values if isinstance(values, dict) else ():
            if type(values[name]) is type(KNOWN[name][0]) and chance.random() < 0.8:
                values[name] = chance.choice(KNOWN[name])
