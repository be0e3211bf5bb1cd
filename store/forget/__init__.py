"""Finds and deletes everything that quotes or depends on forgotten sources."""
