"""AI drafts of what went wrong, and how far each judge agrees with people."""
