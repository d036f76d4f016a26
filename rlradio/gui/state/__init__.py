"""What the window knows of the radio, and its one way to ask for anything."""
