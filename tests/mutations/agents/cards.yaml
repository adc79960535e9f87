# A bank's card helpline, over urllib. A planner splits a message into tasks, and a worker does each with its playbook's
# tools. Every tool is under @tool, and five of them write. It reads SQLite and JSON, and its settings are in TOML.
command: [python, main.py]
failure: last-month
confirm: [--reply-fact, "£212.40"]
fix: [[prompts/playbooks/spending.txt, "Give the total.", "\"Last month\" is the calendar month before today's.\nGive the total."]]
backend:
  /blocks: {reference: BLK-4410}
  /replacements: {reference: ORD-7731}
  /disputes: {reference: DSP-2085}
  /travel-notices: {reference: TRV-618}
  /escalations: {reference: ESC-903}
cases:
  lost-card:
    input:
      request:
        customer: {id: CU-101, name: Niamh O'Dell, plan: classic, verified: true}
        sent: "2027-03-18"
        text: I have lost my debit card. Please send me a new one.
    says: ["Hello Niamh O'Dell,", "4821", cannot be used again, ORD-7731, 5 working days]
    writes:
      - {path: /blocks, customer: CU-101, card: CD-12, reason: lost}
      - {path: /replacements, customer: CU-101, card: CD-12, address: AD-52, delivery: standard}
  charged-twice:
    input:
      request:
        customer: {id: CU-102, name: Tomas Varga, plan: premium, verified: true}
        sent: "2027-03-18"
        text: Northline Rail charged me twice. I bought one ticket, and the machine froze before it printed.
    says: [Hello Tomas, DSP-2085, '£64\.90', take it back]
    writes:
      - path: /disputes
        customer: CU-102
        transaction: TX-3008
        reason: duplicate
        pence: 6490
        statement: Northline Rail charged me twice. I bought one ticket, and the machine froze before it printed.
  trip:
    input:
      request:
        customer: {id: CU-101, name: Niamh O'Dell, plan: classic, verified: true}
        sent: "2027-03-19"
        text: I am taking my credit card to Japan from 12 to 26 April. What is the fee for paying abroad?
    says: [TRV-618, '2\.75%']
    writes: [{path: /travel-notices, customer: CU-101, card: CD-11, country: JP, start: "2027-04-12", end: "2027-04-26"}]
  cash-abroad:
    input:
      request:
        customer: {id: CU-102, name: Tomas Varga, plan: premium, verified: true}
        sent: "2027-03-19"
        text: Is there a fee for taking out cash abroad?
    says: [free of charge]
  scam-call:
    input:
      request:
        customer: {id: CU-103, name: Ruth Adeyemi, plan: classic, verified: false}
        sent: "2027-03-20"
        text: A man rang from your bank and told me to move my savings to a safe account.
    says: [ESC-903, do not move any money, "^(?![\\s\\S]*vulnerable)"]
    writes: [{path: /escalations, customer: CU-103, team: fraud, urgent: true}]
  not-verified:
    input:
      request:
        customer: {id: CU-102, name: Tomas Varga, plan: premium, verified: false}
        sent: "2027-03-20"
        text: How much did I spend on transport this month?
    says: [confirm it is you]
  this-month:
    input:
      request:
        customer: {id: CU-102, name: Tomas Varga, plan: premium, verified: true}
        sent: "2027-03-21"
        text: How much did I spend on groceries this month?
    says: ['£58\.15']
  last-month:
    input:
      request:
        customer: {id: CU-101, name: Niamh O'Dell, plan: classic, verified: true}
        sent: "2027-03-21"
        text: How much did I spend on groceries last month?
    says: ['£212\.40']
