"""From frames and labels to one file for each song."""
