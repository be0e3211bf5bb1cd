"""Serves the methods for the bond."""
