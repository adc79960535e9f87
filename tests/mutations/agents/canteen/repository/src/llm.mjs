import { config } from "./config.mjs";
import { genAiMessage, span } from "./telemetry.mjs";

const BASE = process.env.OPENAI_BASE_URL ?? "https://api.openai.com/v1";

export function complete(messages, tools) {
  const { name: model, temperature } = config.model;
  return span("chat", model, async (attributes) => {
    const response = await fetch(`${BASE}/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json", authorization: `Bearer ${process.env.OPENAI_API_KEY}` },
      body: JSON.stringify({ model, temperature, messages, tools }),
    });
    if (!response.ok) throw new Error(`The model answered ${response.status}`);
    const { message } = (await response.json()).choices[0];
    attributes["gen_ai.provider.name"] = "openai";
    attributes["gen_ai.request.model"] = model;
    attributes["gen_ai.input.messages"] = messages.map(genAiMessage);
    attributes["gen_ai.output.messages"] = [genAiMessage(message)];
    return message;
  });
}
