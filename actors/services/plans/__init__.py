"""Long-term plans and methods."""
