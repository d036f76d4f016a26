"""What a station's words mean: songs, slogans and breaks. Nothing here touches audio."""
