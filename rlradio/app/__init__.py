"""Puts the parts together into a running program, on a thread of its own."""
