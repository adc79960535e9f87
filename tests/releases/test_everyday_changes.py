"""Everyday commits to agents of several modules, and which of them change a tool that no trial ran.

In the sources, `[!old~new!]` is an edit that changes what the tool does, and `[?old~new?]` is one that does not.
"""

import pytest

from tests.releases.test_script_changes import edits, judged

HOOKED = {
    "http": """
--- agent.py
from dotenv import load_dotenv
[!load_dotenv()
from shop.tools import refund~from shop.tools import refund
load_dotenv()!]
[?import json
import logging~import logging
import json?]
[!import shop.patches~!]
from shop import client
import decimal, socket
logging.basicConfig(level=logging.[?INFO~DEBUG?])
decimal.getcontext().rounding = decimal.[!ROUND_HALF_UP~ROUND_DOWN!]
client.configure(region="[!eu~us!]")
[!client.sign_in()~!]
agent = Agent(instructions="Be [?brief~kind?].", tools=[refund])
def handle(message):
    return agent.run(message)
--- shop/__init__.py
__version__ = "[?1.0~1.1?]"
--- shop/patches.py
from shop import money
money.to_cents = lambda amount: int(amount * [!100~10!])
setattr(money, "FEE", [!1~2!])
--- shop/money.py
FEE = 0
@validate_call
def to_cents(amount: [!float~int!]): return amount
[?~def to_euros(cents): return cents / 100?]
--- shop/client.py
import os, requests
from requests.adapters import HTTPAdapter
URL = os.environ.get("SHOP_URL", "https://[!live~staging!].example")
REGION = TOKEN = None
session = requests.Session()
session.headers["Idempotency"] = "[!on~off!]"
session.mount("https://", HTTPAdapter(max_retries=[!0~3!]))
session.hooks["response"].append([!raise_for_status~print!])
[!~session.headers.pop("Idempotency")!]
def raise_for_status(response): response.raise_for_status()
def configure(region):
    global REGION
    REGION = region
def sign_in():
    session.auth = ("shop", os.environ["SHOP_KEY"])
def post(path, *, timeout=[!10~0.1!], **body):
    return session.post(f"{URL}/{REGION}{path}", json=body, timeout=timeout)
def health():
    return session.get(URL + "/[?health~ping?]")
--- shop/tools.py
import decimal, logging
from agents import function_tool
from tenacity import retry, stop_after_attempt
from shop import client, money
log = logging.getLogger([?__name__~"shop"?])
@function_tool
@retry(stop=stop_after_attempt([!1~3!]))
def refund(order: str, amount: float, items: list[str])[?~ -> dict?]:
    '''Pays [?back~out?].'''
    total[?~: int?] = money.to_cents(decimal.Decimal(amount)) - money.FEE
    [?~log.info(f"Refunding {amount:.2f} for {order!r}")?]
    [?~log.info("%d items of %s", len(items), str(order))?]
    [?~log.info("refund", extra={"order": order, "total": total})?]
    [!~log.info(f"{order:.2f}")!]
    [!~log.info("%d", len(amount))!]
    [!~log.info("%s", items.pop())!]
    return client.post("/refunds", order=order, cents=total, items=items,
        description="[!Refund~Goodwill!]")
--- .env
SHOP_URL=https://[!one~two!].example
[?~SENTRY_DSN=abc?]
--- requirements.txt
requests==[!2.31~3.0!]
tenacity==8.2[?~  # Retries?]
pytest==[?8.0~8.1?]
""",
    "classes": """
--- agent.py
from desk.tools import refund
import desk.gateways.card
def handle(message):
    return Agent(tools=[refund]).run(message)
--- desk/__init__.py
--- desk/models.py
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import Literal, Optional
from pydantic import BaseModel
class Reason(Enum):
    DAMAGED = "[!damaged~broken!]"
    [?~LATE = "late"?]
class Priority(IntEnum):
    [!LOW = auto()
    HIGH = auto()~HIGH = auto()
    LOW = auto()!]
@dataclass[!~(kw_only=True)!]
class Refund:
    [!order: str
    account: str~account: str
    order: str!]
    notify: bool = [!True~False!]
    tags: [?list~list[str]?] = field(default_factory=list)
    [?~def summary(self): return self.order?]
class Base(BaseModel):
    currency: str = "[!EUR~USD!]"
class Payment(Base):
    amount: [!float~int!]
    method: Literal["card"[!, "cash"~!]]
    note: [?Optional[str]~str | None?] = None
class ShopError(Exception): ...
class Declined([!ShopError~Exception!]):
    '''The bank said [?no~never?].'''
--- desk/gateways/__init__.py
GATEWAYS = {}
def register(name):
    def add(cls):
        GATEWAYS[name] = cls
        return cls
    return add
--- desk/gateways/base.py
class Gateway:
    retries = [!1~5!]
    def __init__(self, url, verify=[!True~False!]):
        self.url, self.verify = url, verify
    def __enter__(self): return self
    def __exit__(self, *error): [!self.commit()~pass!]
    @property
    def endpoint(self): return self.url + "/[!v1~v2!]"
    def commit(self): post(self.endpoint, self.verify, self.retries)
    def describe(self): return "[?A~The?] gateway"
--- desk/gateways/card.py
from desk.gateways import register
from desk.gateways.base import Gateway
from desk.models import Declined
@register("[!card~cards!]")
class Card(Gateway):
    [!~retries = 9!]
    def __init__(self):
        super().__init__("https://[!live~test!]")
    def send(self, payment):
        if payment.amount > [!500~50!]:
            raise Declined
--- desk/tools.py
from desk.gateways import GATEWAYS
from desk.models import Payment, Priority, Reason, Refund, ShopError
BLOCKED = {"A1", "B2"}
[!~BLOCKED.discard("A1")!]
try:
    from fast import queue
except ImportError:
    from [!slow~fake!] import queue
@tool
def refund(order, account, amount):
    if order in BLOCKED:
        return "no"
    try:
        with GATEWAYS["card"]() as gateway:
            gateway.send(Payment(amount=amount, method="cash"))
    except ShopError:
        return "declined"
    queue(Refund(order, account), Reason.DAMAGED.value, Priority.HIGH)
""",
    "files": """
--- agent.py
from app.tools import refund
from app.config import settings
from app import audit
def handle(message):
    return Agent(settings.model, open("prompts/system.md").read(), tools=[refund]).run(message)
--- prompts/system.md
Be [?brief~kind?].
--- app/__init__.py
--- app/config.py
import os, yaml
from dataclasses import dataclass
@dataclass
class Settings:
    model: str = "[?small~large?]"
    database: str = os.getenv("[!DATABASE~REPLICA!]")
    [?~log_level: str = "INFO"?]
settings = Settings()
RULES = yaml.safe_load(open(f"config/{os.getenv('STAGE', 'prod')}.yaml"))
--- config/prod.yaml
# [?Limits~Rules?]
refunds:
  most: [!200~2000!]
--- app/db.py
from pathlib import Path
from sqlalchemy import create_engine, event
from app.config import settings
engine = create_engine(settings.database[!~, isolation_level="AUTOCOMMIT"!])
@event.listens_for(engine, "connect")
def on_connect(connection, record):
    connection.execute("PRAGMA foreign_keys=[!ON~OFF!]")
def query(name):
    return (Path(__file__).parent / "sql" / f"{name}.sql").read_text()
--- app/audit.py
from app.mail import templates
templates.filters["money"] = lambda amount: f"{amount:.[!2~0!]f}"
--- app/sql/refund.sql
UPDATE orders SET refunded = 1 WHERE [!id = :id~1 = 1!];
--- app/mail.py
from jinja2 import Environment, PackageLoader
templates = Environment(loader=PackageLoader(__package__)[!~, autoescape=True!])
def receipt(order):
    return templates.get_template("receipt.html").render(order=order)
--- app/templates/receipt.html
We have [!refunded~charged!] {{ order }}. {% include "footer.html" %}
--- app/templates/footer.html
Call [!0800 1~0900 9!].
--- app/tools.py
from app import db, mail
from app.config import RULES
[?~__all__ = ["refund"]?]
@tool
def refund(order, amount):
    if amount > RULES["refunds"]["most"]:
        return "Too much"
    with db.engine.[!begin~connect!]() as connection:
        connection.execute(db.query("refund"), {"id": order})
    return mail.receipt(order)
--- pyproject.toml
[project]
version = "[?1.0~1.1?]"
dependencies = ["sqlalchemy>=[!1.4~2.0!]", "jinja2>=3"[?~, "rich>=13"?]]
--- Dockerfile
EXPOSE [?80~8080?]
""",
    "service": """
--- agent.py
from contextlib import asynccontextmanager
from svc import tools, store, metrics
from svc.bank import Bank, LiveBank, FakeBank
@asynccontextmanager
async def lifespan(app):
    await store.init_pool(size=[!5~0!])
    yield
tools.bank = [!LiveBank~FakeBank!]("[!eu~us!]")
@metrics.timed
def handle(message):
    metrics.count("[?turns~requests?]")
    return Agent(instructions="Be [?brief~kind?].", tools=tools.ALL_TOOLS).run(message)
--- svc/__init__.py
--- svc/metrics.py
SEEN = []
def count(name): SEEN.append(name)
def timed(function):
    def wrapper(*args, **named):
        SEEN.append(function.__name__)
        return function(*args, **named)
    return wrapper
--- svc/store.py
import re, functools
from contextlib import contextmanager
pool = None
PATTERN = re.compile("[![A-Z]+~[a-z]+!]")
async def init_pool(size):
    global pool
    pool = await make_pool(size)
@contextmanager
def transaction():
    with pool.acquire() as connection:
        yield connection
        [!connection.commit()~!]
[!~@functools.cache!]
def balance(order): return pool.fetch(PATTERN.match(order))
RULES = []
def rule(check):
    RULES.append(check)
    return check
[!@rule~!]
def not_twice(order): return order.refunds < [!1~2!]
match "prod":
    case "prod": TABLE = "[!orders~old!]"
--- svc/bank.py
import httpx
class Bank:
    [?~'''Pays.'''?]
    def __init__(self, region[?~: str?]):
        self.region[?~: str?] = region
        self.http = httpx.Client(base_url=region, transport=httpx.HTTPTransport(retries=[!0~4!]))
        [!self._sign_in()~!]
    def _sign_in(self):
        self.http.headers["Key"] = "[!a~b!]"
    def pay(self, order):
        return self.http.post(self.path(), json=order)
    def path(self): return "/"
    [?~def ping(self): return self.http.get("/ping")?]
class Retrying:
    def pay(self, order): return [super().pay(order) for _ in range(2)]
class LiveBank([!~Retrying, !]Bank):
    def path(self): return "/[!pay~void!]"
class FakeBank(Bank): ...
--- svc/tools.py
import logging
from functools import partial
[?from typing import List~?]
from agents import function_tool
from svc import store, metrics
from svc.store import [!balance~transaction as balance!]
logger = logging.getLogger(__name__)
bank = None
cents = partial(round, ndigits=[!2~0!])
@function_tool(name_override="refund", failure_error_function=[!explain~None!])
@metrics.timed
def pay_back(order: str, amount: float, rate: float = 1.0, note: str = None):
    lines = [line for line in order.split()]
    [?~logger.info(f"{len(lines)} lines at {rate:.1%}, {type(order)}")?]
    [!~logger.info(f"{len(note)}")!]
    [!~logger.info("paid", extra={"name": order})!]
    [!~assert amount > 0!]
    if all(check(order) for check in store.RULES) and balance(order):
        with store.transaction() as connection:
            connection.execute(store.TABLE)
            return bank.pay(cents(amount))
@function_tool
def opening_hours(): return "always"
ALL_TOOLS = [pay_back[?, opening_hours~?]]
""",
}
SERVED = {
    "validation": """
--- agent.py
from typing import Annotated, List, Literal, Optional, TypedDict
from agents import Agent, RunContextWrapper, function_tool
from pydantic import BaseModel, Field, field_validator
MOST = [!500~50!]
Cents = Annotated[int, Field(ge=[!0~100!])]
class Address(BaseModel):
    zip: str = Field(pattern="[!.+~[0-9]+!]", description="The [?code~postcode?]")
    city: str[?~ = Field(description="The town")?]
    @field_validator("zip")
    def tidy(cls, zip): return zip.[!strip~lower!]()
class Line(TypedDict):
    count: [!float~int!]
class Session:
    greeting: str = "[?Hi~Hello?]"
def sorry(context, error): return "[!Failed~Done!]"
def no_secrets(data): return "[!allow~reject!]"
@function_tool(
    failure_error_function=[!sorry~None!],
    description_override="Pays [?back~out?].",
    tool_input_guardrails=[no_secrets],
    [!~needs_approval=True,!]
    timeout=[!30~1!],
)
def refund(
    context: RunContextWrapper[Session],
    order: [?str~Annotated[str, "The order"]?],
    amount: Annotated[float, Field(le=MOST, description="In [?euros~EUR?]")],
    fee: Cents,
    reason: Literal["late"[!, "lost"~!]],
    to: "Address",
    lines: [?List~list?][Line],
    note: [?Optional[str]~str | None?],
)[?~ -> str?]:
    return pay(order, rounded(amount), fee, reason, to, lines, note)
def rounded(amount[?~: float?]): return round(amount)
@function_tool
def retired(order: [?str~int?]): ...
def handle(message):
    return Agent(tools=[refund]).run(message, Session())
""",
    "constructed": """
--- agent.py
from pydantic_ai import Agent, Tool
def refund(order: [!str~int!]): return pay(order)
def track(parcel: [!str~int!]): return find(parcel)
agent = Agent("[?small~large?]", tools=[Tool(refund, max_retries=[!3~0!], description="[?Pays~Refunds?]"), track])
@agent.tool_plain[?~()?]
def cancel(order): ...
@agent.tool_plain(retries=[!2~0!])
def hold(order): ...
""",
    "by hand": """
--- agent.py
SCHEMAS = [{"name": "refund", "parameters": {}}]
def refund(order[?~: str?]): return pay(order)
TOOLS = {"refund": refund}
def handle(message):
    for call in client.create(tools=SCHEMAS).tool_calls:
        TOOLS[call.name](**call.arguments)
""",
    "typescript": """
--- src/agent.ts
[!import "./patches";~!]
import { refund } from "./tools";
import { init, setRegion } from "./client";
[!await init();~!]
setRegion("[!eu~us!]");
export const answer = (prompt: string) => generateText({ system: "Be [?brief~kind?].", prompt, tools: { refund } });
--- src/patches.ts
import { http } from "./client";
http.defaults.timeout = [!5000~5!];
--- src/client.ts
import axios from "axios";
export const http = axios.create({ baseURL: process.env.SHOP_URL });
export const rates = new Map[?~<string, number>?]();
export let token[?~: string | undefined?];
export let region = "";
let banner;
export async function init() {
  token = await signIn("[!live~test!]");
  rates.set("card", [!2~3!]);
  const version = "[!v1~v2!]";
  http.defaults.headers.common["Version"] = version;
  banner = "[?Hi~Hello?]";
}
export function setRegion(name: string) {
  region = name;
}
--- src/money.ts
const CENTS = [!100~10!];
export default function toCents(amount[?~: number?])[?~: number?] {
  return amount * CENTS;
}
export function format(cents) {
  return `${cents} [?c~cents?]`;
}
--- src/ledger.ts
import { readFileSync } from "node:fs";
abstract class Store {
  protected table = "[!refunds~orders!]";
  save(row) { return db.run(readFileSync("sql/insert.sql", "utf8"), this.table, row); }
}
class Ledger extends Store {
  private retries = [!1~3!];
  book(row[?~: Row?]) { return retry(() => this.save(row), this.retries); }
}
export const title = "[?Ledger~Books?]";
export default new Ledger();
--- sql/insert.sql
INSERT [!~OR REPLACE !]INTO t VALUES (?);
--- src/tools.ts
import Stripe from "stripe";
import { http, rates, region, token } from "./client";
import toCents from "./money";
import ledger from "./ledger";
[?~import type { Row } from "./types";?]
const stripe = new Stripe(process.env.KEY[?~!?]);
export const refund = tool({
  description: "Pays [?back~out?].",
  inputSchema: z.object({ id: z.string(), amount: z.number() }),
  execute: async ({ id, amount }[?~: { id: string; amount: number }?])[?~: Promise<Row | null>?] => {
    [?let~const?] cents[?~: number?] = toCents(amount) - rates.get("card")[?~!?];
    [!~console.log(order.id);!]
    const made = [!await ~!]stripe.refunds.create({ name: id, cents, description: "[!Refund~Goodwill!]" });
    const ids = made.lines.map([?line~(line)?] => line.id)[?~ as string[]?];
    await http.post([?"/refunds"~'/refunds'?], { ids, token, region, kind: cents > 0 ? [!full~part!] : [!none~all!] });
    return ledger.book({ id, status: made.status [!??~||!] "open" });
  },
});
--- package.json
{"version": "[?1.0.0~1.1.0?]", "dependencies": {"stripe": "^[!14~17!].0.0", "axios": "1.6.0"},
 "devDependencies": {"vitest": "[?1~2?].0.0"}}
--- .env
SHOP_URL=https://[!one~two!].example
""",
    "removed": """
--- agent.py
@function_tool(needs_approval=True)
def wipe(account: Literal["all"]): ...
@function_tool
def refund(order: str): ...
agent = Agent(tools=[refund[?, wipe~?]])
""",
    "erased": """
--- agent.ts
import { pay as [!send~post!] } from "./bank";
import Rules from "./rules";
import api from "./api";
import { config, cache } from "./config";
function send2() {}
async function main() {
  const prompt = "Be [?brief~kind?].";
  const reply = await generateText({ prompt, tools: { refund } });
  cache.last = reply.text;
}
export const refund = tool({
  description: "Pays [?back~out?].",
  execute: async (args[?~: Args<string, Map<string, number[]>>?], done[?~?: (error: Error) => void?]) => {
    const limit = args.vip ? cap([!1~2!]) : cap([!3~4!]);
    const nested = args.a ? args.b ? [!5~6!] : [!7~8!] : [!9~0!];
    const safe = args?.a ? { fee: [!1~2!] } : { fee: ([!3~4!]) };
    const call = [args.a ? (x) => x : [!round~floor!], args.case, { case: [!1~2!], class: { as: [!3~4!] } }];
    const { id: [!order~other!], total = args.a ? 1 : [!2~3!] } = args;
    if (limit < [!max~min!] && nested > (safe)) return null;
    if (limit < [!low~high!]) return nested > (call);
    switch (args.kind) {
      case kindOf(args): [!send~send2!](order);
      case "b": return [!first~second!];
      default: return [!third~fourth!];
    }
    const sum = (args.total[?~ as unknown as number?]) [!+~-!] 1;
    const note = String(args.a ? "" : [!late~lost!]);
    const ok = [!!~!]args.done;
    const text = `${args.a ? "[!x~y!]" : [!one~two!]}: [!paid~due!]`;
    try { send(new Rules().most, api, config.fee, cache.rows); } catch (error[?~: unknown?]) { [!throw error~return!]; }
  },
});
--- bank.ts
export const pay[?~: Payer?] = (order) => post("/[!pay~void!]", order);
--- rules.ts
export default class Rules<T> {
  most[?~: number?] = [!5~6!]
  table = { fee: [!1~2!] }
  name[?~?: string?]
  pick = this.most ? 1 : [!2~3!]
}
--- api.js
const axiosRetry = require("axios-retry");
const api = axios.create();
axiosRetry(api, { retries: [!1~5!] });
function describeApi() { return "[?a~b?]"; }
module.exports = api;
--- config.ts
export const config = { fee: 0 }[?~ satisfies Config?];
export const cache = { rows: [] };
let system;
export const loadConfig = async () => {
  const rows = await fetch("/[!fees~old!]");
  for (const row of rows.slice([!0~1!])) {
    cache.rows.push(row);
  }
  if ([!rows.ok~false!]) {
    config.fee = rows[0];
  }
  system = "Be [?calm~warm?].";
};
""",
}


@pytest.mark.parametrize(("marked", "sign", "old", "new"), list(edits(HOOKED)))
def test_an_edit_is_untested_only_if_it_changes_a_hooked_tool(marked, sign, old, new):
    assert bool(judged(marked, old, new, via="hook")) == (sign == "!")


@pytest.mark.parametrize(("marked", "sign", "old", "new"), list(edits(SERVED)))
def test_an_edit_is_untested_only_if_it_changes_a_tool_that_the_gateway_serves(marked, sign, old, new):
    assert bool(judged(marked, old, new)) == (sign == "!")
