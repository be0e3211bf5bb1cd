"""Decides which runs may start, and queues them. The explorer carries them out."""
