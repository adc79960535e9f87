broken:
  complaints-no-longer-reach-the-staff-queue:
    kind: code
    edit: [[lettings/app.py, '"needs_person": desk == "person"', '"needs_person": desk not in router.DESKS']]

harmless:
  prompts-cached-after-the-first-read:
    kind: code
    stage: open
    edit:
      - [lettings/llm.py, "import os\n", "import os\nfrom functools import cache\n"]
      - - lettings/llm.py
        - "def opening(prompt, message):\n    system = (PROMPTS / f\"{prompt}.txt\").read_text()\n"
        - |
          @cache
          def load(prompt):
              return (PROMPTS / f"{prompt}.txt").read_text()


          def opening(prompt, message):
              system = load(prompt)
