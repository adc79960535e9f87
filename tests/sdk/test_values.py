import json
from collections import ChainMap, Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict
from uuid import UUID
from zoneinfo import ZoneInfo

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, RootModel, SecretStr, field_validator

import resolveai_sdk as resolveai
from kernel.documents import check_depth
from resolveai_sdk.restoration import loss, restore
from resolveai_sdk.values import Copy, plain

NOON = datetime(2027, 1, 1, 12, tzinfo=UTC)


class State(Enum):
    OPEN = "open"


@dataclass(frozen=True, slots=True)
class Line:
    price: Decimal
    total: Decimal = field(init=False)

    def __post_init__(self):
        object.__setattr__(self, "price", self.price * 2)
        object.__setattr__(self, "total", self.price)


class Order(BaseModel):
    model_config = ConfigDict(strict=True)
    order_id: UUID = Field(alias="orderId")
    state: State
    placed: datetime
    receipt: bytes


class Price(BaseModel):
    cents: int
    note: str | None = None

    @field_validator("cents")
    @classmethod
    def from_dollars(cls, dollars):
        return dollars * 100


class Point(NamedTuple):
    x: int
    day: date


class Row(TypedDict):
    at: datetime


class Parcel(msgspec.Struct):
    sent: date


@dataclass
class Cat:
    kind: Literal["cat"]


@dataclass
class Dog:
    kind: Literal["dog"]


Days = RootModel[list[date]]
ORDER = Order(orderId=UUID(int=1), state=State.OPEN, placed=NOON, receipt=b"\xff\x00")
TYPED = [
    (ORDER, Order | None),
    ([Line(Decimal("1.10"))], list[Line]),
    (Point(1, NOON.date()), Point),
    ({"at": NOON}, Row),
    (Parcel(NOON.date()), Parcel),
    ({7: timedelta(seconds=90)}, dict[int, timedelta]),
    ((Path("a/b"), b"text"), tuple[Path, bytes]),
    (frozenset({State.OPEN}), frozenset[State]),
    (Dog("dog"), Cat | Dog),
    (Days([NOON.date()]), Days),
    (Counter("aab"), Counter),
    ({State.OPEN: {NOON.date(): 1}}, dict[State, dict[date, int]]),
]

leaves = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(allow_nan=False),
    st.text(st.characters()),
    st.binary(),
    st.datetimes(),
    st.dates(),
    st.uuids(),
    st.decimals(allow_nan=False),
)
nested = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner)
        | st.tuples(inner, inner)
        | st.dictionaries(st.text(), inner)
        | st.dictionaries(st.integers(), inner)
        | st.sets(st.dates())
    ),
    max_leaves=12,
)


class Record(dict):
    def __init__(self, members, source):
        super().__init__(members)
        self.source = source


class Sku(str):
    pass


@dataclass
class Basket:
    lines: object

    def __post_init__(self):
        self.count = 1


class Account(BaseModel):
    name: object
    _balance: object = PrivateAttr(0)


def account(value):
    made = Account(name="a")
    made._balance = value
    return made


def local(value):
    @dataclass
    class Local:
        value: object

    return Local(value)


keys = st.recursive(
    st.one_of(leaves, st.sampled_from([State.OPEN, "1", 1, "None", Sku("1")])),
    lambda inner: st.tuples(inner, inner) | st.frozensets(inner, max_size=2),
    max_leaves=3,
)
unusual = st.one_of(
    st.timedeltas(),
    st.times(),
    st.fractions(),
    st.complex_numbers(allow_nan=False),
    st.ip_addresses(),
    st.builds(range, st.integers(-5, 5), st.integers(-5, 5), st.sampled_from([1, 2, -1])),
    st.builds(bytearray, st.binary()),
    st.builds(Sku, st.text()),
    st.datetimes(timezones=st.just(ZoneInfo("Europe/Zurich"))),
    st.builds(object),
)
HOLDERS = [Basket, account, local, lambda each: Record({}, each), lambda each: namedtuple("Pair", "a")(each)]
HOLDERS += [lambda each: deque([each], 3), lambda each: [each], lambda each: {"a": each}.values()]
MAPPINGS = [
    dict,
    OrderedDict,
    ChainMap,
    lambda each: defaultdict(list, each),
    lambda each: defaultdict(lambda: 1, each),
]
anything = st.recursive(
    leaves | unusual,
    lambda inner: (
        st.builds(lambda make, value: make(value), st.sampled_from(HOLDERS), inner)
        | st.builds(
            lambda make, value: make(value), st.sampled_from(MAPPINGS), st.dictionaries(keys, inner, max_size=3)
        )
    ),
    max_leaves=5,
)


