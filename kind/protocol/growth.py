"""Methods for growth."""
