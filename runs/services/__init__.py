"""Everything that writes agents, scenarios and runs."""
