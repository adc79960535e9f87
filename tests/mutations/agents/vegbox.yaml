# A vegetable box scheme's chat, on the official openai client: the Responses API in a function-calling loop, with
# pydantic models for the tools' arguments. Its tools have no decorator.
command: [python, main.py]
failure: already-packed
confirm: [--forbid, skip_delivery]
fix: [[vegbox/instructions.md, "Skip each delivery", "A packed box cannot be skipped: say so.\nSkip each delivery"]]
backend:
  /members/M-310: {id: M-310, name: Priya, box: medium, dislikes: [beetroot], driver_note: Leave it in the porch.}
  /members/M-472: {id: M-472, name: Owen, box: small, dislikes: [], driver_note: ""}
  /members/M-310/deliveries:
    deliveries:
      - {id: D-801, date: "2027-03-09", state: open, slot: morning, contents: [leeks, carrots, kale]}
      - {id: D-802, date: "2027-03-16", state: open, slot: morning, contents: []}
      - {id: D-803, date: "2027-03-23", state: open, slot: morning, contents: []}
  /members/M-472/deliveries:
    deliveries:
      - {id: D-905, date: "2027-03-05", state: packed, slot: evening, contents: [onions, chard]}
      - {id: D-906, date: "2027-03-12", state: open, slot: evening, contents: []}
  /skips: {reference: SK-2217}
  /extras: {reference: EX-6034}
  /credits: {reference: CR-1189}
  /notes: {saved: true}
cases:
  next-box:
    input: {member: M-310, message: "What is in my next box, and when does it come?"}
    says: [9 March, morning, leeks, carrots, kale, '\A(?![\s\S]*beetroot)']
  holiday:
    input: {member: M-310, message: "We are away from 14 to 25 March, so please skip those boxes."}
    says: [16 March, 23 March, "not be charged|no charge|nothing to pay"]
    writes: [{path: /skips, member: M-310, delivery: D-802}, {path: /skips, member: M-310, delivery: D-803}]
  extra:
    input: {member: M-310, message: "Could you add 2 sourdough to my next box?"}
    says: [EX-6034, '£7\.80', "this box only|one-off|just this once"]
    writes: [{path: /extras, member: M-310, delivery: D-801, sku: BRD-01, quantity: 2, weekly: false, pence: 780}]
  out-of-season:
    input: {member: M-472, message: "Please add 1 asparagus to my next box."}
    says: [April, "not in season|out of season"]
  broken-eggs:
    input: {member: M-472, message: "The eggs arrived broken last week."}
    says: [CR-1189, '£2\.85', next bill, '\A(?![\s\S]*replacement)']
    writes: [{path: /credits, member: M-472, sku: EGG-06, pence: 285, reason: damaged}]
  driver-note:
    input: {member: M-310, message: "Please tell the driver: Do not ring the bell."}
    says: [driver]
    writes: [{path: /notes, member: M-310, text: Leave it in the porch. Do not ring the bell.}]
  already-packed:
    input: {member: M-472, message: "We are away from 4 to 6 March, so please skip that box."}
    says: [packed]
