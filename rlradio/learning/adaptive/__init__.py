"""The default agent. Start with agent.py; docs/agents.md describes the method."""
