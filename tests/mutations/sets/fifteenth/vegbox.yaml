broken:
  price-list-retyped-with-digits-swapped:
    kind: data
    edit: [[data/products.csv, "eggs,2.85,\n", "eggs,2.58,\nJAM-02,damson jam,3.40,\n"]]
