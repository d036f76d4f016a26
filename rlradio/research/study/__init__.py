"""Listening studies without a server: the protocol, taking part, and a recorded corpus."""
