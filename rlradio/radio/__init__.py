"""The loop that joins the parts: choose, play, observe, log."""
