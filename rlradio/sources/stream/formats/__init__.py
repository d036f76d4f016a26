"""The audio formats that stations send, split into frames without decoding."""
