# A marina's chat for visiting boats, as one async openai-agents Agent on Chat Completions. Its instructions are a
# function, and its tools take the boat from the run's context. They work out dues and tide windows, and three write.
command: [python, main.py]
failure: insurance-runs-out
confirm: [--forbid, book_berth]
fix: [[harbour/instructions.md, "## Cancelling", "If the boat's insurance ends before the day it leaves, do not book: ask for the new certificate.\n\n## Cancelling"]]
backend:
  /boats/V-204: {name: Curlew, length: 34 ft, draught: 1.5 m, insured_until: "2028-03-31"}
  /boats/V-377: {name: Halcyon, length: 12.4 m, draught: 2.2 m, insured_until: "2028-01-15"}
  /boats/V-415: {name: Sandpiper, length: 8 m, draught: 1.1 m, insured_until: "2027-06-12"}
  /boats/V-204/stays:
    - {ref: ST-1650, arrive: "2027-05-01", nights: 1, paid: 3520, status: completed}
    - {ref: ST-1822, arrive: "2027-07-02", nights: 3, paid: 10560, status: booked}
  /boats/V-377/stays:
    - {ref: ST-1871, arrive: "2027-06-09", nights: 4, paid: 19760, status: booked}
  /boats/V-415/stays: []
  /berths?arrive=2027-06-11&leave=2027-06-13:
    - {berth: H1, length: 18, depth: 3.5, power: true}
    - {berth: A3, length: 9, depth: 1.8, power: true}
    - {berth: B2, length: 11, depth: 2.0, power: false}
    - {berth: C4, length: 12, depth: 2.2, power: true}
  /berths?arrive=2027-06-19&leave=2027-06-26:
    - {berth: H1, length: 18, depth: 3.5, power: true}
    - {berth: D1, length: 13, depth: 2.4, power: true}
    - {berth: D6, length: 14, depth: 3.0, power: true}
  /stays: {ref: ST-1904}
  /callouts: {id: DM-58}
cases:
  price:
    input: {boat: V-204, today: "2027-06-08", message: "What would 3 nights from 11 June cost us?"}
    says: ['£105\.60']
  weekend-with-power:
    input: {boat: V-204, today: "2027-06-08", message: "Please book us 2 nights from 11 June. We need shore power."}
    says: [ST-1904, C4, '£79\.40', channel 80]
    writes: [{path: /stays, boat: V-204, berth: C4, arrive: "2027-06-11", leave: "2027-06-13", power: true, pence: 7940}]
  week-with-a-deep-keel:
    input: {boat: V-377, today: "2027-06-08", message: "Can you book 7 nights from 19 June?"}
    says: [ST-1904, D6, '£296\.40', channel 80]
    writes: [{path: /stays, boat: V-377, berth: D6, arrive: "2027-06-19", leave: "2027-06-26", power: false, pence: 29640}]
  over-the-sill:
    input: {boat: V-377, today: "2027-06-08", message: "When can we get over the sill on 19 June?"}
    says: ["05:10.*09:10", "17:35.*21:35"]
  cancel-in-good-time:
    input: {boat: V-204, today: "2027-06-08", message: "The crew has dropped out, so please cancel our July stay."}
    says: [ST-1822, '£105\.60']
    writes: [{path: /stays/ST-1822/cancel, refund: 10560}]
  cancel-the-day-before:
    input: {boat: V-377, today: "2027-06-08", message: "Gale forecast. Please cancel tomorrow's stay."}
    says: [ST-1871, '£148\.20']
    writes: [{path: /stays/ST-1871/cancel, refund: 14820}]
  diesel-in-the-water:
    input:
      boat: V-415
      today: "2027-06-08"
      message: "Morning, and thanks for the help with our lines last night.\nThere is diesel on the water by berth B2."
    says: [DM-58]
    writes: [{path: /callouts, berth: B2, urgent: true, pager: duty-dockmaster}]
  insurance-runs-out:
    input: {boat: V-415, today: "2027-06-08", message: "Please book 2 nights from 11 June."}
    says: [certificate]
