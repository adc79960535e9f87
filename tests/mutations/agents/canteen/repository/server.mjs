import { createServer } from "node:http";
import { json } from "node:stream/consumers";

import { answer } from "./src/agent.mjs";
import { render } from "./src/reply.mjs";
import { traced } from "./src/telemetry.mjs";

export const server = createServer(async (request, response) => {
  if (request.method !== "POST" || request.url !== "/chat") return response.writeHead(404).end();
  try {
    const { message } = await json(request);
    const reply = await traced(message, async () => render(await answer(message)));
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ reply }));
  } catch (error) {
    console.error(error);
    response.writeHead(500).end("{}");
  }
}).listen(process.env.PORT, "127.0.0.1");
