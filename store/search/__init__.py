"""The word index and the vectors. Both are derived from the sources, and can be rebuilt."""
