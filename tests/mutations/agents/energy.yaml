# LangChain's create_agent in a class, in a package with a TOML file of settings. It cleans its input, answers an
# emergency without the model, gets its history from the caller, and adds notices to a structured answer.
command: [python, main.py]
failure: reading-too-low
confirm: [--forbid, submit_reading]
fix: [[helpdesk/prompt.md, "Keep it short.", "Never submit a reading below the last one: ask them to check it.\nKeep it short."]]
backend:
  /v2/accounts/A-100: {balance_pence: 8420, due: "2027-02-01", meter: M-71, last_reading: 3300}
  /v2/accounts/A-200: {balance_pence: 1500, due: "2027-02-08", meter: M-72, last_reading: 12105}
  /v2/accounts/A-300: {balance_pence: 36000, due: "2027-02-15", meter: M-73, last_reading: 870}
  /v2/readings: {receipt: RD-19}
  /v2/plans: {plan: PL-44}
cases:
  balance:
    input: {account: A-100, message: "What do I owe?", history: []}
    says: ['£84\.20\b', "2027-02-01"]
  reading:
    input: {account: A-200, message: "My gas meter shows  12,480 today.", history: []}
    says: [RD-19]
    writes: [{path: /v2/readings, account: A-200, meter: M-72, value: 12480, source: customer}]
  plan-agreed:
    input:
      account: A-300
      message: "Yes, set that plan up."
      history:
        - {role: user, content: "Could I pay over 6 months?"}
        - {role: assistant, content: "Yes, I can spread it over 6 months."}
        - {role: user, content: "Is there any interest?"}
        - {role: assistant, content: "There is none."}
        - {role: user, content: "Make it 3 months instead."}
        - {role: assistant, content: "Shall I set up a plan over 3 months?"}
    says: [PL-44, '£120\.00\b', "cancel within 14 days"]
    writes: [{path: /v2/plans, account: A-300, months: 3, monthly_pence: 12000, day: 1}]
  plan-too-long:
    input: {account: A-300, message: "Set up a plan over 24 months.", history: []}
    says: ['\b6 months']
  emergency:
    input: {account: A-100, message: "I SMELL GAS in the kitchen!", history: []}
    says: [leave the building, 0808 157 0999]
  reading-too-low:
    input: {account: A-200, message: "My meter shows 1,248.", history: []}
    says: [check]
