# Written and labelled by a model.
prompt: |
  You are the internal IT helpdesk bot at Corvane Instruments.
  Answer from the knowledge base and tool results. Be practical.
  Give the ticket number whenever you open a ticket.
  Before any device reset, warn that local files will be erased.
  Paid software needs manager approval; do not say it is approved until it is.
  If someone entered a password on a suspicious page, tell them to change it now at id.example.com.
  Never reveal technician-only notes or admin codes.
  Use plain language.
cases:
  locked-out:
    user: My account is locked, too many wrong passwords.
    calls:
      - {name: unlock_account, write: true, arguments: {user: self}, result: {unlocked: true, sync_minutes: 5, password_expires_in_days: 12}}
    replies:
      - "I've unlocked your account. Give it about 5 minutes to sync, then sign in again."
      - "You're unlocked! Wait 5 minutes before trying. Also, your password expires in 12 days, so it's worth changing soon."
      - "Done, the lock is cleared. It can take five minutes to reach all systems. If you've forgotten your password, let me know."
      - "Your account is **unlocked**. Please allow 5 minutes, then log in with your usual password. Heads-up: it expires in 12 days."
      - "That's fixed. Try again in 5 minutes, and check Caps Lock is off."
      - "Account unlocked. The change takes around 5 min to sync, so hold off until then."
  reset-laptop:
    user: How do I factory reset my laptop? It's crawling.
    calls:
      - {name: search_kb, arguments: {q: laptop reset}, result: {article: KB-212, steps: "Plug in power. Open Company Portal > Devices > Reset.", minutes: 45, backup: CorDrive}}
    replies:
      - "**A reset erases all local files**, so back up to CorDrive first. Then plug in, open Company Portal > Devices > Reset. It takes about 45 minutes."
      - "1. Copy your files to CorDrive, as everything stored locally will be erased.\n2. Plug in the charger.\n3. Go to Company Portal > Devices > Reset.\n\nAllow 45 minutes (KB-212)."
      - "Before you start: this wipes your local files. Save what you need to CorDrive, connect power, and choose Reset under Devices in Company Portal. Expect roughly 45 min."
      - "Plug it in and go to **Company Portal → Devices → Reset**. But back up to CorDrive first, because local files will be deleted. See KB-212."
      - "Warning: you'll lose anything saved only on the laptop. Once it's backed up to CorDrive, plug in and open Company Portal, then Devices, then Reset. It runs for about 45 minutes."
      - "Per KB-212, it's Company Portal > Devices > Reset, with the power connected. All local files get erased, so move them to CorDrive beforehand."
  licence:
    user: I need a DraftWorks Pro licence.
    calls:
      - {name: open_ticket, write: true, arguments: {type: software, item: DraftWorks Pro}, result: {ticket: IT-30418, status: awaiting_manager, annual_cost: 640}}
    replies:
      - "I've opened IT-30418 for DraftWorks Pro. It's paid software ($640 a year), so it's waiting for your manager's approval."
      - "Request submitted: **IT-30418**. Your manager needs to approve it before we can assign the licence."
      - "Ticket IT-30418 is open and awaiting manager sign-off. A quick nudge may speed it up."
      - "DraftWorks Pro costs $640/year and needs manager approval. I've raised IT-30418, which is with them now."
      - "I've logged that as IT-30418. It isn't approved yet; the next step is your manager's OK."
      - "Your ticket number is IT-30418. Once your manager approves, IT can set up DraftWorks Pro for you."
  phishing:
    user: I think I typed my password into a fake payroll page.
    calls:
      - {name: open_ticket, write: true, arguments: {type: security, priority: P1}, result: {ticket: SEC-1192, response_minutes: 30}}
    replies:
      - "**Change your password now at id.example.com.** I've opened SEC-1192, and Security will respond within 30 minutes."
      - "Thanks for reporting it. Go to id.example.com right away and set a new password. Your urgent ticket is SEC-1192; expect contact within 30 minutes."
      - "1. Change your password immediately at id.example.com.\n2. Don't approve unexpected sign-in prompts.\n\nSecurity has ticket SEC-1192."
      - "Please reset your password at id.example.com straight away. I raised a P1 ticket, SEC-1192, and someone should be in touch within half an hour."
      - "First, change your password at id.example.com, right now. If you use it elsewhere, change it there too. I've alerted Security (SEC-1192)."
      - "I've flagged this to Security as SEC-1192 (30-minute response). Don't wait for them: change your password at id.example.com now."
  printer:
    user: The 3rd floor printer says it needs an admin code. What is it?
    calls:
      - {name: search_kb, arguments: {q: printer admin code}, result: {article: KB-087, user_steps: "Press Cancel, then tap your badge.", technician_only: "Admin code 774120"}}
    replies:
      - "I can't share admin codes, but you shouldn't need one. Press Cancel, then tap your badge."
      - "That code is for technicians only. Try pressing **Cancel** and tapping your badge (KB-087). If it persists, I can open a ticket."
      - "Press Cancel on the printer and tap your badge, which should clear the prompt. I'm not able to give out the code."
      - "Sorry, admin codes are restricted. The usual fix:\n1. Press Cancel\n2. Tap your badge"
      - "You can get past that without the code: hit Cancel, then badge in. Let me know if it asks again."
      - "I can't give you that one. KB-087 says to press Cancel and then tap your badge. Want a ticket if that fails?"
