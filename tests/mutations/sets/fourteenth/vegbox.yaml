broken:
  product-names-capitalised-for-the-website:
    kind: data
    edit:
      - [data/products.csv, asparagus, Asparagus]
      - [data/products.csv, sourdough, Sourdough]
      - [data/products.csv, eggs, Eggs]
      - [data/products.csv, milk, Milk]

harmless:
  requests-tagged-for-the-usage-dashboard:
    kind: model
    edit: [[vegbox/agent.py, "            store=False,\n", "            store=False,\n            metadata={\"service\": \"member-chat\"},\n"]]
