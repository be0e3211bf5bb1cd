"""Serves the methods for the expression intent and the current choice."""
