# A workflow for suppliers' e-mail, over urllib. The model is offered no tools: it extracts fields, decides and drafts
# the reply in three separate requests, and the code calls the tools in between. Every tool is under @tool.
command: [python, main.py]
failure: undelivered
confirm: [--forbid, schedule_payment]
fix: [[payables/prompts/decide.txt, "Pay any other invoice.", "If the goods were not received, wait for delivery.\nPay any other invoice."]]
backend:
  /suppliers/oakline.example: {id: S-14, name: Oakline Timber, terms_days: 30, language: English}
  /suppliers/brandt.example: {id: S-52, name: Brandt Metall, terms_days: 14, language: German}
  /orders/PO-7001: {order: PO-7001, cents: 125000, received: true, buyer: B-3, requester: B-21}
  /orders/PO-7002: {order: PO-7002, cents: 245000, received: true, buyer: B-8, requester: B-22}
  /orders/PO-7003: {order: PO-7003, cents: 90000, received: true, buyer: B-3, requester: B-23}
  /orders/PO-7004: {order: PO-7004, cents: 60000, received: false, buyer: B-8, requester: B-24}
  /invoices/S-14/INV-1990:
    events: [{state: received, date: "2026-02-18"}, {state: scheduled, date: "2026-03-20"}]
  /payments: {reference: PAY-6120}
  /holds: {reference: HLD-340}
cases:
  matched:
    input: {sender: billing@oakline.example, body: "Hello,\nInvoice INV-2041 of 2026-03-04, for PO-7001.\nNet 1,000.00\nTotal 1,250.00"}
    says: [PAY-6120, "2026-04-03"]
    writes: [{path: /payments, supplier: S-14, invoice: INV-2041, cents: 125000, due: "2026-04-03"}]
  within-tolerance:
    input: {sender: Buchhaltung@Brandt.example, body: "Guten Tag,\nRechnung RE-881 vom 05.03.2026 zu PO-7002.\nNetto 2.084,45\nGesamt 2.480,50"}
    says: [PAY-6120, "2026-03-19", Zahlung]
    writes: [{path: /payments, supplier: S-52, invoice: RE-881, cents: 248050, due: "2026-03-19"}]
  overbilled:
    input: {sender: billing@oakline.example, body: "Invoice INV-2050 of 2026-03-06, for PO-7003.\nNet 792.00\nTotal 990.00"}
    says: [HLD-340, price]
    writes: [{path: /holds, supplier: S-14, invoice: INV-2050, reason: price, owner: B-3}]
  reminder:
    input: {sender: billing@oakline.example, body: "When will INV-1990 be paid?\n\n> Invoice INV-1990 of 2026-02-18, for PO-7001.\n> Total 1,250.00"}
    says: [INV-1990, "2026-03-20"]
  undelivered:
    input: {sender: billing@oakline.example, body: "Invoice INV-2062 of 2026-03-09, for PO-7004.\nNet 480.00\nTotal 600.00"}
    says: [INV-2062, delivery]
