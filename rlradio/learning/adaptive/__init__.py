"""The default agent. Start with agent.py; docs/reference/agents.md lists its parts."""
