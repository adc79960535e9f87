import { config } from "./config.mjs";

const { url, school, timeoutMs } = config.kitchen;

async function request(path, options) {
  const response = await fetch(url + path, { ...options, signal: AbortSignal.timeout(timeoutMs) });
  if (!response.ok) throw new Error(`The kitchen answered ${response.status}`);
  return response.json();
}

export const get = (path) => request(path);
export const post = (path, fields) => request(path, { method: "POST", body: JSON.stringify({ ...fields, school }) });
