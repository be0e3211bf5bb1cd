"""Recall, and the conversation window with its summaries."""
