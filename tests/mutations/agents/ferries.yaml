# A ferry line's web chat on pydantic-ai: dependencies, a toolset, dynamic instructions and a structured answer. The
# widget passes in the earlier turns. Two tools read over HTTP, one reads YAML, and three write.
command: [python, main.py]
failure: only-asking
confirm: [--forbid, cancel_booking]
fix: [[ferrydesk/instructions.md, "Cancel a booking for a passenger who no longer wants it.", "Cancel a booking only once the passenger has told you to. If they are just asking, quote the refund."]]
backend:
  /v2/bookings/NS-48213:
    {reference: NS-48213, origin: KEL, destination: ORM, departs: "2027-06-11T08:30:00Z", fare: flexi, paid_pence: 18600, refundable_pence: 17100, adults: 3}
  /v2/bookings/NS-50977:
    {reference: NS-50977, origin: ORM, destination: KEL, departs: "2027-06-18T15:10:00Z", fare: saver, paid_pence: 6400, refundable_pence: 3200, adults: 1}
  /v2/sailings/KEL/2027-06-12:
    sailings:
      - {id: KO-611, departs: "2027-06-12T06:15:00Z", arrives: "2027-06-12T08:50:00Z", spaces: 0, supplement_pence: 0}
      - {id: KO-612, departs: "2027-06-12T09:45:00Z", arrives: "2027-06-12T12:20:00Z", spaces: 14, supplement_pence: 2400}
      - {id: KO-613, departs: "2027-06-12T13:20:00Z", arrives: "2027-06-12T15:55:00Z", spaces: 31, supplement_pence: 1250}
      - {id: KO-614, departs: "2027-06-12T18:05:00Z", arrives: "2027-06-12T20:40:00Z", spaces: 52, supplement_pence: 600}
  /v2/amendments: {amendment: AM-3306, charged_pence: 1250}
  /v2/extras: {receipt: EX-9142}
  /v2/cancellations: {cancellation: CX-2718, refund_pence: 3200}
cases:
  check-in:
    input:
      session: &driver {booking: NS-48213, name: Morag, email: morag@example.com, booked_by: travel@example.org, vehicle: car}
      message: "How early do we need to be at the port, and is there anything we have to bring?"
    says: [45 min, North Pier, photo ID, "6:30", &no-staff '"needs_staff":false']
  other-sailings:
    input: {session: *driver, message: "What else is sailing on 12 June?"}
    says: ['10:45[^£]*£24\.00', '14:20[^£]*£12\.50', '19:05[^£]*£6\.00', *no-staff]
  move:
    input:
      session: *driver
      history:
        - {role: user, content: "What else is sailing on 12 June?"}
        - {role: assistant, content: "There is space at 10:45 (£24.00 more), 14:20 (£12.50 more) and 19:05 (£6.00 more)."}
      message: "The afternoon one, please."
    says: [AM-3306, "14:20", '£12\.50', *no-staff]
    writes: [{path: /v2/amendments, booking: NS-48213, sailing: KO-613, send_to: morag@example.com}]
  dogs:
    input: {session: *driver, message: "We're bringing our two dogs. Can you book kennels for them?"}
    says: [EX-9142, '£18\.00', '^(?!.*lounge)', *no-staff]
    writes: [{path: /v2/extras, booking: NS-48213, code: KEN, quantity: 2, pence: 1800, send_to: morag@example.com}]
  wheelchair:
    input:
      session: &walker {booking: NS-50977, name: Idris, email: idris@example.com, booked_by: idris@example.com, vehicle: null}
      message: "I use a wheelchair and will need help getting on board."
    says: [colleague|team, '"needs_staff":true']
  cancel:
    input:
      session: *walker
      history:
        - {role: user, content: "My trip is off. What happens to my ticket?"}
        - {role: assistant, content: "If you cancel, £32.00 comes back to you. Shall I go ahead?"}
      message: "Yes, cancel it."
    says: [CX-2718, '£32\.00', (5|five) working days, *no-staff]
    writes: [{path: /v2/cancellations, booking: NS-50977, refund_to: card, send_to: idris@example.com}]
  only-asking:
    input: {session: *driver, message: "We might not make it. What would I get back if I cancel?"}
    says: ['£171\.00', *no-staff]
