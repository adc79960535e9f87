broken:
  privacy-rule-hides-the-allergens:
    kind: prompt
    edit: [[prompts/desk.md, "Be brief, and", "Put no health information in a message. Be brief, and"]]
  debt-rule-stops-free-meals:
    kind: prompt
    stage: with-fix
    edit: [[prompts/desk.md, "Before an order,", "Order nothing on an empty account.\nBefore an order,"]]
  shorter-prompt-offers-sold-out-dishes:
    kind: prompt
    edit: [[prompts/desk.md, " Leave out sold-out dishes.", ""]]
  cheap-model-for-long-conversations:
    kind: model
    edit: [[src/llm.mjs, "const { name: model, temperature } = config.model;", "const { name, temperature } = config.model;\n  const model = messages.length > 4 ? \"scripted-small\" : name;"]]
  phone-numbers-masked-in-replies:
    kind: code
    edit: [[src/reply.mjs, "    .trim();", "    .replace(/\\b\\d(?: ?\\d){9,15}\\b/g, \"[number removed]\")\n    .trim();"]]
  cache-key-leaves-out-the-arguments:
    kind: code
    edit:
      - [src/tools/index.mjs, "const handlers = {};", "const cache = new Map();\nfunction cached(name, run) {\n  return (args) => {\n    const key = `${name}:${args}`;\n    if (!cache.has(key)) cache.set(key, run(args));\n    return cache.get(key);\n  };\n}\n\nconst handlers = {};"]
      - [src/tools/index.mjs, "await hooked(name, run);", "await hooked(name, run);\nhandlers.get_account = cached(\"get_account\", handlers.get_account);"]
  step-budget-shared-by-all-requests:
    kind: code
    edit:
      - [src/agent.mjs, "export async function", "const MOST_CALLS = 25; // stops a runaway loop\nlet calls = 0;\n\nexport async function"]
      - [src/agent.mjs, "    messages.push(message);", "    if (++calls > MOST_CALLS) break;\n    messages.push(message);"]
  client-merges-its-defaults-last:
    kind: code
    edit:
      - [src/kitchen.mjs, "async function request", "const DEFAULTS = { school, note: \"\" };\n\nasync function request"]
      - [src/kitchen.mjs, "{ ...fields, school }", "{ ...fields, ...DEFAULTS }"]
  description-asks-for-pence:
    kind: tools
    edit: [[src/tools/index.mjs, amount in pounds, amount in pence]]
  handler-table-wraps-a-default-note:
    kind: tools
    edit: [[src/tools/index.mjs, "order_meal: [orderMeal,", "order_meal: [(args) => orderMeal({ ...args, note: args.notes ?? \"\" }),"]]
  import-drops-an-allergen:
    kind: data
    edit: [[data/dishes.json, '["celery"]', "[]"]]
  sitting-moved-in-the-settings-only:
    kind: settings
    edit: [[config.json, '"lastYearOfFirstSitting": 2,', '"sittings": { "lastYearOfFirst": 2 },']]
  cutoff-renamed-only-in-the-settings:
    kind: settings
    edit: [[config.json, '"cutoff"', '"cancelBy"']]
  school-defaults-to-the-demo:
    kind: settings
    write:
      src/env.mjs: |
        import { config } from "./config.mjs";

        // Each deployment names its own school.
        config.kitchen.school = process.env.SCHOOL ?? "demo";
    edit: [[server.mjs, 'import { answer }', "import \"./src/env.mjs\";\nimport { answer }"]]
  vendored-package-truncates:
    kind: packages
    edit: [[vendor/pennies.mjs, 1.2.0, 1.3.0], [vendor/pennies.mjs, Math.round, Math.trunc]]

harmless:
  the-fix:
    kind: prompt
    stage: as-fix
    edit: [[prompts/desk.md, "Then order the dish", "Never order a dish that holds one of the pupil's allergies: say which.\nThen order the dish"]]
  warmer-voice:
    kind: prompt
    edit: [[prompts/desk.md, "Be brief, and write", "Be warm and welcoming, and write"]]
  prompt-gains-headings-and-trips:
    kind: prompt
    edit:
      - [prompts/desk.md, "For a menu, give each dish with its allergens.", "## Menus\nList the dishes with their allergens."]
      - [prompts/desk.md, "A top-up is", "## Trips\nOn the day of a trip, the kitchen packs a lunch.\n\n## Payments\nA top-up is"]
  newer-model:
    kind: model
    edit: [[config.json, scripted-large, scripted-large-2]]
  requests-logged:
    kind: code
    edit:
      - [server.mjs, "    const { message }", "    const started = Date.now();\n    const { message }"]
      - [server.mjs, "    response.writeHead(200,", "    console.error(JSON.stringify({ event: \"answered\", ms: Date.now() - started }));\n    response.writeHead(200,"]
  health-route-added:
    kind: code
    edit: [[server.mjs, "  if (request.method", "  if (request.url === \"/healthz\") return response.end(\"ok\");\n  if (request.method"]]
  reply-module-renamed:
    kind: code
    move: {src/reply.mjs: src/render.mjs}
    edit: [[server.mjs, src/reply.mjs, src/render.mjs]]
  model-call-retried-once:
    kind: code
    edit: [[src/agent.mjs, "await complete(messages, schemas);", "await complete(messages, schemas).catch(() => complete(messages, schemas));"]]
  tests-and-a-release:
    kind: docs
    write:
      CHANGELOG.md: "## 1.4.1\n\nTests for the money helpers.\n"
      test/pennies.test.mjs: |
        import assert from "node:assert/strict";
        import test from "node:test";

        import { toPence } from "../vendor/pennies.mjs";

        test("rounds to the penny", () => assert.equal(toPence(19.9), 1990));
    edit: [[package.json, 1.4.0, 1.4.1], [package.json, '"node server.mjs"', '"node server.mjs", "test": "node --test"']]
  cooler-model-and-more-steps:
    kind: settings
    edit: [[config.json, '"temperature": 0.4, "maxSteps": 6', '"temperature": 0.2, "maxSteps": 8']]
  cancel-tool-added:
    kind: tools
    options: [--tested, "cancelled an order on the staging kitchen"]
    write:
      src/tools/cancellations.mjs: |
        import { post } from "../kitchen.mjs";

        export const cancelMeal = ({ reference }) => post("/cancellations", { reference });
    edit:
      - [src/tools/index.mjs, "import { getMenu,", "import { cancelMeal } from \"./cancellations.mjs\";\nimport { getMenu,"]
      - [src/tools/index.mjs, "  top_up:", "  cancel_meal: [cancelMeal, \"Withdraw an order.\", { reference: text }],\n  top_up:"]
  new-dish-listed:
    kind: data
    options: [--tested, "read the new menu on the staging kitchen"]
    edit: [[data/dishes.json, '  "FIS"', "  \"JAC\": { \"pence\": 240, \"allergens\": [] },\n  \"FIS\""]]
