"""Liked songs: their kept audio, and what a listener can do with them outside the radio."""
