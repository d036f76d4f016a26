"""Receiving: where songs are cut, what the shelf costs, and which stations are chosen."""
