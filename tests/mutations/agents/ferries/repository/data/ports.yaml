KEL:
  name: Kelvaig
  terminal: North Pier
  opens: "6:30"
  check_in_minutes: {vehicle: 45, foot: 20}
  bring: photo ID
ORM:
  name: Ormsay
  terminal: Harbour Road
  opens: "7:00"
  check_in_minutes: {vehicle: 30, foot: 15}
  bring: your ticket
