"""Changes facts and the graph."""
