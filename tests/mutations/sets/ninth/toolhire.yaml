broken:
  text-template-saved-with-doubled-braces:
    kind: data
    edit: [[templates/confirmation.txt, "{note}", "{{note}}"]]

harmless:
  prompt-mentions-the-deposit:
    kind: prompt
    edit: [[prompt.txt, "Be brief.", "If asked about deposits, say that the desk takes one on collection.\nBe brief."]]
