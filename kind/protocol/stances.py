"""Methods for the expression intent and the current choice."""
