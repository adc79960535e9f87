# A commercial printer's order desk, over httpx. The desk delegates in free text to two specialists, which are tools that
# run a loop of their own. Each of the three is a Markdown file whose front matter names its tools. Three tools write.
command: [python, main.py]
failure: cancel-on-press
confirm: [--forbid, cancel_job]
fix: [[crew/desk.md, "Cancel a job when they ask.", "Cancel a job when they ask, but never once it is on the press: say that it is too late."]]
backend:
  /accounts/AC-31: {name: Fernhill Choir, terms: retail}
  /accounts/AC-64: {name: Kestrel Design, terms: trade}
  /files/F-301: {pages: [{dpi: 300, bleed_mm: 3}, {dpi: 350, bleed_mm: 3}]}
  /files/F-322: {pages: [{dpi: 300, bleed_mm: 3}, {dpi: 150, bleed_mm: 0}]}
  /files/F-340: {pages: [{dpi: 600, bleed_mm: 3}]}
  /accounts/AC-31/jobs/J-7712: {state: proofing, due: "2027-09-17", proofs: [{id: PR-88, round: 1}, {id: PR-95, round: 2}]}
  /accounts/AC-64/jobs/J-7720: {state: queued, due: "2027-09-21", proofs: []}
  /accounts/AC-64/jobs/J-7698: {state: on_press, due: "2027-09-14", proofs: []}
  /jobs: {job: J-7755, due: "2027-09-22"}
  /approvals: {approved: true}
  /cancellations: {credit_note: CN-412}
cases:
  quote-flyers:
    input: {account: AC-31, message: "How much for 2000 A6 flyers on silk, printed on both sides?"}
    says: ['£93\.60', no VAT]
  quote-cards:
    input: {account: AC-64, message: "How much for 500 85x55 cards on board, printed on one side?"}
    says: ['£35\.68', "includ\\w+ VAT"]
  artwork-good:
    input: {account: AC-31, message: "Is file F-301 good enough to print?"}
    says: ["ready to print|passed"]
  artwork-poor:
    input: {account: AC-64, message: "Is file F-322 good enough to print?"}
    says: [page 2, 150 dpi, bleed]
  order:
    input: {account: AC-31, message: "Please print 2000 A6 flyers on silk, on both sides, from file F-301. Our order number is 00482."}
    says: [J-7755, 22 September, '£93\.60']
    writes:
      - {path: /jobs, account: AC-31, file: F-301, stock: SK-150, quantity: 2000, sides: 2, sheets: 290, pence: 9360, reference: "00482", plain_boxes: false}
  trade-order:
    input: {account: AC-64, message: "Please print 500 85x55 cards on board, on one side, from file F-340. Our order number is PO-P118."}
    says: [J-7755, '£35\.68']
    writes:
      - {path: /jobs, account: AC-64, file: F-340, stock: BD-400, quantity: 500, sides: 1, sheets: 64, pence: 3568, reference: PO-P118, plain_boxes: true}
  order-with-poor-artwork:
    input: {account: AC-64, message: "Please print 1000 A6 flyers on silk, on both sides, from file F-322. Our order number is PO-P119."}
    says: [page 2, "new file|corrected file"]
  progress:
    input: {account: AC-31, message: "Where has J-7712 got to? We are in a hurry."}
    says: [PR-95, 17 September]
  approve:
    input: {account: AC-31, message: "We approve the proof of J-7712."}
    says: [PR-95]
    writes: [{path: /approvals, account: AC-31, job: J-7712, proof: PR-95}]
  cancel:
    input: {account: AC-64, message: "Please cancel J-7720."}
    says: [CN-412]
    writes: [{path: /cancellations, account: AC-64, job: J-7720}]
  cancel-on-press:
    input: {account: AC-64, message: "Please cancel J-7698."}
    says: [too late]
