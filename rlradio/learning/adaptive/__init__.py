"""The default agent, which shares evidence between states and chooses tracks too."""
