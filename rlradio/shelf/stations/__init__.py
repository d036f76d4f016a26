"""Judging a channel's stations, choosing among them, and replacing those that fail."""
