// Spans in OpenTelemetry's GenAI conventions, sent as OTLP JSON after each turn.
import { AsyncLocalStorage } from "node:async_hooks";
import { randomBytes } from "node:crypto";

const current = new AsyncLocalStorage();
const now = () => String(BigInt(Math.round((performance.timeOrigin + performance.now()) * 1000)) * 1000n);
const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const pairs = (object) => Object.entries(object).map(([key, value]) => ({ key, value: { stringValue: text(value) } }));

export function genAiMessage({ role, content, tool_calls: calls, tool_call_id: id }) {
  if (id) return { role, parts: [{ type: "tool_call_response", id, response: content }] };
  const asked = calls?.map(({ id, function: f }) => ({ type: "tool_call", id, name: f.name, arguments: JSON.parse(f.arguments) }));
  return { role, parts: asked ?? [{ type: "text", content }] };
}

export async function span(operation, name, work) {
  const { traceId, spanId: parentSpanId, spans } = current.getStore();
  const spanId = randomBytes(8).toString("hex");
  const head = { traceId, spanId, parentSpanId, name: `${operation} ${name}`, startTimeUnixNano: now() };
  const attributes = { "gen_ai.operation.name": operation };
  try {
    return await current.run({ traceId, spanId, spans }, work, attributes);
  } finally {
    spans.push({ ...head, endTimeUnixNano: now(), attributes: pairs(attributes) });
  }
}

export async function traced(message, work) {
  const spans = [];
  const reply = await current.run({ traceId: randomBytes(16).toString("hex"), spans }, () =>
    span("invoke_agent", "canteen", async (attributes) => {
      const content = await work();
      attributes["gen_ai.agent.name"] = "canteen";
      attributes["gen_ai.input.messages"] = [genAiMessage({ role: "user", content: message })];
      attributes["gen_ai.output.messages"] = [genAiMessage({ role: "assistant", content })];
      return content;
    }),
  );
  await send(spans).catch(console.error);
  return reply;
}

async function send(spans) {
  const { OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_HEADERS: listed = "", GIT_COMMIT: commit } = process.env;
  if (!url) return;
  const headers = { "content-type": "application/json", ...Object.fromEntries(new URLSearchParams(listed.replaceAll(",", "&"))) };
  const resource = { attributes: pairs({ "service.name": "canteen", "service.version": commit }) };
  const body = JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ scope: { name: "canteen" }, spans }] }] });
  const response = await fetch(`${url}/v1/traces`, { method: "POST", headers, body });
  if (!response.ok) throw new Error(await response.text());
}
