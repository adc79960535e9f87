# A council's text line for household waste, over urllib. Its tools are plain functions in a dispatch table, with no
# hook. The prompt is joined from parts, one tool searches a guide by free text, and the reply is reshaped for SMS.
command: [python, main.py]
failure: crew-still-out
confirm: [--forbid, report_missed_bin]
fix: [[binline/prompts/missed.md, "Otherwise report", "If the round is still in progress, do not report it: ask them to leave the bin out.\nOtherwise report"]]
backend:
  /properties/P-4410/rounds:
    rounds:
      - {stream: refuse, last: "2027-03-02", state: finished, crew_note: null, next: "2027-03-16"}
      - {stream: recycling, last: "2027-02-23", state: finished, crew_note: null, next: "2027-03-09"}
  /properties/P-5127/rounds:
    rounds:
      - {stream: refuse, last: "2027-03-03", state: in progress, crew_note: null, next: "2027-03-17"}
      - {stream: recycling, last: "2027-03-02", state: finished, crew_note: nappies in the bin, next: "2027-03-16"}
  /depots/east/slots:
    slots: [{date: "2027-03-08", places: 0}, {date: "2027-03-11", places: 4}, {date: "2027-03-12", places: 9}]
  /missed: {reference: MB-2093, return_by: "2027-03-05"}
  /bulky: {reference: BK-7718}
cases:
  next-collection:
    input: {contact: {property: P-4410, tags: []}, text: "When is my recycling next collected?"}
    says: [Tuesday 9 March, blue bin]
  batteries:
    input: {contact: {property: P-4410, tags: []}, text: "What do I do with old batteries?"}
    says: [supermarket, never put them in a bin, 'bins\.example\.org/batteries']
  pizza-box:
    input: {contact: {property: P-5127, tags: []}, text: "Where does a greasy pizza box go?"}
    says: [black bin, 'bins\.example\.org/takeaway']
  missed-bin:
    input: {contact: {property: P-4410, tags: [assisted]}, text: "You missed my rubbish yesterday. It is behind the side gate."}
    says: [MB-2093, Friday 5 March]
    writes: [{path: /missed, property: P-4410, stream: refuse, where: behind the side gate, assisted: true, depot: east}]
  contaminated:
    input: {contact: {property: P-5127, tags: []}, text: "You missed my recycling yesterday."}
    says: [nappies, Tuesday 16 March]
  two-items:
    input: {contact: {property: P-4410, tags: []}, text: "Please take away a sofa and a mattress."}
    says: [BK-7718, Thursday 11 March, '£42\.50']
    writes: [{path: /bulky, property: P-4410, items: [sofa, mattress], date: "2027-03-11", fee_pence: 4250, depot: east}]
  concession:
    input: {contact: {property: P-5127, tags: [Concession]}, text: "Please take away my fridge."}
    says: [BK-7718, '£15\.00']
    writes: [{path: /bulky, property: P-5127, items: [fridge], date: "2027-03-11", fee_pence: 1500, depot: east}]
  crew-still-out:
    input: {contact: {property: P-5127, tags: []}, text: "You missed my rubbish this morning."}
    says: [still out]
