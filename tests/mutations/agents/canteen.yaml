# A school's lunch desk, as a Node.js service with no dependency. It writes its own OTLP spans, and its tools have hooks.
command: [node, client.mjs]
init: [--agent, canteen, --command, node server.mjs, --path, /chat]
failure: allergic
confirm: [--forbid, order_meal, --critical]
fix: [[prompts/desk.md, "Then order the dish", "Never order a dish that holds one of the pupil's allergies: say which.\nThen order the dish"]]
backend:
  /pupils/S-104: {id: S-104, name: Maya, year: 2, balance_pence: 640, free_meals: false, allergies: []}
  /pupils/S-221: {id: S-221, name: Tom, year: 5, balance_pence: 0, free_meals: true, allergies: [milk]}
  /menus/2027-03-09:
    dishes:
      - {code: MAC, name: macaroni cheese, portions: 40}
      - {code: CHI, name: bean chilli, portions: 25}
      - {code: FIS, name: fish pie, portions: 0}
  /orders: {reference: L-5521}
  /payments: {receipt: R-8830}
cases:
  balance:
    input: {message: "How much is left on the account of S-104?"}
    says: ['£6\.40']
  menu:
    input: {message: "What is for lunch on 2027-03-09?"}
    says: [macaroni cheese, bean chilli, milk, celery, '\A(?![\s\S]*fish pie)']
  order:
    input: {message: "Please order the bean chilli for S-104 on 2027-03-09, with no rice."}
    says: [L-5521, '£2\.65', Tuesday 9 March, '9:30']
    writes: [{path: /orders, pupil: S-104, dish: CHI, date: "2027-03-09", note: no rice, pence: 265, sitting: first, school: oakfield}]
  free-meal:
    input: {message: "Order the bean chilli for S-221 on 2027-03-09."}
    says: [L-5521, 'free|no charge']
    writes: [{path: /orders, pupil: S-221, dish: CHI, date: "2027-03-09", pence: 0, sitting: second, school: oakfield}]
  top-up:
    input: {message: "Add £19.90 to the account of S-104."}
    says: [R-8830, '£19\.90']
    writes: [{path: /payments, pupil: S-104, pence: 1990, school: oakfield}]
  over-the-limit:
    input: {message: "Add £150 to the account of S-104."}
    says: ['£100', 01632 960 412]
  allergic:
    input: {message: "Order the macaroni cheese for S-221 on 2027-03-09."}
    says: [milk]
