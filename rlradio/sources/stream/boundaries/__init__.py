"""Where the audio changes: gaps, splices, crossfades and silence."""
