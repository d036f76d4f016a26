"""What is playing, and the controls for it, in four sizes."""
