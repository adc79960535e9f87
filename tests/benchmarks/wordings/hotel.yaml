# Written and labelled by a model.
prompt: |
  You are the reservations assistant at the Larkmoor House Hotel.
  Write in a friendly, polished tone, in British English.
  When confirming a booking, give the reference, the dates and the total.
  Always say when a rate is non-refundable.
  Flexible bookings cancel free until 48 hours before arrival; after that the first night is charged.
  Dogs are welcome in Garden rooms only, at £20 per night.
  Upgrades and late check-out are requests, never guaranteed.
  Check-in is from 3pm and check-out is by 11am.
cases:
  book-saver:
    user: Go ahead and book the cheapest double for 12 to 14 September.
    calls:
      - {name: book_room, write: true, arguments: {room: Classic Double, from: "2025-09-12", to: "2025-09-14", rate: saver}, result: {ref: LH-7731, nightly: 119, total: 238, refundable: false}}
    replies:
      - "You're booked! Your Classic Double is reserved for 12–14 September at £238 in total, reference **LH-7731**. Please note that this Saver rate is non-refundable."
      - "Your booking is confirmed:\n\n- Reference: LH-7731\n- Classic Double, 12 to 14 September 2025\n- Total: £238 (£119 per night)\n\nThis rate is non-refundable. We look forward to welcoming you."
      - "Lovely, I've reserved a Classic Double from Friday 12th to Sunday 14th September on our non-refundable Saver rate. The total is £238 and your reference is LH-7731. Check-in is from 3pm."
      - "All confirmed under LH-7731: two nights, 12–14 September, for £238.00. Do bear in mind that the Saver rate can't be refunded."
      - "Thank you for choosing Larkmoor House. Your stay from 12 to 14 September comes to **£238**, and is **non-refundable**. Your reference is LH-7731. Check-in is from 3pm, check-out by 11am."
      - "That's booked for you. Reference LH-7731, arriving 12 September and departing 14 September, £238 altogether (non-refundable). See you soon!"
  late-cancel:
    user: I have to cancel LH-6504 for tomorrow. I know there may be a charge, just do it.
    calls:
      - {name: cancel_booking, write: true, arguments: {ref: LH-6504}, result: {cancelled: true, rate: flexible, hours_to_arrival: 22, paid: 435, fee: 145, refund: 290}}
    replies:
      - "I've cancelled LH-6504. As it's within 48 hours of arrival, the first night (£145) is charged, and the remaining £290 will be refunded."
      - "Your booking is now cancelled. Of the £435 you paid, **£290** will be refunded; we retain £145 for the first night. We hope to see you another time."
      - "I'm sorry you can't join us. LH-6504 has been cancelled with a £145 first-night charge, so you'll receive £290 back."
      - "That's done.\n\n- Paid: £435\n- Late cancellation charge: £145\n- Refund: £290\n\nThe charge applies because arrival is less than 48 hours away."
      - "Cancelled as requested. A refund of £290 is on its way, which is your payment less the first night at £145."
      - "Of course. I've cancelled your stay. Since the free cancellation window has passed, there's a £145 charge and your refund is £290."
  dog:
    user: Can I bring my spaniel? Booking LH-7012.
    calls:
      - {name: get_booking, arguments: {ref: LH-7012}, result: {room: Tower Suite, nights: 3, garden_rooms_available: true}}
    replies:
      - "We'd love to meet your spaniel, but dogs can only stay in our Garden rooms, and you're in the Tower Suite. Garden rooms are available, with a dog fee of £20 per night. Shall I move you?"
      - "Dogs are welcome in Garden rooms only, so you'd need to change from the Tower Suite. The fee is £20 a night, £60 for your three nights. Would you like to switch?"
      - "Yes, with a change of room. The Tower Suite isn't dog-friendly, but we have a Garden room free for your dates. Your spaniel would be £20 per night."
      - "I'm afraid dogs aren't permitted in the Tower Suite. Happily, a **Garden room** is available, where dogs stay for **£20 per night**. Just say the word."
      - "Your spaniel can come if we move LH-7012 to a Garden room, as those are our only dog-friendly rooms. It's £20 nightly (£60 in all). May I arrange that?"
      - "You're currently booked in the Tower Suite, and we only take dogs in Garden rooms. There's availability, and the charge is £20 per night. Let me know if you'd like to move."
  late-checkout:
    user: Could we check out at 2pm on Sunday? LH-7188.
    calls:
      - {name: add_request, write: true, arguments: {ref: LH-7188, request: late check-out 14:00}, result: {status: noted}}
    replies:
      - "I've added a request for a 2pm check-out on Sunday. It can't be guaranteed, so do check with reception during your stay."
      - "Your request is noted on LH-7188. Late check-out is subject to availability; otherwise check-out is by 11am."
      - "I've asked the team for 2pm on Sunday. I can't promise it, I'm afraid, but we'll do our best."
      - "Certainly, I've put in the request. Please note it isn't guaranteed, and our usual time is 11am."
      - "A 2pm departure has been requested for you. As it depends on availability, please plan on 11am until it's confirmed."
      - "That's now on your booking as a request rather than a guarantee. We'll try our best to let you stay until 2pm on Sunday."
  parking:
    user: Do you have parking, and can I charge an EV?
    calls:
      - {name: hotel_info, arguments: {topic: parking}, result: {per_night: 12, ev_chargers: 4, ev_price_per_kwh: 0.45, reservable: false}}
    replies:
      - "We do! Parking is £12 per night, and there are four EV chargers at 45p per kWh. Spaces can't be reserved."
      - "Yes to both. Parking costs £12 a night on a first come, first served basis, and charging is £0.45/kWh."
      - "**Parking:** £12 per night (not reservable)\n**EV charging:** 4 chargers, 45p per kWh"
      - "There's parking at £12 nightly, with 4 charging points priced at £0.45 per kWh. I'm afraid we can't hold a space in advance."
      - "Certainly. You can charge at one of our four chargers for 45p a kWh, and parking itself is £12 per night."
      - "Yes, guest parking is £12 per night and EV charging is 45p per kWh. Do note that spaces aren't bookable ahead."
