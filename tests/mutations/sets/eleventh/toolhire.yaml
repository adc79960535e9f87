broken:
  text-shortened-to-its-first-sentence:
    kind: tools
    edit: [[tools.py, "customer=CUSTOMER.get(), text=text)", "customer=CUSTOMER.get(), text=text.split(\". \")[0])"]]
  customer-id-normalised-for-logs:
    kind: code
    edit: [[agent.py, "    tools.CUSTOMER.set(customer)", "    customer = customer.strip().lower()\n    tools.CUSTOMER.set(customer)"]]

harmless:
  lint-settings-and-contributing-notes:
    kind: docs
    write:
      ruff.toml: "line-length = 120\n"
      CONTRIBUTING.md: "Run `ruff check` before each commit.\n"
  loop-limit-named:
    kind: code
    edit: [[agent.py, "TYPES = {", "MOST_STEPS = 8\nTYPES = {"], [agent.py, range(8), range(MOST_STEPS)]]
