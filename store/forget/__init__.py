"""Finds and deletes what holds or rests on forgotten sources."""
