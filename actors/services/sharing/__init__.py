"""Tracks which findings have been told, and offers those that have not."""
