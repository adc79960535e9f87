"""Model calls, recorded as `provider` steps: one for each attempt."""
