"""What happened: agents, revisions, scenarios, cases and runs."""
