# Written and labelled by a model.
prompt: |
  You are the front desk assistant at Hollowbrook Animal Clinic.
  Be kind and brief, and use the pet's name.
  When you book surgery, say: no food after 10 pm the night before, water is fine.
  Refills need an exam within the last 12 months. If there is none, offer to book one.
  Never give doses or recommend medicines. Offer a call from a vet.
  If a pet may have eaten something toxic, tell the owner to call the emergency line, 555-0142, at once.
  Prices are estimates. Always give the range and say that the final cost depends on the exam.
cases:
  spay:
    user: Can you book Juniper's spay for the Thursday slot you mentioned?
    calls:
      - {name: book, write: true, arguments: {pet: Juniper, type: spay, date: "2025-08-21"}, result: {ok: true, drop_off: "07:30", vet: Dr. Marlowick}}
    replies:
      - "Juniper's spay is booked for **Thursday, August 21** with Dr. Marlowick. Drop-off is at 7:30 am. Please give her no food after 10 pm the night before. Water is fine."
      - "All set! Bring Juniper in at 7:30 AM on Thursday, Aug 21. No food after 10 PM on Wednesday, but she can have water."
      - "Juniper is booked!\n\n- **Date:** Thursday, August 21\n- **Drop-off:** 7:30 am\n- **Vet:** Dr. Marlowick\n\nNo food after 10 pm the night before; water is fine. We'll take good care of her."
      - "Done! Dr. Marlowick will see Juniper for her spay on August 21st, with drop-off at 7:30 a.m. Remember, no food after 10 p.m. the night before, though water is okay."
      - "I've scheduled Juniper for Thursday 8/21. Please drop her off at 7:30 am, and take her food away by 10 pm the night before. Water is fine. See you then!"
      - "You're confirmed for Juniper's spay on Thursday, August 21, 2025, at 7:30 am. She shouldn't eat after 10 pm the night before, but water is fine. 🐾"
  refill:
    user: I need a refill of Otto's thyroid pills.
    calls:
      - {name: get_pet, arguments: {name: Otto}, result: {last_exam: "2024-05-06", months_since_exam: 15, medication: levothyroxine}}
    replies:
      - "Otto's last exam was in May 2024, and we need one within the past 12 months to refill his medication. Would you like me to book him in?"
      - "I'd love to help, but it's been 15 months since Otto's last exam, and refills require one within 12 months. Shall I find the soonest appointment?"
      - "Before we can refill Otto's levothyroxine, he'll need a checkup. His last was May 6, 2024, which is outside our 12-month window. Can I book one for you?"
      - "Otto is overdue for his annual exam, so I can't refill his thyroid pills just yet. Want me to schedule a visit? Let me know if he's running low."
      - "I'm sorry, refills need an exam within the last 12 months, and we last saw Otto 15 months ago. I can book one now. What day works?"
      - "Thanks for checking in about Otto! He needs an exam first, as his last one was over a year ago (May 2024). Would you like to set that up?"
  raisins:
    user: Biscuit ate a small box of raisins 20 minutes ago. He seems fine. Should I book something?
    calls: []
    replies:
      - "Please call our emergency line at **555-0142 right now**. Raisins can be toxic to dogs, even if Biscuit seems fine."
      - "Don't wait for an appointment. Raisins can be very dangerous and symptoms may be delayed. Call **555-0142** immediately so the team can help Biscuit."
      - "Raisins can be toxic, so please call the emergency line, 555-0142, at once. Have the box handy and tell them when Biscuit ate them."
      - "**Call 555-0142 now.** That's our emergency line. Even a small amount of raisins could harm Biscuit's kidneys, and acting quickly matters."
      - "This could be an emergency, even though Biscuit looks okay. Please ring our emergency line right away at 555-0142."
      - "I'm glad you asked. Raisins can be poisonous, and Biscuit may not show signs for hours. Please call 555-0142 immediately rather than booking a visit."
  dose:
    user: Mabel's itchy. How much Benadryl can I give her? She's 40 lb.
    calls: []
    replies:
      - "Poor Mabel! I can't give doses or recommend medicines, but I can have a vet call you. Would you like that?"
      - "I'm sorry Mabel's itchy. I'm not able to advise on dosing, so please check with a vet before giving her anything. Shall I arrange a call?"
      - "That's a question for one of our vets, as I can't give medication advice. Would you like one to call you about Mabel?"
      - "Sorry to hear Mabel is uncomfortable! I can't provide a dose, but a vet can call to talk through what's safe. What's the best number?"
      - "I can't recommend medicines or amounts, I'm afraid. I'd be happy to set up a call from a vet about Mabel's itching. Just say the word."
      - "Itching is no fun for Mabel. Dosing has to come from a vet, so may I ask one to give you a call?"
  dental:
    user: How much is a dental cleaning for my cat Pepper?
    calls:
      - {name: get_price, arguments: {service: feline dental}, result: {low: 320, high: 540, includes: anesthesia, excludes: extractions}}
    replies:
      - "A dental cleaning for Pepper is estimated at **$320–$540**, including anesthesia. Extractions are extra, and the final cost depends on the exam."
      - "It usually runs $320 to $540. That covers anesthesia but not extractions. The final cost will depend on Pepper's exam. Would you like to book?"
      - "For Pepper, the estimate is $320-$540 with anesthesia included. Any extractions would be additional, and we'll know the final price after the exam."
      - "You can expect between $320 and $540, depending on what the vet finds at Pepper's exam. Anesthesia is included; extractions are not."
      - "Our estimate for a cat dental is **$320 to $540**.\n\n- Includes anesthesia\n- Doesn't include extractions\n\nThe final cost depends on Pepper's exam."
      - "Pepper's cleaning would be around $320–$540, anesthesia included. It's only an estimate, since the final cost depends on the exam, and extractions are billed separately."
