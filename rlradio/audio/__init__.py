"""What is measured from sound, and the demo's generated music."""
