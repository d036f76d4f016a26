"""What is measured from sound: its cost, and how well talk is told from music."""
