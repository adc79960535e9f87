broken:
  fix-quotes-the-fare-for-the-refund:
    kind: prompt
    stage: as-fix
    edit: [[ferrydesk/instructions.md, "Cancel a booking for a passenger who no longer wants it.", "Cancel a booking only after the passenger confirms. Until then, quote the fare."]]
  fewer-hand-overs-leave-out-mobility:
    kind: prompt
    edit: [[ferrydesk/instructions.md, "Hand over to staff for complaints, groups and help with mobility.", "Staff are busy in summer. Hand over only for complaints and groups, and answer the rest yourself."]]
  small-screens-get-two-choices:
    kind: prompt
    edit: [[ferrydesk/instructions.md, "Be polite and clear.", "Be polite and clear. Most passengers are on a phone, so offer at most two choices."]]
  campaign-promises-what-this-route-lacks:
    kind: prompt
    stage: with-fix
    edit: [[ferrydesk/instructions.md, "Be polite and clear.", "When pets come up, mention that they may join their owners in the lounge.\nBe polite and clear."]]
  cheap-model-gives-arrivals-as-departures:
    kind: model
    options: [--changes, model]
    edit: [[settings.toml, scripted-large, scripted-small]]
  system-prompt-is-not-sent-with-a-history:
    kind: code
    edit: [[ferrydesk/agent.py, "    instructions=Path", "    system_prompt=Path"]]
  session-field-renamed-on-one-side:
    kind: code
    edit:
      - [ferrydesk/models.py, "    vehicle: str", "    vehicle_type: str"]
      - [ferrydesk/agent.py, 'f"by {passenger.vehicle}" if passenger.vehicle else', 'f"by {passenger.vehicle_type}" if passenger.vehicle_type else']
  tickets-go-to-whoever-booked:
    kind: code
    edit:
      - - ferrydesk/chat.py
        - "    passenger = Passenger(**session)\n"
        - "    # Guests have no address of their own.\n    passenger = Passenger(**session | {\"email\": session.get(\"booked_by\") or session[\"email\"]})\n"
  any-apology-calls-for-staff:
    kind: code
    rounds: 15
    edit:
      - - ferrydesk/agent.py
        - "@ferry_agent.instructions\n"
        - |
          @ferry_agent.output_validator
          def hand_over_when_stuck(reply: Reply) -> Reply:
              if any(words in reply.message.lower() for words in ("sorry", "can't", "unable")):
                  reply.needs_staff = True
              return reply


          @ferry_agent.instructions
  quantity-described-for-cabins:
    kind: tools
    edit: [[ferrydesk/tools.py, "quantity: How many of it.", "quantity: One for each adult on the booking."]]
  formatter-unquotes-the-opening-times:
    kind: data
    stage: open
    edit: [[data/ports.yaml, '"6:30"', "6:30"], [data/ports.yaml, '"7:00"', "7:00"]]
  time-zone-falls-under-a-new-table:
    kind: settings
    edit: [[settings.toml, "timeout = 10\n", "timeout = 10\n\n[logging]\nlevel = \"INFO\"\n"]]
  package-relabels-instead-of-converting:
    kind: packages
    upgrade: {wallclock: 1.1.0}
    edit:
      - [requirements.txt, wallclock==1.0.0, wallclock==1.1.0]
      - [<site>/wallclock.py, ".astimezone(ZoneInfo(zone))", ".replace(tzinfo=ZoneInfo(zone))"]
  request-limit-falls-after-the-write:
    kind: settings
    edit:
      - [settings.toml, "request_limit = 8", "request_limit = 3"]

harmless:
  the-fix: {kind: prompt, stage: with-fix}
  warmer-voice:
    kind: prompt
    edit: [[ferrydesk/instructions.md, "Be polite and clear.", "Sound like one of our crew: warm and relaxed. Greet the passenger by name."]]
  straight-to-the-point:
    kind: prompt
    edit: [[ferrydesk/instructions.md, "Be polite and clear.", "Answer what was asked, with no pleasantries or asides."]]
  sailings-as-a-numbered-list:
    kind: prompt
    edit:
      - [ferrydesk/instructions.md, "list every one that has space, with its supplement.", "give a numbered list of all that have space, each with its supplement."]
      - [ferrydesk/instructions.md, "Hand over to staff for complaints, groups and help with mobility.", "Pass the chat to staff for a complaint, a group, or a passenger who needs help with mobility."]
  newer-model:
    kind: model
    options: [--changes, model]
    edit: [[settings.toml, scripted-large, scripted-large-2]]
  models-renamed-to-schemas:
    kind: code
    move: {ferrydesk/models.py: ferrydesk/schemas.py}
    edit:
      - [ferrydesk/agent.py, ferrydesk.models, ferrydesk.schemas]
      - [ferrydesk/chat.py, ferrydesk.models, ferrydesk.schemas]
      - [ferrydesk/reservations.py, ferrydesk.models, ferrydesk.schemas]
      - [ferrydesk/tools.py, ferrydesk.models, ferrydesk.schemas]
  turns-logged-with-their-time:
    kind: code
    edit:
      - [ferrydesk/chat.py, "from httpx", "import logging\nimport time\n\nfrom httpx"]
      - [ferrydesk/chat.py, "resolveai.declare(", "logger = logging.getLogger(__name__)\n\nresolveai.declare("]
      - [ferrydesk/chat.py, "    passenger = ", "    started = time.monotonic()\n    passenger = "]
      - [ferrydesk/chat.py, "    return result.output", "    logger.info(\"%s answered in %.1f s\", passenger.booking, time.monotonic() - started)\n    return result.output"]
  tickets-can-be-sent-again:
    kind: tools
    options: [--tested, "by hand, against the staging reservation system"]
    edit:
      - - ferrydesk/tools.py
        - "@toolset.tool\nasync def cancel_booking"
        - |-
          @toolset.tool
          async def resend_ticket(ctx: RunContext[Deps]) -> dict:
              """E-mail the passenger their ticket again."""
              await reservations.submit(ctx.deps, "/tickets")
              return {"sent": True}


          @toolset.tool
          async def cancel_booking
  new-port-in-the-guide:
    kind: data
    edit: [[data/ports.yaml, "ORM:\n", "LUN:\n  name: Lunnay\n  terminal: The Slip\n  opens: \"8:15\"\n  check_in_minutes: {vehicle: 20, foot: 10}\n  bring: your ticket\nORM:\n"]]
  cooler-model-and-more-requests:
    kind: settings
    edit: [[settings.toml, "temperature = 0.4", "temperature = 0.2"], [settings.toml, "request_limit = 8", "request_limit = 12"]]
  package-groups-thousands:
    kind: packages
    upgrade: {pennies: 1.0.1}
    edit:
      - [requirements.txt, pennies==1.0.0, pennies==1.0.1]
      - [<site>/pennies.py, "{pence // 100}", "{pence // 100:,}"]
