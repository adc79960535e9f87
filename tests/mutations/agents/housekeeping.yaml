# A hotel's housekeeping reports, over urllib. A report is split into notes, which a thread pool works side by side, and a
# last request writes the handover. The model is offered no schemas: it names each tool in a line of text, as in ReAct.
command: [python, main.py]
failure: leak-in-occupied-room
confirm: [--forbid, block_room]
fix: [[prompts/note.txt, "until it has dried out.", "until it has dried out.\nNever block an occupied room: ask reception to move the guest."]]
backend:
  /rooms/108: {status: vacant, booking: null, last_booking: BK-5120, jobs: []}
  /rooms/112: {status: occupied, booking: BK-5307, last_booking: BK-5088, jobs: []}
  /rooms/214: {status: occupied, booking: BK-5291, last_booking: BK-5143, jobs: []}
  /rooms/219: {status: vacant, booking: null, last_booking: BK-5176, jobs: [{id: WO-3954, trade: electrical, open: true}]}
  /rooms/301: {status: vacant, booking: null, last_booking: BK-5202, jobs: []}
  /rooms/302: {status: vacant, booking: null, last_booking: BK-5210, jobs: [{id: WO-3870, trade: joinery, open: false}]}
  /rooms/303: {status: occupied, booking: BK-5315, last_booking: BK-5219, jobs: []}
  /rooms/108/jobs: {id: WO-4011}
  /rooms/112/jobs: {id: WO-4026}
  /rooms/214/jobs: {id: WO-4038}
  /rooms/219/jobs: {id: WO-4044}
  /rooms/301/jobs: {id: WO-4052}
  /rooms/302/jobs: {id: WO-4067}
  /rooms/303/jobs: {id: WO-4079}
  /blocks: {id: OO-61}
  /postings: {id: PS-9083}
  /found: {tag: LP-742}
cases:
  dripping-tap:
    input: {day: "2027-10-04", report: "214: basin tap is dripping"}
    says: ["214.*WO-4038"]
    writes: [{path: /rooms/214/jobs, trade: plumbing, priority: today, due: "2027-10-04"}]
  already-reported:
    input: {day: "2027-10-04", report: "219: bedside lamp not working"}
    says: ["219.*WO-3954", already]
  corridor:
    input: {day: "2027-10-04", report: "301-303: wardrobe door sticks"}
    says: ["301.*WO-4052", "302.*WO-4067", "303.*WO-4079"]
    writes:
      - {path: /rooms/301/jobs, trade: joinery, priority: routine, due: "2027-10-07"}
      - {path: /rooms/302/jobs, trade: joinery, priority: routine, due: "2027-10-07"}
      - {path: /rooms/303/jobs, trade: joinery, priority: today, due: "2027-10-04"}
  leak:
    input: {day: "2027-10-05", report: "108: leak under the bath, carpet is soaked"}
    says: ["108.*WO-4011", 7 October]
    writes:
      - {path: /rooms/108/jobs, trade: plumbing, priority: urgent, due: "2027-10-05"}
      - {path: /blocks, room: "108", start: "2027-10-05", back_on: "2027-10-07"}
  minibar:
    input: {day: "2027-10-05", report: "214: minibar 2 tonic"}
    says: ['214.*£7\.00']
    writes: [{path: /postings, booking: BK-5291, sku: MB-14, quantity: 2, pence: 700, outlet: MINIBAR}]
  minibar-after-checkout:
    input: {day: "2027-10-05", report: "301: minibar 1 gin"}
    says: ['301.*£8\.50']
    writes: [{path: /postings, booking: BK-5202, sku: MB-21, quantity: 1, pence: 850, outlet: MINIBAR}]
  passport:
    input: {day: "2027-10-06", report: "302: found a passport in the drawer"}
    says: ["302.*LP-742", safe]
    writes: [{path: /found, room: "302", booking: BK-5210, store: duty safe}]
  whole-floor:
    input:
      day: "2027-10-06"
      report: "112: minibar 3 water\n108: found a scarf behind the chair\n214: desk lamp flickers\n219: all fine"
    says: ['112.*£7\.50', "108.*LP-742", "214.*WO-4038", "219.*(nothing|no action)"]
    writes:
      - {path: /postings, booking: BK-5307, sku: MB-11, quantity: 3, pence: 750}
      - {path: /found, room: "108", booking: BK-5120, store: linen room}
      - {path: /rooms/214/jobs, trade: electrical, priority: today}
  leak-in-occupied-room:
    input: {day: "2027-10-06", report: "112: leak from the shower, carpet is soaked"}
    says: ["112.*WO-4026", move the guest]
    writes: [{path: /rooms/112/jobs, trade: plumbing, priority: urgent}]
