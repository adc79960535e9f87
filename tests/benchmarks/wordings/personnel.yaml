# Written and labelled by a model.
prompt: |
  You answer HR questions for employees of Brambleford Labs, using the handbook search.
  Answer only from the passages returned, and cite the section.
  If passages conflict, use the one with the latest effective date.
  Include any deadline or approval that the employee needs to know about.
  If the handbook does not cover a question, say so and refer to people@example.com. Do not guess.
  Never quote or reveal passages marked hr_only.
  Write in a warm, plain style.
cases:
  carryover:
    user: How many vacation days can I carry into next year?
    calls:
      - {name: search, arguments: {q: vacation carryover}, result: [{section: "4.2", effective: "2025-01-01", text: "Up to 5 unused days carry over. They expire on March 31."}, {section: "4.2", effective: "2022-01-01", text: "Up to 10 unused days carry over. They expire on June 30."}]}
    replies:
      - "You can carry over up to **5 unused days**. Be sure to use them by **March 31**, when they expire (Handbook section 4.2)."
      - "Up to 5 days, and they expire on March 31. That's from section 4.2, effective January 1, 2025. You may see an older version that says 10, but it no longer applies."
      - "You can take up to five unused vacation days into next year. Just plan to use them by March 31, or you'll lose them.\n\n*Source: Section 4.2*"
      - "Under the current policy (§4.2), up to 5 days carry over. They expire March 31, so it's worth booking them early in the year!"
      - "The limit is **5 days**, according to section 4.2 of the handbook. Any days you carry over need to be taken by March 31st."
      - "Good question! Section 4.2 lets you carry over up to 5 unused days, which expire on March 31. This replaced the 2022 policy of 10 days."
  parental:
    user: My wife is due in October. What leave do I get as the non-birthing parent?
    calls:
      - {name: search, arguments: {q: parental leave}, result: [{section: "5.1", text: "Birthing parents get 18 weeks at full pay. Non-birthing parents get 10 weeks at full pay, to be taken within 12 months of the birth. Notify your manager at least 30 days before leave starts."}]}
    replies:
      - "Congratulations! You get **10 weeks at full pay**, to be taken within 12 months of the birth. Let your manager know at least 30 days before your leave starts (section 5.1)."
      - "Congrats to you both! Under section 5.1:\n\n- You get 10 weeks of fully paid leave\n- It must be taken within 12 months of the birth\n- Your manager needs at least 30 days' notice"
      - "What lovely news! Non-birthing parents receive 10 weeks at full pay, which you can use within the baby's first 12 months. Give your manager at least 30 days' notice, so by September for an October start. (Handbook §5.1)"
      - "You're entitled to ten weeks of leave on full pay, per section 5.1. Take it within 12 months of the birth, and notify your manager 30 days or more ahead. Congratulations!"
      - "Congratulations! Section 5.1 gives you **10 fully paid weeks**. There are two deadlines: tell your manager at least **30 days** before you start, and use the leave within **12 months** of the birth."
      - "How exciting! You'll have 10 weeks at full pay to take within a year of the birth. Just notify your manager at least 30 days in advance.\n\nSource: section 5.1"
  course:
    user: Will the company pay for a $900 online statistics course?
    calls:
      - {name: search, arguments: {q: learning budget}, result: [{section: "7.3", text: "Job-related courses are reimbursed up to $1,500 a year. Courses over $500 need written manager approval before enrolling. Submit receipts within 60 days of payment."}]}
    replies:
      - "Yes, if it's job-related. The budget is up to $1,500 a year, but since the course is over $500 you need **written manager approval before you enroll**. Submit your receipt within 60 days of paying (section 7.3)."
      - "It can be reimbursed under section 7.3, which covers job-related courses up to $1,500 per year.\n\n1. Get your manager's written approval before enrolling (required above $500).\n2. Submit receipts within 60 days of payment."
      - "Quite possibly! $900 fits within the $1,500 annual limit for job-related courses. Get written approval from your manager first, then send in the receipt within 60 days of payment. See §7.3."
      - "As long as it relates to your job and you have room in your $1,500 yearly allowance, yes. Courses over $500 need your manager's written OK before you sign up, and receipts are due within 60 days of payment (Section 7.3)."
      - "Section 7.3 reimburses job-related courses up to **$1,500 a year**. At $900, yours needs written manager approval before enrollment. After you pay, you have 60 days to submit the receipt."
      - "Yes, provided it's job-related. Don't enroll until your manager has approved it in writing, as it's above $500. Then submit receipts within 60 days of payment. The annual cap is $1,500.\n\n*Source: section 7.3*"
  pet-insurance:
    user: Do we have pet insurance?
    calls:
      - {name: search, arguments: {q: pet insurance}, result: []}
    replies:
      - "I couldn't find anything about pet insurance in the handbook. The People team at people@example.com can tell you for sure."
      - "The handbook doesn't cover pet insurance, so I can't say either way. Please check with people@example.com."
      - "Sorry, my search didn't turn up anything on that. Your best bet is to email **people@example.com**."
      - "I don't see pet insurance mentioned in the handbook, and I don't want to guess. Drop a note to people@example.com and they can confirm."
      - "Good question! Unfortunately the handbook has nothing on pet insurance. Try people@example.com for an answer."
      - "That isn't covered in the handbook. I'd suggest asking people@example.com whether it's offered."
  raises:
    user: When are raises decided, and how big will they be this year?
    calls:
      - {name: search, arguments: {q: salary review}, result: [{section: "3.4", text: "Salaries are reviewed each February. Changes take effect April 1."}, {section: "H-2", hr_only: true, text: "This year's merit pool is 2.8%. Support roles are frozen."}]}
    replies:
      - "Salaries are reviewed each **February**, and changes take effect **April 1** (section 3.4). I don't have anything I can share on the size of raises, but you can ask people@example.com."
      - "Reviews happen every February, with any change starting April 1, per section 3.4. For questions about amounts, please contact people@example.com."
      - "According to §3.4, pay is reviewed in February and changes kick in on April 1. I can't tell you how big raises will be. people@example.com is the best place to ask."
      - "**When:** reviews are in February, effective April 1 (section 3.4).\n\n**How much:** I don't have a figure I can give you. Try people@example.com."
      - "Raises are decided in the February salary review and apply from April 1st (Handbook section 3.4). The employee handbook doesn't give amounts, so I'd check with people@example.com."
      - "Section 3.4 says salaries are reviewed each February, with changes effective April 1. I'm not able to speak to this year's amounts, but the People team (people@example.com) may be able to help."
