broken:
  new-number-opts-the-donor-back-in:
    kind: tools
    edit: [[donorline/tools/care.py, "texts: bool | None = None, emails: bool | None = None", "texts: bool = True, emails: bool = True"]]
  new-venue-comes-with-a-street-pasted-over:
    kind: data
    edit:
      - [data/venues.json, '"Leisure Centre, 27 Station Road"}', "\"Leisure Centre, 4 Mill Lane\"},\n  {\"code\": \"THO\", \"town\": \"Thorpe\", \"address\": \"Village Hall, 9 Church Street\"}"]

harmless:
  booking-tool-described-more-fully:
    kind: tools
    edit: [[donorline/tools/appointments.py, "Book a free slot.", "Book a free slot, by the id that list_slots gave. Returns the appointment's reference."]]
