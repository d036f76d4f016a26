"""libVLC behind a small interface."""
