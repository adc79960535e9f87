import { hooked } from "../hooks.mjs";
import { span } from "../telemetry.mjs";
import { getAccount, topUp } from "./accounts.mjs";
import { getMenu, orderMeal } from "./meals.mjs";

const text = { type: "string" };

const TOOLS = {
  get_account: [getAccount, "A pupil's balance and allergies.", { pupil: text }],
  get_menu: [getMenu, "The dishes of a day.", { date: text }],
  order_meal: [orderMeal, "Order a lunch, and charge the account.", { pupil: text, dish: text, date: text, note: text }],
  top_up: [topUp, "Charge the parent's card. Give the amount in pounds.", { pupil: text, amount: { type: "number" } }],
};

export const schemas = Object.entries(TOOLS).map(([name, [, description, properties]]) => ({
  type: "function",
  function: { name, description, parameters: { type: "object", properties } },
}));

const handlers = {};
for (const [name, [run]] of Object.entries(TOOLS)) handlers[name] = await hooked(name, run);

export function runTool({ id, function: { name, arguments: given } }) {
  return span("execute_tool", name, async (attributes) => {
    const args = JSON.parse(given);
    const result = await handlers[name](args).catch((error) => ({ error: error.message }));
    attributes["gen_ai.tool.name"] = name;
    attributes["gen_ai.tool.call.id"] = id;
    attributes["gen_ai.tool.call.arguments"] = args;
    attributes["gen_ai.tool.call.result"] = result;
    return result;
  });
}
