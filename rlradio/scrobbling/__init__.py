"""Sends listens to ListenBrainz, or any server with its API, once a listener gives a token."""
