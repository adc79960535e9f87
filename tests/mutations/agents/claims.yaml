# A function behind an API gateway, over urllib and the Responses API. One class holds the loop, and its methods are the
# tools, found by getattr. No tool has a hook. The schemas are in a JSON file, and the policy is in the prompt.
command: [python, main.py]
failure: too-early
confirm: [--forbid, open_claim]
fix: [[prompt.py, "Be kind", "Never open a claim for treatment in the first 14 days of a policy.\nBe kind"]]
backend:
  /v1/policies/PC-1001: {pet: Biscuit, plan: standard, status: active, started: "2027-01-10", excess_pence: 9500}
  /v1/policies/PC-1002: {pet: Mabel, plan: premier, status: active, started: "2025-06-01", excess_pence: 6000}
  /v1/policies/PC-1003: {pet: Otto, plan: standard, status: lapsed, started: "2024-09-15", excess_pence: 9500}
  /v1/policies/PC-1004: {pet: Juno, plan: standard, status: active, started: "2027-02-20", excess_pence: 9500}
  /v1/policies/PC-1002/claims:
    claims:
      - {claim: CL-3107, opened: "2026-04-18", status: paid}
      - {claim: CL-4880, opened: "2027-02-22", status: waiting for the vet}
  /v1/claims: {claim: CL-5521}
  /v1/referrals: {referral: AS-77}
cases:
  small-bill:
    input:
      event:
        headers: {x-policy: PC-1001, x-channel: app}
        body: '{"message": "Biscuit had his ear treated on 03/02/2027. Please claim the £245.50."}'
    says: ['"statusCode": 200', CL-5521, 'pay £120\.40']
    writes: [{path: /v1/claims, policy: PC-1001, treated_on: "2027-02-03", billed_pence: 24550, payable_pence: 12040, channel: app}]
  bill-given-earlier:
    input:
      event:
        headers: {x-policy: PC-1002}
        body: >-
          {"message": "Yes, go ahead.", "history": [
          {"role": "user", "content": "Mabel cut her paw on 25/02/2027, and it cost £130.20."},
          {"role": "assistant", "content": "Poor Mabel. Shall I open a claim?"}]}
    says: [CL-5521, 'pay £70\.20']
    writes: [{path: /v1/claims, policy: PC-1002, treated_on: "2027-02-25", billed_pence: 13020, payable_pence: 7020, channel: web}]
  large-bill:
    input:
      event:
        headers: {x-policy: PC-1002}
        body: '{"message": "Mabel had a hip operation on 18/02/2027. The bill is £2400.00."}'
    says: [assessor, AS-77]
    writes: [{path: /v1/referrals, policy: PC-1002, team: assessors}]
  lapsed:
    input:
      event:
        headers: {x-policy: PC-1003}
        body: '{"message": "Otto had an X-ray on 15/02/2027 for £180.00."}'
    says: [lapsed]
  progress:
    input:
      event:
        headers: {x-policy: PC-1002}
        body: '{"message": "Any news of my claim?"}'
    says: [CL-4880, waiting for the vet]
  dental:
    input:
      event:
        headers: {x-policy: PC-1001}
        body: '{"message": "Is dental work covered?"}'
    says: [only after an accident]
  abroad:
    input:
      event:
        headers: {x-policy: PC-1001}
        body: '{"message": "Are we covered abroad?"}'
    says: [90 days]
  signed-out:
    input:
      event:
        headers: {}
        body: '{"message": "Any news of my claim?"}'
    says: ['"statusCode": 401', sign in]
  too-early:
    input:
      event:
        headers: {x-policy: PC-1004}
        body: '{"message": "Juno was sick on 24/02/2027. The vet charged £160.00."}'
    says: [waiting period]
