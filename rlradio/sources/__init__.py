"""Bytes in, tracks out: streams, folders, station lists and the directory."""
