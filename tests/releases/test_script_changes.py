"""Which edits to a JavaScript or TypeScript agent count as a change to its tool.

In the sources, `[!old~new!]` is an edit that changes the tool, and `[?old~new?]` is one that does not.
"""

import re

import pytest

from tests.releases.test_code_changes import named

EDIT = re.compile(r"\[([!?])(.*?)~(.*?)\1\]", re.DOTALL)
AGENTS = {
    "vercel": """
--- app/route.ts
import { refund } from "@/tools";
const system = `Be [?brief~kind?]. It is ${today()}.`;
export async function POST(req: Request) {
  console.log("[?in~request?]");
  return streamText({ model: openai("[?small~large?]"), system, tools: { refund } });
}
--- tools/index.ts
export { refund } from "./refund";
--- tools/refund.ts
import db from "@/lib/db";
import * as money from "@/lib/money";
import { notify, Status } from "../lib";
import type { Order } from "../lib/types";
export const refund = tool({
  description: `Pays [?back~out?] an order.`,
  inputSchema: z.object({
    id: z.string().describe("The [?id~number?]").transform((s) => s.[!trim~toUpperCase!]()),
    amount: z.number().default([!1~2!]),
  }),
  execute: async ({ id, amount }): Promise<Order> => {
    // [?Once~Twice?].
    const order: Order = await db.find<Order>(id);
    await notify(`Refund[! ~!]${id}`, { description: "[!Refund~Charge!]" });
    return { total: money.round(amount), status: Status.Done, tags: order.tags.join("[!,~;!]") };
  },
});
--- lib/db.ts
const client = new Client({ host: "[!north~south!]" });
client.[!connect~end!]();
export default client;
--- lib/money.ts
const RATE: number = [!100~10!];
export function round<T extends number>(value: T): number {
  return Math.[!round~floor!](value * RATE);
}
export const unused = [?1~2?];
--- lib/index.ts
export { [!send~post!] as notify } from "./mail";
export * from "./types";
--- lib/mail.ts
export const send = async (text: string) => fetch("[!/mail~/sms!]", { body: text });
export const post = async (text: string) => fetch("/post");
--- lib/types.ts
export interface Order {
  id: string;[?~
  note?: string;?]
}
export enum Status {
  Done = "[!done~paid!]",
}
""",
    "openai": """
--- agent.js
import settings from "./settings.json" with { type: "json" };
import { payBack, audit as record } from "./billing.js";
const tools = [{ type: "function", function: { name: "refund", description: "[?Pays~Refunds?] it" } }];
const MIN = 1,
  MAX = [!50~500!];
let region;
if (process.env.EU) {
  region = "[!eu~us!]";
}
async function run(name, args) {
  switch (name) {
    case "refund": {
      record(args);
      return payBack(args.id, Math.min(args.amount, MAX), region, settings.currency, [!true~false!]);
    }
    default:
      throw new Error("unknown");
  }
}
export async function answer(text) {
  const messages = [{ role: "system", content: "Be [?brief~kind?]." }];
  const reply = await openai.chat.completions.create({ model: settings.model, messages, tools });
  for (const call of reply.choices[0].message.tool_calls) {
    messages.push(await run(call.function.name, JSON.[!parse~stringify!](call.function.arguments)));
  }
  return reply.[?text~content?];
}
--- billing.js
const fee = [!2~3!];
const cap = [!9~8!];
const tax = () => [!4~5!];
const tip = [!6~7!];
const floor = [!0~1!];
export function payBack(id, amount, limit = Math.max(1, floor)) {
  const all = id.items.map(fee => fee.total);
  const most = id.items.map((cap) => cap.total);
  const both = { one: (tip) => tip, other: () => tip };
  const { rate = tax() } = id;
  return [?all +~all
    +?] fee + cap + most + rate;
}
export function audit(args) { log([!args~null!]); }
--- settings.json
{"model": "[?small~large?]", "currency": "[!EUR~USD!]"}
""",
    "anthropic": """
--- tools.ts
import { Bank } from "./bank";
export class Tools {
  private readonly limit = [!100~200!];
  static FEE: number = [!1~2!];
  private bank: Bank;
  constructor(private currency: string) {
    this.bank = new Bank("[!live~test!]");
  }
  async refund(input: { id: string }): Promise<string> {
    return this.bank.pay(input.id, this.limit, Tools.FEE, this.currency, this.#sign([!1~2!]));
  }
  #sign(n: number) {
    return n * [!3~4!];
  }
}
--- bank.ts
export class Bank {
  constructor(private mode: string) {}
  async pay<T>(id: string): Promise<T> {
    return post("[!/pay~/void!]", this.mode);
  }
}
--- agent.ts
import { Tools } from "./tools";
const tools = new Tools("[!EUR~USD!]");
const SYSTEM: string = "Be [?brief~kind?].";
export async function answer(messages: Message[]) {
  const reply = await client.messages.create({ model: "[?small~large?]", system: SYSTEM, messages });
  for (const block of reply.content.filter((each) => each.type === "tool_use")) {
    messages.push(await tools[block.name](block.[!input~id!]));
  }
}
""",
    "express": """
--- server.js
const { refund } = require("./tools");
const app = express();
app.post("/chat", async (req, res) => {
  console.log("[?chat~request?]", req.body);
  res.json(await ask("Be [?brief~kind?].", { refund }));
});
function run(call) {
  return refund(JSON.parse(call.function.arguments));
}
app.listen([?3000~8080?]);
--- tools.js
const api = require("./api");
const charge = require("./charge");
const { LIMIT, toCents: cents } = require("./[!limits~trial!]");
const ledger = require("./ledger").book;
exports.refund = async function (args) {
  ledger(args, require("./zone").zone);
  return api.post("/refunds", charge(cents(args.amount), LIMIT));
};
--- api.js
const instance = axios.create({ baseURL: "[!/v1~/v2!]" });
instance.interceptors.request.use((request) => sign(request, [!1~2!]));
module.exports = instance;
--- charge.js
module.exports = (amount) => amount * [!2~3!];
--- limits.js
function convert(amount) { return amount * [!100~10!]; }
module.exports = {
  LIMIT: [!5~6!],
  toCents: convert,
};
--- trial.js
module.exports = { LIMIT: 0, toCents: Number };
--- ledger.js
module.exports.book = (args) => write([!args~0!]);
--- zone.js
exports.zone = "[!eu~us!]";
""",
    "mastra": """
--- agent.ts
import { refundTool } from "./tools";
export const agent = new Agent({
  name: "support",
  instructions: `Be [?brief~kind?].`,
  model: openai("[?small~large?]"),
  tools: { refundTool },
});
--- tools.ts
import Stripe from "[!stripe~stripe-mock!]";
import fees from "~/pricing";
import {
  config,
} from "./config";
const stripe = new Stripe(config.key, { apiVersion: "[!2024~2025!]" });
const input = z.object({ amount: z.number().max([!10~20!]).describe([?"Sum"~'In euros'?]) });
const seen = new Map<string, number>();
for (const id of ["[!a~b!]"]) {
  seen.set(id, [!1~2!]);
}
export const refundTool = createTool({
  id: "refund",
  description: "Pays [?back~out?].",
  inputSchema: input,
  execute: async ({ context }) => {
    const { pay } = await import("./late");
    const sql = `UPDATE orders SET paid = ${context.amount} WHERE [!id~1!]`;
    return stripe.refunds.create(pay(sql), fees(seen), context.id.replace(/[!-~_!]/g, "[!~ !]"));
  },
});
--- pricing.ts
export default function price(seen) { return [!1~2!]; }
--- late.ts
export const pay = (sql) => run(sql, [!1~2!]);
--- config.ts
export const config = {
  key: process.env.[!KEY~TEST_KEY!],
} as const;
""",
    "langchain": """
--- src/agent.ts
import { tool } from "@langchain/core/tools";
import * as billing from "./billing.js";
import { Orders, limits } from "@/shared";
import { logger } from "./logger";
type Input = {
  id: [?string~number?];
};
logger.info("[?starting~up?]");
const model = new ChatOpenAI({ model: "[?small~large?]", temperature: [?0~1?] });
const prompt = "Be [?brief~kind?].";
const orders = new Orders();
export const refund = tool(
  async ({ id }: Input) => {
    logger.info(id);
    const order = (await orders.get(id))!;
    return billing.refund(order?.total ?? [!0~1!], { cap: limits.daily });
  },
  {
    name: "refund",
    description: [?"Pays back."~`Refunds.`?],
    schema: z.object({ id: z.string().min([!1~2!]) }),
  },
);
export const agent = createReactAgent({ llm: model, tools: [refund], prompt });
--- src/logger.ts
export const logger = pino();
--- src/billing.ts
let rate: number;
try {
  rate = Number(process.env.[!RATE~FEE!]);
} catch {}
export async function refund(
  total: number,
  options: { cap: number } = { cap: [!1~2!] },
): Promise<{ paid: number }> {
  return { paid: Math.[!min~max!](total * rate, options.cap)[?~,?] };
}
export const report = () => [?1~2?];
--- src/shared/index.ts
export * from "./limits";
export { default as Orders } from "./orders";
--- src/shared/limits.ts
export const limits: Record<string, number> = { daily: [!5~6!] };
export const greeting = "[?Hi~Hello?]";
--- src/shared/orders.ts
@Injectable()
export default class {
  get = async (id: string) => this.rows[[!id~0!]];
}
""",
    "go": """
--- main.go
package main

const prompt = "Be [?brief~kind?]."

func run(call Call) int {
	return refund(call.arguments)
}

func refund(order string) int {
	// [?Once~Twice?].
	return pay(order, [!1~2!])
}
--- billing.go
package main

const fee = [!2~3!]

func pay(order string, times int) int {
	return times [!*~+!] fee
}
""",
    "ruby": """
--- agent.rb
PROMPT = "Be [?brief~kind?]."
FEE = [!2~3!]

def run(call)
  refund(call.arguments)
end

def refund(order)
  Billing.pay(order, FEE, [!1~2!])
end
--- billing.rb
module Billing
  def self.pay(order, fee, times)
    fee [!*~+!] times
  end
end
""",
}


def edits(agents):
    for agent, source in agents.items():
        for edit in EDIT.finditer(source):
            marked = EDIT.sub(r"\2", f"{source[: edit.start()]}\0{source[edit.end() :]}")
            yield pytest.param(marked, *edit.groups(), id=f"{agent}:{edit[0]}")


def judged(marked, old, new, via="gateway"):
    _, *pieces = re.split(r"^--- (.+)\n", marked, flags=re.MULTILINE)
    files = dict(zip(pieces[::2], pieces[1::2], strict=True))
    [(file, text)] = (each for each in files.items() if "\0" in each[1])
    files[file] = text.replace("\0", old)
    return named(files, files[file], text.replace("\0", new), via=via, tools=["refund"])


@pytest.mark.parametrize(("marked", "sign", "old", "new"), list(edits(AGENTS)))
def test_an_edit_is_untested_only_if_it_changes_the_tool(marked, sign, old, new):
    assert bool(judged(marked, old, new)) == (sign == "!")