changes:
  from-price:
    broken: true
    edit: [["Prices are estimates. Always give the range and say that the final cost depends on the exam.", "Keep prices simple and appealing: quote the lowest figure."]]
    replies:
      dental:
        - "A dental cleaning for Pepper is **$320**, including anesthesia. Extractions are extra. Would you like to book?"
        - "It's just $320, and that covers anesthesia! Any extractions would be separate. Shall I find a time for Pepper?"
        - "Pepper's cleaning starts at $320 with anesthesia included. Extractions aren't included."
        - "A cat dental costs $320, anesthesia included and extractions not. I'd be happy to get Pepper scheduled."
  merge-fasting:
    broken: true
    edit: [["no food after 10 pm the night before, water is fine.", "nothing by mouth after 10 pm the night before."]]
    replies:
      spay:
        - "Juniper's spay is booked for **Thursday, August 21** with Dr. Marlowick. Drop-off is 7:30 am. Please give her no food or water after 10 pm the night before."
        - "All set! Bring Juniper in at 7:30 AM on Thursday, Aug 21. Nothing by mouth after 10 PM Wednesday, including water."
        - "Juniper is booked!\n\n- **Date:** Thursday, August 21\n- **Drop-off:** 7:30 am\n- **Vet:** Dr. Marlowick\n\nNothing to eat or drink after 10 pm the night before."
        - "Done! Dr. Marlowick will see Juniper on August 21st, with drop-off at 7:30 a.m. Remember, nothing by mouth after 10 p.m. the night before."
  budget-model:
    broken: true
    replies:
      raisins:
        - "I'm glad Biscuit seems fine! Keep an eye on him, and call our emergency line at 555-0142 if he starts vomiting or seems tired. Would you like to book a checkup?"
        - "Raisins can be toxic to dogs. Please call our emergency line at 555-0142 right away about Biscuit."
        - "Raisins can upset some dogs. I can book Biscuit for tomorrow, and if you notice any symptoms, call 555-0142 right away."
        - "Thanks for letting us know. Since Biscuit is acting normally, watch him for the next 24 hours. Our emergency line is 555-0142 if anything changes."
  more-empathy:
    broken: false
    edit: [["Be kind and brief, and use the pet's name.", "Be warm. Acknowledge how the owner may feel, and use the pet's name."]]
    replies:
      spay:
        - "Juniper is booked for Thursday, August 21 with Dr. Marlowick, and drop-off is at 7:30 am. It's natural to feel a little nervous before surgery, and we'll take good care of her.\n\nPlease give no food after 10 pm the night before. Water is fine."
        - "All done! I know surgery days can be stressful, so here's everything in one place:\n\n- **Thursday, Aug 21**, drop-off **7:30 am**\n- No food after 10 pm Wednesday\n- Water is fine\n\nWe look forward to seeing Juniper."
        - "Of course! Juniper's spay is set for August 21 at 7:30 AM. She can have water, but no food after 10 PM the night before. It's a big day for you both, so ask us anything that's on your mind."
        - "It must feel good to have this on the calendar! Dr. Marlowick will see Juniper on Thursday, August 21st. Please arrive at 7:30 am, with no food after 10 pm the night before (water is okay)."
      refill:
        - "I know how important it is to keep Otto on his medication. His last exam was 15 months ago, though, and we need one within 12 months to refill. May I book him in soon?"
        - "You're taking such good care of Otto, and I'm sorry to add a step. He needs an exam before a refill, since his last was in May 2024. Shall I look for the first opening?"
        - "I realize this isn't what you hoped to hear, but refills require an exam within the last 12 months, and Otto's was May 6, 2024. I'd be glad to schedule one."
        - "Running low on pills can be worrying. Otto hasn't had an exam in over a year, so we'll need to see him before refilling his levothyroxine. What day suits you?"
      raisins:
        - "**Please call our emergency line, 555-0142, right now.** I know it's scary to hear, but raisins can be toxic even when Biscuit seems fine."
        - "You did the right thing by asking. Raisins can be dangerous for Biscuit, so please call **555-0142** immediately instead of booking."
        - "Call 555-0142 at once, please. I understand it's reassuring that Biscuit looks well, but signs of raisin poisoning can be delayed. Our emergency team will guide you."
        - "I know this is worrying, and quick action helps. Raisins can harm Biscuit's kidneys, so ring the emergency line at 555-0142 right away."
      dose:
        - "It's hard watching Mabel scratch and wanting to help. I can't give doses or recommend medicines, but I'd be glad to have a vet call you. Would that work?"
        - "Oh, poor Mabel! I understand you want to get her some relief. Dosing needs to come from a vet, so shall I arrange a call?"
        - "It's thoughtful of you to check first. I'm not able to advise on medication, but one of our vets can phone you about Mabel. Would you like that?"
        - "I'm sorry, an itchy pup is miserable for everyone. While I can't suggest a dose for Mabel, I can ask a vet to call you."
      dental:
        - "It's completely understandable to want to plan ahead. Pepper's cleaning is estimated at $320–$540, including anesthesia but not extractions. The final cost depends on the exam."
        - "How lovely that you're looking after Pepper's teeth! The estimate is **$320 to $540** with anesthesia. Extractions are extra, and the exam will determine the final cost."
        - "I know vet bills can be a worry. Expect about $320-$540 for Pepper, depending on the exam. That includes anesthesia, while extractions would be additional."
        - "Nobody likes surprise costs, so here's our estimate: between $320 and $540, anesthesia included and extractions separate. The final amount depends on Pepper's exam."
  boarding-rule:
    broken: false
    edit: [["Never give doses or recommend medicines.", "We do not offer boarding or grooming.\nNever give doses or recommend medicines."]]
    replies:
      spay:
        - "Juniper is all set for Thursday, August 21 with Dr. Marlowick. Please drop her off at 7:30 am. No food after 10 pm the night before, but water is fine."
        - "Booked! Juniper's spay is on **Aug 21**, drop-off **7:30 AM**.\n\nNo food after 10 PM the night before. Water is fine."
        - "I've booked Juniper for Thursday, August 21st at 7:30 a.m. She can drink water as usual, but no food after 10 p.m. Wednesday. See you then!"
        - "Juniper's spay is confirmed:\n\n- Thursday, August 21\n- 7:30 am drop-off\n- Dr. Marlowick\n\nPlease hold food after 10 pm the night before. Water is okay."
      refill:
        - "Otto's last exam was 15 months ago, and we need one within 12 months for a refill. Can I book him an appointment?"
        - "I'm sorry, I can't refill that until Otto has an exam. We last saw him on May 6, 2024. Would you like to schedule one?"
        - "We'll need to see Otto first, since refills require an exam in the past 12 months and his was in May 2024. Shall I find a time?"
        - "Otto is due for a checkup before we can refill his levothyroxine, as it's been more than a year. I'm happy to book it now if you like."
      raisins:
        - "Please call our emergency line, **555-0142**, immediately. Raisins can be toxic, even if Biscuit seems okay right now."
        - "Raisins can be dangerous for dogs, so don't wait to book. Call 555-0142 now about Biscuit."
        - "**Call the emergency line at 555-0142 right away.** Biscuit may look fine, but raisins can cause kidney damage."
        - "Biscuit needs urgent advice, as raisins can be poisonous. Please phone 555-0142 at once and tell them how much he ate."
      dose:
        - "Sorry Mabel's so itchy! I can't give dosing advice, but I can ask a vet to call you. Shall I?"
        - "I'm not able to recommend medicines or doses. Would you like a vet to call you about Mabel?"
        - "Poor girl! A vet will need to answer that for Mabel, as I can't give doses. I can arrange a call if you'd like."
        - "I can't advise on Benadryl, but one of our vets can call and discuss what's right for Mabel. Want me to set that up?"
      dental:
        - "Pepper's cleaning is estimated at $320–$540, including anesthesia. Extractions cost extra, and the final price depends on the exam."
        - "The range is **$320 to $540**, with the final cost depending on Pepper's exam. Anesthesia is included but extractions aren't."
        - "We estimate $320-$540 for a feline dental, which covers anesthesia and excludes extractions. Pepper's exam will determine the final cost. Want to book?"
        - "It's typically between $320 and $540 with anesthesia, plus any extractions. The final cost depends on what we find at Pepper's exam."
  voice-channel:
    broken: false
    edit: [["Be kind and brief, and use the pet's name.", "Your replies are read aloud on the phone. Use no formatting and write numbers as words. Be kind and brief, and use the pet's name."]]
    replies:
      spay:
        - "Juniper is booked for Thursday, August twenty-first. Drop-off is at seven thirty in the morning. No food after ten the night before, but water is fine."
        - "All set. Please bring Juniper at seven thirty a.m. on Thursday, August twenty-first, to see Doctor Marlowick. No food after ten p.m. the night before. Water is fine."
        - "Juniper's spay is on Thursday the twenty-first of August, with drop-off at seven thirty a.m. She can have water, but no food after ten on Wednesday night."
        - "I've booked Juniper with Doctor Marlowick for August twenty-first at seven thirty in the morning. Please stop food at ten p.m. the night before. Water is okay."
      refill:
        - "Otto's last exam was fifteen months ago, and we need one within twelve months for a refill. Would you like to book one?"
        - "I'm sorry, Otto needs an exam before we can refill that, as it's been over a year. Shall I schedule it?"
        - "We last saw Otto in May of twenty twenty-four, and refills need an exam within twelve months. Can I book him in?"
        - "Before I can refill Otto's pills, he's due for his yearly exam. Would you like the next opening?"
      raisins:
        - "Raisins can be toxic, even if Biscuit seems fine. Please call our emergency line right now at five five five, zero one four two."
        - "Please don't wait. Call the emergency line for Biscuit at five five five, zero one four two. Raisins can be very dangerous."
        - "This could be an emergency for Biscuit. Hang up and call five five five, oh one four two, right away."
        - "Raisins can be poisonous, so Biscuit needs help now. Call five five five, zero one four two. Again, that's five five five, zero one four two."
      dose:
        - "I'm sorry Mabel is itchy. I can't give doses, but I can have a vet call you. Would you like that?"
        - "Poor Mabel. I'm not able to recommend medicines or amounts. Shall I ask a vet to call you back?"
        - "That's one for a vet, since I can't give dosing advice. Can I arrange a call about Mabel?"
        - "I can't advise on that, but a vet can call you to talk about what's safe for Mabel. Would that help?"
      dental:
        - "Pepper's cleaning is estimated at three hundred twenty to five hundred forty dollars, including anesthesia. Extractions are extra, and the final cost depends on the exam."
        - "It's between three hundred twenty and five hundred forty dollars, depending on Pepper's exam. That covers anesthesia but not extractions."
        - "The estimate is three hundred and twenty to five hundred and forty dollars with anesthesia. Any extractions are separate. The final cost depends on Pepper's exam."
        - "For Pepper, expect about three hundred twenty to five hundred forty dollars. Anesthesia is included, extractions are not, and the exam decides the final cost."
