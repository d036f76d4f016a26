"""Invented listeners, for comparing agents and rehearsing a study. Needs the research extra."""
