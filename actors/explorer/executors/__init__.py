"""Gives each executor what it needs of the daemon."""
