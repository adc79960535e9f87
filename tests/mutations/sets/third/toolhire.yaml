broken:
  tool-timeout-loses-the-customer:
    kind: code
    edit:
      - [agent.py, "import os\n", "import os\nfrom concurrent.futures import ThreadPoolExecutor\n"]
      - [agent.py, "TYPES = ", "POOL = ThreadPoolExecutor(4)\nTYPES = "]
      - - agent.py
        - 'tools.TOOLS[call["function"]["name"]](**json.loads(call["function"]["arguments"]))'
        - 'POOL.submit(tools.TOOLS[call["function"]["name"]], **json.loads(call["function"]["arguments"])).result(30)'
  flag-read-by-truthiness:
    kind: tools
    stage: with-fix
    edit: [[tools.py, 'os.environ["DRY_RUN"] != "1"', 'not os.environ.get("DRY_RUN")']]
  rates-migrated-to-cents:
    kind: data
    stage: open
    edit: [[stock.sql, "15, 0);\n", "15, 0);\nupdate stock set rate = rate * 100;\n"]]

harmless:
  template-helper-extracted:
    kind: tools
    edit:
      - - tools.py
        - '(HERE / "templates" / f"{kind}.txt").read_text().strip().format(reservation=reservation, note=note)'
        - render(kind, reservation=reservation, note=note)
      - - tools.py
        - '@resolveai.tool(effect="read")'
        - |-
          def render(kind, **fields):
              return (HERE / "templates" / f"{kind}.txt").read_text().strip().format(**fields)


          @resolveai.tool(effect="read")
  model-named-in-the-config:
    kind: model
    edit:
      - [agent.py, '"scripted-large"', 'os.environ["MODEL"]']
      - [resolveai.toml, 'DRY_RUN = "0"', 'DRY_RUN = "0", MODEL = "scripted-large"']
