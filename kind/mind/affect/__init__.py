"""Scores, how they rise and fade, and how they show in Kin's words."""
