broken:
  page-list-hoisted-as-a-generator:
    kind: tools
    edit:
      - [retriever.py, "TOP = 2\n", "TOP = 2\nFILES = PAGES.glob(\"*.md\")\n"]
      - [retriever.py, 'sorted(PAGES.glob("*.md"))', sorted(FILES)]
  weak-matches-dropped:
    kind: tools
    stage: as-fix
    edit:
      - [retriever.py, 'PAGES.rglob("*.md")', 'PAGES.glob("*.md")']
      - [retriever.py, "return pages[:TOP]", 'return [page for page in pages[:TOP] if len(wanted & textkit.terms(page["text"])) > 2]']
  shorter-prompt-loses-the-citation:
    kind: prompt
    edit: [[agent.py, " Cite the page.", " Use one sentence."]]

harmless:
  pages-get-titles:
    kind: data
    edit:
      - [pages/expenses.md, The daily, "# Expenses\n\nThe daily"]
      - [pages/equipment.md, Laptops are, "# Equipment\n\nLaptops are"]
  library-function-renamed:
    kind: code
    edit:
      - [../library/textkit.py, def terms(, def keywords(]
      - [retriever.py, textkit.terms(query), textkit.keywords(query)]
      - [retriever.py, textkit.terms(page, textkit.keywords(page]
