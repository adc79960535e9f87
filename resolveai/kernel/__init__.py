"""What every app stands on: errors, documents, hashing, roles, the ledger and background tasks."""