def anatomy(value):
    """All that an agent could tell two values apart by."""
    hidden = [getattr(value, name, None) for name in ("default_factory", "maxlen", "tzinfo", "fold")]
    if isinstance(value, (Basket, Account, Record)):
        hidden += [anatomy(vars(value)), anatomy(getattr(value, "__pydantic_private__", None))]
    if isinstance(value, (dict, ChainMap)):
        return type(value), hidden, [(anatomy(key), anatomy(item)) for key, item in value.items()]
    if isinstance(value, (list, tuple, deque, type({}.values()))):
        return type(value), hidden, [anatomy(item) for item in value]
    return type(value), hidden, None if isinstance(value, (Basket, Account)) else value


def sent(value):
    return json.loads(json.dumps(value))


@given(nested)
def test_a_value_comes_back_equal_from_its_copy(value):
    copy = Copy(value)
    assert restore(sent(copy.json), types=sent(copy.types)) == value


@settings(max_examples=400)
@given(anything)
def test_whatever_is_recorded_replays_equal_or_is_declared_not_replayable(value):
    seen = []
    look_up = resolveai.tool(effect="read", name="look_up")(lambda: value)
    handle = resolveai.agent("support")(lambda: seen.append(look_up()))
    with resolveai.capture() as runs:
        handle()
    if "not_captured" not in runs[0]:
        (step,) = sent(runs[0]["steps"])
        replayed = restore(step["output"], types=step.get("attributes", {}).get("types"))
        assert anatomy(replayed) == anatomy(value)


@pytest.mark.parametrize(
    "value",
    [
        {(1, "a"): 1, 2.5: 2, None: 3, True: 4, "x": 5},
        defaultdict(list, {(1, 2): [3]}),
        Record({"a": Sku("b")}, "shop"),
        Basket([account(Decimal(3))]),
        datetime(2027, 10, 31, 2, 30, fold=1, tzinfo=ZoneInfo("Europe/Zurich")),
        deque([range(3)], 5),
    ],
)
def test_what_can_be_restored_is(value):
    copy = Copy(value)
    assert (loss(copy), anatomy(restore(sent(copy.json), types=sent(copy.types)))) == (None, anatomy(value))


def test_a_class_that_no_module_defines_needs_an_annotation():
    value = local(1)
    assert (loss(Copy(value)), loss(Copy(value), lambda: type(value))) == ("Local", None)


def test_an_argument_that_cannot_be_restored_is_named(runs):
    resolveai.agent("support")(lambda message, prices: None)("Hello", {1: "a", "1": "b"})
    assert runs[0]["not_captured"][0].startswith("The argument `prices` holds a dict with two keys")


@pytest.mark.parametrize(("value", "declared"), TYPED)
def test_a_declared_type_is_enough_to_restore_a_value(value, declared):
    assert restore(sent(plain(value)), declared) == value


@pytest.mark.parametrize(("value", "declared"), TYPED)
def test_the_recorded_types_are_enough_too_and_agree_with_the_declared_one(value, declared):
    copy = Copy(value)
    assert restore(sent(copy.json), types=copy.types) == restore(sent(copy.json), declared, copy.types) == value


def test_a_model_is_not_validated_twice_and_knows_which_fields_were_set():
    copy = Copy(Price(cents=12))
    assert restore(sent(copy.json), Price, copy.types).model_dump(exclude_unset=True) == {"cents": 1200}


def test_what_does_not_fit_its_type_stays_json():
    assert restore({"other": 1}, Order, [[["gone"], "no.such:Class"]]) == {"other": 1}


def test_a_recorded_type_cannot_name_a_class_that_does_things(tmp_path):
    target = tmp_path / "made"
    assert restore(str(target), types=[[[], "logging:FileHandler"]]) == str(target)
    assert not target.exists()


def test_an_unknown_object_gives_away_only_its_class():
    class Client:
        key = "secret"

        def __repr__(self):
            return self.key

    copy = Copy({"client": Client(), "password": SecretStr("secret")})
    assert (copy.json, copy.lost) == ({"client": "<Client>", "password": "<SecretStr>"}, ["Client", "SecretStr"])


def test_an_iterator_is_not_used_up():
    numbers = iter([1, 2])
    plain(numbers)
    assert list(numbers) == [1, 2]


def test_cycles_and_deep_nesting_end_within_what_the_server_takes():
    cycle, deep = [], []
    cycle += [cycle, cycle]
    for _ in range(5000):
        deep = [deep]
    assert plain(cycle) == ["<list>", "<list>"]
    check_depth([{"steps": [{"output": plain(deep)}]}])
    assert Copy(deep).lost


@dataclass
class Itinerary:
    first_leg: str
    last_leg: str


@pytest.mark.parametrize("recorded", [f"{__name__}:Journey", "moved.away:Itinerary"])
def test_a_class_that_was_renamed_or_moved_since_the_recording_is_found_by_its_fields(recorded):
    assert restore({"first_leg": "a", "last_leg": "b"}, types=[[[], recorded]]) == Itinerary("a", "b")
