"""Carries out the chat commands, such as /retry and /undo, with or without a model."""
