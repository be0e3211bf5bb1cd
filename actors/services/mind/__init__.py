"""Reads and changes the mind: scores, concerns, desires and habits."""
