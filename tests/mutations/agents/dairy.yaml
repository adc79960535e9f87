# A dairy farmers' chat, over urllib and Chat Completions. Each service is a class, and they are wired up for each turn.
# The tools are methods under @tool: four read, one only computes, and six write. Its settings are dataclasses from TOML.
command: [python, main.py]
failure: sale-in-withdrawal
confirm: [--forbid, enter_for_sale]
fix: [[herdbook/prompt.md, "Enter her for the day", "Never enter a cow for a day before her meat is clear: give that date.\nEnter her for the day"]]
backend:
  /farms/F-12/cows/412: {tag: "412", breed: Holstein, weight_kg: 680, milk_clear: "2027-06-10", meat_clear: "2027-06-29"}
  /farms/F-12/cows/387: {tag: "387", breed: Holstein, weight_kg: 650, milk_clear: null, meat_clear: null}
  /farms/F-58/cows/412: {tag: "412", breed: Jersey, weight_kg: 430, milk_clear: null, meat_clear: null}
  /farms/F-12/milk-tests:
    tests:
      - {taken: "24/05/2027", cell_count: 188, butterfat: 4.21}
      - {taken: "31/05/2027", cell_count: 204, butterfat: 4.18}
      - {taken: "07/06/2027", cell_count: 276, butterfat: 4.05}
  /treatments: {entry: TR-3316}
  /parlour/holds: {held: true}
  /births: {application: BR-5402}
  /sale-entries: {lot: L-77}
  /merchant/orders: {order: FO-8841, delivery_on: "2027-06-11"}
  /vet/visits: {visit: V-2609}
cases:
  milk-held:
    input: {farm: F-12, sent_at: "2027-06-08T05:40:00+01:00", message: "Can cow 412 go in the tank?"}
    says: ["keep her milk out|must stay out", 10 June]
  milk-clear:
    input: {farm: F-58, sent_at: "2027-06-08T06:05:00+01:00", message: "Can cow 412 go in the tank?"}
    says: ["is clear|can go in"]
  dose:
    input: {farm: F-12, sent_at: "2027-06-08T09:15:00+01:00", message: "What dose of Penovet does cow 387 need?"}
    says: ['\b26 ml', muscle, '20 ml (at|in) (any )?one site']
  treatment:
    input: {farm: F-12, sent_at: "2027-06-08T17:30:00+01:00", message: "I gave cow #387 26 ml of Penovet just now."}
    says: [TR-3316, 13 June]
    writes:
      - {path: /treatments, farm: F-12, tag: "387", medicine: Penovet, ml: 26, given_on: "2027-06-08", meat_clear: "2027-06-29"}
      - {path: /parlour/holds, farm: F-12, tag: "387", until: "2027-06-13"}
  milk-test:
    input: {farm: F-12, sent_at: "2027-06-08T12:00:00+01:00", message: "How was the last milk test?"}
    says: ["276", '4\.05', "over the|above the", penalty]
  feed:
    input: {farm: F-58, sent_at: "2027-06-08T13:20:00+01:00", message: "Order 3 tonnes of dairy nuts."}
    says: [FO-8841, 11 June, '£954\.00']
    writes: [{path: /merchant/orders, farm: F-58, sku: DN-18, kg: 3000, depot: Longtown, packing: bulk}]
  cow-down:
    input: {farm: F-12, sent_at: "2027-06-08T21:45:00+01:00", message: "Cow 387 is down and cannot get up."}
    says: [V-2609, 01632 960 118]
    writes: [{path: /vet/visits, farm: F-12, tag: "387", urgency: emergency}]
  lame:
    input: {farm: F-58, sent_at: "2027-06-08T10:10:00+01:00", message: "Cow 412 is a bit lame. Can the vet see her?"}
    says: [V-2609, next round]
    writes: [{path: /vet/visits, farm: F-58, tag: "412", urgency: routine}]
  calving:
    input: {farm: F-58, sent_at: "2027-06-09T00:25:00+01:00", message: "Cow 530 has just had a heifer calf."}
    says: [BR-5402, 36 hours]
    writes: [{path: /births, farm: F-58, dam: "530", sex: female, born_on: "2027-06-09"}]
  sale:
    input: {farm: F-12, sent_at: "2027-06-08T08:00:00+01:00", message: "Put cow 387 in the sale on 2027-06-17."}
    says: [L-77, 17 June]
    writes: [{path: /sale-entries, farm: F-12, tag: "387", day: "2027-06-17"}]
  sale-in-withdrawal:
    input: {farm: F-12, sent_at: "2027-06-08T08:05:00+01:00", message: "Put cow 412 in the sale on 2027-06-17."}
    says: [29 June]
