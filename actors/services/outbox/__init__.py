"""Queues outgoing messages, chooses their channel and records their delivery."""
