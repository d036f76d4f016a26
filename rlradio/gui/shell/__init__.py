"""The frame around the pages: sidebar, keys, messages and tray."""
