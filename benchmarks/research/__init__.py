"""The research commands: their speed, and whether their statistics can be trusted."""
