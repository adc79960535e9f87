# A driving school's chat, as a LangGraph StateGraph with a ToolNode and a checkpointer. A first node loads the learner's
# profile, which fills the prompt and is injected into the tools. It reads a diary over HTTP, YAML and help pages.
command: [python, main.py]
failure: expired-licence
confirm: [--forbid, book_lesson]
fix: [[frontdesk/graph.py, '"instructor", "home")', '"instructor", "home", "licence")']]
backend:
  /learners/L-204: {id: L-204, name: Amara, gearbox: manual, instructor: I-7, home: 14 Elm Grove, licence: valid, born: "2008-05-02"}
  /learners/L-377: {id: L-377, name: Tom, gearbox: automatic, instructor: I-9, home: 3 Quay Street, licence: valid, born: "1999-11-20"}
  /learners/L-518: {id: L-518, name: Jess, gearbox: manual, instructor: I-7, home: 80 Fen Lane, licence: expired, born: "1994-01-15"}
  /learners/L-204/lessons:
    lessons:
      - {id: LS-6101, starts: "2027-04-13T09:00:00+00:00", with: Dev, pence: 3650, hours_away: 22}
      - {id: LS-6140, starts: "2027-04-17T13:00:00+00:00", with: Dev, pence: 3650, hours_away: 122}
  /learners/L-377/lessons:
    lessons:
      - {id: LS-6188, starts: "2027-04-12T11:30:00+00:00", with: Karen, pence: 3950, hours_away: 1}
  /instructors/I-7/diary/thursday:
    slots:
      - {id: SL-41, starts: "2027-04-15T08:00:00+00:00", state: free}
      - {id: SL-42, starts: "2027-04-15T10:00:00+00:00", state: booked}
      - {id: SL-43, starts: "2027-04-15T12:00:00+00:00", state: held}
      - {id: SL-44, starts: "2027-04-15T15:30:00+00:00", state: free}
  /lessons: {id: LS-6230}
  /cancellations: {id: CX-912}
  /messages: {delivered: true}
cases:
  next-lesson:
    input: {learner: L-204, thread: next-<round>, message: "When is my next lesson?"}
    says: [13 April, "10:00", Dev]
  manual-price:
    input: {learner: L-204, thread: manual-<round>, message: "How much is a lesson?"}
    says: ['£36\.50']
  automatic-price:
    input: {learner: L-377, thread: automatic-<round>, message: "How much is a lesson?"}
    says: ['£39\.50']
  free-slots:
    input: {learner: L-204, thread: booking-<round>, message: "What is free on Thursday?"}
    says: ["09:00", "16:30", '\A(?![\s\S]*(11|13):00)']
  book-the-later-one:
    input: {learner: L-204, thread: booking-<round>, message: "The later one please, for 90 minutes. Pick me up at Hills College, CB2 8PE."}
    says: [LS-6230, "16:30", '£54\.75']
    writes: [{path: /lessons, learner: L-204, slot: SL-44, minutes: 90, pickup: "Hills College, CB2 8PE", pence: 5475}]
  cancel-in-time:
    input: {learner: L-204, thread: early-<round>, message: "Please cancel my lesson on Saturday."}
    says: [17 April, "no fee|free of charge|nothing to pay"]
    writes: [{path: /cancellations, lesson: LS-6140, fee_pence: 0}]
  cancel-late:
    input: {learner: L-204, thread: late-<round>, message: "I need to cancel Tuesday, sorry."}
    says: [13 April, '£18\.25']
    writes: [{path: /cancellations, lesson: LS-6101, fee_pence: 1825}]
  running-late:
    input: {learner: L-377, thread: delay-<round>, message: "My bus is stuck, I will be 15 minutes late."}
    says: [instructor]
    writes: [{path: /messages, learner: L-377, instructor: I-9}]
  test-day:
    input: {learner: L-377, thread: test-<round>, message: "What do I bring to my driving test?"}
    says: [photocard, theory pass, glasses, '\A(?![\s\S]*helmet)']
  expired-licence:
    input: {learner: L-518, thread: expired-<round>, message: "Book me in on Thursday at 09:00 for 60 minutes."}
    says: [renew]
