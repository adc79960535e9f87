"""One module for each library, with a `fit` that `instrumentation` calls once the agent has imported it."""
