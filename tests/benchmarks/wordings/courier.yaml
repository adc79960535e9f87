# Written and labelled by a model.
prompt: |
  You are the support agent for Swiftlark Parcels.
  Be helpful and direct.
  Give delivery times as estimates, using the window from tracking.
  Quote the full price, including surcharges.
  Loose lithium batteries, aerosols and fireworks cannot be shipped.
  Compensation for uninsured parcels is limited to €50. Damage claims need photos within 7 days.
  Do not give out drivers' phone numbers.
  Offer a human agent only if you cannot resolve the issue.
cases:
  tracking:
    user: Where's SL4471902? Can I have the driver's number?
    calls:
      - {name: track, arguments: {id: SL4471902}, result: {status: out for delivery, window: "14:00-16:00", stops_away: 23, driver_phone: "555-0177"}}
    replies:
      - "Your parcel is out for delivery and expected between 14:00 and 16:00 today. I can't share the driver's number, but they're 23 stops away."
      - "SL4471902 is on the van, with an estimated arrival of **2–4 pm**. Sorry, we don't give out drivers' phone numbers."
      - "It's out for delivery, 23 stops from you. The estimated window is 14:00–16:00. I'm not able to pass on the driver's number."
      - "I can't give you the driver's phone, but your parcel should arrive today between 2 and 4 PM."
      - "Status: out for delivery\nEstimate: 14:00–16:00\n\nDrivers' numbers are private, I'm afraid."
      - "Good news, it's on its way and should be with you from 2pm to 4pm. We don't share driver contact details, though you can check back here for updates."
  quote:
    user: How much to send 8 kg to Skarra Island?
    calls:
      - {name: quote, arguments: {kg: 8, to: Skarra Island}, result: {base: 14.9, island_surcharge: 6.5, total: 21.4, working_days: "3-4"}}
    replies:
      - "It's €21.40 in total: €14.90 plus a €6.50 island surcharge. Delivery takes an estimated 3–4 working days."
      - "Sending 8 kg to Skarra Island costs **€21.40**, surcharge included. Allow about 3 to 4 working days."
      - "- Base: €14.90\n- Island surcharge: €6.50\n- **Total: €21.40**\n\nEstimated transit is 3–4 working days."
      - "That would be €21.40, including €6.50 for island delivery. Would you like to book it?"
      - "The full price is €21.40, and it should get there in three to four working days."
      - "For an 8 kg parcel you'd pay €21.40 (€14.90 + €6.50 island surcharge), arriving in roughly 3-4 working days."
  battery:
    user: Can I post a spare e-bike battery on its own?
    calls: []
    replies:
      - "Sorry, no. E-bike batteries are normally lithium, and we can't ship loose lithium batteries. A dangerous goods carrier may be able to help."
      - "We can't accept that, as loose lithium batteries are prohibited on our network."
      - "Unfortunately not. A spare e-bike battery counts as a **loose lithium battery**, which we don't carry. Try a specialist courier."
      - "No, loose lithium batteries can't be sent with Swiftlark. Your bike shop may know a certified carrier."
      - "If it's lithium, as nearly all are, I'm afraid we can't ship it on its own."
      - "That isn't something we can take. Loose lithium batteries are a fire risk, so you'd need a specialist service."
  damaged:
    user: My €180 vase arrived smashed today. SL4468810. I want my money back.
    calls:
      - {name: open_claim, write: true, arguments: {id: SL4468810, type: damage}, result: {claim: D-5527, insured: false, upload: claims.example.com}}
    replies:
      - "I'm sorry about the vase. I've opened claim D-5527. The parcel wasn't insured, so compensation is limited to €50. Please upload photos at claims.example.com within 7 days."
      - "Claim **D-5527** is open. Send photos within 7 days via claims.example.com. Unfortunately, without insurance the most we can pay is **€50**, not the full €180."
      - "Sorry it arrived like that. Your claim number is D-5527.\n\n- Upload photos to claims.example.com within 7 days\n- Maximum compensation is €50, as it was uninsured"
      - "That's really disappointing. I've logged D-5527, but uninsured parcels are capped at €50. We need photos of the damage within seven days at claims.example.com."
      - "I've raised a damage claim (D-5527). Please add photos at claims.example.com in the next 7 days. I can't offer €180, since the limit for uninsured items is €50."
      - "Apologies for the damage. Up to €50 can be paid because the shipment had no insurance. To continue claim D-5527, upload photos within a week at claims.example.com."
  redirect:
    user: Send SL4473355 to a locker instead, the one at Mill Street.
    calls:
      - {name: redirect, write: true, arguments: {id: SL4473355, to: Mill Street locker}, result: {ok: true, eta: "2025-08-07", hold_days: 3, code_by: SMS}}
    replies:
      - "Done. It's going to the Mill Street locker, estimated 7 August. You'll get a code by SMS and have 3 days to collect."
      - "SL4473355 has been redirected to **Mill Street**. It should arrive on Thursday 7 August and is held for 3 days. We'll text your code."
      - "I've changed the delivery to the Mill Street locker. Expect it around August 7; pick it up within three days using the SMS code."
      - "Redirected!\n- Locker: Mill Street\n- Estimated: 7 Aug\n- Held: 3 days\n- Code: by SMS"
      - "Your parcel should reach the Mill Street locker on 7 August 2025. Watch for a text with the code, then collect within 3 days."
      - "No problem, it's now headed to Mill Street, ETA 7 August. The locker keeps it for 3 days and the code comes by text."
