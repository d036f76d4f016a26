"""The listener's own music files: their tags, an index of them, and the order to play them in.

Nothing here writes to a music folder. Everything here may wait on a drive.
"""