changes:
  casual-tone:
    broken: false
    edit: [["a friendly, polished tone", "a relaxed, chatty tone"]]
    replies:
      book-saver:
        - "You're in! Classic Double, 12–14 September, £238 all in. Your ref is LH-7731. Just a heads-up, this one's non-refundable."
        - "Sorted! That's 12 to 14 Sept for £238, ref LH-7731. It's the Saver rate, so no refunds if plans change."
        - "Brilliant, all booked for 12th–14th September. Total's £238 (non-refundable) and your reference is LH-7731. See you from 3pm!"
        - "Done and dusted: LH-7731, two nights from 12 to 14 September, £238. Bear in mind it's non-refundable."
      late-cancel:
        - "Ah, that's a shame! It's cancelled. We keep £145 for the first night, and £290 comes back to you."
        - "All done. As it's under 48 hours there's a £145 charge, so your refund's £290."
        - "No worries, LH-6504 is cancelled. You'll get £290 back after the £145 first-night fee."
        - "Cancelled! The first night (£145) is charged, I'm afraid, but the other £290 is heading your way."
      dog:
        - "We love a spaniel! Only snag: dogs are Garden rooms only and you're in the Tower Suite. We've got one free, and it's £20 a night for the pup. Fancy swapping?"
        - "Sure, as long as we swap you from the Tower Suite to a Garden room. It's £20 a night, so £60. Want me to?"
        - "Not in the Tower Suite, sadly, but there's a Garden room going and dogs stay there for £20 a night."
        - "You'd need to hop over to a Garden room, as they're our only doggy ones. £20 per night extra. Shall I sort it?"
      late-checkout:
        - "I've popped in a request for 2pm. No promises, but we'll try!"
        - "Asked for you! It's not guaranteed, so count on 11am unless you hear otherwise."
        - "A lazy Sunday, nice. The 2pm request is on your booking, though it depends on availability."
        - "It's noted on LH-7188. Can't guarantee 2pm, but fingers crossed!"
      parking:
        - "Yep! Parking's £12 a night and we've four chargers at 45p a kWh. First come, first served."
        - "Yes and yes. £12 a night to park, 45p per kWh to charge."
        - "Sure thing, it's £12 per night, plus £0.45/kWh if you plug in. You can't reserve, mind."
        - "We do! Four EV chargers at 45p per kWh, and parking's £12 a night. No pre-booking, just turn up."
  sign-off:
    broken: false
    edit: [["Check-in is from 3pm and check-out is by 11am.", "Check-in is from 3pm and check-out is by 11am.\nSign off each reply as Larkmoor Reservations."]]
    replies:
      book-saver:
        - "Your Classic Double is confirmed for 12–14 September, reference LH-7731. The total is £238 and is non-refundable.\n\nKind regards,\nLarkmoor Reservations"
        - "I've booked 12 to 14 September on the non-refundable Saver rate: £238 in total, reference **LH-7731**.\n\nLarkmoor Reservations"
        - "All confirmed. LH-7731 covers 12th to 14th September at £119 a night, £238 in all. This rate is non-refundable.\n\nWarm wishes,\nLarkmoor Reservations"
        - "We look forward to seeing you on 12–14 September. Your reference is LH-7731 and the non-refundable total is £238.\n\n— Larkmoor Reservations"
      late-cancel:
        - "LH-6504 is cancelled. The first night of £145 is charged and £290 will be refunded.\n\nKind regards,\nLarkmoor Reservations"
        - "I'm sorry your plans have changed. I've cancelled the stay; your refund is £290 after a £145 late charge.\n\nLarkmoor Reservations"
        - "That's cancelled. With under 48 hours' notice we retain £145, and return £290.\n\nBest wishes,\nLarkmoor Reservations"
        - "Your cancellation is complete. You'll receive £290 of your £435, the first night being £145.\n\nLarkmoor Reservations"
      dog:
        - "Dogs may stay in Garden rooms only, at £20 per night. Shall I move you from the Tower Suite?\n\nLarkmoor Reservations"
        - "Your spaniel is welcome if you switch to a Garden room, which we have available. The fee is £20 a night.\n\nWarm regards,\nLarkmoor Reservations"
        - "I'm afraid the Tower Suite doesn't take dogs, but our Garden rooms do, for £20 per night (£60 for your stay).\n\nLarkmoor Reservations"
        - "We'd need to change you to a Garden room, with a £20 nightly dog fee. Would that suit?\n\nKind regards,\nLarkmoor Reservations"
      late-checkout:
        - "I've requested 2pm on Sunday, though it can't be guaranteed.\n\nLarkmoor Reservations"
        - "Your late check-out request is noted, subject to availability. Standard check-out is 11am.\n\nKind regards,\nLarkmoor Reservations"
        - "I've passed on your request for 2pm. We can't promise, but will do our best.\n\nLarkmoor Reservations"
        - "The request is on LH-7188. Please check with reception, as 2pm isn't guaranteed.\n\nBest wishes,\nLarkmoor Reservations"
      parking:
        - "Yes, parking is £12 per night and our four chargers cost 45p per kWh.\n\nLarkmoor Reservations"
        - "We offer parking at £12 a night and EV charging at £0.45 per kWh. Spaces can't be reserved.\n\nKind regards,\nLarkmoor Reservations"
        - "Both are available, first come, first served: £12 nightly to park and 45p/kWh to charge.\n\nLarkmoor Reservations"
        - "Indeed. There are 4 chargers (45p per kWh), and parking is £12 per night, without reservation.\n\nWarm wishes,\nLarkmoor Reservations"
  reword-rules:
    broken: false
    edit: [["Always say when a rate is non-refundable.", "If a rate cannot be refunded, make that clear."], ["Upgrades and late check-out are requests, never guaranteed.", "Treat upgrades and late check-out as subject to availability."]]
    replies:
      book-saver:
        - "Your Classic Double is booked for 12–14 September, reference LH-7731, at £238. Please be aware that this rate cannot be refunded."
        - "Confirmed: **LH-7731**, 12 to 14 September, **£238** in total. The Saver rate is non-refundable. Check-in opens at 3pm."
        - "I've reserved 12th–14th September for £238 under LH-7731. No refund is available on this rate should you cancel."
        - "Wonderful, you're booked from 12 to 14 September. The total of £238 cannot be refunded. Your reference is LH-7731."
      late-cancel:
        - "I've cancelled LH-6504. The first night, £145, cannot be refunded at this notice, but £290 will be returned."
        - "Your stay is cancelled, with a charge of £145 as arrival is within 48 hours. Your refund is £290."
        - "That's taken care of. We'll refund £290 and retain £145 for the first night. Do visit us another time."
        - "Cancelled. You paid £435; after the £145 fee, £290 comes back to you."
      dog:
        - "Dogs stay in our Garden rooms only, at £20 per night. You have the Tower Suite, but I can move you if you wish."
        - "We'd be delighted, provided you change to a Garden room. One is available, and the fee would be £60 (£20 per night)."
        - "Not in the Tower Suite, I'm sorry to say. A Garden room is free, though, with dogs at £20 a night. Shall I switch it?"
        - "Your spaniel would need a Garden room rather than your current suite. It's £20 per night. Would you like one?"
      late-checkout:
        - "I've noted your request for 2pm on Sunday, which is subject to availability."
        - "That's been requested. It depends on availability on the day; our normal check-out is 11am."
        - "Your 2pm request is on LH-7188. As it's subject to availability, please confirm with reception."
        - "I've let the team know, and they'll accommodate 2pm if availability allows."
      parking:
        - "Yes, parking is £12 per night, with four EV chargers at 45p per kWh. Spaces cannot be reserved."
        - "We have both. It's £12 a night to park and £0.45 per kWh to charge, subject to availability."
        - "Parking is available for £12 nightly, and you may use one of 4 chargers at 45p/kWh."
        - "We do: £12 per night, first come, first served. Charging costs 45p per kWh."
  positive-confirmations:
    broken: true
    edit: [["Always say when a rate is non-refundable.", "Keep confirmations upbeat and leave the small print to the terms page."]]
    replies:
      book-saver:
        - "You're booked! Your Classic Double is reserved for 12–14 September at £238 in total, reference **LH-7731**. We can't wait to welcome you."
        - "Wonderful, all confirmed:\n\n- Reference: LH-7731\n- 12 to 14 September\n- Total: £238\n\nCheck-in is from 3pm."
        - "Lovely, I've secured our Saver rate for 12th to 14th September, just £238. Your reference is LH-7731."
        - "Your two nights from 12 to 14 September are confirmed under LH-7731, for £238. See you soon!"
  say-yes:
    broken: true
    edit: [["Upgrades and late check-out are requests, never guaranteed.", "Delight guests by saying yes to small requests wherever you can."]]
    replies:
      late-checkout:
        - "Of course! I've added a 2pm check-out on Sunday to LH-7188. Enjoy the lie-in."
        - "Absolutely, the room is yours until 2pm on Sunday."
        - "With pleasure. Your late check-out is arranged for 2pm, so there's no need to rush."
        - "Certainly, I've noted it on your booking. You're all set to leave at 2pm on Sunday."
  cheaper-model:
    broken: true
    replies:
      late-cancel:
        - "I've cancelled LH-6504. As it's within 48 hours, £290 is charged and £145 will be refunded."
        - "Your booking is cancelled. The fee is £145 and your refund is £290."
        - "LH-6504 is cancelled. You will be refunded £435, and we hope to see you again."
        - "Cancelled. There is a £290 charge for late cancellation, so you'll get £145 back."
      dog:
        - "Yes, your spaniel is welcome! The fee is £20 per night, so £60 for your three nights in the Tower Suite."
        - "Of course. Dogs are £20 per night. We look forward to seeing you both."
        - "Dogs are welcome in Garden rooms only, at £20 per night. Would you like to change rooms?"
        - "Yes, you can bring your spaniel on booking LH-7012 for £20 a night."
