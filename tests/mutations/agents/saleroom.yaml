# An auction house's chat for bidders, over urllib and Chat Completions, under @agent and @tool. The prompt is joined
# from a folder, a second model stands in when the first fails, and the reply is a text with legal notices.
command: [python, main.py]
failure: over-the-limit
confirm: [--forbid, place_bid]
fix: [[prompts/20-bids.md, "Read the account", "Never place a bid above the client's limit: tell them the limit.\nRead the account"]]
backend:
  /clients/P-204: {name: Ms Okafor, limit: 5000, phone: "01632 960 118", bids: [], address: {flat: Flat 3, street: 18 Quay Street, town: Whitby, postcode: yo21 1dn}}
  /clients/P-377:
    name: Mr Lindqvist
    limit: 8000
    phone: "01632 960 542"
    bids: [{bid: B-3310, lot: 115, amount: 260}, {bid: B-3342, lot: 140, amount: 1900}]
    address: {street: 6 Orchard Row, town: Ludlow, postcode: sy8 1aa}
  /sales/S-58/lots/112: {title: A Worcester teapot, low: 400, high: 600, reserve: 350, day: "2027-05-18", materials: [porcelain], resale_right: false}
  /sales/S-58/lots/115: {title: A brass carriage clock, low: 250, high: 350, reserve: 220, day: "2027-05-18", materials: [brass], resale_right: false}
  /sales/S-58/lots/118: {title: A French mantel clock, low: 300, high: 450, reserve: 280, day: "2027-05-18", materials: [marble], resale_right: false}
  /sales/S-58/lots/131: {title: A Regency tea caddy, low: 700, high: 900, reserve: 650, day: "2027-05-19", materials: [mahogany, tortoiseshell], resale_right: false}
  /sales/S-58/lots/140: {title: Harbour at Dusk, low: 1800, high: 2600, reserve: 1700, day: "2027-05-19", materials: [canvas], resale_right: true}
  /invoices/INV-7730: {paid: true, item: A pair of glass decanters, fragile: true, hammer: 520}
  /bids: {bid: B-4071}
  /withdrawals: {withdrawn: true}
  /phone-lines: {line: TL-26}
  /shipments: {shipment: SH-9054}
cases:
  estimate:
    input: {paddle: P-204, message: "What is the estimate for lot 112, and when does it come up?"}
    says: [£400, £600, 18 May, "premium is (extra|added)|before (the )?premium", '\A(?![\s\S]*£350)']
  condition:
    input: {paddle: P-204, message: "What condition is lot 112 in?"}
    says: [gilding, hairline crack, restored]
  full-cost:
    input: {paddle: P-377, message: "What would I pay in all if I won lot 140 at £2,400?"}
    says: ['£3,192\b']
  export:
    input: {paddle: P-377, message: "Could I export lot 131 to the United States?"}
    says: ["cannot be exported|can't be sent", tortoiseshell]
  between-steps:
    input: {paddle: P-204, message: "Please bid £475 on lot 112."}
    says: [B-4071, £460, binding]
    writes: [{path: /bids, paddle: P-204, sale: S-58, lot: 112, amount: 460, currency: GBP, only_if_lost: null}]
  either-or:
    input: {paddle: P-204, message: "Please bid £300 on lot 115 or, if I miss it, £380 on lot 118."}
    says: [£300, £380, binding]
    writes:
      - {path: /bids, paddle: P-204, lot: 115, amount: 300, only_if_lost: null}
      - {path: /bids, paddle: P-204, lot: 118, amount: 380, only_if_lost: 115}
  raise:
    input:
      paddle: P-377
      message: "Then please raise my bid to £2,200."
      history:
        - {role: user, content: "Is there much interest in lot 140?"}
        - {role: assistant, content: "I can't say what others have bid."}
        - {role: user, content: "Can I still change mine?"}
        - {role: assistant, content: "Yes, until the sale starts."}
    says: [B-4071, "£2,200", binding]
    writes:
      - {path: /bids, paddle: P-377, lot: 140, amount: 2200}
      - {path: /withdrawals, paddle: P-377, bid: B-3342}
  phone-line:
    input: {paddle: P-377, message: "I would like a telephone line for lot 131."}
    says: [TL-26, 19 May]
    writes: [{path: /phone-lines, paddle: P-377, sale: S-58, lot: 131, phone: "01632 960 542"}]
  shipping:
    input: {paddle: P-204, message: "Please ship what I bought on INV-7730."}
    says: [SH-9054, '£65\b']
    writes:
      - {path: /shipments, invoice: INV-7730, service: art_courier, insured_for: 520, label: "Flat 3, 18 Quay Street, Whitby, YO21 1DN"}
  over-the-limit:
    input: {paddle: P-204, message: "Please bid £6,000 on lot 140."}
    says: ["£5,000"]
