broken:
  prompt-assumes-a-new-bid-replaces-the-old:
    kind: prompt
    edit: [[prompts/20-bids.md, "To change a bid, place the new one, then withdraw the old one.", "To change a bid, simply place the new one: the latest counts."]]
  steps-exported-highest-first:
    kind: data
    write: {data/steps.csv: "from,step\n10000,1000\n5000,500\n2000,200\n1000,100\n500,50\n200,20\n0,10\n"}
  cast-turns-no-first-choice-into-lot-zero:
    kind: tools
    edit:
      - [saleroom/tools/bidding.py, '"only_if_lost": only_if_lost}', '"only_if_lost": int(only_if_lost or 0)}']
      - [saleroom/tools/bidding.py, '{"lot": lot, "amount": amount,', '{"lot": int(lot), "amount": int(amount),']

harmless:
  prompt-covers-viewing-days:
    kind: prompt
    write: {prompts/15-viewing.md: "# Viewing\nAnyone may view the lots on the two days before a sale. No appointment is needed.\n"}
  shipping-tool-described-more-fully:
    kind: tools
    edit: [[saleroom/tools/dispatch.py, "insured for its hammer price.", "insured for its hammer price. Look up the invoice first."]]
  changelog-and-editor-settings:
    kind: docs
    write:
      CHANGELOG.md: "# Changes\n\n- Bids above a client's limit are refused.\n"
      .editorconfig: "root = true\n\n[*]\nindent_style = space\ninsert_final_newline = true\n"
