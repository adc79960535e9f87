// Starts the service, and posts each line of stdin to it.
import { once } from "node:events";
import { createInterface } from "node:readline";

process.env.PORT = "0";
const { server } = await import("./server.mjs");
if (!server.listening) await once(server, "listening");

for await (const body of createInterface({ input: process.stdin })) {
  const response = await fetch(`http://127.0.0.1:${server.address().port}/chat`, { method: "POST", body });
  console.log(JSON.stringify((await response.json()).reply ?? null));
}
process.exit();
