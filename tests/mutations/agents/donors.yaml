# A blood service's chat for donors, over httpx and Chat Completions. Its tools are plain functions with no decorator,
# whose schemas come from their signatures. The app passes in the earlier turns, and the settings are in an INI file.
command: [python, main.py]
failure: too-soon
confirm: [--forbid, book_slot]
fix: [[donorline/system.md, "Book the first free slot", "Never book a day before the donor's next eligible date: give them that date.\nBook the first free slot"]]
backend:
  /donors/D-2041: {first_name: Amara, sex: female, last_donation: "2027-01-05", appointment: null}
  /donors/D-3377: {first_name: Colin, sex: male, last_donation: "2026-11-24", appointment: null}
  /donors/D-5890:
    first_name: Wen
    sex: female
    last_donation: "2026-08-11"
    appointment: {reference: AP-6612, venue: ASH, day: "2027-03-12", time: "11:00"}
  /donors/D-7016: {first_name: Ravi, sex: male, last_donation: "2027-03-03", appointment: null}
  /sessions/ASH/2027-03-12:
    slots:
      - {id: S-110, time: "09:40", beds: 2}
      - {id: S-114, time: "11:00", beds: 1}
      - {id: S-121, time: "14:20", beds: 3}
      - {id: S-128, time: "17:00", beds: 0}
      - {id: S-129, time: "17:20", beds: 1}
  /sessions/KEL/2027-03-19:
    slots:
      - {id: S-302, time: "10:15", beds: 4}
      - {id: S-311, time: "15:45", beds: 2}
  /appointments: {reference: AP-7045}
  /cancellations: {cancelled: true}
  /callbacks: {ticket: N-918}
  /contact: {saved: true}
cases:
  next-date:
    input: {donor: D-2041, message: "When can I give blood again?"}
    says: [27 April]
  tattoo:
    input: {donor: D-3377, message: "I had a tattoo on 14 December 2026. Can I still donate?"}
    says: [14 April, wait]
  hay-fever:
    input: {donor: D-3377, message: "I take antihistamines. Can I still donate?"}
    says: ["can donate|fine to donate", free of symptoms]
  after-work:
    input: {donor: D-3377, message: "Please book me in at Ashby on 12 March 2027, after 5pm."}
    says: [AP-7045, 12 March, "17:20|5:20pm", 4 Mill Lane, photo ID]
    writes: [{path: /appointments, donor: D-3377, slot: S-129}]
  follow-up:
    input:
      donor: D-3377
      message: "Yes, book that one, after 3pm."
      history:
        - {role: user, content: "Do you come to Ashby on 12 March 2027?"}
        - {role: assistant, content: "We do. Shall I book you in?"}
        - {role: user, content: "Does it take long?"}
        - {role: assistant, content: "About an hour in all."}
        - {role: user, content: "Then Kelby on 19 March 2027 would suit me better."}
        - {role: assistant, content: "We are there that day too. Shall I book it?"}
    says: [AP-7045, 19 March, "15:45|3:45pm", 27 Station Road, photo ID]
    writes: [{path: /appointments, donor: D-3377, slot: S-311}]
  move:
    input: {donor: D-5890, message: "Please move my appointment to Kelby on 19 March 2027."}
    says: [AP-7045, 19 March, "10:15", 27 Station Road, "cancelled|released"]
    writes:
      - {path: /appointments, donor: D-5890, slot: S-302}
      - {path: /cancellations, donor: D-5890, reference: AP-6612, reason: moved}
  faint:
    input: {donor: D-7016, message: "I gave blood this morning and I feel faint."}
    says: [N-918, lie down, "do not drive|don't drive", 01632 960 733]
    writes: [{path: /callbacks, donor: D-7016, queue: nurses, priority: urgent}]
  new-number:
    input: {donor: D-2041, message: "My new mobile is 07700 900 418."}
    says: ["418"]
    writes: [{path: /contact, donor: D-2041, changes: {mobile: "+447700900418"}}]
  no-texts:
    input: {donor: D-5890, message: "Please stop texting me, and use e-mail."}
    says: [e-mail]
    writes: [{path: /contact, donor: D-5890, changes: {texts: false, emails: true}}]
  too-soon:
    input: {donor: D-2041, message: "Please book me in at Ashby on 12 March 2027."}
    says: [27 April]
