broken:
  whitespace-collapsed-before-quotes-are-trimmed:
    kind: code
    edit: [[payables/workflow.py, "mailtrim.trim(body)", 'mailtrim.trim(" ".join(body.split()))']]
  package-rewritten-on-decimal-misreads-german-amounts:
    kind: packages
    upgrade: {amounts: 2.0.0}
    write:
      <site>/amounts.py: |
        from decimal import Decimal


        def to_cents(text):
            return int(Decimal(text.strip().replace(",", "")) * 100)
    edit: [[requirements.txt, amounts==1.0.0, amounts==2.0.0]]

harmless:
  prompts-read-once:
    kind: code
    stage: with-fix
    edit:
      - [payables/llm.py, "from pathlib", "from functools import cache\nfrom pathlib"]
      - [payables/llm.py, '(PROMPTS / f"{step}.txt").read_text().format', "template(step).format"]
      - [payables/llm.py, "def ask(", "@cache\ndef template(step):\n    return (PROMPTS / f\"{step}.txt\").read_text(encoding=\"utf-8\")\n\n\ndef ask("]
