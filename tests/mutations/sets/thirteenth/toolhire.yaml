broken:
  rate-column-made-text-for-prices-on-request:
    kind: data
    edit:
      - [stock.sql, "rate integer", "rate text"]
      - [stock.sql, "15, 0);", "15, 0),\n  ('S-40', 'digger', 'north', 'on request', 1);"]

harmless:
  other-branch-restocked:
    kind: data
    edit: [[stock.sql, "'south', 11, 1),", "'south', 11, 4),\n  ('S-11', 'drill', 'south', 13, 2),"]]
