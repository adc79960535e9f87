"""The console's pages for users, tokens and the ledger."""