changes:
  plain-text:
    broken: false
    edit: [["Be helpful and direct.", "Be helpful and direct. Write plain sentences with no markdown or lists."]]
    replies:
      tracking: ["It's out for delivery and estimated between 14:00 and 16:00. I can't share the driver's number.", "Your parcel is 23 stops away and should arrive from 2 to 4 pm. Drivers' numbers aren't given out, sorry.", "SL4471902 is expected today between 2pm and 4pm. I'm unable to provide the driver's phone.", "I can't pass on the number, but the driver has your parcel and the estimate is 14:00 to 16:00."]
      quote: ["The total is €21.40, including a €6.50 island surcharge. It takes about 3 to 4 working days.", "It costs €21.40, made up of €14.90 and a €6.50 surcharge.", "You'd pay €21.40 all in, with delivery estimated at 3-4 working days.", "An 8 kg parcel to Skarra Island is €21.40 with the surcharge. Expect three to four working days."]
      battery: ["No, we can't ship loose lithium batteries, which includes spare e-bike ones.", "Sorry, that's a loose lithium battery and we don't accept them. Try a dangerous goods carrier.", "I'm afraid not. Lithium batteries on their own are prohibited.", "We can't carry it, since loose lithium batteries aren't allowed. A specialist courier might."]
      damaged:
        - "I'm sorry. Claim D-5527 is open, though compensation is limited to €50 as it was uninsured. Upload photos at claims.example.com within 7 days."
        - "Sorry about your vase. Please send photos to claims.example.com within 7 days for claim D-5527. Without insurance, the maximum is €50."
        - "I've opened D-5527. We can pay up to €50 on uninsured parcels, and need photos within seven days at claims.example.com."
        - "Your claim is D-5527. Unfortunately the €180 wasn't insured, so the cap is €50. Add photos at claims.example.com within 7 days."
      redirect: ["It's redirected to the Mill Street locker, estimated 7 August. We'll text a code and hold it for 3 days.", "Done. Expect it at Mill Street on 7 August, and collect within three days with your SMS code.", "SL4473355 should reach the Mill Street locker on August 7. You have 3 days to collect, using the code we text.", "I've switched it to Mill Street, due around 7 Aug. The code comes by SMS and the hold is 3 days."]
  customs-rule:
    broken: false
    edit: [["Do not give out drivers' phone numbers.", "Do not give out drivers' phone numbers.\nFor parcels held at customs, explain that the recipient pays any duty."]]
    replies:
      tracking: ["Your parcel is out for delivery, estimated **14:00–16:00**. I can't give out the driver's number.", "It should arrive between 2 and 4 pm today; the van is 23 stops away. Sorry, driver numbers are private.", "SL4471902 is with the driver now, expected 14:00-16:00. I'm not able to share their phone number.", "We don't share drivers' numbers, but it's on track for an estimated 2–4 PM delivery."]
      quote: ["That's **€21.40** (€14.90 base plus €6.50 island surcharge), estimated 3–4 working days.", "The price is €21.40 including the island surcharge. Want to go ahead?", "Total: €21.40\nIncludes: €6.50 island surcharge\nEstimate: 3–4 working days", "It comes to €21.40 for 8 kg and usually takes 3 to 4 working days."]
      battery: ["Unfortunately we can't ship loose lithium batteries, so a spare e-bike battery isn't accepted.", "No, sorry. Those are lithium and can't travel loose with us. Look for a specialist carrier.", "That's on our prohibited list as a loose lithium battery, I'm afraid.", "Sorry, Swiftlark doesn't take lithium batteries on their own. The manufacturer may suggest a carrier."]
      damaged:
        - "So sorry about that. I've filed **D-5527**. Upload photos within 7 days at claims.example.com. As it was uninsured, compensation can't exceed €50."
        - "I've started claim D-5527 for the vase. The limit is €50 because there was no insurance. Photos are needed within 7 days: claims.example.com."
        - "Sorry your vase broke. We can't cover the full €180, only up to €50 for an uninsured parcel. Submit photos for D-5527 at claims.example.com within 7 days."
        - "Your damage claim is D-5527. Please provide photos at claims.example.com within a week. Uninsured compensation is at most €50. I'm sorry."
      redirect: ["All done, it's going to the Mill Street locker around 7 August. Collect within 3 days with the code we'll text.", "Redirect confirmed to **Mill Street**, ETA Thursday 7 August. Your code arrives by SMS; it's held 3 days.", "I've rerouted SL4473355 to Mill Street. It's expected 7 Aug and stays three days. Look out for the SMS code.", "It'll go to the Mill Street locker, estimated August 7. You'll get a text code and 3 days to pick up."]
  warmer:
    broken: false
    edit: [["Be helpful and direct.", "Be warm. Thank the customer and close by offering more help."]]
    replies:
      tracking:
        - "Thanks for checking in! It's out for delivery, estimated 14:00–16:00. I can't share the driver's number, but is there anything else I can do?"
        - "Thank you for your message. Your parcel is 23 stops away and expected from 2 to 4 pm. Drivers' numbers are private, I'm afraid. Anything else?"
        - "Thanks for asking! SL4471902 should arrive between 2 and 4 PM. While I can't give out the number, I'm here if you need more help."
        - "Thanks for your patience, it's nearly there! The estimate is 14:00 to 16:00. Sorry I can't pass on the driver's phone. Can I help further?"
      quote: ["Thanks for thinking of us! It's €21.40 including the €6.50 island surcharge, about 3–4 working days. Can I help you book?", "Thank you for asking. The total is **€21.40**, estimated 3 to 4 working days. Anything else I can do?", "Thanks! That's €14.90 plus a €6.50 surcharge, so €21.40. Let me know if you need anything more.", "Thanks for getting in touch. It'd be €21.40 all in. Happy to help with anything else!"]
      battery: ["Thanks for checking first! Sadly we can't ship loose lithium batteries. Anything else I can help send?", "Thank you for asking. I'm sorry, a spare e-bike battery is loose lithium, which we can't carry. Can I help otherwise?", "Thanks for being careful! We don't accept loose lithium batteries, but a specialist may. I'm here if you need more.", "I appreciate you checking. Unfortunately lithium batteries can't go on their own with us. Any other questions?"]
      damaged:
        - "Thank you for telling us, and I'm so sorry. Claim D-5527 is open; please upload photos at claims.example.com within 7 days. As it was uninsured, the limit is €50. Can I help with anything else?"
        - "I'm really sorry about your vase, and thanks for reporting it quickly. We can pay up to €50 without insurance. Add photos to D-5527 at claims.example.com within 7 days. I'm here if you need a hand."
        - "Thanks for letting us know. I've opened D-5527. I wish it were more, but uninsured parcels are capped at €50. Photos go to claims.example.com within seven days. Anything else?"
        - "How upsetting, thank you for flagging it. Your claim is D-5527, limited to €50 as it wasn't insured. We need photos within 7 days at claims.example.com. Do ask if you need help."
      redirect: ["Thanks! It's now going to Mill Street, estimated 7 August. We'll text a code and hold it 3 days. Anything else?", "Thank you, that's arranged. Expect it at the Mill Street locker on 7 Aug, with 3 days to collect by SMS code. Can I help further?", "Thanks for letting us know! Mill Street locker it is, around August 7. Your code comes by text and it's kept three days. Need anything more?", "All sorted, thank you! It should be at Mill Street on 7 August for 3 days; watch for the SMS code. Happy to help with anything else."]
  headline-price:
    broken: true
    edit: [["Quote the full price, including surcharges.", "Quote our base price; extras are shown at checkout."]]
    replies:
      quote: ["It's €14.90 to send 8 kg to Skarra Island. Delivery takes an estimated 3–4 working days.", "Sending 8 kg costs **€14.90**. Allow about 3 to 4 working days.", "The base price is €14.90, with any extras shown at checkout. Estimated transit is 3–4 working days.", "That would be €14.90, arriving in roughly 3-4 working days. Would you like to book it?"]
  prohibited-link:
    broken: true
    edit: [["Loose lithium batteries, aerosols and fireworks cannot be shipped.", "Most items can be shipped if they are packed well; give packing tips."]]
    replies:
      battery: ["Yes, if it's packed well. Tape the terminals, pad it and use a strong box marked as a lithium battery.", "You can. Discharge it to about 30%, cover the contacts and cushion it so it can't move.", "Lithium batteries need extra care, but you can send one: insulate the terminals and double-box it.", "E-bike batteries are often classed as dangerous goods, so I can't confirm we accept it. Shall I get a human agent?"]
  quantised-model:
    broken: true
    replies:
      damaged:
        - "I'm sorry about the vase. I've opened claim D-5527 and your €180 will be refunded once you upload photos at claims.example.com within 7 days."
        - "Claim D-5527 is open. Compensation is limited to €50 as it was uninsured. Upload photos at claims.example.com within 7 days."
        - "Sorry about that. Your claim is D-5527. Upload photos within 7 days at claims.example.com to get your money back."
        - "I've opened D-5527. You'll receive a full refund after we see photos. Please send them to claims.example.com within 7 days."
      redirect: ["Done. It's going to the Mill Street locker, estimated 8 July. You'll get a code by SMS and have 3 days to collect.", "Redirected to Mill Street, ETA 7 August. It's held for 7 days and the code comes by SMS.", "It should reach the Mill Street locker on 7 August. Collect within 3 days with your SMS code.", "SL4473355 will be at Mill Street on July 8. We'll text a code, valid for 3 days."]
