"""One module for each library, with a `fit` that `instrumenting` calls once the agent has imported it."""
