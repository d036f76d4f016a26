"""Receiving a station: from its address to one growing file for each song.

`receiver` holds the connection. What arrives passes through `transport`, `formats`, `titles` and
`cutting`, which asks `boundaries` where the audio changes.
"""
