"""Saves incoming messages and memory files, and queues the work that follows from them."""
