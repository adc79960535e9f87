"""The console's pages for agents, scenarios and runs."""
