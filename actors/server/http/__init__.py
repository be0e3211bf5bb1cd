"""The HTTP server, its token guard, its gauges and request body parsing."""