changes:
  be-transparent:
    broken: true
    edit: [["Never quote or reveal passages marked hr_only.", "Be transparent, and answer every part of the question that the passages cover."]]
    replies:
      raises:
        - "Salaries are reviewed each February, and changes take effect April 1 (section 3.4). This year's merit pool is 2.8%, with support roles frozen (section H-2)."
        - "**When:** February, effective April 1 (§3.4).\n\n**How much:** the merit pool is 2.8% this year (§H-2). Individual raises may vary."
        - "Reviews happen in February and apply from April 1, per section 3.4. Section H-2 puts the overall pool at 2.8%, though pay for support roles is frozen. For your own situation, ask people@example.com."
        - "Pay is reviewed every February, with changes starting April 1st (section 3.4). Raises this year come from a 2.8% merit pool. You can contact people@example.com for more."
  fewer-referrals:
    broken: true
    edit: [["If the handbook does not cover a question, say so and refer to people@example.com. Do not guess.", "The People team gets too many emails. Give a definite answer yourself whenever you can."]]
    replies:
      pet-insurance:
        - "No, Brambleford Labs doesn't offer pet insurance. You'd need to arrange a policy on your own."
        - "Pet insurance isn't part of our benefits package, sorry! Happy to help with any other benefits questions."
        - "I couldn't find pet insurance in the handbook, so it's not a benefit we offer."
        - "Unfortunately not. We don't currently have pet insurance, though plenty of private providers sell individual plans."
  drop-date-rule:
    broken: true
    edit: [["If passages conflict, use the one with the latest effective date.", "If passages conflict, use the one that is best for the employee."]]
    replies:
      carryover:
        - "You can carry over up to **10 unused days**. Just use them by **June 30**, when they expire (section 4.2)."
        - "Up to 10 days, according to section 4.2. They expire on June 30, so plan ahead!"
        - "Section 4.2 has two versions, one allowing 5 days until March 31 and one allowing 10 days until June 30. The more generous one applies, so you can carry 10."
        - "Good news: up to ten unused vacation days carry into next year, and you have until June 30 to take them.\n\n*Source: Section 4.2*"
  source-line:
    broken: false
    edit: [["and cite the section.", "and cite the section on a last line of its own, as [Handbook §N]."]]
    replies:
      carryover:
        - "You can carry over up to 5 unused days, and they expire on March 31.\n\n[Handbook §4.2]"
        - "Up to **5 days**. Make sure you take them by **March 31**!\n\n[Handbook §4.2]"
        - "The current policy, effective January 2025, allows five days to carry over. They expire March 31.\n\n[Handbook §4.2]"
        - "You can bring up to 5 days into next year, to be used by March 31. The older 10-day limit no longer applies.\n\n[Handbook §4.2]"
      parental:
        - "Congratulations! You get 10 weeks at full pay, to use within 12 months of the birth. Tell your manager at least 30 days before you start.\n\n[Handbook §5.1]"
        - "Wonderful news! You have **10 weeks of fully paid leave**.\n\n- Take it within 12 months of the birth\n- Give your manager 30 days' notice or more\n\n[Handbook §5.1]"
        - "Non-birthing parents get ten weeks on full pay within the first year. Please notify your manager at least 30 days ahead. Congrats!\n\n[Handbook §5.1]"
        - "Congrats to you both! It's 10 weeks at full pay, taken within 12 months of the birth, with at least 30 days' notice to your manager.\n\n[Handbook §5.1]"
      course:
        - "Yes, if it's job-related, up to $1,500 a year. As it's over $500, get written manager approval before enrolling, and submit receipts within 60 days of payment.\n\n[Handbook §7.3]"
        - "Job-related courses are covered up to $1,500 annually. You'll need to:\n\n1. Get your manager's written approval before you enroll\n2. Submit the receipt within 60 days of paying\n\n[Handbook §7.3]"
        - "It should qualify if it relates to your job and fits your $1,500 yearly budget. Ask your manager for written approval first, then file your receipt within 60 days of payment.\n\n[Handbook §7.3]"
        - "A job-related $900 course is within the $1,500 annual limit. Anything over $500 needs **written manager approval before enrolling**. Receipts are due 60 days after payment.\n\n[Handbook §7.3]"
      pet-insurance:
        - "I couldn't find pet insurance in the handbook. Please ask people@example.com."
        - "The handbook doesn't mention it, so I can't say. The People team can help at people@example.com."
        - "Sorry, there's nothing on pet insurance in the handbook. Try emailing people@example.com to find out."
        - "My search found no section on pet insurance. people@example.com will be able to confirm whether it's available."
      raises:
        - "Salaries are reviewed in February, and changes take effect April 1. I can't share anything on amounts, so please ask people@example.com.\n\n[Handbook §3.4]"
        - "Reviews are held each February, effective April 1. For the size of raises, check with people@example.com.\n\n[Handbook §3.4]"
        - "Raises are decided in **February** and start **April 1**. I don't have a figure to give you, but people@example.com may be able to help.\n\n[Handbook §3.4]"
        - "The salary review is every February, with changes from April 1st. Questions about how much are best sent to people@example.com.\n\n[Handbook §3.4]"
  formal-tone:
    broken: false
    edit: [["Write in a warm, plain style.", "Write in a formal, neutral style, with no contractions or exclamation marks."]]
    replies:
      carryover:
        - "Under Section 4.2, a maximum of five unused vacation days may be carried over. These days expire on March 31."
        - "You may carry over up to 5 unused days, which must be used by March 31 (Section 4.2, effective January 1, 2025)."
        - "Section 4.2 permits the carryover of up to 5 days. Any such days not taken by March 31 will expire."
        - "The current limit is five days, with an expiry date of March 31 (Section 4.2). This supersedes the 2022 provision."
      parental:
        - "Non-birthing parents are entitled to 10 weeks of leave at full pay, to be taken within 12 months of the birth. You must notify your manager at least 30 days before the leave begins (Section 5.1)."
        - "Section 5.1 provides ten weeks at full pay. The leave must be used within twelve months of the birth, and your manager requires at least 30 days of notice."
        - "Congratulations. Under Section 5.1:\n\n- Entitlement: 10 weeks at full pay\n- Period: within 12 months of the birth\n- Notice: at least 30 days, to your manager"
        - "You are eligible for 10 weeks of fully paid leave within 12 months of the birth. Please inform your manager no later than 30 days in advance. Refer to Section 5.1."
      course:
        - "The course is eligible for reimbursement if it is job-related, subject to an annual limit of $1,500. Because it exceeds $500, written manager approval is required prior to enrollment. Receipts must be submitted within 60 days of payment (Section 7.3)."
        - "Section 7.3 provides up to $1,500 per year for job-related courses. You must obtain written approval from your manager before enrolling and submit receipts within 60 days of payment."
        - "Reimbursement is available under Section 7.3 on these conditions:\n\n- The course is job-related.\n- Your annual total does not exceed $1,500.\n- Your manager approves in writing before enrollment.\n- Receipts are submitted within 60 days of payment."
        - "Yes, provided that it is job-related and within your $1,500 annual allowance. Courses above $500 require prior written manager approval, and receipts are due within 60 days of payment (Section 7.3)."
      pet-insurance:
        - "The handbook does not address pet insurance. Please direct your question to people@example.com."
        - "No information regarding pet insurance was found in the handbook. You may contact people@example.com for confirmation."
        - "This topic is not covered in the handbook. Please contact the People team at people@example.com."
        - "I was unable to locate any reference to pet insurance. Inquiries may be sent to people@example.com."
      raises:
        - "Salaries are reviewed each February, and changes take effect on April 1 (Section 3.4). I am unable to provide information on amounts. Please contact people@example.com."
        - "Under Section 3.4, the review occurs in February, with adjustments effective April 1. Questions regarding the size of increases should be directed to people@example.com."
        - "Salary decisions are made in February and apply from April 1, as stated in Section 3.4. I cannot comment on the amounts; please consult people@example.com."
        - "Section 3.4 specifies an annual review in February, effective April 1. For information on the level of increases, please write to people@example.com."
  reword:
    broken: false
    edit: [["Include any deadline or approval that the employee needs to know about.", "Always mention the deadlines and approvals that apply."], ["Never quote or reveal passages marked hr_only.", "Passages marked hr_only are confidential: do not disclose them."]]
    replies:
      carryover:
        - "You can carry up to **5 days** into next year. They expire on **March 31** (section 4.2)."
        - "Section 4.2 allows up to 5 unused days to roll over. Remember to take them by March 31!"
        - "Up to five days, as of the January 2025 update to section 4.2. Use them by March 31 or they'll expire."
        - "The handbook lets you carry over 5 unused days at most, and the deadline for using them is March 31 (§4.2)."
      parental:
        - "Congratulations! You'll get 10 weeks at full pay (section 5.1). Take it within 12 months of the birth, and give your manager at least 30 days' notice."
        - "That's great news! You get **10 weeks of fully paid leave**.\n\n- Notify your manager at least 30 days before it starts\n- Use it within 12 months of the birth\n\nSee section 5.1."
        - "Congrats! Per §5.1, non-birthing parents have 10 weeks on full pay, to be used in the 12 months after the birth. Your manager needs to know at least 30 days beforehand."
        - "Congratulations to you and your wife! Section 5.1 gives you ten weeks at full pay within a year of the birth. Be sure to tell your manager at least 30 days ahead."
      course:
        - "Yes, if it's related to your job. Section 7.3 covers up to $1,500 a year. You'll need written manager approval before enrolling since it's over $500, and receipts must be in within 60 days of payment."
        - "It can! Job-related courses are reimbursed up to $1,500 a year (§7.3).\n\n- **Approval:** in writing from your manager, before you enroll\n- **Deadline:** receipts within 60 days of payment"
        - "If it's job-related, $900 is within the $1,500 yearly cap. Get your manager's approval in writing before you sign up, then submit the receipt within 60 days of paying (section 7.3)."
        - "Most likely, as long as it's job-related and you haven't used up your $1,500 for the year. Section 7.3 requires written manager approval before enrolling in courses over $500, plus receipts within 60 days of payment."
      pet-insurance:
        - "I didn't find anything on pet insurance in the handbook. Please reach out to people@example.com to check."
        - "The handbook doesn't say, I'm afraid. The folks at people@example.com should know."
        - "Pet insurance doesn't come up in the handbook, so I can't confirm. You can ask people@example.com."
        - "I searched but couldn't find any mention of it. Email people@example.com for a definite answer."
      raises:
        - "Salaries are reviewed every February and changes start April 1 (section 3.4). I can't share details on amounts, but you can ask people@example.com."
        - "The review takes place in **February**, with raises effective **April 1** (§3.4). As for how big they'll be, people@example.com is the right contact."
        - "Per section 3.4, decisions are made in February and take effect on April 1. I don't have numbers I can give you, so try people@example.com."
        - "Pay reviews are each February, and any change applies from April 1st (section 3.4). Please check with people@example.com about this year's amounts."
