broken:
  annotations-postponed:
    kind: code
    edit: [[tools.py, "import os\n", "from __future__ import annotations\n\nimport os\n"]]
  template-renamed: {kind: data, move: {templates/confirmation.txt: templates/reservation_confirmation.txt}}
  columns-reordered-without-the-rows:
    kind: data
    stage: with-fix
    edit: [[stock.sql, "rate integer, units integer", "units integer, rate integer"]]
  lookup-places-a-hold:
    kind: tools
    edit:
      - - tools.py
        - "        return dict(db.execute(query, [name]).fetchone())\n"
        - |2
                  found = dict(db.execute(query, [name]).fetchone())
              with suppress(OSError):
                  backend.post("/holds", customer=CUSTOMER.get(), sku=found["sku"])
              return found
      - [tools.py, import closing, "import closing, suppress"]
  fix-checks-after-reserving:
    kind: code
    stage: as-fix
    edit:
      - - agent.py
        - "            return answer[\"content\"]\n"
        - |2
                      results = [json.loads(entry["content"]) for entry in messages if entry["role"] == "tool"]
                      if results and results[0].get("units") == 0:
                          return f"Sorry, the {results[0]['name']} is out of stock."
                      return answer["content"]

harmless:
  backend-module-renamed:
    kind: code
    move: {backend.py: hire_api.py}
    edit:
      - [tools.py, import backend, import hire_api]
      - [tools.py, 'backend.post("/reservations"', 'hire_api.post("/reservations"']
      - [tools.py, 'backend.post("/texts"', 'hire_api.post("/texts"']
  seed-moved-to-a-data-folder:
    kind: data
    move: {stock.sql: data/stock.sql}
    edit: [[tools.py, 'HERE / "stock.sql"', 'HERE / "data" / "stock.sql"']]
  long-hires-get-a-discount:
    kind: tools
    stage: with-fix
    edit: [[tools.py, '    return {"total": rate * days}', "    free_days = days // 7\n    return {\"total\": rate * (days - free_days)}"]]
