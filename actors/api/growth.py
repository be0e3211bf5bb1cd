"""Serves the methods for growth."""
