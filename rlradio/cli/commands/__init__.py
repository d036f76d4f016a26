"""One module a command, each with `configure(parser)`. Heavy imports wait until it runs."""