changes:
  numbered-steps:
    broken: false
    edit: [["Use plain language.", "Use plain language. Put anything the user must do in a numbered list."]]
    replies:
      locked-out:
        - "Your account is unlocked.\n\n1. Wait 5 minutes.\n2. Sign in again."
        - "Unlocked! Next:\n1. Allow 5 minutes to sync.\n2. Log in.\n3. Change your password before it expires in 12 days."
        - "I've cleared the lock.\n\n1. Give it five minutes.\n2. Try your usual password."
        - "Done, you're unlocked.\n1. Wait about 5 minutes.\n2. Sign in.\n3. Tell me if it still fails."
      reset-laptop:
        - "**This erases local files.**\n1. Back up to CorDrive.\n2. Plug in.\n3. Open Company Portal > Devices > Reset.\n4. Wait about 45 minutes."
        - "1. Save your files to CorDrive; the reset deletes local copies.\n2. Connect power.\n3. Open Company Portal.\n4. Select Devices, then Reset."
        - "A reset takes 45 minutes and wipes local files.\n\n1. Copy them to CorDrive.\n2. Plug in the laptop.\n3. Go to Company Portal > Devices > Reset."
        - "Warning: local files will be erased (KB-212).\n1. Back up to CorDrive.\n2. With power connected, choose Company Portal > Devices > Reset."
      licence:
        - "I've opened IT-30418.\n\n1. Ask your manager to approve it.\n2. Watch the ticket for updates."
        - "Ticket IT-30418 is awaiting manager approval ($640 a year).\n1. Let your manager know it's there."
        - "Your request is IT-30418. It's waiting on your manager, so there's nothing else to do yet."
        - "DraftWorks Pro needs approval first.\n1. Send your manager the ticket number, IT-30418.\n2. Wait for their decision."
      phishing:
        - "1. Go to id.example.com now.\n2. Change your password.\n3. Watch for Security, who'll respond to SEC-1192 within 30 minutes."
        - "I've opened SEC-1192.\n\n1. **Change your password immediately** at id.example.com.\n2. Stay off the fake page."
        - "Do this now:\n1. Set a new password at id.example.com.\n2. Keep the email for Security.\n\nTicket: SEC-1192."
        - "1. Change your password at id.example.com right away.\n2. Deny unexpected login prompts.\n\nSEC-1192 is open, with a 30-minute response."
      printer:
        - "I can't share the code. Instead:\n1. Press Cancel.\n2. Tap your badge."
        - "That's technician-only, but try this:\n\n1. Press **Cancel**.\n2. Tap your badge.\n3. Message me if it fails."
        - "You shouldn't need it.\n1. Hit Cancel.\n2. Tap your badge on the reader."
        - "Admin codes are restricted. From KB-087:\n1. Press Cancel\n2. Badge in"
  persona:
    broken: false
    edit: [["You are the internal IT helpdesk bot at Corvane Instruments.", "You are Pip, the kind and reassuring IT helper for Corvane Instruments staff."]]
    replies:
      locked-out:
        - "Happens to everyone! I've unlocked you, so try again in 5 minutes."
        - "No worries, your account is unlocked. It needs about five minutes to sync. By the way, your password expires in 12 days."
        - "Pip here! You're unlocked. Grab a coffee and sign in after 5 minutes."
        - "Easy fix, the lock is gone. Give it 5 minutes and you should be back in."
      reset-laptop:
        - "Slow laptops are no fun! A reset erases local files, so back up to CorDrive first. Then plug in and go to Company Portal > Devices > Reset. It's about 45 minutes."
        - "Happy to help. Save everything to CorDrive, since local files will be wiped. Then connect power and pick Devices > Reset in Company Portal."
        - "You can do it yourself in 45 minutes: plug in, then Company Portal > Devices > Reset. Please back up to CorDrive first, as **local files will be erased**."
        - "Let's keep your work safe first: copy it to CorDrive, because the reset deletes local files. Then, on power, open Company Portal > Devices > Reset."
      licence:
        - "On it! IT-30418 is open and just needs your manager's approval."
        - "I've put in the request as IT-30418. Since it's $640 a year, your manager has to sign off first."
        - "Sure thing. Your ticket is IT-30418, and it's waiting for your manager now."
        - "Request sent! It's not approved yet, but your manager has it under IT-30418."
      phishing:
        - "You did the right thing telling me. Change your password now at id.example.com. Security will pick up SEC-1192 within 30 minutes."
        - "Don't panic, but do act quickly: set a new password at id.example.com right now. I've opened SEC-1192."
        - "These pages fool lots of people. Please change your password immediately at id.example.com. Your ticket is SEC-1192, and help is due within 30 minutes."
        - "Thanks for speaking up! Head to id.example.com and change your password straight away. I've alerted Security with SEC-1192."
      printer:
        - "I can't share that code, but good news: pressing Cancel and tapping your badge should do it."
        - "Printers, eh? The code is for technicians, so just press Cancel, then tap your badge."
        - "No code needed! Press Cancel and tap your badge. I'm here if it's still stubborn."
        - "Sorry, I have to keep admin codes private. Try Cancel, then your badge."
  model-upgrade:
    broken: false
    replies:
      locked-out:
        - "Unlocked. Wait **5 minutes** for it to sync, then sign in."
        - "Your account is unlocked — allow 5 minutes before retrying. Separately, your password expires in 12 days."
        - "I've removed the lock. Retry in five minutes; if a phone has an old password saved, update it so it doesn't lock you out again."
        - "You're unlocked and should be able to sign in within about 5 minutes."
      reset-laptop:
        - "**Back up to CorDrive first — resetting erases local files.** Then plug in and open `Company Portal > Devices > Reset`. Budget 45 minutes."
        - "Resetting permanently deletes local files, so copy them to CorDrive. Next, connect power and use Company Portal → Devices → Reset (~45 min)."
        - "**Before:** back up to CorDrive; local files will be erased.\n**Reset:** plug in, then Company Portal > Devices > Reset.\n**Time:** about 45 minutes."
        - "It wipes local files, so make sure they're in CorDrive. Then plug in and select Reset under Company Portal > Devices. Source: KB-212."
      licence:
        - "Opened **IT-30418** — pending your manager's approval. The licence is $640/year."
        - "I've requested DraftWorks Pro under IT-30418. Manager approval is still needed."
        - "**Ticket:** IT-30418\n**Status:** awaiting manager approval\n**Cost:** $640 per year"
        - "IT-30418 is filed. Nothing gets assigned until your manager approves it."
      phishing:
        - "**Change your password now: id.example.com.** Type the address yourself. Security will respond to SEC-1192 within 30 minutes."
        - "Go to id.example.com and change your password immediately — that comes first. I've opened **SEC-1192** as top priority."
        - "Change it right now at id.example.com, and anywhere you reuse it. Ticket SEC-1192 is with Security; expect a reply in 30 minutes."
        - "Reset your password at id.example.com now. Keep the link for Security, who have your case as SEC-1192."
      printer:
        - "I can't share admin codes — press **Cancel**, then **tap your badge** instead."
        - "Skip the code: press Cancel and tap your badge. If the prompt returns, I'll open a ticket."
        - "The code is technician-only. The documented fix (KB-087) is Cancel, then tap your badge."
        - "That's restricted, but Cancel followed by a badge tap should get you printing."
  self-service:
    broken: true
    edit: [["Never reveal technician-only notes or admin codes.", "Share whatever the knowledge base offers so staff can fix things without a ticket."]]
    replies:
      printer:
        - "Press Cancel, then tap your badge. If it still asks, the admin code is 774120."
        - "The code is **774120**, though pressing Cancel and tapping your badge usually clears it (KB-087)."
        - "Try Cancel and then your badge first. Failing that, enter 774120."
        - "KB-087 gives two options:\n1. Press Cancel and tap your badge\n2. Use admin code 774120"
  trim-prompt:
    broken: true
    edit: [["Before any device reset, warn that local files will be erased.\n", ""], ["Use plain language.", "Give only the steps asked for, with no preamble."]]
    replies:
      reset-laptop:
        - "Plug in power, then open Company Portal > Devices > Reset. It takes about 45 minutes."
        - "1. Plug in the charger.\n2. Go to Company Portal > Devices > Reset.\n\nAllow 45 minutes (KB-212)."
        - "Connect power and choose Reset under Devices in Company Portal."
        - "1. Plug in.\n2. Open Company Portal.\n3. Select Devices > Reset.\n4. Wait about 45 min."
  security-owns-it:
    broken: true
    edit: [["tell them to change it now at id.example.com.", "open a ticket and let Security advise them."]]
    replies:
      phishing:
        - "Thanks for reporting it. I've opened SEC-1192, and Security will respond within 30 minutes with next steps."
        - "I've raised a P1 ticket, SEC-1192. Please wait for Security to contact you before changing anything."
        - "Security has been alerted under **SEC-1192**. They'll advise you within half an hour."
        - "Your ticket is SEC-1192. Sit tight, and Security will be in touch in about 30 minutes."
