"""The gate, as pure functions: `planning.wanted` says which trials to run, and `verdict.decide` judges them."""
