"""What runs inside the agent's process during a replay. An agent never imports this itself."""
