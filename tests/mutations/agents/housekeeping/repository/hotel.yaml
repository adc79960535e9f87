name: The Larchfield
pms_url: <backend>
workers: 4
max_steps: 6

models:
  note: {model: scripted-large, temperature: 0.2}
  handover: {model: scripted-large, temperature: 0.5}

days_to_fix: {urgent: 0, today: 0, routine: 3}

minibar:
  outlet: MINIBAR

lost_property:
  valuable: duty safe
  other: linen room
