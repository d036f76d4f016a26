"""Receiving a station: from its address to one growing file for each song."""
