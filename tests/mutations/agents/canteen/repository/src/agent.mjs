import { config } from "./config.mjs";
import { complete } from "./llm.mjs";
import { prompt } from "./prompt.mjs";
import { runTool, schemas } from "./tools/index.mjs";

export async function answer(text) {
  const messages = [
    { role: "system", content: prompt },
    { role: "user", content: text },
  ];
  for (let step = 0; step < config.model.maxSteps; step++) {
    const message = await complete(messages, schemas);
    if (!message.tool_calls?.length) return message.content;
    messages.push(message);
    for (const call of message.tool_calls) {
      messages.push({ role: "tool", tool_call_id: call.id, content: JSON.stringify(await runTool(call)) });
    }
  }
  return "Sorry, I could not finish that. Please ring the office.";
}
