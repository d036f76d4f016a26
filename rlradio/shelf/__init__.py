"""The bounded cache of tracks, and when to refill it."""
