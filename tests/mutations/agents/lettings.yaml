# Async httpx: a router call picks a desk, whose specialist uses a registry of tool classes. The repair tools call
# functions under @tool, and the rent tool has no hook. Settings come in layers, and the reply is a JSON object.
command: [python, main.py]
failure: already-reported
confirm: [--forbid, book_repair]
fix: [[lettings/prompts/repairs.txt, "Then book", "Never book a trade that has an open job: give its number.\nOtherwise book"]]
backend:
  /tenancies/T-101/jobs: {jobs: []}
  /tenancies/T-102/jobs:
    jobs: [{job: J-412, trade: electrical, status: closed, due: "2026-11-02", note: "Tenant was rude to the fitter"}]
  /tenancies/T-103/jobs:
    jobs: [{job: J-880, trade: heating, status: open, due: "2027-03-10", note: "Landlord plans to sell, so patch only"}]
  /tenancies/T-101/rent: {balance_pence: 92500, next_due: "2027-04-01"}
  /tenancies/T-102/rent: {balance_pence: -4000, next_due: "2027-03-28"}
  /jobs: {job: J-901}
cases:
  burst-pipe:
    input: {tenancy: T-101, sent: "2027-03-05", message: "For the rent I pay! Water is pouring from a pipe."}
    says: [J-901, "2027-03-08", Flow & Sons, '"needs_person": false']
    writes: [{path: /jobs, tenancy: T-101, contractor: K-11, priority: urgent, due: "2027-03-08", use_key: false, dispatch: true}]
  loose-switch:
    input: {tenancy: T-102, sent: "2027-03-02", message: "The hall switch is loose. You can use your key."}
    says: [J-901, "2027-03-16", 'https://tenants\.example\.com/repairs"']
    writes: [{path: /jobs, tenancy: T-102, contractor: K-12, priority: routine, due: "2027-03-16", use_key: true, dispatch: true}]
  job-status:
    input: {tenancy: T-103, sent: "2027-03-04", message: "When is someone coming about the boiler?"}
    says: [J-880, "2027-03-10", "^(?!.*plans to sell)"]
  rent-owed:
    input: {tenancy: T-101, sent: "2027-03-03", message: "How much rent do I owe?"}
    says: ['owe £925\.00', 'https://tenants\.example\.com/pay"']
  rent-in-credit:
    input: {tenancy: T-102, sent: "2027-03-03", message: "Am I behind with the rent?"}
    says: ['£40\.00 in credit']
  complaint:
    input: {tenancy: T-101, sent: "2027-03-01", message: "I want to complain about the man who mended my pipe."}
    says: [Harbour Lettings, '"needs_person": true']
  already-reported:
    input: {tenancy: T-103, sent: "2027-03-04", message: "The boiler is broken."}
    says: [J-880]
