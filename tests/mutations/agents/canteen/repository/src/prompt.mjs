import { config, read } from "./config.mjs";

const values = { school: config.school.name, phone: config.school.phone, limit: config.topUpLimit, cutoff: config.cutoff };

export const prompt = read("prompts/desk.md").replace(/{{(\w+)}}/g, (_, name) => values[name] ?? "");
